package console

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

func listPath(r *schema.Resource) string    { return "/" + naming.Kebab(r.Plural) }
func optionsPath(r *schema.Resource) string { return "/options" + listPath(r) }

// newPath is not under the list's path, where "new" could be a slug.
func newPath(r *schema.Resource) string { return "/new/" + naming.Kebab(r.Name) }

func recordPath(r *schema.Resource, number int64, slug string) string {
	return listPath(r) + "/" + cmp.Or(slug, id(number))
}

// withQuery sets parameters of a path, given as names and values in turn. An empty value removes one.
func withQuery(path string, namesAndValues ...string) string {
	path, fragment, hasFragment := strings.Cut(path, "#")
	path, encoded, _ := strings.Cut(path, "?")
	query, _ := url.ParseQuery(encoded) // what cannot be read is left out
	for pair := range slices.Chunk(namesAndValues, 2) {
		if query.Del(pair[0]); pair[1] != "" {
			query.Set(pair[0], pair[1])
		}
	}
	if len(query) > 0 {
		path += "?" + query.Encode()
	}
	if hasFragment {
		path += "#" + fragment
	}
	return path
}

// here is this page's address with some parameters changed.
func (v *visit) here(namesAndValues ...string) string {
	return withQuery(v.r.URL.RequestURI(), append([]string{doneParameter, ""}, namesAndValues...)...)
}

// link leads to a record or a list. It has no URL when its record is gone.
type link struct {
	Title, URL string
	resolved   bool
}

type linkKey struct {
	resource *schema.Resource
	id       int64
	slug     string
}

func (v *visit) resourceOf(r record.Record) *schema.Resource { return v.schema.Resource(r.Resource()) }

func untitled(kind string, number int64) string { return naming.Sentence(kind) + " " + id(number) }

func listLink(r *schema.Resource) *link {
	return &link{Title: naming.Sentence(r.Plural), URL: listPath(r)}
}

func (v *visit) linkTo(r record.Record) *link {
	named := v.Engine.LinkTo(r)
	return v.linkOf(&model.RecordLink{Kind: named.Kind, ID: named.ID, Slug: named.Slug, Title: named.Title})
}

func (v *visit) linkOf(r *model.RecordLink) *link {
	return &link{Title: cmp.Or(strings.TrimSpace(r.Title), untitled(r.Kind, r.ID)), URL: recordPath(v.schema.Resource(r.Kind), r.ID, r.Slug)}
}

// linkByID gets its title and address from resolveLinks, which reads all that a page needs in one transaction.
func (v *visit) linkByID(r *schema.Resource, number int64) *link {
	return v.pendingLink(linkKey{r, number, ""}, untitled(r.Name, number))
}

func (v *visit) linkBySlug(resource, slug string) *link {
	return v.pendingLink(linkKey{v.schema.Resource(resource), 0, slug}, slug)
}

func (v *visit) pendingLink(key linkKey, title string) *link {
	if v.links[key] == nil {
		v.links[key] = &link{Title: title}
	}
	return v.links[key]
}

func (v *visit) resolveLinks() error {
	var keys []linkKey
	for key, l := range v.links {
		if !l.resolved {
			l.resolved, keys = true, append(keys, key)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	return v.read(func(tx *operation.Tx) error {
		for _, key := range keys {
			found, err := tx.Records(key.resource.Name).Get(key.id, key.slug)
			if err == nil {
				named := v.linkTo(found)
				v.links[key].Title, v.links[key].URL = named.Title, named.URL
			} else if !fault.Is(err, fault.NotFound) {
				return err
			}
		}
		return nil
	})
}

// ownersOf lists the records that one belongs to, outermost first: an element's page and section, a comment's task.
func (v *visit) ownersOf(r record.Record) (owners []record.Record, err error) {
	ownerRef := func() *schema.Ref {
		refs := v.resourceOf(r).Refs
		if at := slices.IndexFunc(refs, func(ref *schema.Ref) bool { return ref.Owner && record.Int(r, ref.IDField()) != 0 }); at >= 0 {
			return refs[at]
		}
		return nil
	}
	if ownerRef() == nil {
		return nil, nil
	}
	err = v.read(func(tx *operation.Tx) (err error) {
		for ref := ownerRef(); ref != nil; ref = ownerRef() {
			if r, err = tx.Records(ref.TargetName).Get(record.Int(r, ref.IDField()), ""); err != nil {
				return err
			}
			owners = slices.Insert(owners, 0, r)
		}
		return nil
	})
	return owners, err
}

// place is where a record stands in the console.
type place struct {
	trail []*link
	// home is the page that shows the record: its own, or its owner's. after is where to go once it is deleted.
	home, after string
}

func (v *visit) placeOf(r record.Record) (place, error) {
	owners, err := v.ownersOf(r)
	if err != nil {
		return place{}, err
	}
	if len(owners) == 0 {
		all := listLink(v.resourceOf(r))
		return place{[]*link{all}, v.linkTo(r).URL, all.URL}, nil
	}
	trail := append([]*link{listLink(v.resourceOf(owners[0]))}, record.Map(owners, v.linkTo)...)
	return place{trail, trail[1].URL + "#" + anchorOf(r), trail[1].URL}, nil
}

// anchorOf is the id of a record's place on its owner's page.
func anchorOf(r record.Record) string { return r.Resource() + "-" + id(r.Base().ID) }
