package figures_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/studio/figures"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

const today = record.Date("2026-03-01")

var sourceKinds = []string{"app-store", "google-play", "ads", "manual", "analytics", "analytics", "direct"}

// studio has the products squats and naps; the apps ios, android and web of squats, and loose of no product;
// and a source named after each kind, with analytics-2.
type studio struct {
	testing.TB
	engine *operation.Engine
	origin operation.Origin
}

func newStudio(t *testing.T) studio {
	t.Helper()
	t.Parallel()
	a, err := wiring.Open(t.Context(), wiring.Settings{Store: storetest.Config(t)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	a.Engine.Now = today.Midnight
	owner, err := a.Accounts.LocalOwner(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	s := studio{t, a.Engine, operation.Origin{Caller: owner, Via: operation.ViaREST}}
	s.do("create_direction", "name", "fitness")
	s.do("create_product", "name", "squats", "direction_slug", "fitness")
	s.do("create_direction", "name", "sleep")
	s.do("create_product", "name", "naps", "direction_slug", "sleep")
	for _, name := range []string{"ios", "android", "web"} {
		s.do("create_app", "name", name, "platform", name, "product_slug", "squats")
	}
	s.do("create_app", "name", "loose", "platform", "other", "direction_slug", "sleep")
	for _, kind := range sourceKinds {
		s.do("create_source", "name", kind, "kind", kind)
	}
	return s
}

func (s studio) try(id string, namesAndValues ...any) (*operation.Result, error) {
	var sent wire.Members
	for name, value := range wire.Of(namesAndValues...).All() {
		sent = append(sent, wire.Member{Name: name, Value: value})
	}
	return s.engine.Do(s.Context(), s.origin.Caller, s.origin.Via, id, sent)
}

func (s studio) do(id string, namesAndValues ...any) *operation.Result {
	s.Helper()
	result, err := s.try(id, namesAndValues...)
	if err != nil {
		s.Fatal(id, err)
	}
	return result
}

func ago(days int) record.Date { return today.AddDays(-days) }

func dayAgo(days int) measure.Day { return measure.DayOf(ago(days)) }

func subjectField(subject string) string {
	if subject == "squats" || subject == "naps" {
		return "product_slug"
	}
	return "mobile_app_slug"
}

// report stores one row, some days before today.
func (s studio) report(subject, source string, daysAgo int, measures ...any) {
	s.Helper()
	s.do("create_metric", append([]any{subjectField(subject), subject, "source_slug", source, "date", ago(daysAgo)}, measures...)...)
}

// daily imports the same figures for each day from some days ago to fewer.
func (s studio) daily(subject, source string, from, to int, measures ...any) {
	s.Helper()
	s.every(1, subject, source, from, to, measures...)
}

func (s studio) every(step int, subject, source string, from, to int, measures ...any) *operation.Result {
	s.Helper()
	header, values := "date,source_slug,"+subjectField(subject), ","+source+","+subject
	for pair := range slices.Chunk(measures, 2) {
		header, values = header+fmt.Sprint(",", pair[0]), values+fmt.Sprint(",", pair[1])
	}
	lines := []string{header}
	for daysAgo := from; daysAgo >= to; daysAgo -= step {
		lines = append(lines, string(ago(daysAgo))+values)
	}
	return s.do("import_metrics", "csv", strings.Join(lines, "\n"))
}

// cover records a report of the whole account of the source app-store.
func (s studio) cover(from, to int, name string) {
	s.Helper()
	s.write(func(tx *operation.Tx) error {
		return tx.SQL().Create(&figures.Coverage{WorkspaceID: tx.WorkspaceID(), SourceID: 1, Measure: name, FirstDate: ago(from), LastDate: ago(to)})
	})
}

func (s studio) rate(daysAgo int, base, quote string, rate float64) *operation.Result {
	s.Helper()
	return s.do("create_exchange_rate", "date", ago(daysAgo), "base", base, "quote", quote, "rate", rate)
}

func (s studio) write(work func(*operation.Tx) error) {
	s.Helper()
	if _, err := s.engine.Write(s.Context(), s.origin, work); err != nil {
		s.Fatal(err)
	}
}

// ask puts a question to a reader of the whole workspace.
func ask[Answer any](s studio, question func(*figures.Reader) (Answer, error)) (answer Answer) {
	s.Helper()
	err := s.engine.Read(s.Context(), s.origin, func(tx *operation.Tx) (err error) {
		answer, err = question(figures.Read(tx, figures.Products(nil)))
		return err
	})
	if err != nil {
		s.Fatal(err)
	}
	return answer
}

// refused checks a part of a refusal's message or hint.
func (s studio) refused(says, id string, namesAndValues ...any) {
	s.Helper()
	_, err := s.try(id, namesAndValues...)
	if !fault.Is(err, fault.ValidationFailed) || !strings.Contains(fault.From(err).Message+" "+fault.From(err).Hint, says) {
		s.Errorf("%s %v gives %v, want a refusal with %q", id, namesAndValues, err, says)
	}
}

// want compares a value's JSON at gjson paths, which alternate with what they must hold.
func (s studio) want(value any, pathsAndJSON ...string) {
	s.Helper()
	encoded, err := json.Marshal(value)
	for i := 0; i < len(pathsAndJSON); i += 2 {
		if got := gjson.GetBytes(encoded, pathsAndJSON[i]).Raw; err != nil || got != pathsAndJSON[i+1] {
			s.Errorf("%s is %s, want %s (%v)", pathsAndJSON[i], got, pathsAndJSON[i+1], err)
		}
	}
}

func (s studio) summary(namesAndValues ...any) any {
	s.Helper()
	return s.do("get_metrics_summary", namesAndValues...).Value
}

// last28 is the summary of the 28 days that ended yesterday, whatever the sources have reported.
func (s studio) last28(namesAndValues ...any) any {
	s.Helper()
	return s.summary(append([]any{"to", ago(1)}, namesAndValues...)...)
}

func (s studio) series(namesAndValues ...any) any {
	s.Helper()
	return s.do("get_metrics_series", namesAndValues...).Value
}

// Paths that give a trend's three numbers, and its gaps, in short.
const (
	numbers = ".[current,previous,change_percent]"
	gaps    = ".gaps.#.[source_slug,mobile_app_slug,product_slug,currency,from,to]"
)
