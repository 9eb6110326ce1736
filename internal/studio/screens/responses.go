package screens

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/forms"
	"github.com/project-apps/project-apps/internal/surface/console"
)

// responses is what people answered on a form.
type responses struct {
	Count     int64
	Last      console.Value
	Questions []question
	Latest    *console.Panel
}

type question struct {
	Label    string
	Answered int64
	Figures  []console.Fact
	Shares   []share
}

func addResponses(r *console.Request, page *console.RecordPage, form *model.Form) error {
	if form.PublicURL != "" {
		page.Heading.Actions = slices.Insert(page.Heading.Actions, 0, console.Action{Label: "Open form", Icon: "outside", URL: form.PublicURL})
	}
	resource, byForm, id := r.Resource(kinds.FormResponse), kinds.FormResponse.FormID.String(), console.ID(form.ID)
	stats, err := console.Ask[*model.FormStats](r.Ops, ops.GetFormStats, console.Arguments(byForm, id))
	if err != nil {
		return err
	}
	latest, err := r.Ops.List(resource, console.Arguments(byForm, id, "limit", console.ID(console.PanelRows)))
	if err != nil {
		return err
	}
	page.ReadyPanels[resource.Name] = nil // the latest ones stand under the statistics instead
	page.AfterOutlines = append(page.AfterOutlines, console.Part{Template: "responses", Data: responses{
		Count: stats.Responses, Last: r.Values.Moment(stats.LastResponseAt),
		Questions: record.Map(stats.Fields, func(field *model.FormFieldStats) question { return questionOf(r, field) }),
		Latest: &console.Panel{
			Title: "Latest responses", AllURL: console.WithQuery(console.ListPath(resource), byForm, id), Table: r.Tables.Of(resource, latest.Items, byForm),
		},
	}})
	return nil
}

func questionOf(r *console.Request, field *model.FormFieldStats) question {
	unlinked := func(answer string) *console.Link { return &console.Link{Title: answer} }
	figure := func(label string, number *float64) console.Fact {
		return console.Fact{Label: label, Value: console.Number(console.Spell(*number))}
	}
	q := question{Label: field.Label, Answered: field.Answered, Shares: sharesOf(r, field.Counts, unlinked)}
	if field.Average != nil {
		q.Figures = []console.Fact{figure("average", field.Average), figure("lowest", field.Min), figure("highest", field.Max)}
	}
	return q
}

func addAnswers(r *console.Request, page *console.RecordPage, response *model.FormResponse) error {
	form, err := get(r, kinds.Form.Resource, response.FormID)
	if err != nil {
		return err
	}
	answers := console.Recast[map[string]any](response.Answers)
	page.Texts = record.Map(form.Fields, func(field *model.FormField) console.Fact {
		fact := console.Fact{Label: field.Label}
		if answer := answers[forms.Key(field)]; answer != nil {
			fact.Value = console.LongText(console.Spell(answer))
		}
		return fact
	})
	return nil
}

// summaryOfAnswers orders the answers by their keys, which are the ids of the form's fields.
func summaryOfAnswers(response *model.FormResponse) console.Value {
	answers := console.Recast[map[string]any](response.Answers)
	keys := slices.SortedFunc(maps.Keys(answers), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	return console.LongText(strings.Join(record.Map(keys, func(key string) string { return console.Spell(answers[key]) }), " · "))
}

func questionTypesUsing(field string) []string {
	if field == kinds.FormField.Options.String() {
		return []string{model.FormFieldTypeChoice}
	}
	return nil
}
