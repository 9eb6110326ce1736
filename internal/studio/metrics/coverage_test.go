package metrics_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/measure"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

// report stores an account's report of installs and ratings that lists no app.
func (s studio) report(from, to record.Date) (change int64, err error) {
	return s.engine.Write(s.Context(), s.origin, func(tx *operation.Tx) error {
		return metrics.Store(tx, []*model.Metric{}, metrics.AccountReport{
			SourceID: 1, Days: measure.Period{From: measure.DayOf(from), To: measure.DayOf(to)}, Measures: []measure.Measure{measure.Installs, measure.Rating},
		})
	})
}

func (s studio) wantMarks(want string) {
	s.Helper()
	var marks []figures.Coverage
	err := s.engine.Read(s.Context(), s.origin, func(tx *operation.Tx) error { return tx.SQL().ORM().Order("first_date").Find(&marks).Error })
	got := strings.Join(record.Map(marks, func(c figures.Coverage) string {
		return fmt.Sprint(c.Measure, " ", c.FirstDate[5:], "..", c.LastDate[5:])
	}), ", ")
	if err != nil || got != want {
		s.Errorf("the marks are %q, want %q (%v)", got, want, err)
	}
}

func TestAnAccountsReportMarksItsDays(t *testing.T) {
	s := newStudio(t)
	s.send("installs", 5)
	must := func(change int64, err error) int64 {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return change
	}
	must(s.report("2026-02-10", "2026-02-12"))
	wider := must(s.report("2026-02-01", "2026-02-28"))
	const all = "installs 02-01..02-09, installs 02-10..02-12, installs 02-13..02-28"
	s.wantMarks(all)
	s.wantRows("USD installs=5")
	if again := must(s.report("2026-02-05", "2026-02-28")); again != 0 {
		t.Errorf("days that were known made the change %d", again)
	}
	undone := s.do("revert_changes", "change_ids", []any{wider})
	s.wantMarks("installs 02-10..02-12")
	s.do("revert_changes", "change_ids", []any{undone.ChangeID})
	s.wantMarks(all)

	if _, err := s.report("2026-02-01", "2026-03-09"); !fault.Is(err, fault.ValidationFailed) {
		t.Errorf("a report of the future gives %v", err)
	}
	s.do("delete_metric", "metric_id", 1)
	s.do("delete_source", "source_id", 1)
	s.wantMarks("")
}

func TestMarksGiveZerosAndSurviveABackup(t *testing.T) {
	s := newStudio(t)
	s.send("installs", 5, "date", "2026-02-26")
	change, err := s.report("2026-02-26", "2026-02-28")
	path, settings := filepath.Join(t.TempDir(), "backup.gz"), wiring.Settings{Store: storetest.Config(t)}
	_, backupErr := wiring.Backup(t.Context(), s.settings, path)
	_, restoreErr := wiring.Restore(t.Context(), settings, path, false, "")
	if err := errors.Join(err, backupErr, restoreErr); err != nil {
		t.Fatal(err)
	}
	s = openStudio(t, settings)
	series := func() any {
		return s.do("get_metrics_series", "interval", "day", "from", "2026-02-26", "to", "2026-02-28").Value
	}
	s.want(series(), "items.0.values", "[5,0,0]")
	s.do("revert_changes", "change_ids", []any{change})
	s.want(series(), "items.0.values", "[5,null,null]")
}
