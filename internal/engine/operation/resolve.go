package operation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/fieldtype"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// seenRecords remembers what a transaction's references point to, by id, slug and name, until their table is written.
type seenRecords map[*table]map[any]record.Record

// newestRecord is the key of the last record that a long write has made. The next often belongs to it.
type newestRecord struct{}

func (s *seenRecords) remember(t *table, key any, found record.Record) {
	of := s.of(t)
	of[key], of[found.RecordMeta().ID] = found, found
}

func (s *seenRecords) of(t *table) map[any]record.Record {
	const mostRemembered = 10_000
	if *s == nil {
		*s = seenRecords{}
	}
	if (*s)[t] == nil || len((*s)[t]) > mostRemembered {
		(*s)[t] = map[any]record.Record{}
	}
	return (*s)[t]
}

// forget drops what is remembered of a table, and of the records that show its slugs or names.
func (s *seenRecords) forget(t *table) {
	maps.DeleteFunc(*s, func(remembered *table, _ map[any]record.Record) bool {
		shows := func(ref *schema.Ref) bool { return ref.Source == remembered.Resource }
		return remembered.Resource == t.Resource || slices.ContainsFunc(t.Referrers, shows)
	})
}

// targetsOf reads only as much of the records that a reference points to as the reference needs.
func (tx *Tx) targetsOf(ref *schema.Ref) reader {
	return reader{tx.Engine.table(ref.TargetName).asTarget, tx}
}

// resolveArguments finds what the arguments name_id and name_slug point to.
func (r reader) resolveArguments(args *wire.Object, name string) (record.Record, error) {
	return r.resolve(args, name, wire.Value[int64](args, name+"_id"), wire.Value[string](args, name+"_slug"))
}

// resolve finds the record with an id, a slug or both. The arguments and the name only place the errors.
func (r reader) resolve(args *wire.Object, name string, id int64, slug string) (record.Record, error) {
	var key any = id
	field := name + "_id"
	if id == 0 && (slug != "" || args.Has(name+"_slug")) {
		key, field = strings.ToLower(slug), name+"_slug"
	}
	found, err := r.byKey(key)
	switch {
	case err != nil:
		return nil, err
	case found == nil:
		return nil, r.notFound(key, schema.Slug).At(args.Path(field))
	case slug != "" && !strings.EqualFold(slug, record.Text(found, schema.Slug)):
		message := lang.M("%s and %s name different %s.", args.Key(name+"_id"), args.Key(name+"_slug"), r.Noun().Plural())
		return nil, fault.Invalid(args.Path(name+"_slug"), message, "Send only one of them.")
	}
	return found, nil
}

// byKey reads a record by its id or slug, or gives nil.
func (r reader) byKey(key any) (found record.Record, err error) {
	slug, bySlug := key.(string)
	switch {
	case !bySlug:
		return r.once(key, Where(hasID, key))
	case fieldtype.IsSlug(slug): // other text is no record's slug, and PostgreSQL refuses some of it
		found, err = r.once(key, Where(hasSlug, key))
	}
	return found, err
}

// byName reads a record by a unique name in any letter case, or gives nil.
func (r reader) byName(field, name string) (record.Record, error) {
	// No slug has an equals sign. Names stored before they had to be unique may differ only in case or spaces.
	same := comparing(r.Record.Field(field), "=", name).followedBy("ORDER BY "+column(field)+" = ? DESC, t.id", name)
	return r.once(field+"="+name, same)
}

// once reads a record at most once until its table is next written.
func (r reader) once(key any, where Condition) (record.Record, error) {
	if found, known := r.tx.seen[r.table][key]; known {
		return found, nil
	}
	if newest := r.tx.seen[r.table][newestRecord{}]; newest != nil && key == newest.RecordMeta().ID {
		return newest, nil
	}
	const longestRemembered = 4 << 10
	var text budget
	found, err := r.loadWithin(&text, r.whole, where)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	if text.spent <= longestRemembered {
		r.tx.seen.remember(r.table, key, found[0])
	}
	return found[0], nil
}

// resolveNames finds the records that an argument lists by their titles.
func (r reader) resolveNames(args *wire.Object, field string) (targets []record.Record, err error) {
	var problems fault.List
	for i, name := range wire.Items[string](args, field) {
		target, err := r.byName(r.TitleField, name)
		switch {
		case err != nil:
			return nil, err
		case target != nil:
			targets = append(targets, target)
		case !problems.Full():
			problems.Add(r.notFound(name, r.TitleField).At(fmt.Sprintf("%s[%d]", args.Path(field), i)))
		}
	}
	return targets, problems.Err()
}

// notFound offers the nearest names, when the caller may see them.
func (r reader) notFound(key any, nameField string) *fault.Error {
	hint := lang.M("List or search the %s to find the right one.", r.Noun().Plural())
	name, byName := key.(string)
	if !byName {
		return fault.New(fault.NotFound, lang.M("There is no %s with the id %d.", r.Noun(), key), hint)
	}
	message := lang.M("There is no %s %s.", r.Noun(), fault.Quoted(name))
	if nameField != schema.Slug {
		hint = lang.M("Use a %s that exists, or create this one first.", r.Noun())
	}
	if nearest := r.nearestNames(name, nameField); len(nearest) > 0 {
		hint = lang.Join("", lang.ForPrograms("Did you mean "+strings.Join(nearest, " or ")+"? "), hint)
		message = lang.Join(" ", message, lang.M("The nearest: %s.", strings.Join(nearest, ", ")))
	}
	return fault.New(fault.NotFound, message, hint)
}

// nearestNames compares titles too, so that a name sent in place of a slug leads to the slug.
func (r reader) nearestNames(name, nameField string) (nearest []string) {
	const mostCompared, mostOffered = 5000, 3
	var rows []struct{ Answer, Title string }
	columns := fmt.Sprintf("%q AS answer, coalesce(%q, '') AS title", nameField, r.TitleField)
	if !r.tx.CanRead(r.Name) || r.query().Select(columns).Order("id DESC").Limit(mostCompared).Scan(&rows).Error != nil {
		return nil // the error that these would have been added to matters more
	}
	var candidates []string
	answerFor := map[string]string{}
	for _, row := range rows {
		candidates = append(candidates, row.Answer, row.Title)
		answerFor[row.Title], answerFor[row.Answer] = row.Answer, row.Answer
	}
	for _, candidate := range naming.Nearest(name, candidates, 2*mostOffered) {
		if answer := answerFor[candidate]; len(nearest) < mostOffered && !slices.Contains(nearest, answer) {
			nearest = append(nearest, answer)
		}
	}
	return nearest
}
