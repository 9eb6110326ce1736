package figures_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

func oneOf[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

// scramble writes, rewrites, deletes and reverts rows of many shapes.
func (s studio) scramble(random *rand.Rand) {
	for range 12 {
		subject, source, from := oneOf(random, "ios", "android", "squats"), oneOf(random, "app-store", "manual"), random.IntN(200)
		result, err := &operation.Result{}, error(nil)
		switch id := 1 + random.IntN(3500); random.IntN(6) {
		case 0:
			result, err = s.try("update_metric", "metric_id", id, "date", ago(from), "currency", oneOf(random, "USD", "CHF"))
		case 1:
			result, err = s.try("delete_metric", "metric_id", id)
		default:
			result = s.every(1+random.IntN(3), subject, source, from, max(0, from-random.IntN(90)),
				oneOf(random, "revenue", "installs", "rating", "ad_spend"), random.IntN(3), "currency", oneOf(random, "USD", "EUR"))
		}
		if err == nil && result.ChangeID != 0 && random.IntN(4) == 0 {
			_, err = s.try("revert_changes", "change_ids", []any{result.ChangeID})
		}
		if err != nil && fault.From(err).Code == fault.InternalError {
			s.Fatal(err)
		}
	}
}

func textOf(row record.Record, field string) string {
	if value := record.Get(row, field); value != nil {
		return fmt.Sprint(value)
	}
	return ""
}

// anyListing draws a list's filters, and keeps the rows that pass them.
func anyListing(random *rand.Rand, rows []*model.Metric) (args []any, kept []*model.Metric) {
	kept = slices.Clone(rows)
	keep := func(name string, value any, passes func(*model.Metric) bool) {
		args, kept = append(args, name, value), slices.DeleteFunc(kept, func(row *model.Metric) bool { return !passes(row) })
	}
	for _, which := range random.Perm(7)[:random.IntN(4)] {
		switch date := ago(random.IntN(300)); which {
		case 0, 1, 2:
			name, id := []string{"product_id", "mobile_app_id", "source_id"}[which], oneOf(random, 1, 2, max(1, 2*which))
			keep(name, id, func(row *model.Metric) bool { return textOf(row, name) == fmt.Sprint(id) })
		case 3:
			code := oneOf(random, "USD", "EUR", "CHF", "JPY")
			keep("currency", code, func(row *model.Metric) bool { return *row.Currency == code })
		case 4:
			keep("date_from", date, func(row *model.Metric) bool { return row.Date >= date })
		case 5:
			keep("date_to", date, func(row *model.Metric) bool { return row.Date <= date })
		case 6:
			name := oneOf(random, "installs", "revenue", "rating", "crashes", "product", "mobile_app", "currency")
			keep("missing", []any{name}, func(row *model.Metric) bool { return textOf(row, name)+textOf(row, name+"_id") == "" })
		}
	}
	return args, kept
}

func TestListsOfMetricsAnswerAsTheirRowsDo(t *testing.T) {
	s, random := newStudio(t), rand.New(rand.NewPCG(17, 4))
	s.daily("web", "analytics", 3200, 0, "active_users", 5, "currency", "USD") // too many to look up by their keys
	for range 6 {
		s.scramble(random)
		var rows []*model.Metric
		s.write(func(tx *operation.Tx) (err error) {
			rows, err = kinds.Metric.Select(tx, operation.Condition{}, operation.NoLimit)
			return err
		})
		for range 50 {
			args, kept := anyListing(random, rows)
			s.wantRowsListed(args, oneOf(random, "date", "-date", "created_at", "-created_at"), kept)
			s.wantRowsGrouped(args, oneOf(random, "product", "mobile_app", "source", "date", "currency"), kept)
		}
	}
}

func (s studio) wantRowsListed(args []any, sort string, rows []*model.Metric) {
	s.Helper()
	slices.SortFunc(rows, func(a, b *model.Metric) int {
		if strings.HasPrefix(sort, "-") {
			a, b = b, a
		}
		if strings.HasSuffix(sort, "date") {
			return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.ID, b.ID))
		}
		return cmp.Compare(a.ID, b.ID)
	})
	args = slices.Concat(args, []any{"sort", sort, "limit", 20, "count", true})
	list := s.do("list_metrics", args...).Value.(*record.List)
	got := record.IDs(list.Items)
	if list.NextCursor != nil {
		got = append(got, record.IDs(s.do("list_metrics", append(args, "cursor", *list.NextCursor)...).Value.(*record.List).Items)...)
	}
	if want := record.IDs(rows[:min(40, len(rows))]); !slices.Equal(got, want) || *list.Total != int64(len(rows)) {
		s.Fatalf("%v gave %v of %d, want %v of %d", args, got, *list.Total, want, len(rows))
	}
}

func (s studio) wantRowsGrouped(args []any, field string, rows []*model.Metric) {
	s.Helper()
	counts, places := map[string]int64{}, map[string]string{}
	for _, row := range rows {
		name := textOf(row, field) + textOf(row, field+"_slug")
		counts[name], places[name] = counts[name]+1, cmp.Or(textOf(row, field)+textOf(row, field+"_id"), "~")
	}
	byDate := field == "date" && len(rows)%2 == 0
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		if byDate {
			return cmp.Compare(b, a)
		}
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(places[a], places[b]))
	})
	if args = slices.Concat(args, []any{"group_by", field, "limit", 30}); byDate {
		args = append(args, "sort", "-date")
	}
	list := s.do("list_metrics", args...).Value.(*record.List)
	got := record.Map(list.Groups, func(g *record.Group) string { return fmt.Sprint(record.OrZero(g.Value), "=", g.Count) })
	want := record.Map(names[:min(30, len(names))], func(name string) string { return fmt.Sprint(name, "=", counts[name]) })
	if !slices.Equal(got, want) || *list.Total != int64(len(rows)) || int(record.OrZero(list.GroupsLeftOut)) != len(names)-len(want) {
		s.Fatalf("%v gave %v of %d, want %v of %d", args, got, *list.Total, want, len(rows))
	}
}
