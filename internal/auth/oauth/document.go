package oauth

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/project-apps/project-apps/internal/engine/fault"
)

const largestMetadata = 64 << 10

// Network is how client ID metadata documents are fetched. What is left empty is the system's own.
type Network struct {
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
	Roots   *x509.CertPool
	// Timeout bounds a whole fetch; 5 seconds by default.
	Timeout time.Duration
}

// client follows no redirect and uses no proxy, either of which would get around the check of addresses.
func (n Network) client() *http.Client {
	if n.Resolve == nil {
		n.Resolve = net.DefaultResolver.LookupNetIP
	}
	if n.Dial == nil {
		n.Dial = new(net.Dialer).DialContext
	}
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: n.dialPublic, DisableKeepAlives: true, MaxResponseHeaderBytes: largestMetadata,
			TLSClientConfig: &tls.Config{RootCAs: n.Roots, MinVersion: tls.VersionTLS12},
		},
	}
}

// dialPublic connects to the very address that it checked, so a second DNS answer cannot change it.
func (n Network) dialPublic(ctx context.Context, network, hostport string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostport)
	if err != nil {
		return nil, err
	}
	addresses, err := n.Resolve(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	failure := fmt.Errorf("%s has no public address that answers", host)
	for _, address := range addresses {
		if address = address.Unmap(); isPublic(address) {
			conn, err := n.Dial(ctx, network, net.JoinHostPort(address.String(), port))
			if err == nil {
				return conn, nil
			}
			failure = errors.Join(failure, err)
		}
	}
	return nil, failure
}

// reserved holds the special-purpose ranges that package netip counts as global, among them those that wrap an IPv4 address.
var reserved = []string{
	"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15", "198.51.100.0/24",
	"203.0.113.0/24", "240.0.0.0/4", "::/3", "4000::/2", "8000::/1", "2001::/23", "2001:db8::/32", "2002::/16",
}

func isPublic(address netip.Addr) bool {
	within := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) }
	return address.IsGlobalUnicast() && !address.IsPrivate() && address.Zone() == "" && !slices.ContainsFunc(reserved, within)
}

// isDocument reports whether a client id is the address of a metadata document.
func isDocument(clientID string) bool {
	u, err := url.Parse(clientID)
	return err == nil && isPlain(clientID) && u.Scheme == "https" && u.Hostname() != "" && u.User == nil &&
		!strings.Contains(clientID, "#") && len(u.Path) > 1 && path.Clean(u.Path) == strings.TrimSuffix(u.Path, "/")
}

func (s *Server) documentClient(ctx context.Context, id string) (client, error) {
	m, err := s.fetch(ctx, id)
	if err != nil {
		if asRefusal(err) != nil {
			return client{}, err
		}
		// The cause would tell a stranger about this server's network, so only the log has it.
		slog.WarnContext(ctx, "A client's metadata document could not be fetched.", "cause", err)
		return client{}, refuse("invalid_client", "The client's metadata document could not be fetched from a public HTTPS address within 5 seconds and 64 KiB.")
	}
	switch {
	case m.ClientID != id:
		return client{}, refuse("invalid_client", "The metadata document's client_id is not its own address.")
	case m.AuthMethod != "" && m.AuthMethod != publicMethod && !slices.Contains(m.AuthMethods, publicMethod):
		return client{}, refuse("invalid_client", "The metadata document does not allow the token endpoint method none.")
	}
	return client{id: id, name: cmp.Or(m.Name, hostOf(id)), redirects: m.RedirectURIs}, nil
}

func (s *Server) fetch(ctx context.Context, address string) (metadata, error) {
	ctx, cancel := context.WithTimeout(ctx, s.fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return metadata{}, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := s.documents.Do(request)
	if err != nil {
		return metadata{}, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return metadata{}, fmt.Errorf("%s answered %d", address, response.StatusCode)
	}
	m, err := readMetadata(http.MaxBytesReader(nil, response.Body, largestMetadata))
	// Giving up tells the publisher so over TLS before the socket closes, and it may answer by ending the body properly.
	return m, cmp.Or(ctx.Err(), err)
}

func readMetadata(body io.Reader) (m metadata, err error) {
	text, err := io.ReadAll(body)
	if err != nil {
		return m, err
	}
	if err := json.Unmarshal(text, &m); err != nil {
		problem := "The client's metadata is not a JSON object."
		if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
			problem = "The client's " + fault.Quote(mistyped.Field) + " has the wrong type."
		}
		return m, refuse("invalid_client_metadata", problem)
	}
	return m, m.check()
}

// hostOf is what a person needs to know of an address: its host, with the scheme when that is an app's own.
func hostOf(address string) string {
	u, err := url.Parse(address)
	switch {
	case err != nil:
		return address
	case u.Scheme == "https" || u.Scheme == "http":
		return u.Host
	}
	return u.Scheme + "://" + u.Host
}
