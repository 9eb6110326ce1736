package reports

import (
	"fmt"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// listByStream passes on metric rows by subject, source, date and currency, so that equal figures give equal files.
func listByStream(tx *operation.Tx, visit func(record.Record) error) error {
	if err := listStreamsOf(tx, kinds.Product, kinds.Metric.ProductID, visit); err != nil {
		return err
	}
	return listStreamsOf(tx, kinds.App, kinds.Metric.MobileAppID, visit)
}

func listStreamsOf(tx *operation.Tx, subjects operation.Kind, link operation.Field[*model.Metric, int64], visit func(record.Record) error) error {
	var streams []struct{ Subject, Source int64 }
	reported := fmt.Sprintf("EXISTS (SELECT 1 FROM %s m WHERE m.%s = x.id AND m.%s = s.id)", kinds.Metric.TableName(), link, kinds.Metric.SourceID)
	err := tx.SQL().ORM().Table(subjects.TableName()+" AS x").Select("x.id AS subject, s.id AS source").
		Joins("JOIN "+kinds.Source.TableName()+" s ON s.workspace_id = x.workspace_id").
		Where("x.workspace_id = ?", tx.WorkspaceID()).Where(reported).Order("x.slug, s.slug").Scan(&streams).Error
	if err != nil {
		return err
	}
	for _, stream := range streams {
		ofStream := link.Is(stream.Subject).And(kinds.Metric.SourceID.Is(stream.Source))
		rows, err := kinds.Metric.Select(tx, ofStream, operation.NoLimit, kinds.Metric.Date.Column(), kinds.Metric.Currency.Column())
		if err != nil {
			return err
		}
		for _, row := range rows {
			if err := visit(row); err != nil {
				return err
			}
		}
	}
	return nil
}
