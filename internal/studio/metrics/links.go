package metrics

import (
	"cmp"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// link is one of a metric row's references, to a record of the model M.
type link[M record.Record] struct {
	target operation.Resource[M]
	id     operation.Field[*model.Metric, int64]
	slug   operation.Field[*model.Metric, string]
}

var (
	productLink = link[*model.Product]{kinds.Product.Resource, kinds.Metric.ProductID, kinds.Metric.ProductSlug}
	appLink     = link[*model.App]{kinds.App.Resource, kinds.Metric.MobileAppID, kinds.Metric.MobileAppSlug}
	sourceLink  = link[*model.Source]{kinds.Source.Resource, kinds.Metric.SourceID, kinds.Metric.SourceSlug}
)

// path is where the link stands in a request.
func (l link[M]) path(args *wire.Object) string {
	if args.Has(l.id.String()) && !args.Has(l.slug.String()) {
		return args.Path(l.id.String())
	}
	return args.Path(l.slug.String())
}

// find gives nil when the arguments name no record.
func (l link[M]) find(tx *operation.Tx, args *wire.Object) (found M, err error) {
	if id, slug := l.id.Sent(args), l.slug.Sent(args); id != 0 || slug != "" {
		found, err = l.target.Find(tx, id, slug)
	}
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.ValidationFailed) {
		err = fault.From(err).At(l.path(args))
	}
	return found, err
}

// linkedRow makes a row with the links that some arguments name, as the pipeline would for a single one.
func linkedRow(tx *operation.Tx, args *wire.Object) (*model.Metric, error) {
	product, productErr := productLink.find(tx, args)
	app, appErr := appLink.find(tx, args)
	source, sourceErr := sourceLink.find(tx, args)
	switch err := cmp.Or(productErr, appErr, sourceErr); {
	case err != nil:
		return nil, err
	case product == nil && app == nil:
		return nil, fault.Invalid(appLink.path(args), "The row names neither a product nor an app.",
			lang.M("Give %s or %s.", args.Key(productLink.slug.String()), args.Key(appLink.slug.String())))
	case source == nil:
		return nil, fault.Invalid(sourceLink.path(args), "The row names no source.", lang.M("Give %s.", args.Key(sourceLink.slug.String())))
	}
	m := &model.Metric{SourceID: source.ID}
	if product != nil {
		m.ProductID, m.ProductSlug = &product.ID, &product.Slug
	}
	if app != nil {
		m.MobileAppID = &app.ID
	}
	return m, settleSubject(tx, m, args)
}

// sentLinks are a row's links as it spells them.
type sentLinks struct {
	productID, appID, sourceID       int64
	productSlug, appSlug, sourceSlug string
}

// streamOf checks each spelling of a stream once.
func (b *Batch) streamOf(args *wire.Object) (Stream, error) {
	sent := sentLinks{
		productLink.id.Sent(args), appLink.id.Sent(args), sourceLink.id.Sent(args),
		productLink.slug.Sent(args), appLink.slug.Sent(args), sourceLink.slug.Sent(args),
	}
	if stream, known := b.streams[sent]; known {
		return stream, nil
	}
	linked, err := linkedRow(b.tx, args)
	if err != nil {
		return Stream{}, err
	}
	// A slug may be part of a large piece of the file, which it would keep in memory.
	sent.productSlug, sent.appSlug, sent.sourceSlug = strings.Clone(sent.productSlug), strings.Clone(sent.appSlug), strings.Clone(sent.sourceSlug)
	b.streams[sent] = streamOf(linked)
	return b.streams[sent], nil
}

// referred lists all that the batch's rows link to.
func (b *Batch) referred() store.Referred {
	referred := store.Referred{"workspaces": {b.tx.WorkspaceID()}}
	for s := range b.spans {
		sources, subjects := kinds.Source.TableName(), kinds.Product.TableName()
		if s.stream.Subject.IsApp {
			subjects = kinds.App.TableName()
		}
		referred[sources], referred[subjects] = append(referred[sources], s.stream.Source), append(referred[subjects], s.stream.Subject.ID)
	}
	return referred
}
