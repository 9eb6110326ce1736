package portfolio

import (
	"fmt"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

const (
	bindingField = "product_binding_status"
	bound        = "bound"
	candidate    = "product-candidate"
	unassigned   = "unassigned"
)

// deriveBinding sets an app's binding status from its product or candidate name.
func deriveBinding(tx *operation.Tx, d operation.Draft) error {
	app, _ := d.New.(*model.App)
	var because string
	switch {
	case app.ProductID != nil:
		app.ProductBindingStatus, because = bound, "has a product"
	case strings.TrimSpace(record.Text(app, "product_candidate_name")) != "":
		app.ProductBindingStatus, because = candidate, "has a candidate name and no product"
	default:
		app.ProductBindingStatus, because = unassigned, "has neither a product nor a candidate name"
	}
	sent := wire.Value[string](d.Args, bindingField)
	if sent == "" || sent == app.ProductBindingStatus {
		return nil
	}
	if d.Old != nil && sent == record.Text(d.Old, bindingField) {
		tx.Overrule(bindingField)
		return nil
	}
	product, name := d.Args.Key("product_slug"), d.Args.Key("product_candidate_name")
	remedy := map[string]string{
		bound:      "send " + product,
		candidate:  "send " + name + " and no product (clear " + product + " if it is set)",
		unassigned: "clear " + product + " and " + name,
	}[sent]
	return fault.Invalid(d.Args.Path(bindingField),
		fmt.Sprintf("%s cannot be %s: the app %s, which makes it %s.", d.Args.Key(bindingField), sent, because, app.ProductBindingStatus),
		fmt.Sprintf("Leave %s out; or, to make the app %s, %s.", d.Args.Key(bindingField), sent, remedy))
}
