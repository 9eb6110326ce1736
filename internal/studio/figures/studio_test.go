package figures_test

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

const today = record.Date("2026-03-01")

var sourceKinds = []string{"app-store", "google-play", "ads", "manual", "analytics", "analytics"}

// studio has the products squats and naps; the apps ios, android and web of squats, and loose of no product;
// and a source named after each kind, with analytics-2.
type studio struct {
	testing.TB
	engine *operation.Engine
	origin operation.Origin
}

func newStudio(t testing.TB) studio {
	t.Helper()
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

// report stores one row, some days before today.
func (s studio) report(subject, source string, daysAgo int, measures ...any) *operation.Result {
	s.Helper()
	field := "mobile_app_slug"
	if subject == "squats" || subject == "naps" {
		field = "product_slug"
	}
	return s.do("create_metric", append([]any{field, subject, "source_slug", source, "date", today.AddDays(-daysAgo)}, measures...)...)
}

func (s studio) store(rows []*model.Metric) (change int64, err error) {
	return s.engine.Write(s.Context(), s.origin, func(tx *operation.Tx) error { return metrics.Store(tx, rows) })
}

func (s studio) read(work func(*operation.Tx) error) {
	s.Helper()
	if err := s.engine.Read(s.Context(), s.origin, work); err != nil {
		s.Fatal(err)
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
