package console

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

type editPage struct {
	Action, Submit, Cancel string
	Upload                 bool
	Version                int64
	Controls               []*control
	// Theirs is what others changed while the form was open.
	Theirs []clash
}

// clash is a field that changed under an open form.
type clash struct {
	fact
	// Both means that the person changed it too.
	Both bool
}

func (v *visit) showNew(r *schema.Resource) error {
	op := v.operationOn(r, schema.Create)
	entered := v.entered(op)
	page := editPage{Action: newPath(r), Submit: "Create", Cancel: listPath(r), Upload: op.Verb == ""}
	top := heading{Title: "New " + r.Label(), About: naming.Sentence(r.Doc) + ".", Trail: []*link{listLink(r)}}
	if page.Upload {
		page.Submit = "Upload"
	}
	for _, ref := range r.Refs {
		if chosen := entered[ref.IDField()]; chosen != "" && ref.Owner {
			owner, err := v.get(ref.Target, chosen)
			if fault.Is(err, fault.NotFound) && v.problem != nil {
				continue // the form says so, and keeps what was typed
			} else if err != nil {
				return err
			}
			at, err := v.placeOf(owner)
			if err != nil {
				return err
			}
			top.Trail, page.Cancel = slices.Concat(at.trail, []*link{v.linkTo(owner)}), at.home
		}
	}
	if r.Parent != nil && page.Cancel == listPath(r) {
		top.Trail, page.Cancel = nil, "/"
	}
	var err error
	if page.Controls, err = v.controls(op, defaultTexts(op), entered); err != nil {
		return err
	}
	return v.render("edit", top, page)
}

func (v *visit) create(r *schema.Resource) error {
	op := v.operationOn(r, schema.Create)
	entered := v.entered(op)
	if entered["name"] == "" && v.r.MultipartForm != nil {
		for _, part := range v.r.MultipartForm.File["file"] {
			entered["name"] = part.Filename
		}
	}
	sent, err := v.argumentsOf(op, entered, nil)
	if err == nil {
		err = v.write(op, sent)
	}
	if err == nil {
		return nil
	}
	if v.refused(err); v.problem.JSONPath == "$."+schema.IdempotencyKey {
		v.problem = v.retold("This form has made a "+r.Label()+" already.", "Send it again to make another.")
	}
	return v.showNew(r)
}

// write runs a create or an update, and goes on to the page that shows the record.
func (v *visit) write(op *schema.Operation, sent wire.Members) error {
	result, err := v.run(op, sent)
	if err != nil {
		return err
	}
	written, _ := result.Value.(record.Record)
	return v.goHome(written, result.ChangeID)
}

func (v *visit) goHome(r record.Record, changeID int64) error {
	at, err := v.placeOf(r)
	if err != nil {
		return err
	}
	return v.finish(at.home, changeID)
}

// guarded names the record in the path, at the version that the page showed.
func (v *visit) guarded(r *schema.Resource, current record.Record) wire.Members {
	return wire.Members{{Name: r.Key + "_id", Value: id(current.Base().ID)}, {Name: schema.ExpectedVersion, Value: v.r.FormValue(schema.Version)}}
}

func (v *visit) update(r *schema.Resource) error {
	op := v.operationOn(r, schema.Update)
	current, err := v.get(r, v.r.PathValue("id"))
	if fault.Is(err, fault.NotFound) {
		return v.showOrphanedEdit(r, op)
	} else if err != nil {
		return err
	}
	// Leaving out what is stored already also lets the second of two equal submits succeed.
	changed, stored := v.edited(op), storedTexts(op, current)
	maps.DeleteFunc(changed, func(name, text string) bool { return stored[name] == text })
	if len(changed) == 0 {
		return v.goHome(current, 0)
	}
	sent, err := v.argumentsOf(op, changed, current)
	if err == nil {
		err = v.write(op, append(sent, v.guarded(r, current)...))
	}
	if err == nil {
		return nil
	}
	if v.refused(err); errors.Is(err, operation.ErrStale) {
		v.problem = v.retold("Nothing was saved: this "+r.Label()+" changed while you were editing it.", "What you typed is still here. Look it over, then save again.")
	}
	return v.showEdit(r)
}

