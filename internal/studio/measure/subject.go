package measure

import (
	"cmp"

	"github.com/project-apps/project-apps/gen/kinds"
)

// Subject is the product or app that figures are about.
type Subject struct {
	IsApp bool
	ID    int64
}

// Product is the subject for a product.
func Product(id int64) Subject { return Subject{ID: id} }

// App is the subject for an app.
func App(id int64) Subject { return Subject{IsApp: true, ID: id} }

// Kind is the name of the subject's resource.
func (s Subject) Kind() string {
	if s.IsApp {
		return kinds.App.String()
	}
	return kinds.Product.String()
}

// Column is where a metric row names the subject.
func (s Subject) Column() string {
	if s.IsApp {
		return kinds.Metric.MobileAppID.String()
	}
	return kinds.Metric.ProductID.String()
}

// Compare puts products before apps, and then goes by id.
func (s Subject) Compare(other Subject) int {
	switch {
	case s.IsApp == other.IsApp:
		return cmp.Compare(s.ID, other.ID)
	case s.IsApp:
		return 1
	}
	return -1
}
