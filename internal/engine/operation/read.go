package operation

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/search"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// Link names a record for a person or an agent.
type Link struct {
	Kind  string
	ID    int64
	Slug  string
	Title string
}

func (l Link) String() string {
	if l.Title == "" {
		return fmt.Sprintf("%s %d", naming.Words(l.Kind), l.ID)
	}
	return fmt.Sprintf("%s %d (%s)", naming.Words(l.Kind), l.ID, fault.Quote(l.Title))
}

// LinkTo names a record.
func (e *Engine) LinkTo(r record.Record) Link {
	t := e.table(r.Resource())
	return Link{t.Name, r.Base().ID, record.Text(r, schema.Slug), search.Shorten(record.Text(r, t.TitleField))}
}

// Find returns the record with the id, or the slug, or both; 0 and "" stand for not given. It checks
// no scope, since a reference needs none, so show no more of the record than its id and slug, and do
// not change it.
func (tx *Tx) Find(resource string, id int64, slug string) (record.Record, error) {
	t := tx.Engine.table(resource)
	return tx.resolve(t, &wire.Object{}, t.Key, id, slug)
}

// Get is Find for a record that the caller is to see, or that is to be changed.
func (tx *Tx) Get(resource string, id int64, slug string) (record.Record, error) {
	t := tx.Engine.table(resource)
	if err := tx.Caller.Require(false, t.Scopes...); err != nil {
		return nil, err
	}
	found, err := tx.Find(resource, id, slug)
	if err != nil {
		return nil, err
	}
	return record.Clone(found), tx.require(t, found, false)
}

// Select reads whole records by a condition on the table, which it calls t. The condition may end in
// ORDER BY and LIMIT. The caller needs the resource's scope.
func (tx *Tx) Select(resource, condition string, args ...any) ([]record.Record, error) {
	t := tx.Engine.table(resource)
	if err := tx.Caller.Require(false, t.Scopes...); err != nil {
		return nil, err
	}
	return tx.load(t, t.whole, tx.hideUnreadable(t)+condition, args...)
}

// Batches is Select for any number of records: it passes them on in batches, by id. The condition has no ORDER BY.
func (tx *Tx) Batches(resource, condition string, args []any, visit func([]record.Record) error) error {
	t := tx.Engine.table(resource)
	if err := tx.Caller.Require(false, t.Scopes...); err != nil {
		return err
	}
	return tx.eachBatch(t, tx.hideUnreadable(t)+condition, args, visit)
}

// CanRead reports whether the caller's scopes show any records of a resource.
func (tx *Tx) CanRead(resource string) bool {
	t := tx.Engine.table(resource)
	return tx.Caller.Require(false, t.Scopes...) == nil && (!t.Raw || !tx.Agent())
}

// Show readies records for an answer: a single one gets its children, and rules fill computed fields.
func (tx *Tx) Show(view View, records ...record.Record) error {
	if len(records) == 0 {
		return nil
	}
	t := tx.Engine.table(records[0].Resource())
	if view != Listed {
		if err := tx.loadChildren(t, records); err != nil {
			return err
		}
	}
	for _, rules := range t.rules {
		if rules.Decorate != nil {
			if err := rules.Decorate(tx, records, view); err != nil {
				return err
			}
		}
	}
	return nil
}

// Complete lists up to limit slugs that start with a prefix. It gives none outside the caller's scopes.
func (tx *Tx) Complete(resource, prefix string, limit int) ([]string, error) {
	t := tx.Engine.table(resource)
	prefix = strings.ToLower(prefix)
	if !t.HasSlug || !tx.CanRead(resource) || !wire.IsSlug("a"+prefix+"a") {
		return nil, nil
	}
	return store.Column[string](tx.SQL(), fmt.Sprintf("SELECT slug FROM %q WHERE workspace_id = ? AND slug >= ? AND slug < ? ORDER BY slug LIMIT ?", t.Table),
		tx.WorkspaceID(), prefix, prefix+"~", limit)
}

// familyOf is the scope that guards a record: its resource's, or its owner's when that can vary.
func (t *table) familyOf(r record.Record) string {
	for _, ref := range t.Refs {
		if ref.Owner && len(t.Scopes) > 1 && record.Int(r, ref.IDField()) != 0 {
			return ref.Target.Family
		}
	}
	return t.Scopes[0]
}

// RefuseRaw is the error for an agent that asks to read a raw resource, and nil for anything else.
func (tx *Tx) RefuseRaw(r *schema.Resource) error {
	if r.Raw && tx.Agent() {
		return fault.New(fault.Forbidden, naming.Sentence(r.Plural)+" are raw rows, which agents do not read.", "Ask for a summary instead.")
	}
	return nil
}

func (tx *Tx) require(t *table, r record.Record, write bool) error {
	if err := tx.RefuseRaw(t.Resource); err != nil && !write {
		return err
	}
	return tx.Caller.Require(write, t.familyOf(r))
}

