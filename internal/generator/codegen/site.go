package codegen

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/generator/codegen/docsite"
)

// generateSite makes gen/site, its embedding, and gen/reference, which is the site's reference as Markdown.
func generateSite(job Job, out *Output) error {
	tools, err := toolCatalog(job.Schema)
	if err != nil {
		return nil //nolint:nilerr // generateMCP reports it
	}
	document, err := publishedOpenAPI(job.Schema)
	if err == nil {
		document, err = asYAML(document)
	}
	if err != nil {
		return err
	}
	files, err := docsite.Build(docsite.Source{
		Schema: job.Schema, Catalog: tools, OpenAPI: document, FieldDoc: fieldDoc, Project: os.DirFS(job.Root), Marker: Marker,
	})
	if err != nil {
		return err
	}
	digest := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		out.add("site/"+name, files[name])
		if strings.HasPrefix(name, docsite.ReferenceFolder) && path.Ext(name) == ".md" {
			out.add(name, files[name])
		}
		digest.Write(append([]byte(name), files[name]...))
	}
	return out.addGo("site.go", "docs/embed.go.tmpl", fmt.Sprintf("%.8x", digest.Sum(nil)))
}
