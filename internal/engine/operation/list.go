package operation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/search"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// conditions is a WHERE clause being built. Its text ends in AND, ready for one more.
type conditions struct {
	text string
	args []any
}

func (c *conditions) add(condition string, args ...any) {
	c.text, c.args = c.text+condition+" AND ", append(c.args, args...)
}

func (tx *Tx) list(t *table, call Call) (*record.List, error) {
	order := orderOf(t, wire.Value[string](call.Args, "sort"))
	where, err := tx.filters(t, call.Op.Input, call.Args, order.field != nil)
	if err != nil {
		return nil, err
	}
	stretches, err := order.stretchesAfter(wire.Value[string](call.Args, "cursor"))
	if err != nil {
		return nil, err
	}
	fields := t.whole
	if call.Compact && (order.field == nil || slices.Contains(t.compact.fields, order.field)) {
		fields = t.compact
	}
	list, limit := &record.List{}, int(wire.Value[int64](call.Args, "limit"))
	// One row more than the page shows whether another page follows.
	for _, s := range stretches {
		rows, err := tx.load(t, fields, where.text+s.text+" LIMIT ?", slices.Concat(where.args, s.args, []any{limit + 1 - len(list.Items)})...)
		if err != nil {
			return nil, err
		}
		if list.Items = append(list.Items, rows...); len(list.Items) > limit {
			list.Items = list.Items[:limit]
			list.NextCursor = new(order.cursorAt(list.Items[limit-1]))
			break
		}
	}
	if wire.Value[bool](call.Args, "count") {
		list.Total = new(int64)
		query := fmt.Sprintf("SELECT count(*) FROM %q t WHERE %st.workspace_id = ?", t.Table, where.text)
		if err := tx.SQL().Row(query, append(where.args, tx.WorkspaceID())...).Scan(list.Total); err != nil {
			return nil, err
		}
	}
	return list, tx.Show(Listed, list.Items...)
}

func (tx *Tx) filters(t *table, input *schema.Shape, args *wire.Object, sorted bool) (*conditions, error) {
	where := &conditions{text: tx.hideUnreadable(t)}
	// The schema's order, not the caller's, so that equal filters share a prepared statement.
	for _, filter := range input.Fields {
		value, sent := args.Get(filter.Name)
		if !sent || filter.Role != schema.Filter {
			continue
		}
		f := t.Record.Field(filter.Target)
		switch ref := t.RefOf(f); {
		case f.Storage == schema.Names:
			targets, err := tx.resolveNames(ref, args, filter.Name)
			if err != nil {
				return nil, err
			}
			for _, id := range record.IDs(targets) {
				where.add(referringTo(ref, sorted), id)
			}
		case ref != nil:
			target, err := tx.resolveArguments(tx.Engine.table(ref.TargetName).asTarget, args, ref.Name)
			if err != nil {
				return nil, err
			}
			where.add(referringTo(ref, sorted), target.Base().ID)
		case filter.Many:
			where.addAnyOf(f, wire.Items[string](args, filter.Name))
		case f.Name == schema.Slug:
			where.add("t.slug = ?", sortValue(f, value))
		default:
			where.add(f.SortExpression()+" "+filter.Compare+" ?", sortValue(f, value))
			if f.Nullable {
				where.add(column(f.Name) + " IS NOT NULL") // lets the planner see that a partial index applies
			}
		}
	}
	return where, tx.addSearch(t, where, wire.Value[string](args, "query"))
}

func (c *conditions) addAnyOf(f *schema.Field, values []string) {
	if len(values) == 0 || slices.Contains(values, schema.All) && !slices.Contains(f.Enum, schema.All) {
		return
	}
	var args []any
	for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
		args = append(args, sortValue(f, value))
	}
	c.add(f.SortExpression()+" IN (?"+strings.Repeat(", ?", len(args)-1)+")", args...)
}

func (tx *Tx) addSearch(t *table, where *conditions, text string) error {
	if text == "" {
		return nil
	}
	query, err := search.ParseQuery(text)
	match, arg := query.Match(tx.SQL().Dialect, tx.WorkspaceID(), search.Anywhere)
	first := search.Key(t.kind, 0)
	where.add("t.id IN (SELECT rowid - ? FROM search_index WHERE "+match+" AND rowid > ? AND rowid < ?)", first, arg, first, search.Key(t.kind+1, 0))
	return err
}
