package rest_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// writes makes up calls from the spec, on few enough records and values that they often meet.
type writes struct {
	*rand.Rand
	stored  storedRecords
	changes []any
}

func pick[T any](w *writes, from []T) T { return from[w.IntN(len(from))] }

// idsOf lists the records of a kind or, given a column, those that have an id there.
func (w *writes) idsOf(kind, column string, id int64) (ids []int64) {
	for key, stored := range w.stored {
		if key.kind == kind && (column == "" || stored[column] == id) {
			ids = append(ids, key.id)
		}
	}
	slices.Sort(ids)
	return ids
}

func (w *writes) idOf(kind string) int64 {
	if ids := w.idsOf(kind, "", 0); len(ids) > 0 {
		return pick(w, ids)
	}
	return missingID
}

func (w *writes) anyOf(kind, column string) any {
	return w.stored[recordKey{kind, w.idOf(kind)}][column]
}

func (w *writes) value(f *schema.Field, lists int) any {
	switch {
	case lists > 0:
		items := []any{}
		for range 1 + w.IntN(3) {
			if item := w.value(f, lists-1); !slices.ContainsFunc(items, func(other any) bool { return reflect.DeepEqual(item, other) }) {
				items = append(items, item)
			}
		}
		return items
	case f.Type == schema.Object:
		return w.arguments(f.Shape, true)
	case f.Storage == schema.Names:
		return w.anyOf(f.Ref, spec.Resource(f.Ref).TitleField)
	case f.Ref != "":
		return w.idOf(f.Ref)
	case f.Enum != nil:
		return pick(w, f.Enum[:min(len(f.Enum), 2)])
	case f.Type == schema.Date:
		return pick(w, []string{"2020-01-01", "2020-01-02"})
	case f.Type == schema.Int, f.Type == schema.Float, f.Type == schema.Decimal:
		return 1 + w.IntN(3)
	case f.Type == schema.Bool:
		return w.IntN(2) == 0
	}
	return pick(w, []string{"One", "Two", "Three", "Four", "Five", "Six"})
}

func (w *writes) arguments(shape *schema.Shape, creating bool) (args wire.Members) {
	needed := slices.Concat(shape.Needs...)
	for _, f := range shape.Fields {
		skipped := f.Role == schema.Control || f.Format != "" || strings.HasSuffix(f.Name, "_slug") || f.Name == "id"
		oneIn := 5
		if f.Ref != "" && !creating || creating && f.Example != nil {
			oneIn = 2
		}
		switch {
		case skipped:
		case !creating && f.Nullable && w.IntN(12) == 0:
			args = append(args, wire.Member{Name: f.Name})
		case f.Required || f.Role == schema.Identity || slices.Contains(needed, f.Name) || w.IntN(oneIn) == 0:
			args = append(args, wire.Member{Name: f.Name, Value: w.value(f, f.List)})
		}
	}
	return args
}

// rearrangedPage saves a page with its sections in another order and its elements dealt among them anew. It leaves a few out.
func (w *writes) rearrangedPage() wire.Members {
	page := w.idOf("page")
	ids := w.idsOf("section", "page_id", page)
	w.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	hands := make([][]any, len(ids)+1)
	for _, section := range ids {
		for _, id := range w.idsOf("element", "section_id", section) {
			at := w.IntN(len(hands))
			hands[at] = append(hands[at], map[string]any{"id": id})
		}
	}
	sections := []any{}
	for i, id := range ids {
		if w.IntN(8) > 0 {
			sections = append(sections, map[string]any{"id": id, "elements": append(hands[i], map[string]any{"type": "text", "text": "New"})})
		}
	}
	return wire.Members{{Name: "page_id", Value: page}, {Name: "sections", Value: sections}}
}

func (w *writes) next() (op *schema.Operation, args wire.Members) {
	switch roll := w.IntN(24); {
	case roll < 4 && len(w.changes) > 0:
		recent := w.changes[max(0, len(w.changes)-1-w.IntN(6)):]
		return spec.Operation("revert_changes"), with(nil, "change_ids", recent[:min(len(recent), 1+w.IntN(3))])
	case roll < 6:
		csv := fmt.Sprintf("date,mobile_app_slug,installs\n2020-01-01,%[1]s,%d\n2020-01-0%d,%[1]s,1\n", w.anyOf("app", "slug"), w.IntN(3), 2+w.IntN(3))
		return spec.Operation("import_metrics"), with(with(nil, "csv", csv), "source_id", w.idOf("source"))
	case roll < 7:
		op, args = spec.Operation("save_page"), w.rearrangedPage()
	case roll < 10: // moves have the most side effects
		move := pick(w, [][2]string{{"product", "direction"}, {"app", "product"}, {"sprint", "product"}, {"section", "page"}, {"element", "section"}})
		op = spec.Operation("update_" + move[0])
		args = wire.Members{{Name: op.Resource.Key + "_id", Value: w.idOf(move[0])}, {Name: move[1] + "_id", Value: w.idOf(move[1])}}
	case roll < 12: // and they need records that follow
		leader := pick(w, [][2]string{{"mobile_app_id", "app"}, {"sprint_id", "sprint"}})
		return spec.Operation("create_task"), wire.Members{{Name: "title", Value: "One"}, {Name: leader[0], Value: w.idOf(leader[1])}}
	case roll < 13:
		text := map[string]any{"type": "text", "text": "One"}
		return spec.Operation("create_page"), wire.Members{
			{Name: "title", Value: "One"}, {Name: "sections", Value: slices.Repeat([]any{map[string]any{"elements": []any{text, text}}}, 2)},
		}
	default:
		op = pick(w, slices.DeleteFunc(slices.Clone(spec.Operations), func(op *schema.Operation) bool { return op.Verb == "" || !op.Write }))
		args = w.arguments(op.Input, op.Verb == schema.Create || op.Verb == schema.BulkCreate)
	}
	if id, named := args.Get(op.Resource.Key + "_id"); named && op.Input.Field(schema.ExpectedVersion) != nil {
		args = with(args, schema.ExpectedVersion, w.stored[recordKey{op.ResourceName, id.(int64)}]["version"])
	}
	return op, args
}

// sheet is a file for the import command that moves two records.
func (w *writes) sheet() (kind, csv string) {
	move := pick(w, [][2]string{{"product", "direction"}, {"app", "product"}, {"sprint", "product"}, {"task", "product"}})
	csv = "id," + move[1] + "\n"
	for range 2 {
		csv += fmt.Sprintf("%d,%s\n", w.idOf(move[0]), w.anyOf(move[1], "slug"))
	}
	return move[0] + "s", csv
}
