package upgrade_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/tidwall/gjson"
)

// transcript is what a release was asked after its data had been saved, and what it answered.
type transcript struct {
	SavedAt   time.Time
	Exchanges []exchange
}

type exchange struct {
	// Stage says what the request is for.
	Stage string
	request
	Status int
	// Answer is empty where only the status must stay the same, as for a page or a new token.
	Answer []byte
}

type request struct {
	Method, Path string
	Headers      map[string]string
	Body         []byte
	// WebhookSecret signs the request as it is sent, since a signature lasts only minutes.
	WebhookSecret string
}

type response struct {
	status int
	header http.Header
	body   []byte
}

func (r response) get(path string) string { return gjson.GetBytes(r.body, path).String() }

var localAddress = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

// send follows no redirect, and takes the server's own address out of the answer, since its port differs from run to run.
func (r request) send(t *testing.T, server string) response {
	t.Helper()
	sent, err := http.NewRequestWithContext(t.Context(), r.Method, server+r.Path, bytes.NewReader(r.Body))
	must(t, err)
	for name, value := range r.Headers {
		sent.Header.Set(name, value)
	}
	if r.WebhookSecret != "" {
		signer, err := webhooks.NewWebhook(r.WebhookSecret)
		must(t, err)
		now := time.Now()
		signature, err := signer.Sign(r.Headers["Webhook-Id"], now, r.Body)
		must(t, err)
		sent.Header.Set("Webhook-Timestamp", strconv.FormatInt(now.Unix(), 10))
		sent.Header.Set("Webhook-Signature", signature)
	}
	answer, err := http.DefaultTransport.RoundTrip(sent)
	must(t, err)
	defer func() { _ = answer.Body.Close() }()
	body, err := io.ReadAll(answer.Body)
	must(t, err)
	return response{answer.StatusCode, answer.Header, localAddress.ReplaceAll(body, nil)}
}

// differences gives one line for each value of the recorded answer that today's does not have.
func (e exchange) differences(today response, savedAt time.Time) []string {
	place := fmt.Sprintf("%s: %s %s ", e.Stage, e.Method, e.Path)
	switch {
	case today.status != e.Status:
		return []string{fmt.Sprintf("%shas the status %d, was %d: %.300s", place, today.status, e.Status, today.body)}
	case gjson.ValidBytes(e.Answer):
		return compare(place+"$", gjson.ParseBytes(e.Answer), gjson.ParseBytes(today.body), savedAt)
	case len(e.Answer) > 0 && !bytes.Equal(e.Answer, today.body):
		return []string{fmt.Sprintf("%sis %.100q, was %.100q", place, today.body, e.Answer)}
	}
	return nil
}

// The replay itself changes the first, programs may not look inside the second, and the third goes with the clock.
var unstableKeys = []string{"lastUsedAt", "nextCursor", "today"}

func compare(place string, was, is gjson.Result, savedAt time.Time) (found []string) {
	when, err := time.Parse(time.RFC3339, was.Str)
	switch {
	case err == nil && when.After(savedAt) && is.Type == gjson.String: // the time of a replayed write
	case strings.HasPrefix(was.Str, "{") && gjson.Valid(was.Str): // a tool's result
		return compare(place, gjson.Parse(was.Str), gjson.Parse(is.Str), savedAt)
	case was.IsObject() && is.IsObject():
		now := is.Map()
		for key, value := range was.ForEach {
			if !slices.Contains(unstableKeys, key.Str) {
				found = append(found, compare(place+"."+key.Str, value, now[key.Str], savedAt)...)
			}
		}
	case was.IsArray() && is.IsArray():
		before, now := was.Array(), is.Array()
		if len(before) != len(now) {
			return []string{fmt.Sprintf("%s has %d items, had %d", place, len(now), len(before))}
		}
		for at := range before {
			found = append(found, compare(fmt.Sprintf("%s[%d]", place, at), before[at], now[at], savedAt)...)
		}
	case !is.Exists():
		return []string{fmt.Sprintf("%s is missing, was %.100s", place, was.Raw)}
	case was.Type != is.Type || was.String() != is.String():
		return []string{fmt.Sprintf("%s is %.100s, was %.100s", place, is.Raw, was.Raw)}
	}
	return found
}

func TestOnlyNewFieldsMayDiffer(t *testing.T) {
	const was = `{"name":"Мария ","n":1,"none":null,"tags":["a"],"text":"{\"id\":1}","made":"2020-01-01T00:00:00Z","edited":"2022-01-01T00:00:00Z"}`
	for _, c := range []struct {
		old, new string
		want     int
	}{
		{`"n":1`, `"n":1,"more":2`, 0}, {`:1}`, `:1,\"more\":2}`, 0}, {"2022", "2023", 0},
		{"Мария ", "Мария", 1}, {`"n":1`, `"n":"1"`, 1}, {`"none":null,`, ``, 1}, {`["a"]`, `["a","b"]`, 1}, {`:1}`, `:2}`, 1}, {"2020", "2023", 1},
	} {
		today := response{body: []byte(strings.Replace(was, c.old, c.new, 1))}
		if found := (exchange{Answer: []byte(was)}).differences(today, time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC)); len(found) != c.want {
			t.Errorf("%s in place of %s gives %q, want %d differences", c.new, c.old, found, c.want)
		}
	}
}
