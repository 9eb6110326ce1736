package console

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/builtin/lookup"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

const (
	changesPerPage = 25
	entriesShown   = 4
	// doneParameter carries the id of the change that led to a page, or 0 when nothing changed.
	doneParameter = "done"
)

// change is one write, with what it did to each record.
type change struct {
	ID                     int64
	Summary, URL           string
	Actor, ActorURL, Owner string
	Via                    value
	When                   value
	Entries                []entry
	// Partial means that the write touched more records than are shown.
	Partial  bool
	UndoneBy string
	Undo     []action
}

type entry struct {
	Did, Kind, Title string
	// Link has no URL when the record is gone or has no page.
	Link        *link
	Differences []difference
	// Whole marks a creation or a deletion, whose values are folded away.
	Whole bool
}

type difference struct {
	Label    string
	Old, New value
}

type activityPage struct {
	Filters  []*control
	Narrowed bool
	Changes  []*change
	Paging   paging
}

func (v *visit) showActivity() error {
	var page activityPage
	var sent wire.Members
	kinds := record.Map(v.schema.Resources, func(r *schema.Resource) string { return r.Name })
	for _, f := range []*schema.Field{
		{Name: "kind", Type: schema.Enum, Enum: slices.Sorted(slices.Values(kinds))}, {Name: "user", Type: schema.String}, {Name: "credential", Type: schema.String},
		{Name: "from", Type: schema.Date}, {Name: "to", Type: schema.Date}, {Name: "record_id", Type: schema.Int}, {Name: "change_id", Type: schema.Int},
	} {
		text := strings.TrimSpace(v.r.FormValue(f.Name))
		c, err := v.control(f, f.Name, text)
		if err != nil {
			return err
		}
		if c.Options != nil {
			c.Options[0].Label = "Any"
		}
		if text != "" || f.Type != schema.Int {
			page.Filters = append(page.Filters, c)
		}
		if day, err := time.ParseInLocation(time.DateOnly, text, v.now.Location()); err == nil && f.Type == schema.Date {
			if f.Name == "to" {
				day = day.AddDate(0, 0, 1).Add(-time.Millisecond)
			}
			text = string(record.TimeOf(day))
		}
		sent, page.Narrowed = append(sent, arguments(f.Name, text)...), page.Narrowed || text != ""
	}
	changes, next, err := v.changes(sent, v.r.FormValue("cursor"), changesPerPage)
	if err != nil && fault.From(err).Code == fault.InternalError {
		return err
	}
	v.refused(err)
	page.Changes, page.Paging = changes, v.paging(next)
	return v.render("activity", heading{Title: "Activity", About: "Who changed what, people and agents alike."}, page)
}

// changes reads up to limit writes, newest first. It steps over the bulk of a large one, unless the
// filter asks for that very change.
func (v *visit) changes(filter wire.Members, cursor string, limit int) (changes []*change, next *string, err error) {
	_, single := filter.Get("change_id")
	for {
		found, err := ask[*model.Changes](v, "list_changes", slices.Concat(filter, arguments("limit", id(pageSize), "cursor", cursor)))
		if err != nil || len(found.Items) == 0 {
			return changes, nil, err
		}
		if single {
			return []*change{v.changeOf(found.Items, pageSize)}, found.NextCursor, nil
		}
		for rest := found.Items; len(rest) > 0; {
			if len(changes) == limit {
				return changes, &cursor, nil
			}
			size := slices.IndexFunc(rest, func(e *model.Change) bool { return e.ChangeID != rest[0].ChangeID })
			if size < 0 && found.NextCursor != nil && len(rest) < len(found.Items) {
				break // it may go on past this page, so the next page starts with it
			} else if size < 0 {
				size = len(rest)
			}
			changes, cursor, rest = append(changes, v.changeOf(rest[:size], entriesShown)), lookup.CursorBefore(rest[0].ChangeID), rest[size:]
		}
		if found.NextCursor == nil {
			return changes, nil, nil
		}
	}
}

var surfaces = map[operation.Via]string{operation.ViaMCP: "Agent", operation.ViaREST: "API", operation.ViaCLI: "Command line"}

func (v *visit) changeOf(entries []*model.Change, most int) *change {
	first, via := entries[0], operation.Via(entries[0].Via)
	c := &change{
		ID: first.ChangeID, Summary: v.summaryOf(first), URL: changePath(first.ChangeID), When: v.moment(first.CreatedAt),
		Actor: first.User, ActorURL: withQuery("/activity", "user", first.User),
		Via: value{Kind: "badge", Text: cmp.Or(surfaces[via], valueLabel(first.Via))},
	}
	if via == operation.ViaMCP {
		c.Via.Tone = "info"
	}
	if first.User == "" || via == operation.ViaMCP || via == operation.ViaREST {
		c.Actor, c.Owner = cmp.Or(first.CredentialName, first.Credential), first.User
		c.ActorURL = withQuery("/activity", "credential", first.Credential)
	}
	if c.Actor == c.Via.Text {
		c.Actor = ""
	}
	if first.RevertedBy != nil {
		c.UndoneBy = changePath(*first.RevertedBy)
	}
	c.Undo = v.undoOf(entries, "")
	shown := slices.DeleteFunc(slices.Clone(entries), func(e *model.Change) bool { return e.Action == history.ChildrenChanged })
	if len(shown) == 0 {
		shown = entries
	}
	// The record that the call was about leads those that followed from it.
	if op := v.schema.Operation(first.Operation); op != nil {
		about := func(e *model.Change) int { return map[bool]int{true: -1}[e.Kind == op.ResourceName] }
		slices.SortStableFunc(shown, func(a, b *model.Change) int { return about(a) - about(b) })
	}
	c.Entries, c.Partial = record.Map(shown[:min(len(shown), most)], v.entryOf), len(shown) > most
	return c
}

