package rest_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

type recordKey struct {
	kind string
	id   int64
}

// storedRecords has each record's row, with its links to lists of names as further columns.
type storedRecords map[recordKey]row

func (d *database) storedRecords() storedRecords {
	all := storedRecords{}
	for _, r := range spec.Resources {
		taken := d.snapshot("main", tablesOf(r)...)
		for _, stored := range taken[r.Table] {
			all[recordKey{r.Name, stored["id"].(int64)}] = stored
		}
		for _, ref := range r.Refs {
			for _, link := range taken[ref.JoinTable] {
				all[recordKey{r.Name, link["record_id"].(int64)}][fmt.Sprint(ref.Name, " ", link["target_id"])] = true
			}
		}
	}
	return all
}

// storedChange is what the database shows to have happened to a record.
type storedChange struct {
	action string
	fields []string
}

func (before storedRecords) changesTo(after storedRecords) map[recordKey]storedChange {
	changes := map[recordKey]storedChange{}
	for key, old := range before {
		if now := after[key]; now == nil {
			changes[key] = storedChange{action: "delete"}
		} else if !reflect.DeepEqual(old, now) {
			var fields []string
			for _, column := range slices.Concat(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(now))) {
				name, _, _ := strings.Cut(column, " ")
				if !reflect.DeepEqual(old[column], now[column]) && name != "version" && name != "updated_at" && !strings.HasSuffix(name, "_folded") {
					fields = append(fields, naming.Camel(name))
				}
			}
			changes[key] = storedChange{"update", fields}
		}
	}
	for key := range after {
		if before[key] == nil {
			changes[key] = storedChange{action: "create"}
		}
	}
	return changes
}

// writes makes up calls from the spec, on few enough records and values that they often meet.
type writes struct {
	*rand.Rand
	stored  storedRecords
	changes []any
}

func pick[T any](w *writes, from []T) T { return from[w.IntN(len(from))] }

func (w *writes) idOf(kind string) int64 {
	ids := []int64{}
	for key := range w.stored {
		if key.kind == kind {
			ids = append(ids, key.id)
		}
	}
	if slices.Sort(ids); len(ids) == 0 {
		return missingID
	}
	return pick(w, ids)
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
		return w.stored[recordKey{f.Ref, w.idOf(f.Ref)}][spec.Resource(f.Ref).TitleField]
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
		if !skipped && (f.Required || f.Role == schema.Identity || slices.Contains(needed, f.Name) || w.IntN(oneIn) == 0) {
			args = append(args, wire.Member{Name: f.Name, Value: w.value(f, f.List)})
		}
	}
	return args
}

func (w *writes) next() (*schema.Operation, wire.Members) {
	switch roll := w.IntN(12); {
	case roll < 2 && len(w.changes) > 0:
		return spec.Operation("revert_changes"), with(nil, "change_ids", w.changes[max(0, len(w.changes)-1-w.IntN(2)):])
	case roll == 2:
		csv := fmt.Sprintf("date,mobile_app_slug,installs\n2020-01-01,%[1]s,%d\n2020-01-0%d,%[1]s,1\n",
			w.stored[recordKey{"app", w.idOf("app")}]["slug"], w.IntN(3), 2+w.IntN(7))
		return spec.Operation("import_metrics"), with(with(nil, "csv", csv), "source_id", w.idOf("source"))
	}
	op := pick(w, slices.DeleteFunc(slices.Clone(spec.Operations), func(op *schema.Operation) bool { return op.Verb == "" || !op.Write }))
	if w.IntN(4) == 0 { // moves have the most side effects
		op = spec.Operation(pick(w, []string{"update_product", "update_app", "update_sprint", "update_element"}))
	}
	args := w.arguments(op.Input, op.Verb == schema.Create || op.Verb == schema.BulkCreate)
	if id, named := args.Get(op.Resource.Key + "_id"); named && op.Input.Field(schema.ExpectedVersion) != nil {
		args = with(args, schema.ExpectedVersion, w.stored[recordKey{op.ResourceName, id.(int64)}]["version"])
	}
	return op, args
}

