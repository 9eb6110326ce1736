package forms

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// GetFormStats never repeats what anyone wrote: of a text field it gives only how many answered.
func (handlers) GetFormStats(tx *operation.Tx, in ops.GetFormStatsInput) (*model.FormStats, error) {
	form, err := Load(tx, in.FormID, in.FormSlug)
	if err != nil {
		return nil, err
	}
	stats := &model.FormStats{FormID: form.ID, Title: form.Title}
	tallies := map[string]*tally{}
	for _, field := range form.Fields {
		t := &tally{FormFieldStats: &model.FormFieldStats{FormFieldID: field.ID, Label: field.Label, Type: field.Type}}
		t.Counts = record.Map(Answers(field), func(answer string) *model.Tally { return &model.Tally{Name: answer} })
		tallies[Key(field)], stats.Fields = t, append(stats.Fields, t.FormFieldStats)
	}
	err = kinds.FormResponse.Each(tx, kinds.FormResponse.FormID.Is(form.ID), func(response *model.FormResponse) error {
		var answers map[string]any
		stats.Responses, stats.LastResponseAt = stats.Responses+1, response.CreatedAt
		err := json.Unmarshal(response.Answers, &answers)
		for key, answer := range answers {
			if t := tallies[key]; t != nil {
				t.add(answer)
			}
		}
		return err
	})
	return stats, err
}

type tally struct {
	*model.FormFieldStats
	sum float64
}

func (t *tally) add(answer any) {
	t.Answered++
	if number, ok := answer.(float64); ok {
		if t.Min == nil {
			t.Min, t.Max, t.Average = new(number), new(number), new(number)
		}
		t.sum += number
		*t.Min, *t.Max, *t.Average = min(*t.Min, number), max(*t.Max, number), math.Round(t.sum/float64(t.Answered)*100)/100
	}
	if t.Counts == nil {
		return
	}
	name := fmt.Sprint(answer)
	at := slices.IndexFunc(t.Counts, func(count *model.Tally) bool { return count.Name == name })
	if at < 0 { // an option that has been taken off the form since
		at, t.Counts = len(t.Counts), append(t.Counts, &model.Tally{Name: name})
	}
	t.Counts[at].Count++
}
