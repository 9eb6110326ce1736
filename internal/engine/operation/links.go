package operation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// applyRef puts a reference's arguments into the draft.
func (tx *Tx) applyRef(ref *schema.Ref, d Draft) error {
	if ref.JoinTable != "" {
		return tx.applyNames(ref, d)
	}
	id, idSent := d.Args.Get(ref.IDField())
	slug, slugSent := d.Args.Get(ref.SlugField())
	// Of two spellings, one that only repeats what is stored gives way to the other.
	idChanged := idSent && (tx.selecting || id != record.Get(d.New, ref.IDField()))
	slugChanged := slugSent && (tx.selecting || slug != record.Get(d.New, ref.SlugField()))
	if idSent && !idChanged && slugChanged {
		former, err := tx.isFormerSlug(ref, d)
		if slugChanged = !former; err != nil {
			return err
		}
	}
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
	target, err := tx.resolve(tx.Engine.table(ref.TargetName).asTarget, d.Args, ref.Name, wantedID, wantedSlug)
	if err != nil {
		return err
	}
	return setRef(d.New, ref, target)
}

// isFormerSlug reports whether the slug sent beside an unchanged id is one that the linked record used to
// have, as in a read from before it was renamed. If another record has taken it, the write could mean either.
func (tx *Tx) isFormerSlug(ref *schema.Ref, d Draft) (bool, error) {
	slug := wire.Value[string](d.Args, ref.SlugField())
	former, err := history.EverHad(tx.SQL(), tx.WorkspaceID(), ref.TargetName, record.Int(d.New, ref.IDField()), schema.Slug, slug)
	if err != nil || !former {
		return false, err
	}
	holder, err := tx.target(tx.Engine.table(ref.TargetName), slug)
	if holder != nil {
		err = fault.New(fault.Conflict, fmt.Sprintf("The slug %s has passed from this %s to another.", fault.Quote(slug), ref.Target.Label()),
			fmt.Sprintf("Read the record again, or send only one of %s and %s.", d.Args.Key(ref.IDField()), d.Args.Key(ref.SlugField()))).At(d.Args.Path(ref.SlugField()))
	}
	return true, err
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
		now := record.Int(d.New, ref.IDField())
		if d.Old == nil && now != 0 || d.Old != nil && now != record.Int(d.Old, ref.IDField()) || tx.selecting && d.sends(ref) {
			firm = append(firm, ref)
		}
	}
	for {
		ref, leaderRef, leader, err := tx.firstDisagreement(t, d.New)
		if err != nil || ref == nil {
			return err
		}
		giving := ref
		switch {
		case !slices.Contains(firm, ref):
			err = copyRef(d.New, ref, leader)
		case !slices.Contains(firm, leaderRef) && !leaderRef.Required && (d.sends(leaderRef) || moved != nil):
			giving, err = leaderRef, setRef(d.New, leaderRef, nil)
		default:
			return disagreement(d, ref, leaderRef, leader)
		}
		if err != nil {
			return err
		}
		// Each round makes one more link firm, so this ends.
		if firm = append(firm, giving); d.sends(giving) {
			tx.Overrule(giving.IDField(), giving.SlugField())
		}
	}
}

func (d Draft) sends(ref *schema.Ref) bool {
	return d.Args.Has(ref.IDField()) || d.Args.Has(ref.SlugField())
}

// leads reports whether one of a reference's leaders has a say in a record. It has none when it follows an
// earlier leader's kind itself and the record has such a link: a task with a product takes its direction from
// that product, whatever its app has.
func leads(leaderRef, ref *schema.Ref, r record.Record) bool {
	earlier := ref.Follows[:slices.Index(ref.Follows, leaderRef.Name)]
	return !slices.ContainsFunc(earlier, func(name string) bool {
		return leaderRef.Target.Ref(name) != nil && record.Int(r, name+"_id") != 0
	})
}

func (tx *Tx) firstDisagreement(t *table, r record.Record) (ref, leaderRef *schema.Ref, leader record.Record, err error) {
	for _, ref := range t.Refs {
		for _, name := range ref.Follows {
			leaderRef := t.Ref(name)
			id := record.Int(r, leaderRef.IDField())
			if id == 0 || !leads(leaderRef, ref, r) {
				continue
			}
			leader, err := tx.resolve(tx.Engine.table(leaderRef.TargetName).asTarget, &wire.Object{}, leaderRef.Name, id, "")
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
			return tx.follow(leaderRef, r, moved, old, now)
		}))
		if err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) follow(leaderRef *schema.Ref, r record.Record, moved []*schema.Ref, oldLeader, leader record.Record) error {
	d := Draft{Old: r, New: record.Clone(r), Args: &wire.Object{}}
	copied := []*schema.Ref{}
	for _, ref := range moved {
		// A leader that lost its link takes away only the link that it gave.
		applies := record.Int(leader, ref.IDField()) != 0 || record.Int(r, ref.IDField()) == record.Int(oldLeader, ref.IDField())
		if applies && leads(leaderRef, ref, d.New) {
			if err := copyRef(d.New, ref, leader); err != nil {
				return err
			}
			copied = append(copied, ref)
		}
	}
	err := tx.settleAndStore(tx.Engine.table(leaderRef.Source.Name), d, copied)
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
	if err := tx.persist(t, d.Old, d.New, sideEffect); err != nil {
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
