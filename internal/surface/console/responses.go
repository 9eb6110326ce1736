package console

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/forms"
)

// responses is what people answered on a form.
type responses struct {
	Count     int64
	Last      value
	Questions []question
	Latest    *panel
}

type question struct {
	Label    string
	Answered int64
	Figures  []fact
	Shares   []share
}

func (v *visit) responsesTo(form *model.Form) (*responses, error) {
	stats, err := ask[*model.FormStats](v, "get_form_stats", arguments("form_id", id(form.ID)))
	if err != nil {
		return nil, err
	}
	shown := &responses{Count: stats.Responses, Last: v.moment(stats.LastResponseAt)}
	for _, field := range stats.Fields {
		q := question{Label: field.Label, Answered: field.Answered, Shares: sharesOf(field.Counts, func(answer string) *link { return &link{Title: answer} })}
		if field.Average != nil {
			q.Figures = []fact{{"average", number(spellScalar(*field.Average))}, {"lowest", number(spellScalar(*field.Min))}, {"highest", number(spellScalar(*field.Max))}}
		}
		shown.Questions = append(shown.Questions, q)
	}
	r := v.schema.Resource("form_response")
	latest, err := v.list(r, arguments("form_id", id(form.ID), "limit", id(relatedRows)))
	if err != nil {
		return nil, err
	}
	shown.Latest = &panel{Title: "Latest responses", AllURL: withQuery(listPath(r), "form_id", id(form.ID)), Table: v.tableOf(r, latest.Items, "form_id")}
	return shown, nil
}

func (v *visit) answersOf(response *model.FormResponse) ([]fact, error) {
	found, err := v.get(v.schema.Resource("form"), id(response.FormID))
	if err != nil {
		return nil, err
	}
	form, _ := found.(*model.Form)
	answers := recast[map[string]any](response.Answers)
	return record.Map(form.Fields, func(field *model.FormField) fact {
		if answer := answers[forms.Key(field)]; answer != nil {
			return fact{field.Label, value{Kind: "text", Text: spellScalar(answer)}}
		}
		return fact{Label: field.Label}
	}), nil
}

// summaryOfAnswers goes by the fields' ids, which are the keys.
func summaryOfAnswers(r record.Record) value {
	answers := recast[map[string]any](record.Get(r, "answers"))
	keys := slices.SortedFunc(maps.Keys(answers), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	return value{Kind: "text", Text: strings.Join(record.Map(keys, func(key string) string { return spellScalar(answers[key]) }), " · ")}
}
