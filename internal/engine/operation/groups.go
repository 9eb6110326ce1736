package operation

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/search"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// mostGroupBytes keeps an answer of groups with long values within what an agent's client takes.
const mostGroupBytes = 24_000

// grouper answers a list with counts by one field, in place of rows.
type grouper struct {
	lister
	field *schema.Field
	// ref is set when the field is a reference or a list of names.
	ref    *schema.Ref
	summed []*schema.Field
}

// grouped is the rows to group.
type grouped struct {
	from Condition
	// count is the SQL that counts the records which some of the rows stand for.
	count string
	// unordered rows come by way of a filter's index. SQLite must sort them, and not fetch every row in the order of the key's.
	unordered bool
}

func (l lister) groupsBy(name string, order order, plan planner) (*record.List, error) {
	g := grouper{lister: l, field: l.fieldNamed(name), ref: l.Ref(name)}
	for _, f := range l.content {
		if f.Summed {
			g.summed = append(g.summed, f)
		}
	}
	if err := g.refusePaging(order); err != nil {
		return nil, err
	}
	found, err := g.find(plan, order, wire.Value[int64](l.Args, "limit"))
	if err != nil {
		return nil, err
	}
	list := &record.List{Groups: make([]*record.Group, len(found.first))}
	for at, t := range found.first {
		if list.Groups[at], err = g.groupOf(t); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(g.nameTargets(list.Groups), g.nameMembers(list.Groups)); err != nil {
		return nil, err
	}
	keepWhatFits(list, found.groups, found.counts)
	if list.Total = &found.counts; g.field.Storage == schema.Names { // a record is in the group of each of its names
		if list.Total = found.records; list.Total == nil {
			list.Total, err = plan.count()
		}
	}
	return list, err
}

// grouping has the first groups, and says how many there are in all and what their counts add up to.
type grouping struct {
	first          []*tally
	groups, counts int64
	// records is their number, if that was learnt on the way.
	records *int64
}

func (g grouper) find(plan planner, order order, limit int64) (found grouping, err error) {
	var way route
	all := g.talliesByCensus(plan.census)
	if all == nil {
		way, err = plan.whole(g.field)
	}
	if all == nil && err == nil && (len(plan.terms) == 0 || way.collected != nil) {
		all, err = g.talliesByNames(way.collected)
	}
	if err != nil {
		return found, err
	}
	if all == nil {
		return g.askDatabase(plan, way, order, limit)
	}
	arranged := all.arranged(order)
	found.records = way.count
	for _, t := range arranged {
		found.groups, found.counts = found.groups+1, found.counts+t.count
	}
	found.first = arranged[:min(limit, found.groups)]
	return found, nil
}

func (g grouper) askDatabase(plan planner, way route, order order, limit int64) (found grouping, err error) {
	source, err := g.source(plan, way)
	if err != nil {
		return found, err
	}
	found.records = way.count
	query := source.from.followedBy(g.arrangement(order, source)+" LIMIT ?", limit)
	err = g.tx.SQL().Each(g.selection(source.count)+" FROM "+query.SQL, g.tx.SQL().PlannedAnew(query.Args), func(rows *store.Rows) error {
		t, sums := &tally{}, make([]*float64, len(g.summed))
		targets := []any{&t.key, &t.count, &found.groups, &found.counts}
		for i := range sums {
			targets = append(targets, &sums[i])
		}
		err := rows.Scan(targets...)
		t.sums = record.Map(sums, func(sum *float64) Total { return Total{sum: record.OrZero(sum), present: sum != nil} })
		found.first = append(found.first, t)
		return err
	})
	return found, err
}

// fieldNamed finds a field as missing and group_by name it: a reference goes by its own name.
func (t *table) fieldNamed(name string) *schema.Field {
	if ref := t.Ref(name); ref != nil && ref.JoinTable == "" {
		name = ref.IDField()
	}
	return t.Record.Field(name)
}

func (g grouper) refusePaging(order order) error {
	groupBy := g.Args.Key(schema.GroupBy)
	switch {
	case g.Args.Has("cursor"):
		return fault.Invalid(g.Args.Path("cursor"), "Groups do not come in pages.", "Leave cursor out. For more groups, raise limit or add a filter.")
	case g.Args.Has("sort") && order.field != g.field:
		return fault.Invalid(g.Args.Path("sort"), fmt.Sprintf("With %s, sort can name only the same field.", groupBy), "Leave sort out; the largest group comes first.")
	}
	return nil
}

// key is what the records of a group have in common. Text matches as in a filter, and blank text is none.
func (g grouper) key() string {
	switch {
	case g.field.Storage == schema.Names:
		return "target_id"
	case g.field.Folded: // which is stored without white space around it
		return "nullif(" + g.field.SortExpression() + ", '')"
	case g.field.Type == schema.String:
		return unlessBlank(g.field.SortExpression())
	}
	return column(g.field.Name)
}

func (g grouper) source(plan planner, all route) (grouped, error) {
	if len(plan.terms) == 0 || all.collected != nil {
		if subtotals, err := g.subtotals(all.collected); err != nil || subtotals.SQL != "" {
			return grouped{from: Where("("+subtotals.SQL+") AS t", subtotals.Args...), count: "sum(records)"}, err
		}
	}
	tables := plan.from(all.index)
	if g.field.Storage == schema.Names {
		tables += fmt.Sprintf(" LEFT JOIN %q j ON j.record_id = t.id", g.ref.JoinTable)
	}
	return grouped{Where(tables+" WHERE "+all.where.SQL, all.where.Args...), "count(*)", len(plan.terms) > 0 && all.orderedBy != g.field}, nil
}

func (g grouper) selection(count string) string {
	value := g.key()
	if g.field.Storage != schema.Names && g.field.Type == schema.String {
		value = g.spelling()
	}
	columns := []string{value, count, "count(*) OVER ()", "CAST(sum(" + count + ") OVER () AS BIGINT)"}
	for _, f := range g.summed {
		columns = append(columns, g.tx.SumOf("CAST("+column(f.Name)+" AS DOUBLE PRECISION)"))
	}
	return "SELECT " + strings.Join(columns, ", ")
}

// spelling picks, of a text's several spellings, one with capitals.
func (g grouper) spelling() string { return "min(" + unlessBlank(column(g.field.Name)) + ")" }

func (g grouper) arrangement(order order, source grouped) string {
	first := source.count + " DESC, " + g.key()
	if order.field != nil {
		if first = g.key(); len(g.field.Rank) > 0 {
			first = g.field.SortExpression()
		}
		if order.descending {
			first += " DESC"
		}
	}
	by := g.key()
	if g.tx.SQL().Dialect == store.SQLite && source.unordered {
		by = "+" + by
	}
	return "GROUP BY " + by + " ORDER BY " + first + " NULLS LAST"
}

func (g grouper) groupOf(t *tally) (*record.Group, error) {
	value, group := t.key, &record.Group{Count: t.count}
	for i, sum := range t.sums {
		if !sum.present {
			continue
		}
		if group.Sums == nil {
			group.Sums = record.Values{}
		}
		group.Sums[g.summed[i].Name] = sum.Rounded()
	}
	if value == nil {
		return group, nil
	}
	if g.ref == nil { // a record reads each database's dates and booleans alike
		holder := g.newRecord()
		if err := record.Set(holder, g.field.Name, value); err != nil {
			return nil, err
		}
		value = record.Get(holder, g.field.Name)
	}
	text := fmt.Sprint(value)
	if utf8.RuneCountInString(text) > schema.MostIndexedCharacters {
		text = search.Shorten(text)
	}
	group.Value = &text
	return group, nil
}

// nameTargets turns the ids of a reference's groups into what a record shows of it, and adds titles where it shows only ids.
func (g grouper) nameTargets(groups []*record.Group) error {
	if g.ref == nil {
		return nil
	}
	targets := g.tx.reader(g.ref.TargetName)
	shown := schema.Slug
	if g.ref.JoinTable != "" || !targets.HasSlug {
		shown = targets.TitleField
	}
	isLabel := g.ref.JoinTable == "" && !targets.HasSlug
	if isLabel && (shown == "" || !g.tx.CanRead(targets.Name) || len(targets.Scopes) > 1) {
		return nil
	}
	byID, ids := map[string]*record.Group{}, []int64{}
	for _, group := range groups {
		if group.Value != nil {
			id, _ := strconv.ParseInt(*group.Value, 10, 64) // groupOf wrote it
			byID[*group.Value], ids = group, append(ids, id)
		}
	}
	var names []struct{ ID, Name string }
	err := targets.query().Select(fmt.Sprintf("id, coalesce(%q, '') AS name", shown)).Where("id IN ?", ids).Scan(&names).Error
	for _, target := range names {
		if isLabel {
			byID[target.ID].Label = search.Shorten(target.Name)
		} else {
			byID[target.ID].Value = &target.Name
		}
	}
	return err
}

// nameMembers adds the names behind emails.
func (g grouper) nameMembers(groups []*record.Group) error {
	if g.field.Type != schema.Person || !g.tx.Caller.CanRead(schema.Membership) {
		return nil
	}
	members, err := g.tx.members()
	if err != nil {
		return err
	}
	for _, group := range groups {
		email := record.OrZero(group.Value)
		for _, p := range members.byKey[personKey(email)] {
			if p.Email == email {
				group.Label = p.Name
			}
		}
	}
	return nil
}

// keepWhatFits drops the last groups of a long answer, and accounts for all that are not shown.
func keepWhatFits(list *record.List, groupsLeft, countLeft int64) {
	const bytesAroundValue = 70
	bytes := 0
	for i, group := range list.Groups {
		if bytes += len(record.OrZero(group.Value)) + len(group.Label) + bytesAroundValue; bytes > mostGroupBytes {
			list.Groups = list.Groups[:i]
			break
		}
		groupsLeft, countLeft = groupsLeft-1, countLeft-group.Count
	}
	if groupsLeft > 0 {
		list.GroupsLeftOut, list.CountLeftOut = &groupsLeft, &countLeft
	}
}
