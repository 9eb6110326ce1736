package metrics_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/internal/engine/wire"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

const today = record.Date("2026-03-01")

// studio has the products squats and naps, the app ios of squats, and the source app-store.
type studio struct {
	testing.TB
	settings wiring.Settings
	engine   *operation.Engine
	origin   operation.Origin
}

func openStudio(t testing.TB, settings wiring.Settings) studio {
	t.Helper()
	a, err := wiring.Open(t.Context(), settings)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	a.Engine.Now = today.Midnight
	owner, err := a.Accounts.LocalOwner(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	return studio{t, settings, a.Engine, operation.Origin{Caller: owner, Via: operation.ViaREST}}
}

func newStudio(t testing.TB) studio {
	t.Helper()
	s := openStudio(t, wiring.Settings{Store: storetest.Config(t)})
	s.do("create_direction", "name", "fitness")
	s.do("create_product", "name", "squats", "direction_slug", "fitness")
	s.do("create_product", "name", "naps", "direction_slug", "fitness")
	s.do("create_app", "name", "ios", "platform", "ios", "product_slug", "squats")
	s.do("create_source", "name", "app-store", "kind", "app-store")
	return s
}

func members(namesAndValues ...any) (sent wire.Members) {
	for name, value := range wire.Of(namesAndValues...).All() {
		sent = append(sent, wire.Member{Name: name, Value: value})
	}
	return sent
}

func (s studio) try(id string, namesAndValues ...any) (*operation.Result, error) {
	return s.engine.Do(s.Context(), s.origin.Caller, s.origin.Via, id, members(namesAndValues...))
}

func (s studio) do(id string, namesAndValues ...any) *operation.Result {
	s.Helper()
	result, err := s.try(id, namesAndValues...)
	if err != nil {
		s.Fatal(id, err)
	}
	return result
}

// yesterday puts figures in the row of the app, the store and that day.
func yesterday(figures ...any) []any {
	return append([]any{"mobile_app_slug", "ios", "source_slug", "app-store", "date", today.AddDays(-1)}, figures...)
}

func (s studio) send(figures ...any) *operation.Result {
	s.Helper()
	return s.do("create_metric", yesterday(figures...)...)
}

func (s studio) revert(changes ...any) (*operation.Result, error) {
	return s.try("revert_changes", "change_ids", changes)
}

// rows lists every row by date and currency, as in "EUR revenue=5; USD installs=1".
func (s studio) rows() string {
	s.Helper()
	var lines []string
	err := s.engine.Read(s.Context(), s.origin, func(tx *operation.Tx) error {
		rows, err := kinds.Metric.Select(tx, operation.Condition{}, operation.NoLimit, kinds.Metric.Date.Column(), kinds.Metric.Currency.Column())
		for _, row := range rows {
			line := *row.Currency
			for _, name := range metrics.MeasureNames() {
				if value := record.Get(row, name); value != nil {
					line += fmt.Sprintf(" %s=%v", name, value)
				}
			}
			lines = append(lines, line)
		}
		return err
	})
	if err != nil {
		s.Fatal(err)
	}
	return strings.Join(lines, "; ")
}

func (s studio) wantRows(want string) {
	s.Helper()
	if got := s.rows(); got != want {
		s.Errorf("the rows are %q, want %q", got, want)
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
