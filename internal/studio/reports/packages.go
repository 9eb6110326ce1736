package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// packageField lets a row name an app as Android does.
var packageField = &schema.Field{Name: kinds.App.PackageID.String(), Type: schema.String}

// packages remembers the app that has each package id.
type packages map[string]int64

// nameApp replaces a row's package id by its app.
func (p packages) nameApp(tx *operation.Tx, row *transfer.Row) (err error) {
	name, given := row.Take(packageField.Name).(string)
	if !given {
		return nil
	}
	id, known := p[name]
	if !known {
		if id, err = appWithPackage(tx, name); err != nil {
			return err
		}
		p[strings.Clone(name)] = id // a cell holds on to its part of the file
	}
	row.Set(kinds.Metric.MobileAppID.String(), id)
	return nil
}

// appWithPackage prefers an Android app. Like any reference it needs no scope, so it shows only slugs.
func appWithPackage(tx *operation.Tx, name string) (int64, error) {
	var apps []*model.App
	wanted := &model.App{Meta: record.Meta{WorkspaceID: tx.WorkspaceID()}, PackageID: &name}
	if err := tx.SQL().ORM().Order(kinds.App.ID.String()).Find(&apps, wanted).Error; err != nil {
		return 0, err
	}
	if android := slices.DeleteFunc(slices.Clone(apps), func(a *model.App) bool { return a.Platform != model.AppPlatformAndroid }); len(android) > 0 {
		apps = android
	}
	field := packageField.Name
	switch len(apps) {
	case 0:
		return 0, fault.New(fault.NotFound, fmt.Sprintf("No app has the %s %s.", field, fault.Quote(name)),
			"Set "+field+" on the app, or create the app first.").At("$." + field)
	case 1:
		return apps[0].ID, nil
	}
	slugs := strings.Join(record.Map(apps, func(a *model.App) string { return a.Slug }), " and ")
	return 0, fault.Invalid("$."+field, fmt.Sprintf("The apps %s have the same %s, %s.", slugs, field, fault.Quote(name)),
		"Keep it on the app that the figures belong to, clear or correct it on any other, and import again.")
}
