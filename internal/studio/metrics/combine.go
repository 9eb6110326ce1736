package metrics

import (
	"math"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// sentDay is all that a batch says of a stream's day: a row for each currency, of which no two give the same figure.
type sentDay []sentRow

func (d sentDay) day() measure.Day { return d[0].day }

// spanRoom is memory for one span's days.
type spanRoom struct {
	byDay  [spanDays]sentDay
	firsts [spanDays]sentRow
}

// combine gives the days of a span's rows, oldest first. They last until the next call.
func (b *Batch) combine(stream Stream, rows *sentRows) (days []sentDay, err error) {
	byDay, firsts := &b.span.byDay, &b.span.firsts
	clear(byDay[:])
	for row := range rows.all() {
		at := row.day % spanDays
		if byDay[at] == nil {
			firsts[at], byDay[at] = row, firsts[at:at+1:at+1]
		} else if byDay[at], err = b.join(stream, byDay[at], row); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(byDay[:], func(day sentDay) bool { return day == nil }), nil
}

// join adds a later row to a day. A figure that an earlier row gives too goes to that row.
func (b *Batch) join(stream Stream, day sentDay, later sentRow) (sentDay, error) {
	for i := range day {
		earlier := &day[i]
		twice := earlier.sent & later.sent
		if earlier.currency != later.currency && earlier.currency != "" && later.currency != "" {
			twice &^= moneyMeasures
		}
		for m := range twice.all() {
			if problem := b.addUp(stream, earlier, later, m); problem != nil {
				if err := b.refuse(later, m.String(), problem); err != nil {
					return nil, err
				}
			}
		}
		earlier.sole |= later.sole & twice
		later.sent, later.sole, later.values = later.sent&^twice, later.sole&^twice, later.values.without(twice)
	}
	if at := slices.IndexFunc(day, func(earlier sentRow) bool { return earlier.currency == later.currency }); at >= 0 {
		same := &day[at]
		same.sent, same.sole, same.values = same.sent|later.sent, same.sole|later.sole, same.values.with(later.values, later.sent)
	} else if later.sent != 0 {
		return append(day, later), nil
	}
	b.Combined++
	return day, nil
}

func (b *Batch) addUp(stream Stream, earlier *sentRow, later sentRow, m measure.Measure) *fault.Error {
	repeats := func(given any, hint lang.Message) *fault.Error {
		return fault.New(fault.ValidationFailed,
			lang.M("An earlier row gives %s for the same %s, source and date, %s.", given, nounOf(stream.Subject), later.day.Date()), hint)
	}
	switch {
	case m.IsAverage() && earlier.values.differing(later.values).has(m):
		return repeats(lang.M("another %s", m), lang.M("Values of %s cannot be added up. Give one for each product or app, source and day.", m))
	case m.IsAverage():
	case !b.options.AddUp:
		return repeats(m.String(), b.repeatHint())
	case !b.fits(m, earlier.values.add(m, later.values)):
		return fault.New(fault.ValidationFailed, lang.M("The rows for %s add up to more %s than can be stored.", later.day.Date(), m),
			"Check the figures and their unit.")
	}
	return nil
}

func (b *Batch) repeatHint() lang.Message {
	if b.options.AddUpOption.IsZero() {
		return lang.M("Send one row for each product or app and day, with the day's total.")
	}
	return lang.M("If the rows are parts of the day's total, such as single sales or countries, sum them with %s. "+
		"If they repeat or correct each other, keep one.", b.options.AddUpOption)
}

// fits holds a sum to the limit for a single row.
func (b *Batch) fits(m measure.Measure, sum float64) bool {
	const mostMoney = 1e12
	s := b.tx.Engine.Schema
	most := s.OperationOn(s.Resource(kinds.Metric.String()), schema.Create).Input.Field(m.String()).Max
	return (most == nil || sum <= *most) && (!m.IsMoney() || math.Abs(sum) < mostMoney)
}

func nounOf(subject measure.Subject) lang.Noun { return lang.NounOf(subject.Kind(), "") }