// hideUnreadable starts a condition that leaves out the records whose owners the caller may not see.
func (tx *Tx) hideUnreadable(t *table) (condition string) {
	for _, ref := range t.Refs {
		if ref.Owner && len(t.Scopes) > 1 && !tx.Caller.CanRead(ref.Target.Family) {
			condition += column(ref.IDField()) + " IS NULL AND "
		}
	}
	return condition
}

// identify finds the record that an operation's own _id and _slug arguments name.
func (tx *Tx) identify(t *table, args *wire.Object, write bool) (record.Record, error) {
	found, err := tx.resolveArguments(t, args, t.Key)
	if err != nil {
		return nil, err
	}
	return record.Clone(found), tx.require(t, found, write)
}

func (tx *Tx) resolveArguments(t *table, args *wire.Object, name string) (record.Record, error) {
	return tx.resolve(t, args, name, wire.Value[int64](args, name+"_id"), wire.Value[string](args, name+"_slug"))
}

// resolve finds what name_id and name_slug point to. The arguments only place the errors.
func (tx *Tx) resolve(t *table, args *wire.Object, name string, id int64, slug string) (record.Record, error) {
	var key any = id
	field := name + "_id"
	if id == 0 && slug != "" {
		key, field = strings.ToLower(slug), name+"_slug"
	}
	found, err := tx.target(t, key)
	switch {
	case err != nil:
		return nil, err
	case found == nil:
		return nil, tx.notFound(t, key, schema.Slug).At(args.Path(field))
	case slug != "" && !strings.EqualFold(slug, record.Text(found, schema.Slug)):
		return nil, fault.Invalid(args.Path(name+"_slug"),
			fmt.Sprintf("%s and %s name different %s.", args.Key(name+"_id"), args.Key(name+"_slug"), naming.Words(t.Plural)), "Send only one of them.")
	}
	return found, nil
}

// target reads a record by its id or slug, at most once until its table is next written.
func (tx *Tx) target(t *table, key any) (record.Record, error) {
	if found, known := tx.targets[t][key]; known {
		return found, nil
	}
	condition := "t.id = ?"
	if _, bySlug := key.(string); bySlug {
		condition = "t.slug = ?"
	}
	found, err := tx.loadOne(t, condition, key)
	if err != nil || found == nil {
		return nil, err
	}
	tx.remember(t, key, found)
	return found, nil
}

func (tx *Tx) remember(t *table, key any, found record.Record) {
	const mostRemembered = 10_000
	if tx.targets == nil {
		tx.targets = map[*table]map[any]record.Record{}
	}
	if tx.targets[t] == nil || len(tx.targets[t]) > mostRemembered {
		tx.targets[t] = map[any]record.Record{}
	}
	tx.targets[t][key], tx.targets[t][found.Base().ID] = found, found
}

// notFound offers the nearest names, when the caller may see them.
func (tx *Tx) notFound(t *table, key any, nameField string) *fault.Error {
	hint := fmt.Sprintf("List or search the %s to find the right one.", naming.Words(t.Plural))
	name, byName := key.(string)
	if !byName {
		return fault.New(fault.NotFound, fmt.Sprintf("There is no %s with the id %d.", t.Label(), key), hint)
	}
	message := fmt.Sprintf("There is no %s %s.", t.Label(), fault.Quote(name))
	if nameField != schema.Slug {
		hint = fmt.Sprintf("Use a %s that exists, or create this one first.", t.Label())
	}
	if nearest := tx.nearestNames(t, name, nameField); len(nearest) > 0 {
		hint = "Did you mean " + strings.Join(nearest, " or ") + "? " + hint
		message += " The nearest: " + strings.Join(nearest, ", ") + "."
	}
	return fault.New(fault.NotFound, message, hint)
}

// nearestNames compares titles too, so that a name sent in place of a slug leads to the slug.
func (tx *Tx) nearestNames(t *table, name, nameField string) (nearest []string) {
	const mostCompared, mostOffered = 5000, 3
	if !tx.CanRead(t.Name) {
		return nil
	}
	var candidates []string
	answerFor := map[string]string{}
	query := fmt.Sprintf("SELECT %q, coalesce(%q, '') FROM %q WHERE workspace_id = ? ORDER BY id DESC LIMIT ?", nameField, t.TitleField, t.Table)
	err := tx.SQL().Each(query, []any{tx.WorkspaceID(), mostCompared}, func(rows *sql.Rows) error {
		var answer, title string
		err := rows.Scan(&answer, &title)
		candidates = append(candidates, answer, title)
		answerFor[title], answerFor[answer] = answer, answer
		return err
	})
	if err != nil {
		return nil // the error that this would have adorned matters more
	}
	for _, candidate := range naming.Nearest(name, candidates, 2*mostOffered) {
		if answer := answerFor[candidate]; len(nearest) < mostOffered && !slices.Contains(nearest, answer) {
			nearest = append(nearest, answer)
		}
	}
	return nearest
}

// As narrows what a Tx method returns to its model: operation.As[*model.Task](tx.Get("task", id, "")).
func As[Model record.Record](r record.Record, err error) (Model, error) {
	typed, _ := r.(Model)
	return typed, err
}
