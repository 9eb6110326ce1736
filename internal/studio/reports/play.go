package reports

import (
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
)

const playPackageColumn = "Package Name"

// playMeasures lists the columns of Google Play's statistics that give a measure, the best first.
// Active Device Installs is not among them: it counts devices that have the app, not people who use it.
// Nor is Daily ANRs: an app that stops responding has not crashed.
var playMeasures = map[string][]string{
	kinds.Metric.Installs.String():   {"Daily User Installs", "Daily Device Installs"},
	kinds.Metric.Rating.String():     {"Total Average Rating", "Daily Average Rating"},
	kinds.Metric.Uninstalls.String(): {"Daily User Uninstalls", "Daily Device Uninstalls"},
	kinds.Metric.Crashes.String():    {"Daily Crashes"},
}

// playDimensions are what the reports other than the overview split each day by.
var playDimensions = []string{
	"Country", "Country / region", "Device", "Language", "Carrier", "App Version Code", "Android OS Version", "Tablets", "Traffic source",
}

// playStatistics reads Google Play's monthly overviews of installs, ratings and crashes.
type playStatistics struct{}

func (playStatistics) Columns() []string { return []string{playPackageColumn} }

func (playStatistics) Recognizes(h transfer.Header) bool {
	givesMeasure := false
	for _, columns := range playMeasures {
		givesMeasure = givesMeasure || slices.ContainsFunc(columns, h.Has)
	}
	return givesMeasure && h.Has(playPackageColumn)
}

func (playStatistics) Import(f *transfer.File) (*model.ImportCounts, error) {
	if err := mapPlayColumns(f); err != nil {
		return nil, err
	}
	return storeRows(f, format{sourceKind: model.SourceKindGooglePlay, prepare: func(row *transfer.Row) bool {
		// An app without ratings has 0, and the lowest rating is 1.
		rating := kinds.Metric.Rating.String()
		if stars, _ := row.Take(rating).(string); strings.Trim(stars, "0.") != "" {
			row.Set(rating, stars)
		}
		return hasFigure(row)
	}})
}

// mapPlayColumns ignores the columns that it does not know, because Google adds some from time to time.
func mapPlayColumns(f *transfer.File) error {
	if at := slices.IndexFunc(playDimensions, f.Header.Has); at >= 0 {
		return f.HeaderError(f.Header.Index(playDimensions[at]), "This report splits each day's figures, and only whole days are stored.",
			"Import the same month's file that ends in _overview.csv.")
	}
	for measure, columns := range playMeasures {
		if best := slices.IndexFunc(columns, f.Header.Has); best >= 0 {
			f.Map(f.Field(measure), columns[best])
		}
	}
	f.Map(packageField, packageField.Name)
	f.IgnoreUnknown()
	return nil
}
