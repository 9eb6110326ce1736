// Package figures turns metric rows into summaries, series and alerts, by the rules in docs/figures.md.
//
// It reads rollups, a compact copy of the rows that writers refresh through Outdated. Rollups know nothing of rules,
// rates or which product has an app: a Reader applies those, mostly to sets of days and not day by day.
package figures

import (
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"

	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

type handlers struct{}

// Register gives the engine the summary, the series and the census of rows, and keeps the rollups of rates in step.
func Register(engine *operation.Engine) {
	ops.HandleMetrics(engine, handlers{})
	kinds.Metric.AddCensus(engine, takeCensus)
	kinds.ExchangeRate.AddRules(engine, operation.Rules[*model.ExchangeRate]{Stored: rateStored})
}

// RegisterRollups has the engine make the rollups again when the measures change.
func RegisterRollups(engine *operation.Engine) {
	layout := []string{rollupFormat}
	for _, f := range measure.All {
		layout = append(layout, f.Name+":"+string(f.Type))
	}
	engine.AddDerived("metric_rollups", strings.Join(layout, " "), rebuild)
	engine.AddDerived("exchange_rate_rollups", rollupFormat, rebuildRates)
}
