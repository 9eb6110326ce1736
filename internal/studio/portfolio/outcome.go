package portfolio

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

const (
	week        measure.Day = 7
	outcomeDays             = 4 * week
)

// DayDecided is the day that a decision was recorded, unless it says otherwise.
func DayDecided(tx *operation.Tx, decision *model.Decision) record.Date {
	switch {
	case decision.DecidedAt != nil:
		return *decision.DecidedAt
	case decision.CreatedAt == "":
		return tx.Today()
	}
	return record.DateOf(decision.CreatedAt.Instant().In(tx.Zone()))
}

// checkDateAndTarget dates a decision, and refuses a target that nothing could meet or miss.
func checkDateAndTarget(tx *operation.Tx, d decisionDraft) error {
	decision, name, change := d.New, kinds.Decision.TargetMeasure, kinds.Decision.TargetChangePercent
	decision.DecidedAt = new(DayDecided(tx, decision))
	switch target := decision.TargetChangePercent; {
	case target == nil:
		return nil
	case decision.TargetMeasure == nil:
		return fault.Invalid(d.Path(name), lang.M("%s needs a %s to apply to.", d.Named(change), d.Named(name)), "Set both, or clear both.")
	case *target == 0:
		return fault.Invalid(d.Path(change), "A target of 0% does not say which way is better.",
			"Send a rise such as 10 or a fall such as -10, or leave it out to only follow the measure.")
	case *target < -100 && !IsMoney(*decision.TargetMeasure):
		return fault.Invalid(d.Path(change), lang.M("%s cannot fall by more than 100%%.", title(*decision.TargetMeasure)),
			"Send -100 or more.")
	}
	return nil
}

// outcomeOf compares the figures after a decision with those before. It is nil for a caller who may not read figures, and
// for a decision that has neither figures nor a target.
func outcomeOf(tx *operation.Tx, decision *model.Decision) (*model.Outcome, error) {
	return outcomeBeside(tx, decision, figures.Read(tx, figures.Selection{}))
}

// outcomeBeside is outcomeOf for a request that has read other figures.
func outcomeBeside(tx *operation.Tx, decision *model.Decision, others figures.Signals) (*model.Outcome, error) {
	if !visible(tx, kinds.Metric) {
		return nil, nil //nolint:nilnil // a decision may have no outcome
	}
	behind, err := figuresBehind(tx, decision)
	if err != nil {
		return nil, err
	}
	reader, target := others.Beside(behind), record.OrZero(decision.TargetMeasure)
	reported, err := reader.LastDay(cmp.Or(target, measure.Installs.String()))
	if err != nil {
		return nil, err
	}
	outcome := &model.Outcome{Currency: tx.Caller.Workspace.Currency, Figures: &model.MetricsRow{}}
	before, after, ripe := periodsAround(tx, decision, reported)
	if after.Length() > 0 {
		all, err := reader.Compare(after, before)
		if err != nil {
			return nil, err
		}
		outcome.Before = &model.Period{From: before.From.Date(), To: before.To.Date()}
		outcome.After = &model.Period{From: after.From.Date(), To: after.To.Date()}
		outcome.Figures = headlines(all, target)
	}
	if *outcome.Figures == (model.MetricsRow{}) {
		if outcome.Figures = nil; target == "" {
			return nil, nil //nolint:nilnil // a decision may have no outcome
		}
	}
	if decision.TargetChangePercent != nil {
		outcome.Verdict = verdictOn(trendIn(outcome, target), *decision.TargetChangePercent, ripe)
	}
	outcome.Summary = summaryOf(tx.Language(), outcome, decision)
	return outcome, nil
}

// figuresBehind selects the narrowest thing that a decision is about.
func figuresBehind(tx *operation.Tx, decision *model.Decision) (figures.Selection, error) {
	switch {
	case decision.MobileAppID != nil:
		return figures.Of(measure.App(*decision.MobileAppID)), nil
	case decision.ProductID != nil:
		return figures.Of(measure.Product(*decision.ProductID)), nil
	}
	return figures.Direction(tx, record.OrZero(decision.DirectionID))
}

