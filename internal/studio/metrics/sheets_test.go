package metrics_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

func valueOf(cell store.Cell) any {
	switch cell.Kind {
	case store.Null:
		return nil
	case store.Integer:
		return cell.Int
	case store.Real:
		return cell.Real
	case store.Text:
		return cell.Text
	}
	return cell.Other
}

// table gives the answer to a query as lines, sorted.
func (s studio) table(query string) string {
	s.Helper()
	var lines []string
	err := s.engine.Read(s.Context(), s.origin, func(tx *operation.Tx) error {
		return tx.SQL().Each(query, nil, func(rows *store.Rows) error {
			cells, err := rows.Cells()
			lines = append(lines, fmt.Sprintln(record.Map(cells, valueOf)...))
			return err
		})
	})
	if err != nil {
		s.Fatal(err)
	}
	return strings.Join(slices.Sorted(slices.Values(lines)), "")
}

// figures gives the rows, without their ids, and the rollups.
func (s studio) figures() string {
	s.Helper()
	return s.table("SELECT product_id, mobile_app_id, source_id, date, currency, "+strings.Join(metrics.MeasureNames(), ", ")+" FROM metrics") +
		s.table("SELECT * FROM metric_rollups") + s.table("SELECT * FROM metric_spans")
}

// importAndRevert gives an import's answer, what it stored and its entry in history, or else its refusal.
func (s studio) importAndRevert(t *rapid.T, csv string) string {
	before := s.figures()
	result, err := s.try("import_metrics", "csv", csv, "source_slug", "app-store", "add_up", true)
	if err != nil {
		refusal := fault.From(err)
		said := []string{refusal.Message}
		for _, detail := range refusal.Details {
			said = append(said, detail.Message)
		}
		return strings.Join(said, "\n")
	}
	answer, err := json.Marshal(result.Value)
	outcome := fmt.Sprintln(string(answer), err, s.figures())
	if result.ChangeID != 0 {
		outcome += s.table("SELECT new_values FROM changes WHERE id = (SELECT max(id) FROM changes WHERE action = 'metrics-written')")
		if _, err := s.revert(result.ChangeID); err != nil {
			t.Fatal(err)
		}
	}
	if after := s.figures(); after != before {
		t.Fatalf("reverting\n%sleft\n%s\nin place of\n%s", csv, after, before)
	}
	return outcome
}

// The cell n/a gives no figure, as an empty one does, but keeps its row from the shortcut for rows that are like earlier ones.
func TestRowsLikeEarlierOnesAreReadAsAnyOthers(t *testing.T) {
	s := newStudio(t)
	s.do("create_metric", "mobile_app_slug", "ios", "source_slug", "app-store", "date", "2026-02-01", "installs", 3, "revenue", "4", "currency", "EUR")
	rapid.Check(t, func(t *rapid.T) {
		one := func(usual []string, rare ...string) string {
			if rapid.IntRange(0, 40).Draw(t, "rarity") == 17 {
				usual = rare
			}
			return rapid.SampledFrom(usual).Draw(t, "cell")
		}
		header := "date,app,product," + one([]string{"currency"}, "note") + ",installs,rating," + one([]string{"revenue,ad_spend"}, "revenue,ad_spend (EUR)") + ",crashes\n"
		quick, long := header, header
		for range rapid.IntRange(2, 12).Draw(t, "rows") {
			amounts := []string{"", "0", "2.5", "3", "1.234"}
			row := strings.Join([]string{
				one([]string{"2026-02-01", "2026-02-02"}, "2027-01-01", ""), one([]string{"ios,"}, ",naps", "gone,"), one([]string{"", "EUR"}, "$", "XYZ"),
				one([]string{"", "7", "0"}, "-1", "1.5", "n/a", "99999999999999999"), one([]string{"", "", "", "4.5"}, "6", "-", `"4,5"`),
				one(amounts, "-3", "0.1234567", "5 EUR", "1.2.3", "9999999999999", `"1,234"`), one(amounts, "£2", "-3"),
			}, ",")
			quick, long = quick+row+",\n", long+row+",n/a\n"
		}
		if got, want := s.importAndRevert(t, quick), s.importAndRevert(t, long); got != want {
			t.Fatalf("%sgives\n%s\nand the long way\n%s", quick, got, want)
		}
	})
}

