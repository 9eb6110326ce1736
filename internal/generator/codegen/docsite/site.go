// Package docsite makes the documentation site and the Markdown reference, from a schema and the
// project's README and docs. Every link is relative, so the site works under any path.
package docsite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	htmltemplate "html/template"
	"io"
	"io/fs"
	"slices"
	"strings"
	"text/template"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/toolset"
	"github.com/project-apps/project-apps/templates"
)

// ReferenceFolder holds the pages that come from the schema. Its Markdown links to nothing outside it.
const ReferenceFolder = "reference/"

// SampleURL stands for the server in examples.
const SampleURL = "http://127.0.0.1:8010"

// Source is what the site is made from.
type Source struct {
	Schema  *schema.Schema
	Catalog *toolset.Catalog
	// OpenAPI is the published document, in YAML.
	OpenAPI []byte
	// FieldDoc describes a field as that document does.
	FieldDoc func(*schema.Field) string
	// Project holds README.md and docs/. Either may be missing.
	Project fs.FS
	Marker  string
}

// page is written twice: as Name.html and as Name.md.
type page struct {
	Name, Title, Label, Summary string
	Markdown                    []byte
	Body                        htmltemplate.HTML
	Sections                    []section
	Wide                        bool
}

// section is what one search result leads to. A page's opening has no ID.
type section struct {
	ID, Title string
	// Names rank above Text in a search.
	Names, Text string
	InOutline   bool
}

// Outline is what the list of pages shows under the current one.
func (p *page) Outline() []section {
	return slices.DeleteFunc(slices.Clone(p.Sections), func(s section) bool { return !s.InOutline })
}

type group struct {
	Title string
	Pages []*page
}

type builder struct {
	Source
	Groups []group

	// homes names the page that each operation is on.
	homes    map[*schema.Operation]string
	files    map[string][]byte
	text     *template.Template
	html     *htmltemplate.Template
	problems []error
}

// Build returns the site's files by slash-separated path.
func Build(source Source) (map[string][]byte, error) {
	b := &builder{Source: source, homes: map[*schema.Operation]string{}, files: map[string][]byte{"openapi.yaml": source.OpenAPI}}
	var err error
	if b.text, err = template.New("").Funcs(b.functions()).ParseFS(templates.FS, "docs/*.tmpl"); err != nil {
		return nil, err
	}
	if b.html, err = htmltemplate.New("").Funcs(b.functions()).ParseFS(templates.FS, "docs/*.html.tmpl"); err != nil {
		return nil, err
	}
	reference := b.reference()
	b.Groups = slices.DeleteFunc(append([]group{{"Guides", b.guides()}}, reference...), func(g group) bool { return len(g.Pages) == 0 })
	var pages []*page
	for _, g := range b.Groups {
		pages = append(pages, g.Pages...)
	}
	for i := range pages {
		b.addPage(pages, i)
	}
	b.addSearchIndex(pages)
	for _, name := range []string{"site.css", "site.js", "icon.svg", "llms.txt"} {
		b.add(name, b.render(b.text, name+".tmpl", b))
	}
	return b.files, errors.Join(b.problems...)
}

func (b *builder) add(name string, content []byte) {
	if _, taken := b.files[name]; taken {
		b.problems = append(b.problems, fmt.Errorf("the site has two files named %s; rename the one in docs/ or the spec", name))
	}
	b.files[name] = content
}

func (b *builder) render(set interface {
	ExecuteTemplate(io.Writer, string, any) error
}, name string, data any,
) []byte {
	var text bytes.Buffer
	b.problems = append(b.problems, set.ExecuteTemplate(&text, name, data))
	return text.Bytes()
}

func (b *builder) addPage(pages []*page, at int) {
	p, comment := pages[at], "<!-- "+b.Marker+" -->"
	data := struct {
		Title, Root          string
		Marker               htmltemplate.HTML
		Groups               []group
		Page, Previous, Next *page
	}{Title: b.Schema.Title, Root: rootFrom(p.Name), Marker: htmltemplate.HTML(comment), Groups: b.Groups, Page: p}
	if at > 0 {
		data.Previous = pages[at-1]
	}
	if at+1 < len(pages) {
		data.Next = pages[at+1]
	}
	b.add(p.Name+".html", b.render(b.html, "layout.html.tmpl", data))
	b.add(p.Name+".md", slices.Concat([]byte(comment+"\n\n"), p.Markdown))
}

// rootFrom is the relative way from a page up to the site's root.
func rootFrom(name string) string { return strings.Repeat("../", strings.Count(name, "/")) }

func (b *builder) addSearchIndex(pages []*page) {
	index := bytes.NewBufferString("// " + b.Marker + "\nwindow.searchEntries = [\n")
	for _, p := range pages {
		for _, s := range p.Sections {
			url, within := p.Name+".html", ""
			if s.ID != "" {
				url, within = url+"#"+s.ID, p.Label
			}
			entry, _ := json.Marshal([]string{url, s.Title, within, s.Names, oneLine(s.Text)}) // strings always encode
			index.Write(append(entry, ",\n"...))
		}
	}
	b.add("search.js", append(index.Bytes(), "];\n"...))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
