package metrics_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
)

// paths are the ways to send a day's figures, each with one row. A webhook's rows go the way of a file's.
var paths = map[string]func(s studio, figures ...any) (*operation.Result, error){
	"create": func(s studio, figures ...any) (*operation.Result, error) {
		return s.try("create_metric", yesterday(figures...)...)
	},
	"bulk": func(s studio, figures ...any) (*operation.Result, error) {
		return s.try("bulk_create_metrics", "metrics", []any{members(yesterday(figures...)...)})
	},
	"batch": func(s studio, figures ...any) (*operation.Result, error) {
		return s.try("receive_metrics", "source_id", 1, "metrics", []any{members(yesterday(figures...)...)})
	},
}

func TestEveryPathLeavesADayAlike(t *testing.T) {
	const before = "EUR installs=1 revenue=5; GBP revenue=4"
	for name, send := range paths {
		t.Run(name, func(t *testing.T) {
			s := newStudio(t)
			s.send("installs", 1, "revenue", "5", "currency", "eur")
			s.send("revenue", "4", "currency", "GBP")
			for _, c := range []struct {
				figures    []any
				want, also string
			}{
				{[]any{"revenue", "6", "currency", "GBP"}, "EUR installs=1 revenue=5; GBP revenue=6", `[]`},
				{[]any{"revenue", "6"}, "EUR installs=1; USD revenue=6", `[["delete",1],["update",1,["revenue"]]]`},
				{[]any{"revenue", "6", "installs", 2, "currency", nil}, "USD installs=2 revenue=6", `[["delete",2]]`},
				{[]any{"installs", 2}, "EUR installs=2 revenue=5; GBP revenue=4", `[]`},
				{[]any{"installs", 2, "currency", "GBP"}, "EUR revenue=5; GBP installs=2 revenue=4", `[["update",1,["installs"]]]`},
				{[]any{"ad_spend", "3"}, before + "; USD ad_spend=3", `[]`},
				{[]any{"revenue", nil}, "EUR installs=1", `[["delete",1]]`},
			} {
				result, err := send(s, c.figures...)
				if err != nil {
					t.Fatal(c.figures, err)
				}
				s.wantRows(c.want)
				s.want(result, `also_changed.#(kind=="metric")#.[action,count,fields]`, c.also)
				s.do("revert_changes", "change_ids", []any{result.ChangeID})
				s.wantRows(before)
			}
			for _, emptying := range [][]any{{"revenue", nil, "currency", "GBP"}, {"revenue", nil, "installs", nil}, {"currency", "EUR"}} {
				if _, err := send(s, emptying...); err == nil || !strings.Contains(err.Error(), "no figure") {
					t.Errorf("%v gives %v", emptying, err)
				}
			}
		})
	}
}

func wantRefusal(t *testing.T, code fault.Code, text string) func(*operation.Result, error) {
	return func(_ *operation.Result, err error) {
		t.Helper()
		if !fault.Is(err, code) || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want %v with %q", err, code, text)
		}
	}
}

func TestAnUpdateNamesItsRow(t *testing.T) {
	s := newStudio(t)
	s.send("installs", 1, "revenue", "5", "currency", "EUR")
	s.send("revenue", "4", "currency", "GBP")
	s.send("installs", 9, "date", today)
	s.do("update_metric", "metric_id", 2, "revenue", "3", "installs", 2)
	s.wantRows("EUR revenue=5; GBP installs=2 revenue=3; USD installs=9")
	wantRefusal(t, fault.Conflict, "already stands for")(s.try("update_metric", "metric_id", 2, "currency", "EUR"))
	wantRefusal(t, fault.ValidationFailed, "always has a currency")(s.try("update_metric", "metric_id", 2, "currency", nil))
	wantRefusal(t, fault.Conflict, "has installs for 2026-03-01 already")(s.try("update_metric", "metric_id", 2, "date", today))
	s.do("update_metric", "metric_id", 2, "date", today, "installs", 2)
	s.wantRows("EUR revenue=5; GBP installs=2 revenue=3")
}

func TestTheItemsOfOneCallDoNotReplaceEachOther(t *testing.T) {
	for _, call := range [][]any{{"bulk_create_metrics"}, {"receive_metrics", "source_id", 1}} {
		s := newStudio(t)
		send := func(first, second []any) (*operation.Result, error) {
			return s.try(fmt.Sprint(call[0]), append(slices.Clip(call[1:]), "metrics", []any{members(yesterday(first...)...), members(yesterday(second...)...)})...)
		}
		s.send("installs", 1, "revenue", "1", "currency", "EUR")
		wantRefusal(t, fault.ValidationFailed, "An earlier")(send([]any{"installs", 2, "currency", "EUR"}, []any{"installs", 3, "currency", "GBP"}))
		result, err := send([]any{"revenue", "2", "currency", "EUR"}, []any{"revenue", "3", "installs", 4})
		if err != nil {
			t.Fatal(err)
		}
		s.wantRows("EUR revenue=2; USD installs=4 revenue=3")
		s.want(result.Value, "items.0.installs", "")
	}
}

