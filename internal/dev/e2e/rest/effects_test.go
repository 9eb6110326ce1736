package rest_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/dev/testbed"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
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
		answer.Want("recordCount", answer.Get("records.#").Int()) // few enough for all to be named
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
	counted, stored := map[string]int64{}, map[string]int64{}
	group := func(kind, action string, fields []string) string {
		// A list of children is no column.
		fields = slices.DeleteFunc(fields, func(name string) bool {
			return slices.ContainsFunc(spec.Resource(kind).Children, func(ref *schema.Ref) bool { return naming.Camel(ref.ChildList) == name })
		})
		return fmt.Sprint(kind, " ", action, " ", slices.Compact(slices.Sorted(slices.Values(fields))))
	}
	for _, effect := range answer.Get("alsoChanged").Array() {
		fields := record.Map(effect.Get("fields").Array(), gjson.Result.String)
		counted[group(effect.Get("kind").String(), effect.Get("action").String(), fields)] += effect.Get("count").Int()
	}
	for key, change := range changes {
		stored[group(key.kind, change.action, change.fields)]++
	}
	if !maps.Equal(counted, stored) {
		t.Errorf("the answer also counts %v, and the database shows %v", counted, stored)
	}
}

// wantCurrent fails where an answer shows a record at a version that the same write has left behind.
func wantCurrent(t *testing.T, op *schema.Operation, answer testbed.Answer, stored storedRecords) {
	t.Helper()
	for _, shown := range append(answer.Get("items").Array(), gjson.Parse(answer.Body)) {
		now, version := stored[recordKey{op.ResourceName, shown.Get("id").Int()}], shown.Get("version")
		if now != nil && version.Exists() && version.Int() != now["version"] {
			t.Errorf("the answer has version %s of %s %s, and the database %v", version, op.ResourceName, shown.Get("id"), now["version"])
		}
	}
}

// trial makes random writes, and compares what each says with what the database shows.
type trial struct {
	*writes
	t      *testing.T
	server *testbed.Server
	db     *database
	// reached has each operation with the side effects that it has had.
	reached map[string]bool
}

func (r trial) changesSinceLast() map[recordKey]storedChange {
	before := r.stored
	r.stored = r.db.storedRecords()
	return before.changesTo(r.stored)
}

func (r trial) callOnce() {
	op, args := r.next()
	preview := callRoute(r.server.Client, op, dry(op, args))
	answer := callRoute(r.server.Client, op, args)
	changes := r.changesSinceLast()
	const told = "[code,alsoChanged,replaced,count,recordCount,created,updated,unchanged]"
	preview.Want(told, answer.Get(told).Value())
	changeID := answer.Header.Get("X-Change-Id")
	// Two changes that cancel out are still marked as reverted.
	if (changeID != "") != (len(changes) > 0) && (op.ID != "revert_changes" || changeID == "") {
		r.t.Errorf("the change id is %q, and the database shows %v", changeID, changes)
	}
	if changeID != "" {
		r.changes = append(r.changes, changeID)
		takeOutNamed(r.t, op, answer, changes)
		wantCurrent(r.t, op, answer, r.stored)
	}
	wantCounted(r.t, answer, changes)
	for key, change := range changes {
		r.reached[op.ID+": "+key.kind+" "+change.action] = true
	}
	if r.t.Failed() {
		r.t.Logf("%s with %s answered %s", op.ID, brief(args), answer.Body)
	}
}

var (
	importCount  = regexp.MustCompile(`(?:Created|updated): (\d+)|(\d+) (?:created|updated|deleted):`)
	importChange = regexp.MustCompile(`change (\d+)`)
)

func (r trial) importOnce() {
	kind, csv := r.sheet()
	counts := func(flags ...string) (report string, total int) {
		report, _, _ = r.server.Try(csv, append([]string{"import", kind, "-", "--match-ids"}, flags...)...) // a refusal counts nothing
		for _, match := range importCount.FindAllStringSubmatch(report, -1) {
			count, _ := strconv.Atoi(match[1] + match[2])
			total += count
		}
		return report, total
	}
	preview, foreseen := counts("--dry-run")
	report, counted := counts()
	if changes := r.changesSinceLast(); counted != len(changes) || foreseen != counted {
		r.t.Errorf("importing %s\n%s\nsaid %s\nand its dry run %s\nbut the database shows %v", kind, csv, report, preview, changes)
	}
	if change := importChange.FindStringSubmatch(report); change != nil {
		r.changes = append(r.changes, change[1])
	}
	if strings.Contains(report, "Also changed") {
		r.reached["import"] = true
	}
}

var (
	effectsSeed  = flag.Uint64("effects.seed", 1, "the seed of the random writes")
	effectsSteps = flag.Int("effects.steps", 400, "how many random writes to make at least")
)

// wantedEffects must all occur, or the run shows too little. It goes on until they have.
var wantedEffects = []string{
	"update_product: app update", "update_product: task update", "update_app: task update", "update_sprint: task update",
	"update_section: page update", "update_element: element update", "save_page: element update", "save_page: element delete",
	"revert_changes: page update", "revert_changes: metric delete", "import_metrics: source update", "import",
}

func TestAWriteChangesExactlyWhatItsAnswerAndItsDryRunSay(t *testing.T) {
	t.Parallel()
	server := testbed.New(t).Serve()
	r := trial{&writes{Rand: rand.New(rand.NewPCG(*effectsSeed, 2))}, t, server, databaseOf(t, server), map[string]bool{}}
	for range 3 {
		for _, kind := range []string{"direction", "product", "app", "sprint", "decision", "tag", "task", "task", "page", "section", "source"} {
			create := creatorOf(spec.Resource(kind))
			r.changesSinceLast()
			callRoute(server.Client, create, r.arguments(create.Input, true))
		}
	}
	r.changesSinceLast()
	missing := slices.Clone(wantedEffects)
	for step := 0; (step < *effectsSteps || len(missing) > 0) && !t.Failed(); step++ {
		if step > *effectsSteps+2000 {
			t.Fatalf("the writes never met %q", missing)
		}
		if step%30 == 29 {
			r.importOnce()
		} else {
			r.callOnce()
		}
		missing = slices.DeleteFunc(missing, func(effect string) bool { return r.reached[effect] })
	}
	t.Logf("side effects: %q", slices.Sorted(maps.Keys(r.reached)))
}
