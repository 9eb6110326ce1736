package metrics_test

import (
	"slices"
	"testing"

	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/studio/metrics"
)

func TestARowIsAboutOneSubjectAndGoesWithItsApp(t *testing.T) {
	s := newStudio(t)
	s.want(s.send("installs", 5, "product_slug", "squats").Value, "product_id", "", "mobile_app_id", "1")
	s.want(s.send("rating", 4).Value, "id", "1", "installs", "5")
	if _, err := s.try("create_metric", "mobile_app_slug", "ios", "product_slug", "naps", "source_id", 1, "date", today); !fault.Is(err, fault.ValidationFailed) {
		t.Errorf("an app beside another product gives %v", err)
	}
	s.do("update_app", "mobile_app_slug", "ios", "product_slug", "naps")
	s.want(s.do("get_metrics_summary", "to", today).Value, "items.#.record.slug", `["naps"]`, "total.installs.current", "5")
}

func TestReceivingFiguresIsNoEditOfTheSource(t *testing.T) {
	s := newStudio(t)
	created := s.do("create_source", "name", "new").ChangeID
	stored := s.send("source_slug", "new", "installs", 5).ChangeID
	s.want(s.do("get_source", "source_slug", "new").Value, "version", "1", "last_received_at", `"2026-03-01T00:00:00.000Z"`)
	s.do("revert_changes", "change_ids", []any{created, stored})
}

func TestACreateForADayThatHasAFigureSaysSo(t *testing.T) {
	s := newStudio(t)
	s.want(s.send("installs", 5), "message", `"Metric created."`)
	s.want(s.send("installs", 6), "message", `"This metric existed already; replaced its installs."`, "previous.installs", "5")
}

func TestBatchesKnowEveryFieldOfAMetric(t *testing.T) {
	known := append(metrics.MeasureNames(), "date", "currency")
	for _, f := range ops.Schema().OperationOn(ops.Schema().Resource("metric"), schema.Create).Input.Fields {
		if f.Role == schema.Data && f.Ref == "" && f.Storage != schema.Computed && !slices.Contains(known, f.Name) {
			t.Errorf("imports and webhooks would drop the field %s; make it a measure, or teach it to editor.go", f.Name)
		}
	}
}
