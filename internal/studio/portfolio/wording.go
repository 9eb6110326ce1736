package portfolio

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// Figures are put into words here, so that attention, the brief and the console word them alike.

// Measures names all that a summary gives: the spec's measures, and profit.
var Measures = append(record.Map(measure.All[:], func(f *schema.Field) string { return f.Name }), figures.Profit)

// IsMoney reports whether one of Measures has a currency.
func IsMoney(name string) bool {
	m, found := measure.Find(name)
	return !found || m.IsMoney()
}

// Figure spells a value of one of Measures.
func Figure(name string, value float64, currency string) string {
	m, _ := measure.Find(name)
	withCents := humanize.FormatFloat("#,###.##", value)
	whole := humanize.Commaf(math.Round(value))
	switch {
	case IsMoney(name) && math.Abs(value) < 1000:
		return withCents + " " + currency
	case IsMoney(name):
		return whole + " " + currency
	case m == measure.CrashFree:
		return withCents + "%"
	case measure.All[m].Type == schema.Float || math.Abs(value) < 100 && value != math.Round(value):
		return withCents
	}
	return whole
}

// Gaps says what is missing, and counts the gaps that an answer left out.
func Gaps(gaps []*model.Gap, leftOut *int64) string {
	texts := record.Map(gaps, func(gap *model.Gap) string {
		missing := "no figures"
		if gap.Currency != "" {
			missing = "no rate for " + gap.Currency
		}
		if gap.SourceSlug != "" {
			missing += " from " + gap.SourceSlug
		}
		if subject := cmp.Or(gap.MobileAppSlug, gap.ProductSlug); subject != "" {
			missing += " for " + subject
		}
		return missing + ", " + Dates(gap.From, gap.To)
	})
	if more := record.OrZero(leftOut); more > 0 {
		texts = append(texts, quantity(more, "more gap"))
	}
	return strings.Join(texts, "; ")
}

// Dates spells a period.
func Dates(from, to record.Date) string {
	if from == to {
		return string(from)
	}
	return fmt.Sprintf("%s to %s", from, to)
}

// comparison writes "1,200 against 1,000 before (+20.0%)", and names the largest gap.
func comparison(name string, trend *model.Trend, currency string) string {
	spelled := func(value *float64) string {
		if value == nil {
			return "no figures"
		}
		return Figure(name, *value, currency)
	}
	text := spelled(trend.Current) + " against " + spelled(trend.Previous) + " before"
	switch {
	case trend.ChangePercent != nil && len(trend.Gaps) > 0:
		return text + " (" + Percent(*trend.ChangePercent) + "; left out: " + LargestGap(trend) + ")"
	case trend.ChangePercent != nil:
		return text + " (" + Percent(*trend.ChangePercent) + ")"
	case len(trend.Gaps) > 0:
		return text + " (change withheld: " + LargestGap(trend) + ")"
	case trend.Previous != nil && *trend.Previous <= 0:
		return text + " (a percentage needs a figure above zero before)"
	}
	return text
}

// LargestGap names a trend's first gap, and counts the others.
func LargestGap(trend *model.Trend) string {
	if len(trend.Gaps) == 0 {
		return ""
	}
	return Gaps(trend.Gaps[:1], new(int64(len(trend.Gaps)-1)+record.OrZero(trend.GapsLeftOut)))
}

// Percent spells a change.
func Percent(change float64) string {
	if change == 0 {
		return "0%"
	}
	return fmt.Sprintf("%+.1f%%", change)
}

func titleOf(name string) string { return ops.Schema().Console.Label(name) }