func changePath(changeID int64) string { return withQuery("/activity", "change_id", id(changeID)) }

func (v *visit) summaryOf(e *model.Change) string {
	switch op := v.schema.Operation(e.Operation); {
	case e.Operation == "revert_changes":
		return "Change undone"
	case op != nil && op.Verb.Bulk():
		return naming.Sentence(op.Resource.Plural) + " " + pastTense(strings.TrimPrefix(string(op.Verb), "bulk_")) + " in bulk"
	}
	verb, object, _ := strings.Cut(e.Operation, "_")
	return naming.Sentence(strings.TrimPrefix(object+" "+pastTense(verb), " "))
}

func pastTense(verb string) string {
	irregular := map[string]string{"set-password": "given a password", "submit": "submitted", "set": "set"}
	return cmp.Or(irregular[verb], strings.TrimSuffix(verb, "e")+"ed")
}

// deeds are what each action of history did to its record. Any other action is a plain change.
var deeds = map[string]string{
	history.Create: "Created", history.Update: "Updated", history.Delete: "Deleted", history.ChildrenChanged: "Changed the content of",
	"set-password": "Set the password of", "regenerate": "Regenerated", "metrics-written": "Wrote figures from",
	"webhook-secret-made": "Made a webhook secret for",
}

func (v *visit) entryOf(e *model.Change) entry {
	shown := entry{
		Did: cmp.Or(deeds[e.Action], "Changed"), Kind: naming.Words(e.Kind), Title: cmp.Or(e.Title, "#"+id(e.RecordID)),
		Link: &link{}, Whole: e.Old == nil || e.New == nil,
	}
	values := record.Values{}
	maps.Copy(values, e.Old)
	maps.Copy(values, e.New)
	var fields []*schema.Field
	if r := v.schema.Resource(e.Kind); r != nil {
		if e.RecordID != 0 {
			shown.Link = v.linkByID(r, e.RecordID)
		}
		fields = slices.Clone(r.Record.Fields)
	}
	// Members and the like have no schema, and a field may have left the spec since.
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.ContainsFunc(fields, func(f *schema.Field) bool { return f.Name == name }) {
			fields = append(fields, &schema.Field{Name: name, Type: schema.String})
			if _, isList := values[name].([]any); isList {
				fields[len(fields)-1].List = 1
			}
		}
	}
	for _, f := range fields {
		if _, changed := values[f.Name]; changed && !isSlugTwin(f) {
			if d := (difference{labelOf(f), v.show(f, e.Old[f.Name]), v.show(f, e.New[f.Name])}); d.Old.Kind+d.New.Kind != "" {
				shown.Differences = append(shown.Differences, d)
			}
		}
	}
	return shown
}

// undoOf is a change's Undo button, when it can be undone by this member.
func (v *visit) undoOf(entries []*model.Change, then string) []action {
	final := func(e *model.Change) bool { return e.RevertedBy != nil || !v.Engine.Revertible(e.Kind, e.Action) }
	if !v.mayRun(v.schema.Operation("revert_changes")) || slices.ContainsFunc(entries, final) {
		return nil
	}
	return []action{{Label: "Undo", Icon: "undo", Class: "small", Post: true, URL: withQuery("/activity/"+id(entries[0].ChangeID)+"/undo", "then", then)}}
}

func (v *visit) undo() error {
	result, err := v.run(v.schema.Operation("revert_changes"), arguments("change_ids", []string{v.r.PathValue("id")}))
	if err != nil {
		if v.refused(err); v.problem.Code == fault.Conflict {
			v.problem = v.retold(v.problem.Message, "Undo the later changes first, or edit the record.")
		}
		v.r.URL.Path = "/activity" // its links start from here
		return v.showActivity()
	}
	if reverted, _ := result.Value.(*model.Reverted); v.r.FormValue("then") == "record" && len(reverted.Records) > 0 {
		if r := v.schema.Resource(reverted.Records[0].Kind); r != nil {
			if restored, err := v.get(r, id(reverted.Records[0].ID)); err == nil {
				return v.goHome(restored, result.ChangeID)
			}
		}
	}
	return v.finish("/activity", result.ChangeID)
}

// notice says what the write that led to a page did. Its words come from history, not from the address.
type notice struct {
	Text string
	Undo []action
}

func (v *visit) notice() (shown *notice, err error) {
	done := v.r.URL.Query().Get(doneParameter)
	if done == "0" {
		return &notice{Text: "There was nothing to change."}, nil
	}
	if _, malformed := strconv.ParseUint(done, 10, 50); malformed == nil {
		var found *model.Changes
		found, err = ask[*model.Changes](v, "list_changes", arguments("change_id", done, "user", v.caller.User, "limit", "1"))
		if err == nil && len(found.Items) > 0 {
			shown = &notice{Text: v.summaryOf(found.Items[0]) + "."}
			if found.Items[0].Operation != "revert_changes" {
				shown.Undo = v.undoOf(found.Items, "record")
			}
		}
	}
	return shown, err
}
