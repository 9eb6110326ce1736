package webhook

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/auth/gate"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/surface/rest"
)

// remembered outlasts a timestamp's five minutes by far, so that a sender's retries are stored once too.
const remembered = 24 * time.Hour

// Receiver serves the webhook's route.
type Receiver struct {
	DB   *store.DB
	Gate *gate.Gate
}

// delivery is a request whose signature was right.
type delivery struct {
	id     string
	source int64
	secret string
}

type deliveryKey struct{}

// Serve checks the signature before it reads anything of the body.
func (r Receiver) Serve(x *rest.Exchange) error {
	if err := r.Gate.AdmitTo(gate.Webhooks, x.W, x.R); err != nil {
		return err
	}
	content, err := x.ReadBody()
	if err != nil {
		return err
	}
	d, sender, err := r.verify(x.R, content)
	if err != nil {
		return err
	}
	x.Caller, x.Via, x.R = sender, operation.ViaWebhook, x.R.WithContext(context.WithValue(x.R.Context(), deliveryKey{}, d))
	body, err := x.ParseBody(content)
	if err != nil {
		return err
	}
	nameSource(body, d.source)
	return x.Finish(body)
}

// verify answers alike for a wrong signature, a source without a secret and one that does not exist.
func (r Receiver) verify(request *http.Request, content []byte) (d delivery, sender *access.Principal, err error) {
	d.source, _ = strconv.ParseInt(request.PathValue("id"), 10, 64) // 0 is no source
	d.id, d.secret = request.Header.Get(standardwebhooks.HeaderWebhookID), newSecret()
	sender = &access.Principal{
		Role: access.Editor, Scopes: access.Scopes{access.Scope("metrics", true)}, Credential: fmt.Sprint("webhook:", d.source), CredentialName: "Webhook",
	}
	err = r.DB.ReadOnce(request.Context(), func(c *store.Conn) error {
		w := &sender.Workspace
		return c.Row(`SELECT h.secret, w.id, w.slug, w.name, w.timezone, w.currency FROM webhook_secrets h
			JOIN sources s ON s.id = h.source_id JOIN workspaces w ON w.id = s.workspace_id WHERE h.source_id = ?`, d.source).
			Scan(&d.secret, &w.ID, &w.Slug, &w.Name, &w.Timezone, &w.Currency)
	})
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return d, nil, err
	}
	verifier, err := standardwebhooks.NewWebhook(d.secret)
	if err != nil {
		return d, nil, err
	}
	switch err := verifier.Verify(content, request.Header); {
	case errors.Is(err, standardwebhooks.ErrMessageTooOld), errors.Is(err, standardwebhooks.ErrMessageTooNew):
		return d, nil, fault.New(fault.Unauthorized, "Webhook-Timestamp is more than 5 minutes from the server's time.",
			"Sign each attempt with the present time, in Unix seconds, and check the sender's clock.")
	case err != nil:
		return d, nil, badSignature()
	}
	return d, sender, nil
}

func badSignature() error {
	return fault.New(fault.Unauthorized, "The delivery's signature is missing or wrong.",
		"Send Webhook-Id, Webhook-Timestamp and Webhook-Signature, made with the source's present secret as Standard Webhooks describes.")
}

// nameSource lets rows leave out the source, which the address gives.
func nameSource(body wire.Members, source int64) {
	sent, _ := body.Get("metrics")
	rows, _ := sent.([]any)
	for i, item := range rows {
		row, isObject := item.(wire.Members)
		if isObject && !slices.ContainsFunc(row, func(m wire.Member) bool { return m.Name == "source_id" || m.Name == "sourceId" }) {
			rows[i] = append(row, wire.Member{Name: "source_id", Value: source})
		}
	}
}

// accept runs in the write's transaction, so that of two equal deliveries one is stored, whichever
// processes they reach, and one that fails may be sent again.
func (d delivery) accept(tx *operation.Tx) error {
	secrets, err := store.Column[string](tx.SQL(), "SELECT secret FROM webhook_secrets WHERE source_id = ?", d.source)
	if err != nil {
		return err
	} else if !slices.Contains(secrets, d.secret) {
		return badSignature()
	}
	_, err = tx.SQL().Exec("DELETE FROM webhook_deliveries WHERE source_id = ? AND received_at < ?", d.source, string(record.TimeOf(tx.Now.Add(-remembered))))
	if err != nil {
		return err
	}
	added, err := tx.SQL().Exec("INSERT INTO webhook_deliveries (source_id, digest, received_at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
		d.source, account.Digest(d.id), string(record.TimeOf(tx.Now)))
	if err == nil && added == 0 {
		return fault.New(fault.Conflict, "A delivery with this Webhook-Id was already stored.", "Do not send it again; give each new delivery an id of its own.")
	}
	return err
}
