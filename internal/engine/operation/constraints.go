package operation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// constraints holds a record to its resource's rules, and to what the spec says of its links and names.
type constraints struct{ reader }

// check runs a draft past the resource's rules and the spec's constraints.
func (c constraints) check(d draft) error {
	for _, check := range c.hooks.check {
		if err := check(c.tx, d); err != nil {
			return err
		}
	}
	var problems fault.List
	c.checkLinkCount(&problems, d, c.AtLeastOne, "at least one", len(c.AtLeastOne))
	c.checkLinkCount(&problems, d, c.ExactlyOne, "exactly one", 1)
	for _, ref := range c.Refs {
		if ref.Required {
			c.checkLinkCount(&problems, d, []string{ref.Name}, "", 1)
		}
		if ref.Target == c.Resource && ref.JoinTable == "" {
			if err := gather(&problems, c.refuseCycle(ref, d)); err != nil {
				return err
			}
		}
	}
	for _, pair := range c.Ordered {
		if first, second := record.Text(d.New, pair[0]), record.Text(d.New, pair[1]); second != "" && first > second {
			message := fmt.Sprintf("%s (%s) is before %s (%s).", d.Args.Key(pair[1]), second, d.Args.Key(pair[0]), first)
			problems.Add(fault.Invalid(d.Args.Path(pair[1]), message, "Change one of the two."))
		}
	}
	if err := problems.Err(); err != nil {
		return err
	}
	if err := c.require(d.New, true); err != nil || d.Old == nil || c.familyOf(d.Old) == c.familyOf(d.New) {
		return err
	}
	// Its history would show what it said to those who may read only its new owner.
	return fault.New(fault.InvalidOperation, fmt.Sprintf("A %s cannot move from %s to %s.", c.Label(), c.familyOf(d.Old), c.familyOf(d.New)),
		"Create a new one there, and delete this one.")
}

func (t *table) checkLinkCount(problems *fault.List, d draft, names []string, wanted string, most int) {
	set := 0
	for _, name := range names {
		if record.Int(d.New, name+"_id") != 0 {
			set++
		}
	}
	if len(names) == 0 || set >= 1 && set <= most {
		return
	}
	keys := strings.Join(record.Map(names, func(name string) string { return d.Args.Key(name + "_id") }), ", ")
	if wanted != "" {
		keys = wanted + " of " + keys
	}
	problems.Add(fault.Invalid(d.Args.Path(names[0]+"_id"), fmt.Sprintf("Every %s needs %s.", t.Label(), keys),
		"Send "+keys+"; a slug serves too where the record has one."))
}

func (c constraints) refuseCycle(ref *schema.Ref, d draft) error {
	if d.Old == nil {
		return nil
	}
	seen := map[int64]bool{d.New.RecordMeta().ID: true}
	for next := record.Int(d.New, ref.IDField()); next != 0; {
		if seen[next] {
			return fault.Invalid(d.Args.Path(ref.IDField()), fmt.Sprintf("%s would lead back to this %s.", d.Args.Key(ref.IDField()), c.Label()),
				fmt.Sprintf("Choose a %s that is not this one or under it.", c.Label()))
		}
		seen[next] = true
		ancestor, err := c.tx.Records(c.Name).Find(next, "")
		if err != nil {
			return err
		}
		next = record.Int(ancestor, ref.IDField())
	}
	return nil
}

// findByNaturalKey returns nil when no other record has the same key.
func (c constraints) findByNaturalKey(r record.Record) (same record.Record, err error) {
	for _, key := range c.NaturalKeys {
		where := Where("t.id <> ?", r.RecordMeta().ID)
		for _, name := range key {
			f := c.Record.Field(name)
			where = where.And(Where(f.SortExpression()+" = ?", sortValue(f, record.Get(r, name))))
		}
		if same == nil && err == nil && !slices.Contains(where.Args, nil) {
			same, err = c.loadOne(where)
		}
	}
	return same, err
}

// ensureUnique makes a slug where there is none, and refuses a slug, name or natural key that is taken.
func (c constraints) ensureUnique(d draft) error {
	for _, f := range c.content {
		isSlug := f.Name == schema.Slug && c.HasSlug
		if !isSlug && !f.Unique {
			continue
		}
		// A name that stays the same is left alone: it may have been stored before it had to be unique.
		value := record.Text(d.New, f.Name)
		if d.Old != nil && naming.Fold(value) == naming.Fold(record.Text(d.Old, f.Name)) {
			continue
		}
		var holder record.Record
		var err error
		switch {
		case isSlug && value == "":
			err = slugMaker(c).fill(d.New)
		case isSlug:
			holder, err = c.byKey(value)
		case value != "":
			holder, err = c.byName(f.Name, value)
		}
		if err != nil {
			return err
		}
		if holder != nil && holder.RecordMeta().ID != d.New.RecordMeta().ID {
			return fault.New(fault.Conflict, fmt.Sprintf("The %s %s is taken by the %s.", f.Name, fault.Quote(value), c.linkTo(holder)),
				fmt.Sprintf("Choose another %s, or use that %s.", f.Name, c.Label())).At(d.Args.Path(f.Name))
		}
	}
	if d.New.RecordMeta().ID == 0 {
		return nil // creating has already looked for its natural key
	}
	same, err := c.findByNaturalKey(d.New)
	if same != nil {
		return fault.New(fault.Conflict, fmt.Sprintf("The %s already stands for the same thing.", c.linkTo(same)), "Change that one instead.")
	}
	return err
}

// refuseInUse names the records that refer to one, as far as the caller may see them.
func (c constraints) refuseInUse(r record.Record, countOwned bool) error {
	const mostNamed = 5
	var users []string
	for _, ref := range c.Referrers {
		if ref.Owner && !countOwned {
			continue
		}
		source := c.tx.reader(ref.Source.Name)
		found, err := source.load(source.searchable, referringTo(ref, r.RecordMeta().ID, false).followedBy("LIMIT ?", mostNamed+1))
		if err != nil {
			return err
		}
		for _, user := range describeUsers(source, found, mostNamed) {
			if !slices.Contains(users, user) {
				users = append(users, user)
			}
		}
	}
	if len(users) == 0 {
		return nil
	}
	return fault.New(fault.InvalidOperation,
		fmt.Sprintf("The %s cannot be deleted while these refer to it: %s.", c.linkTo(r), strings.Join(users, ", ")),
		"Move, unlink or delete them first; or keep this record and change its status.")
}

func describeUsers(source reader, found []record.Record, mostNamed int) (names []string) {
	plural := naming.Words(source.Plural)
	for i, user := range found {
		switch {
		case !source.tx.Caller.CanRead(source.familyOf(user)):
			return append(names, "records outside your scopes")
		case source.Raw:
			return append(names, "its "+plural)
		case i == mostNamed:
			return append(names, "more "+plural)
		}
		names = append(names, source.linkTo(user).String())
	}
	return names
}
