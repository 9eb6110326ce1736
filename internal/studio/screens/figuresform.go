package screens

import (
	"cmp"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/portfolio"
	"github.com/project-apps/project-apps/internal/surface/console"
)

// figuresForm is the controls of the figures screen: a form of selects, links for the presets, and a form of dates.
type figuresForm struct {
	Selects  []figuresSelect
	Presets  []console.Action
	From, To record.Date
	OwnDates bool
	// WithSelects and WithDates are the parameters that each form passes on as they are.
	WithSelects, WithDates map[string]string
}

type figuresSelect struct {
	Name, Label string
	Groups      []optionGroup
}

type optionGroup struct {
	Label   string
	Options []selectOption
}

type selectOption struct {
	Value, Label string
	Selected     bool
}

// formOf fills in the dates from the period that is shown, if one is.
func (c figuresChoice) formOf(r *console.Request, offered catalogue, shown *model.Period) figuresForm {
	form := figuresForm{
		From: c.from, To: c.to, OwnDates: c.hasOwnDates(),
		WithSelects: keptParameters(r, periodParameter, fromParameter, toParameter, sortParameter),
		WithDates:   keptParameters(r, ofParameter, measureParameter, intervalParameter, groupParameter, sortParameter),
	}
	if shown != nil {
		form.From, form.To = shown.From, shown.To
	}
	translated := func(options []option, chosen string) []optionGroup {
		return []optionGroup{{Options: record.Map(options, func(o option) selectOption { return selectOption{o.value, r.T(o.label), o.value == chosen} })}}
	}
	measures := record.Map(portfolio.Measures, func(name string) selectOption {
		return selectOption{name, r.Schema.Console.Label(name), name == c.measure}
	})
	form.Selects = []figuresSelect{
		{ofParameter, r.T("Figures of"), []optionGroup{
			{Options: []selectOption{{"", r.T("The whole studio"), c.scope.Record == nil}}},
			scopeOptions(r, kinds.Direction, offered.directions, c.scope),
			scopeOptions(r, kinds.Product, offered.products, c.scope),
			scopeOptions(r, kinds.App, offered.apps, c.scope),
		}},
		{measureParameter, r.T("Measure"), []optionGroup{{Options: measures}}},
		{intervalParameter, r.T("Interval"), translated(intervalOptions, c.interval)},
		{groupParameter, r.T("Group by##figures"), translated(groupOptions, c.group)},
	}
	form.Presets = record.Map(presets, func(p preset) console.Action {
		address := r.Here(periodParameter, p.name, fromParameter, "", toParameter, "", skipParameter, "", rowParameter, "")
		return console.Action{Label: r.T(p.label), URL: address, Current: !form.OwnDates && p.name == c.period}
	})
	return form
}

func scopeOptions[M record.Record](r *console.Request, kind operation.Kind, records []M, chosen scope) optionGroup {
	return optionGroup{r.Schema.Console.ListTitle(r.Resource(kind)), record.Map(records, func(one M) selectOption {
		key := scope{one}.key()
		return selectOption{key, cmp.Or(r.Links.To(one).Title, key), key == chosen.key()}
	})}
}

func keptParameters(r *console.Request, names ...string) map[string]string {
	kept, query := map[string]string{}, r.HTTP.URL.Query()
	for _, name := range names {
		if value := query.Get(name); value != "" {
			kept[name] = value
		}
	}
	return kept
}
