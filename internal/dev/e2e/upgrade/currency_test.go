package upgrade_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/engine/store"
)

// asDeletion turns the creation of the second metric row into its deletion, as the first release recorded one.
var asDeletion = []string{
	"DELETE FROM metrics WHERE id = 2",
	`UPDATE changes SET action = 'delete', old_values = new_values, new_values = NULL, undo = '{"version":1}' WHERE kind = 'metric' AND record_id = 2`,
}

func TestTheFirstReleasesAmountsAreNeverRelabelled(t *testing.T) {
	t.Parallel()
	files := unpack(t, filepath.Join("testdata", "e0f3868"), dialectUnderTest())
	i := withDatabase(t, files)
	db, err := store.Open(t.Context(), i.Config)
	must(t, err)
	for _, statement := range asDeletion {
		err = errors.Join(err, db.Write(t.Context(), 0, func(c *store.Conn) error { _, err := c.Exec(statement); return err }))
	}
	must(t, errors.Join(err, db.Close()))
	content, err := os.ReadFile(filepath.Join(files, transcriptFile))
	must(t, err)
	var recorded transcript
	must(t, json.Unmarshal(content, &recorded))
	s := i.Serve().As(strings.TrimPrefix(recorded.Exchanges[0].Headers["Authorization"], "Bearer "))

	s.REST(http.MethodPatch, "/workspace", `{"currency": "EUR"}`).OK()
	s.REST(http.MethodPost, "/exchange-rates", `{"date": "2025-01-01", "base": "EUR", "quote": "USD", "rate": 2}`).OK()
	s.REST(http.MethodGet, "/metrics-summary?from=2025-01-16&to=2025-01-16&productSlug=push-ups", nil).OK().Want("total.revenue.current", "5.13")
	// revert undoes the newest change that the filter finds.
	revert := func(filter string) {
		t.Helper()
		change := s.REST(http.MethodGet, "/changes?limit=200", nil).OK().Get("items." + filter + ".changeId").Int()
		s.REST(http.MethodPost, "/changes/revert", map[string]any{"changeIds": []int64{change}}).OK()
	}
	revert(`#(kind=="metric")`)
	s.REST(http.MethodGet, "/metrics/2", nil).OK().Want("revenue", "-0.1").Want("currency", "USD")
	revert(`#(operation=="import_metrics")`)
	s.REST(http.MethodGet, "/metrics/1", nil).OK().Want("installs", 420).Want("revenue", "129.900001").Want("currency", "USD")
	revert("0")
	s.REST(http.MethodGet, "/metrics/3", nil).OK().Want("revenue", "10.25").Want("currency", "USD")
	revert(`#(operation=="import_metrics")`)
	revert(`#(kind=="metric")#|#(recordId==1)`)
	s.REST(http.MethodGet, "/metrics/1", nil).Refused("NotFound")
}