// takeOutNamed removes the changes that an answer names or counts by itself, and fails where it tells of others.
func takeOutNamed(t *testing.T, op *schema.Operation, answer testbed.Answer, changes map[recordKey]storedChange) {
	t.Helper()
	take := func(kind string, id gjson.Result, mustHaveChanged bool) {
		if _, changed := changes[recordKey{kind, id.Int()}]; changed != mustHaveChanged {
			t.Errorf("%s %s changed: %t; the answer says %t", kind, id, changed, mustHaveChanged)
		}
		delete(changes, recordKey{kind, id.Int()})
	}
	switch op.ID {
	case "revert_changes":
		for _, link := range answer.Get("records").Array() {
			take(link.Get("kind").String(), link.Get("id"), true)
		}
		return
	case "import_metrics":
		counts := map[string]int64{}
		maps.DeleteFunc(changes, func(key recordKey, change storedChange) bool {
			if key.kind == "metric" {
				counts[change.action]++
			}
			return key.kind == "metric"
		})
		answer.Want("[created,updated]", []int64{counts["create"], counts["update"]})
		return
	}
	replaced := answer.Get("replaced.#.ids|@flatten").Array()
	for _, id := range answer.Get("items.#.id").Array() {
		created := changes[recordKey{op.ResourceName, id.Int()}].action == "create"
		overwritten := slices.ContainsFunc(replaced, func(other gjson.Result) bool { return other.Int() == id.Int() })
		take(op.ResourceName, id, created || overwritten || op.Verb == schema.BulkDelete)
	}
	if !op.Verb.Bulk() {
		delete(changes, recordKey{op.ResourceName, answer.ID()})
	}
}

// wantCounted compares alsoChanged with the changes that the answer does not name.
func wantCounted(t *testing.T, answer testbed.Answer, changes map[recordKey]storedChange) {
	t.Helper()
	counted, stored, fields := map[string]int64{}, map[string]int64{}, map[string]string{}
	for _, effect := range answer.Get("alsoChanged").Array() {
		group := effect.Get("kind").String() + " " + effect.Get("action").String()
		counted[group] += effect.Get("count").Int()
		fields[group] += effect.Get("fields").Raw
	}
	for key, change := range changes {
		group := key.kind + " " + change.action
		stored[group]++
		for _, field := range change.fields {
			if !strings.Contains(fields[group], `"`+field+`"`) {
				t.Errorf("%s of %s %d changed, and the answer names only %s", field, key.kind, key.id, fields[group])
			}
		}
	}
	if !maps.Equal(counted, stored) {
		t.Errorf("the answer also counts %v, and the database shows %v", counted, stored)
	}
}

func TestAWriteChangesExactlyWhatItsAnswerAndItsDryRunSay(t *testing.T) {
	t.Parallel()
	server := testbed.New(t).Serve()
	db := databaseOf(t, server)
	w := &writes{Rand: rand.New(rand.NewPCG(1, 2))}
	for range 3 {
		for _, kind := range []string{"direction", "product", "app", "sprint", "decision", "tag", "task", "task", "page", "section", "source"} {
			create := creatorOf(spec.Resource(kind))
			w.stored = db.storedRecords()
			callRoute(server.Client, create, w.arguments(create.Input, true))
		}
	}
	w.stored = db.storedRecords()
	sideEffects := map[string]bool{}
	for step := 0; step < 500 && !t.Failed(); step++ {
		op, args := w.next()
		preview := callRoute(server.Client, op, dry(op, args))
		answer := callRoute(server.Client, op, args)
		before := w.stored
		w.stored = db.storedRecords()
		changes := before.changesTo(w.stored)
		const told = "[code,alsoChanged,replaced,count,recordCount,created,updated,unchanged]"
		preview.Want(told, answer.Get(told).Value())
		changeID := answer.Header.Get("X-Change-Id")
		if (changeID != "") != (len(changes) > 0) && op.ID != "revert_changes" {
			t.Errorf("the change id is %q, and the database shows %v", changeID, changes)
		}
		if changeID != "" {
			w.changes = append(w.changes, changeID)
			takeOutNamed(t, op, answer, changes)
			wantCounted(t, answer, changes)
			for key, change := range changes {
				sideEffects[key.kind+" "+change.action] = true
			}
		}
		if t.Failed() {
			t.Logf("at step %d, %s with %s answered %s", step, op.ID, brief(args), brief(answer.Body))
		}
	}
	if len(sideEffects) < 12 && !t.Failed() {
		t.Errorf("the writes met too few kinds of side effect to show much: %v", slices.Sorted(maps.Keys(sideEffects)))
	}
}
