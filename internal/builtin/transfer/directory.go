package transfer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// fallbackName is for a record that a created one must belong to, when the file names none.
var fallbackName = lang.M("Imported##name")

// Target is a record that a file names.
type Target struct {
	ID          int64
	Slug, Title string
}

// Directory finds the records of one kind by slug or by name, and creates those that are missing.
type Directory struct {
	file     *File
	resource *schema.Resource
	bySlug   map[string]*Target
	// byName is empty where names are not links and the caller may not read them.
	byName map[string][]*Target
}

type directories map[string]*Directory

// Directory reads a kind's names once for the whole import.
func (f *File) Directory(kind fmt.Stringer) (*Directory, error) { return f.directory(kind.String()) }

func (f *File) directory(kind string) (*Directory, error) {
	all := Shared(f, func() directories { return directories{} })
	if d := all[kind]; d != nil {
		return d, nil
	}
	r := f.Tx.Engine.Schema.Resource(kind)
	columns := fmt.Sprintf("id, coalesce(%q, '') AS title", r.TitleField)
	if r.HasSlug {
		columns += ", " + schema.Slug
	}
	var targets []*Target
	if err := f.Tx.Records(kind).Names().ORM().Table(r.Table).Select(columns).Where("workspace_id = ?", f.Tx.WorkspaceID()).Order("id").Scan(&targets).Error; err != nil {
		return nil, err
	}
	all[kind] = &Directory{file: f, resource: r, bySlug: map[string]*Target{}, byName: map[string][]*Target{}}
	for _, target := range targets {
		all[kind].add(target)
	}
	return all[kind], nil
}

// nameKey takes any run of spaces for one, since a pasted name often has a no-break or a doubled one.
func nameKey(name string) string { return naming.Fold(strings.Join(strings.Fields(name), " ")) }

func (d *Directory) add(target *Target) {
	if d.resource.HasSlug {
		d.bySlug[target.Slug] = target
	}
	if name := nameKey(target.Title); !d.resource.HasSlug || d.file.Tx.CanRead(d.resource.Name) {
		d.byName[name] = append(d.byName[name], target)
	}
}

func (d *Directory) remember(created record.Record) *Target {
	target := &Target{created.RecordMeta().ID, record.Text(created, schema.Slug), record.Text(created, d.resource.TitleField)}
	d.add(target)
	return target
}

// Find gives nil when no record has the slug or name. It refuses a name that several have.
func (d *Directory) Find(given string) (*Target, error) {
	if target := d.bySlug[given]; target != nil {
		return target, nil
	}
	named := d.byName[nameKey(given)]
	switch bySlug := d.bySlug[strings.ToLower(strings.TrimSpace(given))]; {
	case len(named) > 1 && d.resource.HasSlug:
		slugs := record.Map(named[:min(len(named), 10)], func(t *Target) string { return t.Slug })
		return nil, fault.New(fault.ValidationFailed, lang.M("Several %s have the name %s: %s.", d.resource.Noun().Plural(), fault.Quoted(given),
			strings.Join(slugs, ", ")), "Write the slug of the one you mean.")
	case len(named) > 0:
		return named[0], nil
	default:
		return bySlug, nil
	}
}

// canCreate reports whether a name is all that a record needs, beside its links.
func (d *Directory) canCreate() bool {
	op := d.file.Tx.Engine.Schema.OperationOn(d.resource, schema.Create)
	return op != nil && !slices.ContainsFunc(op.Input.Fields, func(f *schema.Field) bool {
		return f.Required && f.Ref == "" && f.Name != d.resource.TitleField
	})
}

// Ensure finds a record, or creates it with the name. NameOf says what the file has for a link that it needs, or gives "".
func (d *Directory) Ensure(name string, nameOf func(*schema.Ref) string) (*Target, error) {
	if found, err := d.Find(name); found != nil || err != nil {
		return found, err
	}
	tx := d.file.Tx
	if err := tx.Caller.Require(true, d.resource.Scopes...); err != nil {
		return nil, err
	}
	values := record.Values{d.resource.TitleField: strings.Clone(name)}
	for _, ref := range d.resource.Refs {
		if !ref.Required {
			continue
		}
		owners, err := d.file.directory(ref.TargetName)
		if err != nil {
			return nil, err
		}
		ownerName := nameOf(ref)
		if ownerName == "" {
			ownerName = owners.fallback()
		}
		owner, err := owners.Ensure(ownerName, nameOf)
		if err != nil {
			return nil, err
		}
		values[ref.IDField()] = owner.ID
	}
	args, err := Check(tx, d.resource, schema.Create, values)
	if err != nil {
		return nil, err
	}
	created, err := tx.Records(d.resource.Name).Create(args)
	if err != nil {
		return nil, err
	}
	return d.remember(created), nil
}

// fallback is fallbackName in the workspace's language, unless an earlier import has made the record in another.
func (d *Directory) fallback() string {
	for _, l := range lang.All {
		if name := fallbackName.In(l); len(d.byName[nameKey(name)]) > 0 {
			return name
		}
	}
	return fallbackName.In(d.file.Tx.Caller.Workspace.Language)
}

// slugOf turns a link's name into its slug. It leaves a cell that names no record as it is.
func (f *File) slugOf(c column, cell string) (string, error) {
	d, err := f.directory(c.Ref)
	if err != nil {
		return "", err
	}
	target, err := d.Find(cell)
	if target == nil {
		return cell, err
	}
	return target.Slug, nil
}

// notFound offers the nearest names, and the option that would help.
func (d *Directory) notFound(name string) error {
	refusal := fault.New(fault.NotFound, lang.M("There is no %s %s.", d.resource.Noun(), fault.Quoted(name)), "")
	var titles []string
	for _, named := range d.byName {
		titles = append(titles, named[0].Title)
	}
	slices.Sort(titles)
	if nearest := naming.Nearest(name, titles, 3); len(nearest) > 0 && d.file.Tx.CanRead(d.resource.Name) {
		refusal = refusal.Adding(lang.M("The nearest: %s.", strings.Join(nearest, ", ")))
	}
	options := d.file.Options
	hint := lang.M("Create it first, or leave such rows out with %s.", options.Spell("skip_unknown"))
	if d.canCreate() {
		hint = lang.M("Create it with %s, or leave such rows out with %s.", options.Spell("create_missing"), options.Spell("skip_unknown"))
	}
	return refusal.Hinting(hint)
}
