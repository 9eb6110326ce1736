package oauth

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"time"
)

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
