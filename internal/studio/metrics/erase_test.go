package metrics_test

import (
	"testing"

	"github.com/project-apps/project-apps/internal/engine/fault"
)

func TestErasingARowSparesALaterBatchOfItsDay(t *testing.T) {
	s := newStudio(t)
	earlier, _ := paths["batch"](s, "installs", 1)
	s.do("delete_metric", "metric_id", 1)
	later, _ := paths["batch"](s, "installs", 2)
	s.do("erase_record", "kind", "metric", "id", 1)
	s.do("revert_changes", "change_ids", []any{later.ChangeID})
	wantRefusal(t, fault.InvalidOperation, "erased")(s.revert(earlier.ChangeID))
}

func TestErasingReachesARowThatABatchDeleted(t *testing.T) {
	s := newStudio(t)
	created, _ := paths["batch"](s, "revenue", "1", "currency", "EUR")
	s.do("update_metric", "metric_id", 1, "revenue", "2")
	deleted, _ := paths["batch"](s, "revenue", "3")
	s.do("erase_record", "kind", "metric", "id", 1)
	wantRefusal(t, fault.InvalidOperation, "erased")(s.revert(deleted.ChangeID))
	wantRefusal(t, fault.InvalidOperation, "erased")(s.revert(created.ChangeID))
}
