package webhook_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/surface/rest"
)

type obj = map[string]any

const figures = `{"metrics": [{"productSlug": "squats", "date": "2026-01-15", "installs": 420}]}`

// signed works the headers out from the standard's own description.
func signed(secret, id string, age time.Duration, body string) []string {
	key, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	timestamp := fmt.Sprint(time.Now().Add(-age).Unix())
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "." + body))
	return []string{"Webhook-Id", id, "Webhook-Timestamp", timestamp, "Webhook-Signature", "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))}
}

func start(t *testing.T) (s *testbed.Server, secret string) {
	t.Helper()
	t.Parallel()
	s = testbed.New(t).Serve()
	s.REST("POST", "/directions", obj{"name": "Fitness"}).OK()
	s.REST("POST", "/products", obj{"name": "Squats", "directionSlug": "fitness"}).OK()
	s.REST("POST", "/sources", obj{"name": "Store", "kind": "app-store"}).OK()
	s.REST("POST", "/sources", obj{"name": "Other"}).OK()
	return s, s.REST("POST", "/sources/store/webhook-secret", nil).OK().Want("url", s.URL+"/api/v1/webhooks/sources/1").Get("secret").String()
}

func deliver(s *testbed.Server, source int, body string, headers []string) testbed.Answer {
	s.T.Helper()
	return s.As("").REST("POST", fmt.Sprint("/webhooks/sources/", source), body, headers...)
}

func write(s *testbed.Server, work func(*store.Conn) error) {
	s.T.Helper()
	db, err := store.Open(s.T.Context(), s.Config)
	if err == nil {
		err = errors.Join(db.Write(s.T.Context(), 1, work), db.Close())
	}
	if err != nil {
		s.T.Fatal(err)
	}
}

func exec(s *testbed.Server, statement string) {
	s.T.Helper()
	write(s, func(c *store.Conn) error { _, err := c.Exec(statement); return err })
}

// The delivery's signature is right when it arrives, and it then waits for the write that replaces the secret.
func TestADeliveryThatWaitsDoesNotOutliveItsSecret(t *testing.T) {
	s, secret := start(t)
	answer := make(chan testbed.Answer, 1)
	write(s, func(c *store.Conn) error {
		_, err := c.Exec("UPDATE webhook_secrets SET secret = 'whsec_bmV3'")
		go func() { answer <- deliver(s, 1, figures, signed(secret, "a", 0, figures)) }()
		time.Sleep(300 * time.Millisecond) // a delivery that comes later still is refused too
		return err
	})
	(<-answer).Refused("Unauthorized", "signature")
	s.REST("GET", "/metrics", nil).Want("items.#", 0)
}

func TestADeliveryIsStoredOnceWhicheverProcessItReaches(t *testing.T) {
	s, secret := start(t)
	headers := signed(secret, "first", 0, figures)
	deliver(s, 1, figures, headers).OK().Want("created", 1)
	corrected := strings.Replace(figures, "420", "421", 1)
	deliver(s, 1, corrected, signed(secret, "second", time.Minute, corrected)).OK().Want("updated", 1)
	// The sender tries again a year later, with a fresh signature.
	exec(s, "UPDATE webhook_deliveries SET received_at = '2020-01-01T00:00:00.000Z'")
	deliver(s, 1, corrected, signed(secret, "third", 0, corrected)).OK().Want("unchanged", 1).Want("replayed", nil)
	for _, process := range []*testbed.Server{s, s.Serve()} {
		replay := deliver(process, 1, figures, signed(secret, "first", time.Minute, figures)).OK().Want("replayed", true).Want("updated", 0)
		if replay.Status != http.StatusOK || replay.Header.Get(rest.ReplayedHeader) != "true" {
			t.Errorf("a replay got %d with %v", replay.Status, replay.Header)
		}
	}
	deliver(s, 1, corrected, signed(secret, "first", 0, corrected)).Refused("Conflict", "other rows")
	exec(s, "UPDATE webhook_deliveries SET content = ''") // as the first release left them
	deliver(s, 1, figures, headers).OK().Want("replayed", true)
	s.REST("GET", "/metrics", nil).Want("items.#.installs", []int{421})

	source := s.REST("GET", "/sources/store", nil).Want("version", 1)
	if source.Get("lastReceivedAt").String() == "" {
		t.Errorf("the source has received nothing: %s", source.Body)
	}
	if history := s.REST("GET", "/changes", nil).Want("items.0.via", "webhook"); strings.Contains(history.Body+s.Output(), secret) {
		t.Error("the secret is in history or in the log")
	}
}