// periodsAround gives periods of one length: the days just before a decision, and the latest reported ones up to its review,
// or up to its 28th day if that is later. They are whole weeks where they can be, since weekdays differ. Ripe says
// that they are enough to judge by.
func periodsAround(tx *operation.Tx, decision *model.Decision, reported measure.Day) (before, after measure.Period, ripe bool) {
	decided := measure.DayOf(DayDecided(tx, decision))
	end, reviewDue := decided+outcomeDays-1, false
	if decision.ReviewAt != nil {
		end, reviewDue = max(end, measure.DayOf(*decision.ReviewAt)-1), *decision.ReviewAt <= tx.Today()
	}
	end = min(end, reported)
	length := min(outcomeDays, end-decided+1)
	if length >= week {
		length -= length % week
	}
	after = measure.Period{From: end - length + 1, To: end}
	return measure.DaysEnding(decided-1, length), after, length == outcomeDays || reviewDue && length >= week
}

// headlines keeps the target's measure and the few that every director asks about.
func headlines(all *model.MetricsRow, target string) *model.MetricsRow {
	kept := &model.MetricsRow{Installs: all.Installs, ActiveUsers: all.ActiveUsers, Revenue: all.Revenue}
	if all.AdSpend != nil {
		kept.Profit = all.Profit
	}
	if target != "" {
		reflect.ValueOf(kept.Field(target)).Elem().Set(reflect.ValueOf(all.Field(target)).Elem())
	}
	return kept
}

func trendIn(outcome *model.Outcome, name string) *model.Trend {
	if outcome.Figures == nil {
		return nil
	}
	return figures.TrendOf(outcome.Figures, name)
}

// verdictOn takes a target above zero as a least rise, and one below zero as a least fall.
func verdictOn(trend *model.Trend, target float64, ripe bool) string {
	switch {
	case !ripe:
		return model.OutcomeVerdictTooEarly
	case trend == nil || trend.ChangePercent == nil:
		return model.OutcomeVerdictUnknown
	case target > 0 && *trend.ChangePercent >= target, target < 0 && *trend.ChangePercent <= target:
		return model.OutcomeVerdictMet
	}
	return model.OutcomeVerdictMissed
}

var verdictWords = map[string]string{
	model.OutcomeVerdictTooEarly: lang.Key("It is too early to judge the target of %+g%%."),
	model.OutcomeVerdictUnknown:  lang.Key("The target of %+g%% cannot be judged."),
	model.OutcomeVerdictMet:      lang.Key("The target of %+g%% was met."),
	model.OutcomeVerdictMissed:   lang.Key("The target of %+g%% was missed."),
}

// summaryOf tells of the target's measure, or else of installs and revenue.
func summaryOf(l lang.Language, outcome *model.Outcome, decision *model.Decision) string {
	names := []string{measure.Installs.String(), measure.Revenue.String()}
	if decision.TargetMeasure != nil {
		names = []string{*decision.TargetMeasure}
	}
	var sentences []string
	for _, name := range names {
		if trend := trendIn(outcome, name); trend != nil {
			days := outcome.After.To.DaysSince(outcome.After.From) + 1
			sentences = append(sentences, l.T("%s over %d {day|days}: %s.", title(name), days, comparison(l, name, trend, outcome.Currency)))
		}
	}
	if sentences == nil {
		named := record.Map(names, func(name string) string { return measureName(l, name) })
		sentences = []string{l.T("No figures for %s since the decision.", lang.Or(named...))}
	}
	if outcome.Verdict != "" {
		sentences = append(sentences, l.T(verdictWords[outcome.Verdict], *decision.TargetChangePercent))
	}
	return strings.Join(sentences, " ")
}
