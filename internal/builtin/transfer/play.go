package transfer

import (
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/sheet"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

const (
	playPackageColumn = "Package Name"
	playCrashesColumn = "Daily Crashes"
)

// playMeasures lists the columns of Google Play's statistics that give a measure, the best first.
// Active Device Installs is not among them: it counts devices that have the app, not people who use it.
var playMeasures = map[string][]string{
	"installs": {"Daily User Installs", "Daily Device Installs"},
	"rating":   {"Total Average Rating", "Daily Average Rating"},
}

// playDimensions are what the reports other than the overview split each day by.
var playDimensions = []string{"Country", "Device", "Language", "Carrier", "App Version Code", "Android OS Version", "Tablets"}

// learnPlayReport adds the columns of a report from Google Play to the names, if the table is one. Google
// adds columns from time to time, so those that are unknown are ignored, and the answer lists them.
func learnPlayReport(t *sheet.Table, names vocabulary) (isReport bool, err error) {
	indexOf := func(name string) int {
		return slices.IndexFunc(t.Header, func(header string) bool { return fold(header) == fold(name) })
	}
	has := func(name string) bool { return indexOf(name) >= 0 }
	if !has(playPackageColumn) {
		return false, nil
	}
	isReport = has(playCrashesColumn)
	for measure, columns := range playMeasures {
		if best := slices.IndexFunc(columns, has); best >= 0 {
			names.add(names[fold(measure)], columns[best])
			isReport = true
		}
	}
	if !isReport {
		return false, nil
	}
	if at := slices.IndexFunc(playDimensions, has); at >= 0 {
		return true, t.Locate(t.HeaderRow, indexOf(playDimensions[at]), fault.New(fault.ValidationFailed,
			"This report splits each day's figures, and only whole days are stored.", "Import the same month's file that ends in _overview.csv."))
	}
	for _, name := range t.Header {
		if !names.knows(name) {
			names.add(nil, name)
		}
	}
	return true, nil
}

// isUnrated finds the 0 that stands for an app without ratings. The lowest rating is 1.
func isUnrated(m wire.Member) bool {
	number, _ := m.Value.(string)
	return m.Name == "rating" && strings.Trim(number, "0.") == ""
}

// skipCrashReport accepts the report, so that a month's files import together, and says why it adds nothing.
func (run *metricImport) skipCrashReport() (*model.ImportCounts, error) {
	counts := &model.ImportCounts{
		Note: "Nothing was stored: the report counts crashes, and crash_free is a share of users, which cannot be worked out from it.",
	}
	err := run.each(func(int, wire.Members) error { counts.Rows++; return nil })
	counts.Unchanged = counts.Rows
	return run.report(counts), run.result(err)
}
