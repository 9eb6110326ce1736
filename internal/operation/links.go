package operation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/fault"
	"github.com/project-apps/project-apps/internal/naming"
	"github.com/project-apps/project-apps/internal/record"
	"github.com/project-apps/project-apps/internal/schema"
	"github.com/project-apps/project-apps/internal/wire"
)

// applyRef puts a reference's arguments into the draft.
func (tx *Tx) applyRef(ref *schema.Ref, d Draft) error {
	if ref.JoinTable != "" {
		return tx.applyNames(ref, d)
	}
	id, idSent := d.Args.Get(ref.IDField())
	slug, slugSent := d.Args.Get(ref.SlugField())
	// Of two spellings, one that only repeats what is stored gives way to the other.
	idChanged := idSent && id != record.Get(d.New, ref.IDField())
	slugChanged := slugSent && slug != record.Get(d.New, ref.SlugField())
	if idSent && slugSent && idChanged != slugChanged {
		tx.Overrule(map[bool]string{true: ref.SlugField(), false: ref.IDField()}[idChanged])
	}
	if !idChanged {
		id = nil
	}
	if !slugChanged {
		slug = nil
	}
	switch {
	case !idChanged && !slugChanged:
		return nil
	case id == nil && slug == nil:
		return setRef(d.New, ref, nil)
	case idChanged && slugChanged && (id == nil || slug == nil):
		return fault.Invalid(d.Args.Path(ref.IDField()), naming.Sentence(ref.Name)+" is both set and cleared.", "Send only one of the two.")
	}
	wantedID, _ := id.(int64)
	wantedSlug, _ := slug.(string)
	target, err := tx.resolve(tx.Engine.table(ref.TargetName), d.Args, ref.Name, wantedID, wantedSlug)
	if err != nil {
		return err
	}
	return setRef(d.New, ref, target)
}

// setRef points a reference at a record, or at nothing.
func setRef(r record.Record, ref *schema.Ref, target record.Record) error {
	var id, slug any
	if target != nil {
		id, slug = target.Base().ID, record.Get(target, schema.Slug)
	}
	return setRefTo(r, ref, id, slug)
}

func setRefTo(r record.Record, ref *schema.Ref, id, slug any) error {
	err := record.Set(r, ref.IDField(), id)
	if ref.Target.HasSlug {
		err = errors.Join(err, record.Set(r, ref.SlugField(), slug))
	}
	return err
}

// copyRef gives a record the same link that its leader has under the same name.
func copyRef(r record.Record, ref *schema.Ref, leader record.Record) error {
	return setRefTo(r, ref, record.Get(leader, ref.IDField()), record.Get(leader, ref.SlugField()))
}

func (tx *Tx) applyNames(ref *schema.Ref, d Draft) error {
	if !d.Args.Has(ref.Name) {
		return nil
	}
	targets, err := tx.resolveNames(ref, d.Args, ref.Name)
	if err != nil {
		return err
	}
	return setNames(d.New, ref, targets)
}

func setNames(r record.Record, ref *schema.Ref, targets []record.Record) error {
	names := record.Map(targets, func(target record.Record) string { return record.Text(target, ref.Target.TitleField) })
	slices.Sort(names)
	return record.Set(r, ref.Name, slices.Compact(names))
}

func (tx *Tx) resolveNames(ref *schema.Ref, args *wire.Object, field string) (targets []record.Record, err error) {
	t := tx.Engine.table(ref.TargetName)
	var problems fault.List
	for i, name := range wire.Items[string](args, field) {
		target, err := tx.findByName(t, t.TitleField, name)
		switch {
		case err != nil:
			return nil, err
		case target != nil:
			targets = append(targets, target)
		case !problems.Full():
			problems.Add(tx.notFound(t, name, t.TitleField).At(fmt.Sprintf("%s[%d]", args.Path(field), i)))
		}
	}
	return targets, problems.Err()
}

// settleLinks makes each reference agree with those that it follows. A link that changed is firm. One
// that is not firm takes a firm leader's value; and a leader that disagrees with a firm link is dropped,
// provided the caller sent it back unchanged or the change comes from another record (moved lists the
// links that it changed). Anything else would lose a link unasked, and is refused.
func (tx *Tx) settleLinks(t *table, d Draft, moved []*schema.Ref) error {
	firm := slices.Clone(moved)
	for _, ref := range t.Refs {
		if now := record.Int(d.New, ref.IDField()); d.Old == nil && now != 0 || d.Old != nil && now != record.Int(d.Old, ref.IDField()) {
			firm = append(firm, ref)
		}
	}
	for {
		ref, leaderRef, leader, err := tx.firstDisagreement(t, d.New)
		if err != nil || ref == nil {
			return err
		}
		giving := ref
		switch sent := d.Args.Has(leaderRef.IDField()) || d.Args.Has(leaderRef.SlugField()); {
		case !slices.Contains(firm, ref):
			err = copyRef(d.New, ref, leader)
		case !slices.Contains(firm, leaderRef) && !leaderRef.Required && (sent || moved != nil):
			giving, err = leaderRef, setRef(d.New, leaderRef, nil)
		default:
			return disagreement(d, ref, leaderRef, leader)
		}
		if err != nil {
			return err
		}
		// Each round makes one more link firm, so this ends.
		if firm = append(firm, giving); d.Args.Has(giving.IDField()) || d.Args.Has(giving.SlugField()) {
			tx.Overrule(giving.IDField(), giving.SlugField())
		}
	}
}