// showEdit draws the form over what is stored now, so that saving again changes only the person's own fields.
func (v *visit) showEdit(r *schema.Resource) error {
	op := v.operationOn(r, schema.Update)
	current, err := v.get(r, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	at, err := v.placeOf(current)
	if err != nil {
		return err
	}
	changed, stored := v.edited(op), storedTexts(op, current)
	page := editPage{Action: recordPath(r, current.Base().ID, "") + "/edit", Submit: "Save", Cancel: at.home, Version: current.Base().Version}
	for _, f := range editable(op) {
		if was := v.r.PostFormValue(wasPrefix + f.Name); was != "" && was != fingerprint(stored[f.Name]) {
			_, both := changed[f.Name]
			page.Theirs = append(page.Theirs, clash{fact{labelOf(f), v.showField(current, f)}, both})
		}
	}
	if page.Controls, err = v.controls(op, stored, changed); err != nil {
		return err
	}
	return v.render("edit", heading{Title: "Edit " + r.Label(), Trail: append(at.trail, v.linkTo(current))}, page)
}

// showOrphanedEdit gives back a form whose record has been deleted, as it was sent.
func (v *visit) showOrphanedEdit(r *schema.Resource, op *schema.Operation) (err error) {
	v.problem = fault.New(fault.NotFound, "Nothing was saved: this "+r.Label()+" has been deleted.",
		"What you typed is still here. Undo the deletion in Activity, in another tab, then save again.")
	page := editPage{Action: v.r.URL.EscapedPath(), Submit: "Save", Cancel: "/activity"}
	page.Version, _ = strconv.ParseInt(v.r.PostFormValue(schema.Version), 10, 64) // without one, saving is refused
	typed := texts{}
	for _, f := range editable(op) {
		typed[f.Name] = typedText(f, f.Name, v.r.PostForm)
	}
	if page.Controls, err = v.controls(op, nil, typed); err != nil {
		return err
	}
	for _, c := range page.Controls {
		c.Was = v.r.PostFormValue(wasPrefix + c.Name)
	}
	return v.render("edit", heading{Title: "Edit " + r.Label()}, page)
}

func (v *visit) delete(r *schema.Resource) error { return v.changeInPlace(r, schema.Delete, nil) }

func (v *visit) move(r *schema.Resource) error {
	return v.changeInPlace(r, schema.Update, arguments(schema.Position, v.r.FormValue(schema.Position)))
}

// changeInPlace runs a button's write. After a refusal it shows the record as it is now.
func (v *visit) changeInPlace(r *schema.Resource, verb schema.Verb, sent wire.Members) error {
	current, err := v.get(r, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	at, err := v.placeOf(current)
	if err != nil {
		return err
	}
	if verb == schema.Delete {
		at.home = at.after
	}
	return v.perform(verb.OperationID(r), append(sent, v.guarded(r, current)...), at.home, func() error {
		if errors.Is(v.problem, operation.ErrStale) {
			v.problem = v.retold("Nothing was changed: this "+r.Label()+" was edited after you opened the page.", "This is how it stands now.")
		}
		return v.showRecord(r)
	})
}

// tools are the controls of one record, as far as the member may use them.
func (v *visit) tools(r record.Record) (tools []action) {
	resource := v.resourceOf(r)
	path := recordPath(resource, r.Base().ID, "")
	if v.may(resource, schema.Update) {
		tools = append(tools, action{Label: "Edit", Icon: "edit", URL: path + "/edit"})
	}
	if v.may(resource, schema.Delete) {
		tools = append(tools, action{
			Label: "Delete", Icon: "delete", Class: "danger", Post: true, URL: withQuery(path+"/delete", schema.Version, id(r.Base().Version)),
			Confirm: "Delete the " + resource.Label() + " “" + v.linkTo(r).Title + "”? You can undo this in Activity.",
		})
	}
	return tools
}

// childTools are tools with the moves that an ordered child has among its siblings.
func (v *visit) childTools(r record.Record, siblings int) (tools []action) {
	resource, position := v.resourceOf(r), record.Int(r, schema.Position)
	offer := func(direction string, to int64) {
		if to >= 1 && to <= int64(siblings) && v.may(resource, schema.Update) {
			path := withQuery(recordPath(resource, r.Base().ID, "")+"/move", schema.Position, id(to), schema.Version, id(r.Base().Version))
			tools = append(tools, action{Label: "Move " + direction, Icon: direction, Post: true, URL: path})
		}
	}
	offer("up", position-1)
	offer("down", position+1)
	tools = append(tools, v.tools(r)...)
	for i := range tools {
		tools[i].Label += ": " + v.linkTo(r).Title
	}
	return tools
}

// adding is the link to a form for a record that refers to another, or nothing when the member may not make one.
func (v *visit) adding(ref *schema.Ref, target record.Record) []action {
	if !v.may(ref.Source, schema.Create) || ref.JoinTable != "" {
		return nil
	}
	return []action{{Label: "Add " + ref.Source.Label(), Icon: "add", URL: withQuery(newPath(ref.Source), ref.IDField(), id(target.Base().ID))}}
}
