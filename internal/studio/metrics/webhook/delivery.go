package webhook

import (
	"encoding/json"
	"fmt"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// delivery is one that was stored. It is kept for good: a sender may sign it afresh at any later time, and its
// figures must not then overwrite newer ones.
type delivery struct {
	SourceID int64
	// Digest is of its Webhook-Id.
	Digest string
	// Content is a digest of its rows. It is empty for a delivery from before these were kept.
	Content    string
	ReceivedAt record.Time
}

func (delivery) TableName() string { return "webhook_deliveries" }

// deliveryID is the key of the Webhook-Id in a signed request's context.
type deliveryID struct{}

// admit remembers a new delivery, and returns the earlier one if it is not new. It runs in the write's transaction, so
// that of two equal deliveries one is stored, whichever processes they reach, and one that fails may be sent again.
func admit(tx *operation.Tx, source int64, id string, rows []*wire.Object) (earlier *delivery, err error) {
	content, err := json.Marshal(rows)
	if err != nil {
		return nil, err
	}
	d := &delivery{SourceID: source, Digest: account.Digest(id)}
	var found []*delivery
	if err := tx.SQL().ORM().Find(&found, d).Error; err != nil {
		return nil, err
	}
	d.Content, d.ReceivedAt = account.Digest(string(content)), record.TimeOf(tx.Now)
	switch {
	case len(found) == 0:
		return nil, tx.SQL().Create(d)
	case found[0].Content != "" && found[0].Content != d.Content:
		return nil, fault.New(fault.Conflict, "A delivery with this Webhook-Id was already stored, with other rows.",
			"Give each new delivery an id of its own, a correction too.")
	}
	return found[0], nil
}

func (d *delivery) replay(rows int) *model.ImportCounts {
	return &model.ImportCounts{
		Rows: int64(rows), Unchanged: int64(rows),
		Note: fmt.Sprintf("This is a replay of the delivery received at %s. Nothing was stored again.", d.ReceivedAt),
	}
}
