// Package forms holds the rules of forms: their fields, the answers that they take, and statistics.
package forms

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// A form's statuses, and the types of its fields.
const (
	Draft     = "draft"
	Published = "published"

	Text   = "text"
	Number = "number"
	Choice = "choice"
	Rating = "rating"
	YesNo  = "yes-no"
)

// PublicPath starts the address of a form's page, which goes on with the workspace's slug and the form's.
const PublicPath = "/f/"

// Register adds the rules and operations of forms to an engine.
func Register(engine *operation.Engine, baseURL string) {
	engine.AddRules("form", operation.Rules{
		After: refuseEmptyPublishing,
		Decorate: func(tx *operation.Tx, records []record.Record, _ operation.View) error {
			for _, form := range record.As[*model.Form](records) {
				if form.Status != Draft {
					form.PublicURL = baseURL + PublicPath + tx.Caller.Workspace.Slug + "/" + form.Slug
				}
			}
			return nil
		},
	})
	engine.AddRules("form_field", operation.Rules{Check: checkField, BeforeDelete: func(tx *operation.Tx, r record.Record) error {
		field, _ := r.(*model.FormField)
		return refuseIfAnswered(tx, field, "be deleted")
	}})
	ops.HandleForms(engine, handlers{})
}

func refuseEmptyPublishing(tx *operation.Tx, d operation.Draft) error {
	if record.Text(d.New, "status") != Published || d.Old != nil && record.Text(d.Old, "status") == Published {
		return nil
	}
	fields, err := tx.Select("form_field", "t.form_id = ? LIMIT 1", d.New.Base().ID)
	if err == nil && len(fields) == 0 {
		return fault.Invalid(d.Args.Path("status"), "A form without fields cannot be published.", "Add at least one field first, or in the same save.")
	}
	return err
}

func checkField(tx *operation.Tx, d operation.Draft) error {
	field, _ := d.New.(*model.FormField)
	if old, _ := d.Old.(*model.FormField); old != nil && (old.Type != field.Type || old.FormID != field.FormID) {
		if err := refuseIfAnswered(tx, old, "change its type or its form"); err != nil {
			return err
		}
	}
	path := d.Args.Path("options")
	switch {
	case field.Type != Choice && len(field.Options) > 0:
		return fault.Invalid(path, "Only a choice field has options; this one is "+field.Type+".", "Set type to choice, or clear options.")
	case field.Type == Choice && len(field.Options) == 0:
		return fault.Invalid(path, "A choice field needs options.", `Send them as a list, such as ["Yes", "Later"].`)
	}
	for i, option := range field.Options {
		// A browser sends a line break back in another spelling, so such an option could never be chosen.
		if strings.TrimSpace(option) == "" || strings.ContainsAny(option, "\r\n") || slices.Contains(field.Options[:i], option) {
			return fault.Invalid(fmt.Sprintf("%s[%d]", path, i), "The option "+fault.Quote(option)+" is blank, repeated or has a line break.",
				"Make each option one line, different from the others.")
		}
	}
	return nil
}

func refuseIfAnswered(tx *operation.Tx, field *model.FormField, change string) error {
	// Quotes inside an answer are escaped, so only a key can match.
	answered, err := store.Column[int64](tx.SQL(), "SELECT id FROM form_responses WHERE form_id = ? AND answers LIKE ? LIMIT 1",
		field.FormID, fmt.Sprintf(`%%"%d":%%`, field.ID))
	if len(answered) > 0 {
		return fault.New(fault.InvalidOperation, fmt.Sprintf("The %s has responses, so it cannot %s.", tx.Engine.LinkTo(field), change),
			"Keep the field, with its id; or close this form and make a new one.")
	}
	return err
}

type handlers struct{}

// load reads a form with its fields.
func load(tx *operation.Tx, id int64, slug string) (*model.Form, error) {
	form, err := operation.As[*model.Form](tx.Get("form", id, slug))
	if err != nil {
		return nil, err
	}
	return form, tx.Show(operation.Read, form)
}
