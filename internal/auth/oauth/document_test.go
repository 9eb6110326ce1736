package oauth_test

import (
	"context"
	"crypto/x509"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/project-apps/project-apps/internal/auth/account/accounttest"
	"github.com/project-apps/project-apps/internal/auth/oauth"
)

const (
	documentURL = "https://example.com/client.json"
	// Only the fake resolver and dialer ever see this address.
	publicAddress = "93.184.215.14"
)

// fakeInternet resolves every name to the addresses it is given, and leads every connection to one local server.
type fakeInternet struct {
	mu        sync.Mutex
	addresses []string
	dialed    []string
	page      http.HandlerFunc
}

func (f *fakeInternet) set(page http.HandlerFunc, addresses ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.page, f.addresses, f.dialed = page, addresses, nil
}

func (f *fakeInternet) expectDialed(t *testing.T, want ...string) {
	t.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Equal(f.dialed, want) {
		t.Fatalf("with %v, dialed %v, want %v", f.addresses, f.dialed, want)
	}
}

// slowToClose stays open until the test ends, so that a publisher's answer to being hung up on always arrives.
type slowToClose struct{ net.Conn }

func (slowToClose) Close() error { return nil }

func newDocumentStage(t *testing.T, timeout time.Duration) (*stage, *fakeInternet) {
	f := &fakeInternet{}
	publisher := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		page := f.page
		f.mu.Unlock()
		page(w, r)
	}))
	t.Cleanup(publisher.Close)
	network := oauth.Network{
		Roots: x509.NewCertPool(), Timeout: timeout,
		Resolve: func(context.Context, string, string) (found []netip.Addr, _ error) {
			f.mu.Lock()
			defer f.mu.Unlock()
			for _, address := range f.addresses {
				found = append(found, netip.MustParseAddr(address))
			}
			return found, nil
		},
		Dial: func(ctx context.Context, _, address string) (net.Conn, error) {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.dialed = append(f.dialed, address)
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", publisher.Listener.Addr().String())
			if err != nil {
				return nil, err
			}
			t.Cleanup(func() { _ = conn.Close() })
			return slowToClose{conn}, nil
		},
	}
	network.Roots.AddCert(publisher.Certificate())
	s := newStage(t, network)
	s.client.ID = documentURL
	return s, f
}

func document(id, more string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"client_id": %q, "client_name": "Reader", "redirect_uris": [%q]%s}`, id, accounttest.Redirect, more)
	}
}

func TestDocumentThatPrefersPrivateKeyJWTIsAPublicClient(t *testing.T) {
	s, internet := newDocumentStage(t, time.Minute)
	internet.set(document(documentURL,
		`, "token_endpoint_auth_method": "private_key_jwt", "token_endpoint_auth_methods_supported": ["private_key_jwt", "none"]`), publicAddress)
	s.person.Get(s.client.Address()).Is(200, "Reader", "comes from <strong>example.com")
	s.expectAccess(t, s.client.Refresh(s.client.Connect(s.person)).Is(200), true)
	s.person.Get(s.client.Address("redirect_uri", "http://localhost/other")).Is(400, "redirect_uri")
}

func TestDocumentsAreFetchedOnlyFromPublicHTTPS(t *testing.T) {
	s, internet := newDocumentStage(t, time.Minute)
	good := document(documentURL, "")
	for _, address := range []string{
		"127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.7.7", "100.64.0.1", "0.0.0.0", "0.1.2.3", "224.0.0.1", "255.255.255.255",
		"198.18.0.1", "::1", "::", "fd00::1", "fe80::1", "fec0::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001::1",
	} {
		internet.set(good, address)
		s.person.Get(s.client.Address()).Is(400, "could not be fetched")
		internet.expectDialed(t)
	}

	internet.set(good, "10.1.2.3", publicAddress)
	for _, id := range []string{"http://example.com/client.json", "https://example.com", "https://a:b@example.com/c", "https://example.com/a/../c"} {
		s.person.Get(s.client.Address("client_id", id)).Is(400, "invalid_client")
	}
	s.client.Get(s.client.Address()).Is(303) // not signed in
	internet.expectDialed(t)
	s.person.Get(s.client.Address()).Is(200)
	internet.expectDialed(t, publicAddress+":443")
}

func TestBadDocumentsAreRefused(t *testing.T) {
	s, internet := newDocumentStage(t, time.Minute)
	for reason, page := range map[string]http.HandlerFunc{
		"not its own address": document("https://example.com/other.json", ""),
		"method none":         document(documentURL, `, "token_endpoint_auth_method": "private_key_jwt"`),
		"64 KiB":              document(documentURL, `, "padding": "`+strings.Repeat("x", 64<<10)+`"`),
		"no client_name":      document(documentURL, `, "client_name": ""`),
		"not a JSON object":   func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "<html>") },
		"could not be fetched": func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/moved" {
				document(documentURL, "")(w, r)
				return
			}
			http.Redirect(w, r, "/moved", http.StatusFound)
		},
	} {
		internet.set(page, publicAddress)
		s.person.Get(s.client.Address()).Is(400, reason).Has("Location", "")
	}
}

func TestDocumentsAreKeptAsLongAsTheirHeadersSay(t *testing.T) {
	s, internet := newDocumentStage(t, time.Minute)
	for _, c := range []struct {
		header http.Header
		kept   time.Duration
	}{
		{nil, 5 * time.Minute},
		{http.Header{"Cache-Control": {"max-age=3600"}}, time.Hour},
		{http.Header{"Cache-Control": {"max-age=3600"}, "Age": {"3000"}}, 10 * time.Minute},
		{http.Header{"Cache-Control": {"max-age=31536000"}}, 24 * time.Hour},
		{http.Header{"Cache-Control": {"no-store"}}, 0},
		{http.Header{"Cache-Control": {"no-cache, max-age=3600"}}, 0},
	} {
		internet.set(func(w http.ResponseWriter, r *http.Request) {
			maps.Copy(w.Header(), c.header)
			document(documentURL, "")(w, r)
		}, publicAddress)
		s.person.Get(s.client.Address()).Is(200)
		internet.set(http.NotFound, publicAddress)
		if c.kept > 0 {
			s.Wait(c.kept - time.Minute)
			s.person.Get(s.client.Address()).Is(200)
			s.Wait(time.Minute)
		}
		s.person.Get(s.client.Address()).Is(400, "could not be fetched")
	}
}

func TestDocumentThatNeverEndsIsGivenUp(t *testing.T) {
	s, internet := newDocumentStage(t, 200*time.Millisecond)
	internet.set(func(w http.ResponseWriter, r *http.Request) {
		document(documentURL, "")(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}, publicAddress)
	s.person.Get(s.client.Address()).Is(400, "could not be fetched")
}