func (tx *Tx) firstDisagreement(t *table, r record.Record) (ref, leaderRef *schema.Ref, leader record.Record, err error) {
	for _, ref := range t.Refs {
		for _, name := range ref.Follows {
			leaderRef := t.Ref(name)
			id := record.Int(r, leaderRef.IDField())
			if id == 0 {
				continue
			}
			leader, err := tx.Find(leaderRef.TargetName, id, "")
			if err != nil {
				return nil, nil, nil, err
			}
			if wanted := record.Int(leader, ref.IDField()); wanted != 0 && wanted != record.Int(r, ref.IDField()) {
				return ref, leaderRef, leader, nil
			}
		}
	}
	return nil, nil, nil, nil
}

func disagreement(d Draft, ref, leaderRef *schema.Ref, leader record.Record) error {
	field := ref.IDField()
	if d.Args.Has(ref.SlugField()) {
		field = ref.SlugField()
	}
	which := cmp.Or(record.Text(leader, schema.Slug), fmt.Sprint(leader.Base().ID))
	return fault.Invalid(d.Args.Path(field),
		fmt.Sprintf("The links disagree: the %s %s belongs to another %s.", leaderRef.Target.Label(), which, ref.Target.Label()),
		fmt.Sprintf("The %s follows the %s. Leave %s out; or change or clear %s too.",
			ref.Target.Label(), leaderRef.Target.Label(), d.Args.Key(field), d.Args.Key(leaderRef.IDField())))
}

// moveFollowers takes along the records that follow one whose links have changed.
func (tx *Tx) moveFollowers(t *table, old, now record.Record) error {
	if old == nil {
		return nil
	}
	// A record that leads others moves before them, or they would see it disagree and drop it.
	referrers := slices.SortedStableFunc(slices.Values(t.Referrers), func(a, b *schema.Ref) int {
		return cmp.Compare(leaderDepth(a.Source, nil), leaderDepth(b.Source, nil))
	})
	for _, leaderRef := range referrers {
		follower := tx.Engine.table(leaderRef.Source.Name)
		moved := slices.DeleteFunc(slices.Clone(follower.Refs), func(ref *schema.Ref) bool {
			return !slices.Contains(ref.Follows, leaderRef.Name) || record.Int(old, ref.IDField()) == record.Int(now, ref.IDField())
		})
		if len(moved) == 0 {
			continue
		}
		err := tx.eachBatch(follower, referringTo(leaderRef, false), []any{now.Base().ID}, each(func(r record.Record) error {
			return tx.follow(follower, r, moved, old, now)
		}))
		if err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) follow(t *table, r record.Record, moved []*schema.Ref, oldLeader, leader record.Record) error {
	d := Draft{Old: r, New: record.Clone(r), Args: &wire.Object{}}
	for _, ref := range moved {
		// A leader that lost its link takes away only the link that it gave.
		if record.Int(leader, ref.IDField()) != 0 || record.Int(r, ref.IDField()) == record.Int(oldLeader, ref.IDField()) {
			if err := copyRef(d.New, ref, leader); err != nil {
				return err
			}
		}
	}
	err := tx.settleAndStore(t, d, moved)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code == fault.Forbidden && !strings.HasPrefix(refusal.Message, "Linked") {
		refusal.Message = "Linked records would move too. " + refusal.Message
	}
	return err
}

// settleAndStore writes a change that no caller spelled out.
func (tx *Tx) settleAndStore(t *table, d Draft, moved []*schema.Ref) error {
	if err := tx.settleLinks(t, d, moved); err != nil {
		return err
	}
	if err := tx.check(t, d); err != nil {
		return err
	}
	if err := tx.persist(t, d.Old, d.New); err != nil {
		return err
	}
	return tx.moveFollowers(t, d.Old, d.New)
}

// leaderDepth is the length of the longest chain of leaders above a resource.
func leaderDepth(r *schema.Resource, seen []*schema.Resource) (depth int) {
	for _, ref := range r.Refs {
		for _, name := range ref.Follows {
			if leader := r.Ref(name).Target; !slices.Contains(seen, leader) {
				depth = max(depth, 1+leaderDepth(leader, append(seen, leader)))
			}
		}
	}
	return depth
}
