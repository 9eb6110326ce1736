// Package webhook takes a source's figures from a sender that signs them, as Standard Webhooks describes.
package webhook

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

// Operation is the one that a delivery runs.
const Operation = ops.ReceiveMetrics

type handlers struct{ baseURL string }

// Register gives the engine the webhook's operations. The base URL starts the address that senders are given.
func Register(engine *operation.Engine, baseURL string) {
	ops.HandleWebhooks(engine, handlers{baseURL})
}

// sourceSecret is kept as it is, since checking a signature takes the secret itself.
type sourceSecret struct {
	SourceID int64 `gorm:"primaryKey;autoIncrement:false"`
	Secret   string
}

func (sourceSecret) TableName() string { return "webhook_secrets" }

// CreateWebhookSecret replaces a source's secret. History says that it happened, and cannot revert it.
func (h handlers) CreateWebhookSecret(tx *operation.Tx, in ops.CreateWebhookSecretInput) (*model.WebhookSecret, error) {
	if err := account.MayMakeCredentials(tx.Caller); err != nil {
		return nil, err
	}
	source, err := kinds.Source.Get(tx, in.SourceID, in.SourceSlug)
	if err != nil {
		return nil, err
	}
	s := tx.Engine.Schema
	path := strings.Replace(s.Operation(Operation).Route.Path, "{id}", strconv.FormatInt(source.ID, 10), 1)
	answer := &model.WebhookSecret{SourceID: source.ID, URL: h.baseURL + s.BasePath + path}
	if tx.DryRun {
		return answer, nil
	}
	answer.Secret = account.NewSigningSecret()
	if err := tx.SQL().ORM().Save(&sourceSecret{source.ID, answer.Secret}).Error; err != nil {
		return nil, err
	}
	return answer, tx.Note(history.Entry{
		Kind: kinds.Source.String(), Family: metrics.Family(tx.Engine), RecordID: source.ID, Title: tx.Engine.LinkTo(source).Title,
		Action: "webhook-secret-made",
	})
}

// ReceiveMetrics stores the rows of a delivery, all or nothing, and only once.
func (handlers) ReceiveMetrics(tx *operation.Tx, in ops.ReceiveMetricsInput) (*model.ImportCounts, error) {
	source, err := kinds.Source.Get(tx, in.SourceID, "")
	if err != nil {
		return nil, err
	}
	if id, signed := tx.Ctx.Value(deliveryID{}).(string); signed {
		if earlier, err := admit(tx, source.ID, id, in.Metrics); err != nil {
			return nil, err
		} else if earlier != nil {
			tx.MarkReplayed()
			return earlier.replay(len(in.Metrics)), nil
		}
	}
	return storeRows(tx, source, in.Metrics)
}

func storeRows(tx *operation.Tx, source *model.Source, rows []*wire.Object) (*model.ImportCounts, error) {
	var problems fault.List
	batch, err := metrics.NewBatch(tx, metrics.BatchOptions{Refuse: func(i int, field string, problem *fault.Error) error {
		problems.Add(problem.At(rows[i].Path(field)))
		return nil
	}})
	if err != nil {
		return nil, err
	}
	for i, row := range rows {
		if err = requireSource(row, source); err == nil {
			_, _, err = batch.Add(row, i, nil)
		}
		if fault.Is(err, fault.ValidationFailed) || fault.Is(err, fault.NotFound) {
			problems.Add(fault.From(err))
		} else if err != nil {
			return nil, err
		}
	}
	counts, err := batch.Finish()
	if err != nil {
		return nil, err
	}
	return counts, problems.Err()
}

// requireSource keeps one source's secret from writing another's figures.
func requireSource(row *wire.Object, source *model.Source) error {
	field := kinds.Metric.SourceID.String()
	if slug := kinds.Metric.SourceSlug.Sent(row); slug != "" && !strings.EqualFold(slug, source.Slug) {
		field = kinds.Metric.SourceSlug.String()
	} else if id := kinds.Metric.SourceID.Sent(row); id == 0 || id == source.ID {
		return nil
	}
	return fault.Invalid(row.Path(field), fmt.Sprintf("This webhook takes figures for the source %s only.", source.Slug),
		"Leave the source out of the rows.")
}