func TestARevertLeavesNoFigureTwiceAndNoEmptyRow(t *testing.T) {
	for name, send := range paths {
		t.Run(name, func(t *testing.T) {
			s := newStudio(t)
			s.send("revenue", "5", "currency", "EUR")
			added, _ := send(s, "installs", 1, "currency", "EUR")
			s.send("revenue", "6")
			wantRefusal(t, fault.Conflict, "cannot be reverted")(s.revert(added.ChangeID))

			s.send("rating", 4, "currency", "EUR")
			emptied, _ := send(s, "rating", nil)
			s.send("rating", 5, "currency", "USD")
			wantRefusal(t, fault.Conflict, "cannot be reverted")(s.revert(emptied.ChangeID))
			s.wantRows("EUR installs=1; USD revenue=6 rating=5")
		})
	}
}

func TestARevertOfSeveralBatchesCountsARowOnce(t *testing.T) {
	s := newStudio(t)
	first, _ := paths["batch"](s, "installs", 1)
	second, _ := paths["batch"](s, "installs", 2)
	s.want(s.do("revert_changes", "change_ids", []any{first.ChangeID, second.ChangeID}), "also_changed.#.[action,count]", `[["delete",1]]`)
}

// figuresIn gives what rows hold, with a currency only for money. It fails on an empty row, and on a figure that is there twice.
func figuresIn(t *rapid.T, rows string) map[string]string {
	all := map[string]string{}
	for row := range strings.SplitSeq(rows, "; ") {
		currency, figures, filled := strings.Cut(row, " ")
		if !filled && rows != "" {
			t.Fatalf("a row is empty: %s", rows)
		}
		for figure := range strings.FieldsSeq(figures) {
			name, value, _ := strings.Cut(figure, "=")
			if name = placeOf(name, currency); all[name] != "" {
				t.Fatalf("%s is there twice: %s", name, rows)
			}
			all[name] = value
		}
	}
	return all
}

func placeOf(name, currency string) string {
	if name == "revenue" || name == "ad_spend" {
		return name + " " + currency
	}
	return name
}

// Runs share one database, so each starts from whatever the last one left.
func TestAnySendingFollowsTheRulesAndRevertsExactly(t *testing.T) {
	s, own := newStudio(t), "USD"
	var changes []int64
	rapid.Check(t, func(t *rapid.T) {
		currency := rapid.SampledFrom([]string{"", "", "USD", "EUR", "JPY"}).Draw(t, "currency")
		if switched := rapid.SampledFrom([]string{"", "", "", "", "USD", "EUR"}).Draw(t, "own"); switched != "" {
			own = switched
			s.do("update_workspace", "currency", own)
		}
		before := s.rows()
		want, sent := figuresIn(t, before), []any{"currency", currency}
		for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"installs", "rating", "revenue", "ad_spend"}), 1, 3, rapid.ID).Draw(t, "measures") {
			maps.DeleteFunc(want, func(place, _ string) bool {
				return place == placeOf(name, currency) || currency == "" && strings.HasPrefix(place, name)
			})
			if value := rapid.IntRange(0, 4).Draw(t, "value"); value == 4 {
				sent = append(sent, name, nil)
			} else {
				want[placeOf(name, cmp.Or(currency, own))], sent = fmt.Sprint(value), append(sent, name, value)
			}
		}
		result, err := paths[rapid.SampledFrom(slices.Sorted(maps.Keys(paths))).Draw(t, "path")](s, sent...)
		if err != nil && slices.Contains(sent, nil) && strings.Contains(err.Error(), "no figure") {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		after := s.rows()
		if got := figuresIn(t, after); !maps.Equal(got, want) {
			t.Fatalf("%v turns %q into %q, want %v", sent, before, after, want)
		}
		if result.ChangeID == 0 {
			return
		}
		undone := s.do("revert_changes", "change_ids", []any{result.ChangeID})
		reverted := s.rows()
		s.do("revert_changes", "change_ids", []any{undone.ChangeID})
		if again := s.rows(); reverted != before || again != after {
			t.Fatalf("%q reverts to %q and back to %q, want %q", after, reverted, again, before)
		}
		// An older change may be refused, but must keep the rules.
		changes = append(changes, result.ChangeID)
		if _, err := s.revert(changes[max(0, len(changes)-rapid.IntRange(2, 4).Draw(t, "back"))]); err != nil && !fault.Is(err, fault.Conflict) {
			t.Fatal(err)
		}
		figuresIn(t, s.rows())
	})
}
