package reports_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/internal/studio/reports"
)

// The time of creation stands for a field that a studio has added to the spec.
func TestAnExportKeepsAFieldThatIsNoFigure(t *testing.T) {
	a, err := wiring.Open(t.Context(), wiring.Settings{Store: storetest.Config(t)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	owner, err := a.Accounts.LocalOwner(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	const report = "Date,App,Estimated earnings (USD)\n2026-01-16,Timer,2\n2026-01-15,Timer,1.50\n"
	resource := a.Schema.Resource(kinds.Metric.String())
	fields := record.Map([]string{"mobile_app_slug", "date", "revenue", "created_at"}, resource.Record.Field)
	var got, want []string
	_, err = a.Engine.Write(t.Context(), operation.Origin{Caller: owner, Via: operation.ViaCLI}, func(tx *operation.Tx) error {
		inputs := []transfer.Input{{Name: "admob.csv", Content: strings.NewReader(report)}}
		if _, err := reports.Formats.ImportFiles(tx, resource, inputs, transfer.Options{CreateMissing: true}); err != nil {
			return err
		}
		now := string(record.TimeOf(tx.Now))
		want = []string{"timer,2026-01-15,1.5," + now, "timer,2026-01-16,2," + now}
		return reports.Formats.Listers[resource.Name](tx, fields, func(cells []string) error {
			got = append(got, strings.Join(cells, ","))
			return nil
		})
	})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the rows are %q (%v), not %q", got, err, want)
	}
}