func TestOnlyAFreshSignatureByThePresentSecretIsTaken(t *testing.T) {
	s, old := start(t)
	secret := s.REST("POST", "/sources/store/webhook-secret", nil).OK().Get("secret").String()
	want := deliver(s, 1, figures, nil).Refused("Unauthorized", "signature").Body
	for name, answer := range map[string]testbed.Answer{
		"the old secret":            deliver(s, 1, figures, signed(old, "a", 0, figures)),
		"another body":              deliver(s, 1, figures+" ", signed(secret, "a", 0, figures)),
		"another timestamp":         deliver(s, 1, figures, append(signed(secret, "a", time.Minute, figures), "Webhook-Timestamp", fmt.Sprint(time.Now().Unix()))),
		"broken JSON":               deliver(s, 1, "{", signed(old, "a", 0, "{")),
		"a source without a secret": deliver(s, 2, figures, signed(secret, "a", 0, figures)),
		"no such source":            deliver(s, 3, figures, signed(secret, "a", 0, figures)),
		"a key":                     s.REST("POST", "/webhooks/sources/1", figures),
	} {
		if answer.Body != want {
			t.Errorf("%s is answered with %s", name, answer.Body)
		}
	}
	for _, age := range []time.Duration{10 * time.Minute, -10 * time.Minute} {
		deliver(s, 1, figures, signed(secret, "a", age, figures)).Refused("Unauthorized", "5 minutes")
	}
	s.REST("GET", "/metrics", nil).Want("items.#", 0)
	s.REST("DELETE", "/sources/store", nil).OK()
	deliver(s, 1, figures, signed(secret, "a", 0, figures)).Refused("Unauthorized", "signature")
}

func TestARefusedDeliveryStoresNothingAndKeepsItsID(t *testing.T) {
	s, secret := start(t)
	const good = `{"product_slug": "squats", "date": "2026-01-15", "installs": 1}`
	for row, path := range map[string]string{
		`{"product_slug": "squats", "date": "2026-01-16", "source_slug": "other"}`: "$.metrics[1].sourceSlug",
		`{"product_slug": "squats", "date": "2026-01-16", "sourceId": 2}`:          "$.metrics[1].sourceId",
		`{"product_slug": "squats", "date": "2026-01-15", "installs": 2}`:          "$.metrics[1].installs",
		good: "$.metrics[1].installs",
		`{"product_slug": "squats", "date": "2026-01-16"}`:                "$.metrics[1].installs",
		`{"product_slug": "squats", "date": "2962-01-16", "installs": 1}`: "$.metrics[1].date",
		`{"product_slug": "naps", "date": "2026-01-16"}`:                  "$.metrics[1].productSlug",
	} {
		body := "[" + good + "," + row + "]"
		deliver(s, 1, body, signed(secret, "a", 0, body)).Want("jsonPath", path)
	}
	deliver(s, 1, figures, signed(secret, "a", 0, figures)).OK().Want("created", 1)
}

func TestADeliveryKeepsItsCurrenciesAndSaysWhatIsNotCounted(t *testing.T) {
	s, secret := start(t)
	s.REST("POST", "/sources", `{"name": "hand", "kind": "manual"}`).OK()
	s.REST("PATCH", "/sources/store", `{"kind": "app-store"}`).OK()
	amounts := strings.Replace(figures, `"installs": 420}`, `"revenue": "5", "currency": "eur"}`, 1)
	row := gjson.Get(amounts, "metrics.0").Raw
	s.REST("POST", "/metrics", strings.Replace(row, `"currency": "eur"`, `"sourceSlug": "hand"`, 1)).OK()
	answer := deliver(s, 1, amounts, signed(secret, "a", 0, amounts)).OK().Want("created", 1)
	if said := answer.Get("notCounted").Str; !strings.Contains(said, "revenue of the source hand") {
		t.Errorf("the answer is %s", answer.Body)
	}
	s.REST("GET", "/metrics?sourceSlug=store", nil).Want("items.#.currency", []string{"EUR"})
}
