package operation

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gosimple/slug"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// check runs a draft past the resource's rules and the spec's constraints.
func (tx *Tx) check(t *table, d Draft) error {
	for _, rules := range t.rules {
		if rules.Check != nil {
			if err := rules.Check(tx, d); err != nil {
				return err
			}
		}
	}
	var problems fault.List
	checkLinkCount(&problems, t, d, t.AtLeastOne, "at least one", len(t.AtLeastOne))
	checkLinkCount(&problems, t, d, t.ExactlyOne, "exactly one", 1)
	for _, ref := range t.Refs {
		if ref.Required {
			checkLinkCount(&problems, t, d, []string{ref.Name}, "", 1)
		}
		if ref.Target == t.Resource && ref.JoinTable == "" {
			if err := gather(&problems, tx.refuseCycle(t, ref, d)); err != nil {
				return err
			}
		}
	}
	for _, pair := range t.Ordered {
		if first, second := record.Text(d.New, pair[0]), record.Text(d.New, pair[1]); second != "" && first > second {
			problems.Add(fault.Invalid(d.Args.Path(pair[1]), fmt.Sprintf("%s (%s) is before %s (%s).", d.Args.Key(pair[1]), second, d.Args.Key(pair[0]), first),
				"Change one of the two."))
		}
	}
	if err := problems.Err(); err != nil {
		return err
	}
	if err := tx.require(t, d.New, true); err != nil || d.Old == nil || t.familyOf(d.Old) == t.familyOf(d.New) {
		return err
	}
	// Its history would show what it said to those who may read only its new owner.
	return fault.New(fault.InvalidOperation, fmt.Sprintf("A %s cannot move from %s to %s.", t.Label(), t.familyOf(d.Old), t.familyOf(d.New)),
		"Create a new one there, and delete this one.")
}

func checkLinkCount(problems *fault.List, t *table, d Draft, names []string, wanted string, most int) {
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

func (tx *Tx) refuseCycle(t *table, ref *schema.Ref, d Draft) error {
	if d.Old == nil {
		return nil
	}
	seen := map[int64]bool{d.New.Base().ID: true}
	for next := record.Int(d.New, ref.IDField()); next != 0; {
		if seen[next] {
			return fault.Invalid(d.Args.Path(ref.IDField()), fmt.Sprintf("%s would lead back to this %s.", d.Args.Key(ref.IDField()), t.Label()),
				fmt.Sprintf("Choose a %s that is not this one or under it.", t.Label()))
		}
		seen[next] = true
		ancestor, err := tx.Find(t.Name, next, "")
		if err != nil {
			return err
		}
		next = record.Int(ancestor, ref.IDField())
	}
	return nil
}

// findByNaturalKey returns nil when no other record has the same key.
func (tx *Tx) findByNaturalKey(t *table, r record.Record) (same record.Record, err error) {
	for _, key := range t.NaturalKeys {
		var where conditions
		for _, name := range key {
			f := t.Record.Field(name)
			where.add(f.SortExpression()+" = ?", sortValue(f, record.Get(r, name)))
		}
		if same == nil && err == nil && !slices.Contains(where.args, nil) {
			same, err = tx.loadOne(t, where.text+"t.id <> ?", append(where.args, r.Base().ID)...)
		}
	}
	return same, err
}

// ensureUnique makes a slug where there is none, and refuses a slug, name or natural key that is taken.
func (tx *Tx) ensureUnique(t *table, d Draft) error {
	for _, f := range t.content {
		value := record.Text(d.New, f.Name)
		isSlug := f.Name == schema.Slug && t.HasSlug
		if !isSlug && !f.Unique || d.Old != nil && value == record.Text(d.Old, f.Name) {
			continue
		}
		var holder record.Record
		var err error
		switch {
		case isSlug && value == "":
			err = tx.makeSlug(t, d.New)
		case isSlug:
			holder, err = tx.target(t, value)
		default:
			holder, err = tx.findByName(t, f.Name, value)
		}
		if err != nil {
			return err
		}
		if holder != nil && holder.Base().ID != d.New.Base().ID {
			return fault.New(fault.Conflict, fmt.Sprintf("The %s %s is taken by the %s.", f.Name, fault.Quote(value), tx.Engine.LinkTo(holder)),
				fmt.Sprintf("Choose another %s, or use that %s.", f.Name, t.Label())).At(d.Args.Path(f.Name))
		}
	}
	if d.New.Base().ID == 0 {
		return nil // creating has already looked for its natural key
	}
	same, err := tx.findByNaturalKey(t, d.New)
	if same != nil {
		return fault.New(fault.Conflict, fmt.Sprintf("The %s already stands for the same thing.", tx.Engine.LinkTo(same)), "Change that one instead.")
	}
	return err
}

// findByName ignores letter case in every script, which the databases cannot do alike.
func (tx *Tx) findByName(t *table, field, name string) (record.Record, error) {
	key := field + "=" + name // no slug has an equals sign
	if known := tx.targets[t][key]; known != nil {
		return known, nil
	}
	f := t.Record.Field(field)
	found, err := tx.loadOne(t, f.SortExpression()+" = ?", sortValue(f, name))
	if found == nil && err == nil && strings.ContainsFunc(name, func(r rune) bool { return r > 127 }) {
		err = tx.eachBatch(t, fmt.Sprintf("length(%s) = length(CAST(? AS TEXT))", column(field)), []any{name}, each(func(r record.Record) error {
			if strings.EqualFold(record.Text(r, field), name) {
				found = r
			}
			return nil
		}))
	}
	if found != nil {
		tx.remember(t, key, found)
	}
	return found, err
}

var slugSeparators = regexp.MustCompile(`[^a-z0-9]+`)

func (tx *Tx) makeSlug(t *table, r record.Record) error {
	const roomForSuffix = 20
	base := slugSeparators.ReplaceAllString(slug.Make(record.Text(r, t.TitleField)), "-")
	base = strings.Trim(base[:min(len(base), wire.LongestSlug-roomForSuffix)], "-")
	if !wire.IsSlug(base) {
		base = strings.Trim(naming.Kebab(t.Name)+"-"+base, "-")
	}
	for candidate := base; ; {
		if holder, err := tx.target(t, candidate); err != nil {
			return err
		} else if holder == nil {
			return record.Set(r, schema.Slug, candidate)
		}
		suffix, err := tx.nextSuffix(t, base)
		if err != nil {
			return err
		}
		candidate = base + "-" + strconv.Itoa(suffix)
	}
}

// nextSuffix starts from the first number that is free.
func (tx *Tx) nextSuffix(t *table, base string) (int, error) {
	key := t.Name + ":" + base
	if tx.slugSuffix[key] == 0 {
		taken, err := store.Column[string](tx.SQL(), fmt.Sprintf("SELECT slug FROM %q WHERE workspace_id = ? AND slug > ? AND slug < ? ORDER BY slug", t.Table),
			tx.WorkspaceID(), base+"-0", base+"-:")
		if err != nil {
			return 0, err
		}
		if tx.slugSuffix == nil {
			tx.slugSuffix = map[string]int{}
		}
		for found := true; found; {
			tx.slugSuffix[key]++
			_, found = slices.BinarySearch(taken, base+"-"+strconv.Itoa(tx.slugSuffix[key]+1))
		}
	}
	tx.slugSuffix[key]++
	return tx.slugSuffix[key], nil
}
