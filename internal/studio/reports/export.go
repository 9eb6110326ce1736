package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// listByStream passes on metric rows by subject, source, date and currency, so that equal figures give equal files.
func listByStream(tx *operation.Tx, fields []*schema.Field, visit func(cells []string) error) error {
	l := streamLister{tx, fields, visit}
	if err := l.list(kinds.Product, kinds.Metric.ProductID, productSlug); err != nil {
		return err
	}
	return l.list(kinds.App, kinds.Metric.MobileAppID, appSlug)
}

type streamLister struct {
	tx     *operation.Tx
	fields []*schema.Field
	visit  func(cells []string) error
}

type subjectLink = operation.Field[*model.Metric, int64]

type namedStream struct {
	Subject, Source         int64
	SubjectSlug, SourceSlug string
}

func (l streamLister) list(subjects operation.Kind, link subjectLink, slugField string) error {
	var streams []namedStream
	m := kinds.Metric
	reported := fmt.Sprintf("EXISTS (SELECT 1 FROM %s m WHERE m.%s = x.id AND m.%s = s.id)", m.TableName(), link, m.SourceID)
	err := l.tx.SQL().ORM().Table(subjects.TableName()+" AS x").Select("x.id AS subject, s.id AS source, x.slug AS subject_slug, s.slug AS source_slug").
		Joins("JOIN "+kinds.Source.TableName()+" s ON s.workspace_id = x.workspace_id").
		Where("x.workspace_id = ?", l.tx.WorkspaceID()).Where(reported).Order("x.slug, s.slug").Scan(&streams).Error
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(l.fields, isNeitherKeyNorFigure):
		return l.fromRecords(streams, link)
	}
	return l.fromColumns(streams, link, slugField)
}

// isNeitherKeyNorFigure holds for any other field that the spec has gained, which may be of any type.
func isNeitherKeyNorFigure(f *schema.Field) bool {
	keys := []string{productSlug, appSlug, sourceSlug, kinds.Metric.Date.String(), kinds.Metric.Currency.String()}
	return f.Measure == nil && !slices.Contains(keys, f.Name)
}

func (l streamLister) fromRecords(streams []namedStream, link subjectLink) error {
	m := kinds.Metric
	for _, stream := range streams {
		rows, err := m.Select(l.tx, link.Is(stream.Subject).And(m.SourceID.Is(stream.Source)), operation.NoLimit, m.Date.Column(), m.Currency.Column())
		if err != nil {
			return err
		}
		for _, row := range rows {
			if err := l.visit(record.Map(l.fields, func(f *schema.Field) string { return transfer.CellOf(row, f) })); err != nil {
				return err
			}
		}
	}
	return nil
}

// fromColumns makes no records, which would take most of the time.
func (l streamLister) fromColumns(streams []namedStream, link subjectLink, slugField string) error {
	m := kinds.Metric
	var columns []string
	var places []int
	for at, f := range l.fields {
		if f.Storage != schema.RefSlug {
			columns, places = append(columns, strconv.Quote(f.Name)), append(places, at)
		}
	}
	query := fmt.Sprintf("SELECT %s FROM %s WHERE %s = ? AND %s = ? ORDER BY %s, %s",
		strings.Join(columns, ", "), m.TableName(), link, m.SourceID, m.Date, m.Currency)
	for _, stream := range streams {
		slugs := map[string]string{slugField: stream.SubjectSlug, sourceSlug: stream.SourceSlug}
		cells := record.Map(l.fields, func(f *schema.Field) string { return sheet.Guard(slugs[f.Name]) })
		err := l.tx.SQL().Each(query, []any{stream.Subject, stream.Source}, func(rows *store.Rows) error {
			stored, err := rows.Cells()
			if err != nil {
				return err
			}
			for i, at := range places {
				cells[at] = cellOf(&stored[i], l.fields[at])
			}
			return l.visit(cells)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// cellOf writes a figure, a date or a currency.
func cellOf(stored *store.Cell, f *schema.Field) string {
	switch date, isDate := stored.Other.(time.Time); {
	case isDate:
		return string(record.DateOf(date))
	case stored.Kind == store.Real:
		return strconv.FormatFloat(stored.Real, 'f', -1, 64)
	case stored.Kind == store.Integer && f.Type == schema.Decimal:
		return record.Decimal(stored.Int).String()
	case stored.Kind == store.Integer:
		return strconv.FormatInt(stored.Int, 10)
	case stored.Kind == store.Text:
		return sheet.Guard(stored.Text)
	}
	return ""
}