var sheetColumns = []string{"date", "mobile_app_slug", "product_slug", "source_slug", "currency", "installs", "rating", "revenue"}

// randomSheet has runs of days over many years, so that some meet stored rows, some only their rollups, and some nothing.
func randomSheet(random *rand.Rand) (rows [][]string) {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for _, subject := range [][2]string{{"ios", ""}, {"", "naps"}} {
		for _, run := range []struct{ back, most int }{{100, 60}, {700, 8}, {1300, 3}, {1900, 2}, {2500, 1}} {
			first := today.AddDays(random.IntN(8) - run.back)
			for day := range run.most - random.IntN(run.most+1)/2 {
				rows = append(rows, []string{
					string(first.AddDays(day)), subject[0], subject[1], "app-store", pick("USD", "USD", "EUR"),
					pick("0", "7", "70000"), pick("", "4.5", "3.333333"), pick("", "0", "2.5", "-3", "123456.000001"),
				})
			}
		}
	}
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

func TestAnImportStoresWhatSingleWritesWould(t *testing.T) {
	bulk, single := newStudio(t), newStudio(t)
	random := rand.New(rand.NewPCG(1, 0))
	var changes []int64
	var before []string
	for range 4 {
		lines := []string{strings.Join(sheetColumns, ",")}
		for _, row := range randomSheet(random) {
			var args []any
			for at, cell := range row {
				if cell != "" {
					args = append(args, sheetColumns[at], cell)
				}
			}
			single.do("create_metric", args...)
			lines = append(lines, strings.Join(row, ","))
		}
		before = append(before, bulk.figures())
		changes = append(changes, bulk.do("import_metrics", "csv", strings.Join(lines, "\n")).ChangeID)
		if got, want := bulk.figures(), single.figures(); got != want {
			t.Fatalf("the import stored\n%s\nand single writes\n%s", got, want)
		}
	}
	for at, change := range slices.Backward(changes) {
		if _, err := bulk.revert(change); err != nil {
			t.Fatal(err)
		}
		if got := bulk.figures(); got != before[at] {
			t.Fatalf("a revert left\n%s\nin place of\n%s", got, before[at])
		}
	}
}

func TestALargeSheetMeetsTheRowsThatAreStored(t *testing.T) {
	s := newStudio(t)
	sheet := func(days, installs int) string {
		lines := []string{"date,app,product,installs"}
		for back := range days {
			lines = append(lines, fmt.Sprintf("%[1]s,ios,,%[2]d\n%[1]s,,naps,1", today.AddDays(-1-back), installs))
		}
		return strings.Join(lines, "\n")
	}
	total := func(want string) {
		t.Helper()
		s.want(s.do("get_metrics_summary", "from", today.AddDays(-3000), "to", today).Value, "total.installs.current", want)
	}
	s.do("import_metrics", "csv", sheet(600, 1), "source_slug", "app-store")
	total("1200")
	larger := s.do("import_metrics", "csv", sheet(3000, 2), "source_slug", "app-store")
	s.want(larger.Value, "created", "4800", "updated", "600", "unchanged", "600")
	total("9000")
	if _, err := s.revert(larger.ChangeID); err != nil {
		t.Fatal(err)
	}
	total("1200")
}

// Scattered days take so much memory that some reach the rollups before the last rows are written.
func TestScatteredFiguresGiveTheRollupsThatTheirRowsDo(t *testing.T) {
	s := newStudio(t)
	lines := []string{"date,app,installs,active_users,revenue,rating,crash_free,crashes"}
	for app := range 30 {
		s.do("create_app", "name", fmt.Sprint("a", app), "platform", "ios", "product_slug", "squats")
		for back := range 400 {
			lines = append(lines, fmt.Sprintf("%s,a%d,%[3]d,%[3]d,%[3]d.5,4.5,99,1", today.AddDays(-1-50*back), app, back))
		}
	}
	s.do("import_metrics", "csv", strings.Join(lines, "\n"), "source_slug", "app-store")
	imported := s.figures()
	err := s.engine.DB.Write(s.Context(), 0, func(c *store.Conn) error {
		_, err := c.Exec("DELETE FROM settings WHERE name = 'metric_rollups'")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if openStudio(t, s.settings).figures() != imported {
		t.Error("the rollups differ from those that are made from the rows")
	}
}
