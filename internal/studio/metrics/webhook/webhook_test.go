package webhook_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/project-apps/project-apps/internal/dev/testbed"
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

func TestADeliveryIsStoredOnceWhicheverProcessItReaches(t *testing.T) {
	s, secret := start(t)
	headers := signed(secret, "first", 0, figures)
	deliver(s, 1, figures, headers).OK().Want("created", 1)
	corrected := strings.Replace(figures, "420", "421", 1)
	deliver(s, 1, corrected, signed(secret, "second", time.Minute, corrected)).OK().Want("updated", 1)
	deliver(s, 1, figures, headers).Refused("Conflict", "already stored")
	deliver(s.Serve(), 1, figures, headers).Refused("Conflict", "already stored")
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
		`{"product_slug": "naps", "date": "2026-01-16"}`:                           "$.metrics[1].productSlug",
	} {
		body := "[" + good + "," + row + "]"
		deliver(s, 1, body, signed(secret, "a", 0, body)).Want("jsonPath", path)
	}
	deliver(s, 1, figures, signed(secret, "a", 0, figures)).OK().Want("created", 1)
}
