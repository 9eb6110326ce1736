package docs

import (
	"bytes"
	"cmp"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/example"
)

const (
	readme     = "README.md"
	docsFolder = "docs/"
)

// ServedAt is how a guide links to a page of the reference, which is no file of the project. The link works
// beside a local server, and in the site it becomes relative.
const ServedAt = example.SampleURL + "/docs/"

// guides renders the README and every page under docs/, and copies the other files there.
// Pages come in the order that the README last links to them, which is that of its table; the rest follow by name.
func (b *builder) guides() []*page {
	front := b.read(b.Project, readme)
	home := b.guide(readme, front)
	home.Label = "Introduction"

	var pages []*page
	err := fs.WalkDir(b.Project, path.Clean(docsFolder), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(file, "/.") {
			return err
		}
		content, err := fs.ReadFile(b.Project, file)
		if path.Ext(file) == ".md" {
			pages = append(pages, b.guide(file, content))
		} else {
			b.add(placeInSite(file), content)
		}
		return err
	})
	b.problems = append(b.problems, err)
	// As unsigned, "not found" comes last.
	mention := func(p *page) uint { return uint(bytes.LastIndex(front, []byte("]("+docsFolder+p.Name+".md)"))) }
	slices.SortStableFunc(pages, func(x, y *page) int { return cmp.Compare(mention(x), mention(y)) })
	return append([]*page{home}, pages...)
}

// guide points a page's links at their places in the site. A link to a file that the site lacks,
// such as source code, keeps only its text.
func (b *builder) guide(file string, source []byte) *page {
	name := strings.TrimSuffix(placeInSite(file), ".md")
	moved := map[string]string{}
	for _, destination := range Links(source) {
		if place, served := strings.CutPrefix(destination, ServedAt); served {
			moved[destination] = rootFrom(name) + strings.Replace(place, ".html", ".md", 1)
			continue
		}
		link, err := url.Parse(destination)
		if err != nil || link.Scheme != "" || link.Host != "" || link.Path == "" {
			continue
		}
		moved[destination] = ""
		if place := placeInSite(path.Join(path.Dir(file), link.Path)); place != "" {
			link.Path = rootFrom(name) + place
			moved[destination] = link.String()
		}
	}
	return markdownPage(name, inlineLink.ReplaceAllFunc(source, func(link []byte) []byte {
		parts := inlineLink.FindSubmatch(link)
		switch place, local := moved[string(parts[2])]; {
		case !local:
			return link
		case place == "":
			return parts[1]
		default:
			return slices.Concat([]byte("["), parts[1], []byte("]("+place), parts[3], []byte(")"))
		}
	}))
}

var inlineLink = regexp.MustCompile(`\[([^\[\]]*)\]\(([^()\s]+)( "[^"]*")?\)`)

// placeInSite is where a file of the project lies in the site, or "".
func placeInSite(file string) string {
	switch {
	case file == readme:
		return "index.md"
	case file == openAPIFile:
		return path.Base(file)
	case strings.HasPrefix(file, docsFolder):
		return strings.TrimPrefix(file, docsFolder)
	}
	return ""
}
