package console

import (
	"cmp"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// What the schema does not say about showing this product. A resource, field or value that is named
// nowhere here still appears, plainly.

// menuGroups orders the menu. Any other resource with a list goes in the last group.
var menuGroups = []struct {
	title     string
	resources []string
}{
	{"Portfolio", []string{"direction", "product", "app", "decision", "canon_rule"}},
	{"Work", []string{"task", "sprint", "page", "form", "file", "folder"}},
	{"More", []string{"metric", "source", "tag"}},
}

// createdBy names the custom operations that make the records of a resource without the create verb.
var createdBy = map[string]string{"file": "upload_file"}

// derived fields are set by a rule, so no form asks for them.
var derived = map[string][]string{"app": {"product_binding_status"}}

// noColumn keeps tables narrow. These fields are still on the record's page.
var noColumn = map[string][]string{
	"product":  {"product_focus", "monetization", "is_revenue_generating", "is_favorite", "next_step"},
	"app":      {"direction_id", "bundle_id", "package_id", "product_candidate_name", "store_url"},
	"decision": {"mobile_app_id", "supersedes_decision_id"},
	"task":     {"direction_id", "mobile_app_id", "decision_id", "sprint_id"},
	"form":     {"public_url"},
}

var labels = map[string]string{
	"mobile_app": "App", "portfolio_status": "Status", "health_status": "Health", "implementation_status": "Status",
	"product_focus": "Focus", "product_binding_status": "Binding", "open_task_count": "Open tasks", "overdue_task_count": "Overdue",
	"decision_type": "Type", "rule_type": "Type", "crash_free": "Crash-free rate", "timezone": "Time zone", "id": "ID",
	"csv": "CSV text",
}

// hints replace the spec's descriptions that speak to programs, by operation and field.
var hints = map[string]string{
	"upload_file.name": "The file's own name when left empty.", "update_workspace.timezone": "Such as Europe/Berlin. It decides when a day ends.",
}

var valueLabels = map[string]string{"app-store": "App Store", "google-play": "Google Play", "yes-no": "Yes or no"}

var tones = map[string]string{
	"healthy": "good", "implemented": "good", "done": "good", "published": "good", "active": "good",
	"core": "info", "in-progress": "info", "building": "info", "medium": "info",
	"watch": "warn", "high": "warn", "paused": "warn", "unassigned": "warn", "product-candidate": "warn",
	"at-risk": "bad", "blocked": "bad", "critical": "bad",
}

// labelOf names a field for people: mobile_app_id is App, and due_at_from is Due from.
func labelOf(f *schema.Field) string {
	if f.Ref != "" {
		return label(strings.TrimSuffix(f.Name, "_id"))
	}
	return label(f.Name)
}

var spelledOut = strings.NewReplacer("_at_", "_", "_url_", "_URL_", "_id_", "_ID_", "_is_", "_")

func label(name string) string {
	if known := labels[name]; known != "" {
		return known
	}
	return naming.Sentence(strings.Trim(spelledOut.Replace("_"+name+"_"), "_"))
}

// valueLabel spells an enum's value, and leaves one with capitals of its own, such as iOS.
func valueLabel(value string) string {
	if value != strings.ToLower(value) {
		return value
	}
	return cmp.Or(valueLabels[value], naming.Sentence(strings.ReplaceAll(value, "-", " ")))
}
