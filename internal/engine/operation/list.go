package operation

import (
	"slices"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// lister reads one page of a list.
type lister struct {
	reader
	Call
}

func (l lister) list() (*record.List, error) {
	order := orderOf(l.table, wire.Value[string](l.Args, "sort"))
	plan, err := l.filters()
	if err != nil {
		return nil, err
	}
	cursors := cursors{order, l.Name, plan.testsBut(none, nil)}
	plan.add(term{test: l.readable()})
	if err := plan.settleWords(); err != nil {
		return nil, err
	}
	groupBy, counts := wire.Value[string](l.Args, schema.GroupBy), wire.Value[bool](l.Args, "count")
	if groupBy != "" || counts || plan.hasUnindexedTerm() {
		if err := plan.takeCensus(); err != nil {
			return nil, err
		}
	}
	if groupBy != "" {
		return l.groupsBy(groupBy, order, plan)
	}
	if err := plan.narrowByCensus(order); err != nil {
		return nil, err
	}
	stretches, err := cursors.stretchesAfter(wire.Value[string](l.Args, "cursor"))
	if err != nil {
		return nil, err
	}
	fields := l.whole
	if l.Compact && (order.field == nil || slices.Contains(l.compact.fields, order.field)) {
		fields = l.compact
	}
	list, limit, room := &record.List{}, int(wire.Value[int64](l.Args, "limit")), &budget{}
	// One row more than the page shows whether another page follows.
	queries, err := plan.queries(order, stretches, limit+1)
	if err != nil {
		return nil, err
	}
	for _, query := range queries {
		rows, err := l.loadWithin(room, fields, query.followedBy("LIMIT ?", limit+1-len(list.Items)))
		if err != nil {
			return nil, err
		}
		if list.Items = append(list.Items, rows...); len(list.Items) > limit || room.usedUp() {
			list.Items = list.Items[:max(1, len(list.Items)-1)]
			list.NextCursor = new(cursors.at(list.Items[len(list.Items)-1]))
			break
		}
	}
	if counts {
		if list.Total, err = plan.count(); err != nil {
			return nil, err
		}
	}
	return list, l.show(Listed, list.Items...)
}

// filters goes by the schema's order, not the caller's, so that equal filters make equal conditions.
func (l lister) filters() (plan planner, err error) {
	plan.reader = l.reader
	var followed []*schema.Ref
	for _, filter := range l.Op.Input.Fields {
		value, sent := l.Args.Get(filter.Name)
		if !sent || filter.Role != schema.Filter {
			continue
		}
		f := l.Record.Field(filter.Target)
		switch ref := l.RefOf(f); {
		case slices.Contains(followed, ref): // by its id, and now by its slug
		case ref != nil:
			ids, err := l.targetIDs(ref, filter)
			if err != nil {
				return plan, err
			}
			for _, id := range ids {
				plan.add(l.reaching(ref, id))
			}
			followed = append(followed, ref)
		case f.Type == schema.Person:
			held, err := peopleFields{l.reader}.matching(f, filter, l.Args)
			if err != nil {
				return plan, err
			}
			plan.add(held)
		case f.RefusesMe && isWord(wire.Value[string](l.Args, filter.Name), schema.Me):
			return plan, peopleFields{l.reader}.meRefused(l.Args, filter.Name)
		case filter.Many:
			plan.add(l.enumTerm(f, wire.Items[string](l.Args, filter.Name)))
		case filter.BoundsTime():
			plan.add(l.fieldTerm(f, comparing(f, filter.Compare, l.instantOf(value, filter.Compare)), false))
		case f.Name == schema.Slug:
			named := Where("t.slug = ?", sortValue(f, value))
			plan.add(term{test: named, seek: l.ofWorkspace().And(named), inOrder: true})
		default:
			plan.add(l.comparingTerm(f, filter.Compare, value))
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(wire.Items[string](l.Args, schema.Missing)))) {
		f := l.fieldNamed(name)
		empty, err := l.emptyTerm(f)
		if err != nil {
			return plan, err
		}
		empty.filters = []Filter{{Column: f.Name}}
		plan.add(empty)
	}
	words, err := l.wordsTerm(wire.Value[string](l.Args, "query"))
	plan.add(words)
	return plan, err
}

// instantOf gives a bound of a range of times. A date takes in the whole of that day, in the workspace's time zone.
func (l lister) instantOf(bound any, relation string) any {
	day, isDate := bound.(record.Date)
	if !isDate {
		return bound
	}
	now := l.tx.Now.In(l.tx.Zone())
	if relation == "<=" {
		return record.Moment(day).End(now)
	}
	return record.Moment(day).Start(now)
}

func (l lister) targetIDs(ref *schema.Ref, filter *schema.Field) ([]int64, error) {
	if ref.JoinTable != "" {
		targets, err := l.tx.reader(ref.TargetName).resolveNames(l.Args, filter.Name)
		return slices.Sorted(slices.Values(record.IDs(targets))), err
	}
	target, err := l.tx.targetsOf(ref).resolveArguments(l.Args, ref.Name)
	if err != nil {
		return nil, err
	}
	return []int64{target.RecordMeta().ID}, nil
}
