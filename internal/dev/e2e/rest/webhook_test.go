package rest_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/example"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// deliver sends a webhook's example, signed with a new secret, in the headers that the OpenAPI document names.
func deliver(t *testing.T, owner testbed.Client, op *schema.Operation) testbed.Answer {
	t.Helper()
	makeSecret := spec.Operation("create_webhook_secret")
	signer, err := standardwebhooks.NewWebhook(callRoute(owner, makeSecret, exampleOf(makeSecret)).OK().Get("secret").String())
	if err != nil {
		t.Fatal(err)
	}
	request, now := example.RequestFor(spec, op), time.Now()
	body, _ := json.Marshal(request.Body)
	signature, err := signer.Sign("first", now, body)
	if err != nil {
		t.Fatal(err)
	}
	return owner.As("").Do(request.Method, request.Target(), body,
		"Webhook-Id", "first", "Webhook-Timestamp", fmt.Sprint(now.Unix()), "Webhook-Signature", signature)
}
