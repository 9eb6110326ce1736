package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pquerna/cachecontrol/cacheobject"

	"github.com/project-apps/project-apps/internal/engine/fault"
)

const (
	largestMetadata   = 64 << 10
	mostKeptDocuments = 128
	// A document is kept for as long as its headers say, up to a day, or for five minutes if they do not say.
	documentKeptByDefault = 5 * time.Minute
	documentKeptAtMost    = 24 * time.Hour
)

// fetchedClient is a valid document that need not be fetched again yet.
type fetchedClient struct {
	client
	until time.Time
}

// isDocument reports whether a client id is the address of a metadata document.
func isDocument(clientID string) bool {
	u, err := url.Parse(clientID)
	return err == nil && isPlain(clientID) && u.Scheme == "https" && u.Hostname() != "" && u.User == nil &&
		!strings.Contains(clientID, "#") && len(u.Path) > 1 && path.Clean(u.Path) == strings.TrimSuffix(u.Path, "/")
}

func (s *Server) documentClient(ctx context.Context, id string) (client, error) {
	if kept, known := s.fetched.Get(id); known && s.accounts.Now().Before(kept.until) {
		return kept.client, nil
	}
	m, keep, err := s.fetch(ctx, id)
	if err != nil {
		if asRefusal(err) != nil {
			return client{}, err
		}
		// The cause would tell a stranger about this server's network, so only the log has it.
		slog.WarnContext(ctx, "A client's metadata document could not be fetched.", "cause", err)
		return client{}, refuse("invalid_client",
			"The client's metadata document could not be fetched from a public HTTPS address within 5 seconds and 64 KiB.")
	}
	switch {
	case m.ClientID != id:
		return client{}, refuse("invalid_client", "The metadata document's client_id is not its own address.")
	case m.Name == "":
		return client{}, refuse("invalid_client", "The metadata document has no client_name.")
	case m.AuthMethod != "" && m.AuthMethod != publicMethod && !slices.Contains(m.AuthMethods, publicMethod):
		return client{}, refuse("invalid_client", "The metadata document does not allow the token endpoint method none.")
	}
	c := client{ClientID: id, Name: m.Name, Redirects: m.RedirectURIs}
	s.fetched.Add(id, fetchedClient{c, s.accounts.Now().Add(keep)})
	return c, nil
}

func (s *Server) fetch(ctx context.Context, address string) (m metadata, keep time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, s.fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return m, 0, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := s.documents.Do(request)
	if err != nil {
		return m, 0, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return m, 0, fmt.Errorf("%s answered %d", address, response.StatusCode)
	}
	m, err = readMetadata(http.MaxBytesReader(nil, response.Body, largestMetadata))
	// After a timeout the publisher may still end the body properly, so the timeout is looked at first.
	return m, timeToKeep(response), cmp.Or(ctx.Err(), err)
}

func timeToKeep(response *http.Response) time.Duration {
	reasonsAgainst, expiry, _, parsed, err := cacheobject.UsingRequestResponseWithObject(response.Request, response.StatusCode, response.Header, false)
	switch {
	case err != nil || len(reasonsAgainst) > 0 || parsed.RespDirectives.NoCachePresent:
		return 0
	case expiry.IsZero():
		return documentKeptByDefault
	}
	age, _ := strconv.Atoi(response.Header.Get("Age")) // 0 unless a cache on the way has held it
	return min(time.Until(expiry)-time.Duration(age)*time.Second, documentKeptAtMost)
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
