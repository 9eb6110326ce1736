package figures_test

import (
	"errors"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
)

// rollups reads all that Refresh stores.
func (s studio) rollups() (stored [2][]map[string]any) {
	s.write(func(tx *operation.Tx) error {
		return errors.Join(tx.SQL().ORM().Table("metric_rollups").Order("measure, block, shard").Find(&stored[0]).Error,
			tx.SQL().ORM().Table("metric_spans").Order("measure, source_id, shard").Find(&stored[1]).Error)
	})
	return stored
}

// outdate leaves the rollups as a server with other measures would have.
func (s studio) outdate() {
	s.write(func(tx *operation.Tx) error {
		return errors.Join(tx.SQL().ORM().Exec("UPDATE settings SET value = 'other' WHERE name = 'metric_rollups'").Error,
			tx.SQL().ORM().Exec("UPDATE metric_rollups SET measure = 'old_' || measure").Error)
	})
}

// Runs share one database, so each starts from whatever the last one left.
func TestRollupsAfterAnyWritesAreThoseOfARebuild(t *testing.T) {
	s := newStudio(t)
	var changes []int64
	rapid.Check(t, func(t *rapid.T) {
		upTo := func(most int) int { return rapid.IntRange(1, most).Draw(t, "number") }
		one := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "choice") }
		subject, source, from := one("ios", "android", "squats"), one("app-store", "manual"), upTo(150)
		result, err := &operation.Result{}, error(nil)
		switch one("import", "rekey", "delete", "revert") {
		case "import":
			result = s.every(upTo(3), subject, source, from, max(0, from-upTo(20)), one("revenue", "installs", "rating"), upTo(3)-1, "currency", one("USD", "EUR"))
		case "rekey":
			result, err = s.try("update_metric", "metric_id", upTo(60), "source_slug", source, "date", ago(from))
		case "delete":
			result, err = s.try("delete_metric", "metric_id", upTo(60))
		case "revert":
			if len(changes) > 0 {
				result, err = s.try("revert_changes", "change_ids", []any{changes[len(changes)-1]})
			}
		}
		if err != nil && fault.From(err).Code == fault.InternalError {
			t.Fatal(err)
		} else if err == nil && result.ChangeID != 0 {
			changes = append(changes, result.ChangeID)
		}
		refreshed := s.rollups()
		s.outdate()
		if err := s.engine.EnsureDerived(s.Context()); err != nil {
			t.Fatal(err)
		}
		if rebuilt := s.rollups(); !reflect.DeepEqual(refreshed, rebuilt) {
			t.Fatalf("refreshed:\n%v\nrebuilt:\n%v", refreshed, rebuilt)
		}
	})
}

func TestFiguresOfEverySizeComeBackExactly(t *testing.T) {
	s := newStudio(t)
	amounts := []string{"0.032767", "-0.032768", "0.032768", "2147.483647", "-2147.483649", "-999999999999.999999"}
	for i, amount := range amounts {
		s.report("ios", "app-store", 1+64*i, "revenue", amount)
	}
	for i, amount := range amounts {
		s.want(s.summary("from", ago(1+64*i), "to", ago(1+64*i)), "total.revenue.current", `"`+amount+`"`)
	}
}
