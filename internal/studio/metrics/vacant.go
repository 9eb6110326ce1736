package metrics

import (
	"fmt"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// markVacant finds the spans that have no stored row among their days. On PostgreSQL that saves a round trip for each,
// which would also have to wait for the rows that are on their way.
func (b *Batch) markVacant(spans []span) error {
	const fewestWorthAsking = 8
	if len(spans) < fewestWorthAsking || b.tx.SQL().Dialect != store.Postgres {
		return nil
	}
	bySubjectColumn := map[string][]span{}
	for _, s := range spans {
		column := s.stream.Subject.Column()
		bySubjectColumn[column] = append(bySubjectColumn[column], s)
	}
	for column, spans := range bySubjectColumn {
		var subjects, sources, firsts, lasts []int64
		for _, s := range spans {
			days := b.spans[s].days
			subjects, sources = append(subjects, s.stream.Subject.ID), append(sources, s.stream.Source)
			firsts, lasts = append(firsts, int64(days.From)), append(lasts, int64(days.To))
		}
		// The order holds the planner to the index of the natural key, whatever its statistics say.
		query := fmt.Sprintf(`SELECT s.place FROM unnest(?::bigint[], ?::bigint[], ?::int[], ?::int[]) WITH ORDINALITY s (subject, source, first, last, place)
			WHERE (SELECT 1 FROM %[1]s m WHERE m.%[2]s = s.subject AND m.%[3]s = s.source
				AND m.%[4]s BETWEEN DATE '%[6]s' + s.first AND DATE '%[6]s' + s.last ORDER BY m.%[4]s, m.%[5]s LIMIT 1) IS NULL`,
			kinds.Metric.TableName(), column, kinds.Metric.SourceID, kinds.Metric.Date, kinds.Metric.Currency, measure.Day(0).Date())
		places, err := store.Column[int](b.tx.SQL(), query, subjects, sources, firsts, lasts)
		if err != nil {
			return err
		}
		for _, place := range places {
			b.spans[spans[place-1]].vacant = true
		}
	}
	return nil
}
