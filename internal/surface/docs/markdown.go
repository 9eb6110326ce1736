package docs

import (
	"bytes"
	"cmp"
	htmltemplate "html/template"
	"net/url"
	"path"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
)

// markdown keeps raw HTML, as the pages are the project's own. Cells are aligned by attribute,
// since the server's content security policy allows no inline style.
var markdown = goldmark.New(
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
	goldmark.WithExtensions(extension.Strikethrough, extension.TaskList),
	goldmark.WithRendererOptions(html.WithUnsafe()),
)

// parse gives each heading the anchor that GitHub would, so that one link works in both places.
func parse(source []byte) ast.Node {
	document := markdown.Parser().Parse(text.NewReader(source))
	seen := map[string]int{}
	visit(document, func(node ast.Node) {
		if node.Kind() != ast.KindHeading {
			return
		}
		id := anchor(plainText(node, source))
		if seen[id]++; seen[id] > 1 {
			id += "-" + strconv.Itoa(seen[id]-1)
		}
		node.SetAttributeString("id", id)
	})
	return document
}

func anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-', r == '_', unicode.IsLetter(r), unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func visit(root ast.Node, do func(ast.Node)) {
	do(root)
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		visit(child, do)
	}
}

// plainText is a node's words, without code blocks.
func plainText(root ast.Node, source []byte) string {
	var words strings.Builder
	visit(root, func(node ast.Node) {
		if node.Type() == ast.TypeBlock {
			words.WriteByte(' ')
		}
		if run, ok := node.(*ast.Text); ok {
			words.Write(run.Value(source))
			if run.SoftLineBreak() {
				words.WriteByte(' ')
			}
		}
	})
	return oneLine(words.String())
}

// Links lists the destinations of a Markdown text's links and images.
func Links(source []byte) (destinations []string) {
	visit(parse(source), func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Link:
			destinations = append(destinations, string(node.Destination))
		case *ast.Image:
			destinations = append(destinations, string(node.Destination))
		}
	})
	return destinations
}

// HTML renders Markdown with its links as they are.
func HTML(source []byte) []byte { return renderHTML(source, parse(source)) }

func renderHTML(source []byte, document ast.Node) []byte {
	var body bytes.Buffer
	_ = markdown.Renderer().Render(&body, source, document) // a buffer takes every write
	return body.Bytes()
}

// parseForSite also points links to Markdown pages at their HTML twins.
func parseForSite(source []byte) ast.Node {
	document := parse(source)
	visit(document, func(node ast.Node) {
		if link, ok := node.(*ast.Link); ok {
			if to, err := url.Parse(string(link.Destination)); err == nil && to.Host == "" && path.Ext(to.Path) == ".md" {
				to.Path = strings.TrimSuffix(to.Path, ".md") + ".html"
				link.Destination = []byte(to.String())
			}
		}
	})
	return document
}

// inlineHTML renders one line of Markdown, without a paragraph around it.
func inlineHTML(line string) htmltemplate.HTML {
	rendered := string(renderHTML([]byte(line), parseForSite([]byte(line))))
	return htmltemplate.HTML(strings.TrimSuffix(strings.TrimPrefix(rendered, "<p>"), "</p>\n"))
}

// markdownPage takes a page's title from its first heading, and its summary from its first paragraph.
func markdownPage(name string, source []byte) *page {
	document := parseForSite(source)
	p := &page{Name: name, Markdown: source, Body: htmltemplate.HTML(renderHTML(source, document)), Sections: []section{{}}}
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		words := plainText(node, source)
		switch heading, isHeading := node.(*ast.Heading); {
		case isHeading && p.Title == "":
			p.Title = words
		case isHeading:
			id, _ := heading.AttributeString("id")
			p.Sections = append(p.Sections, section{ID: id.(string), Title: words, InOutline: heading.Level == 2})
		default:
			p.Sections[len(p.Sections)-1].Text += words + " "
			if p.Summary == "" && node.Kind() == ast.KindParagraph {
				p.Summary = words
			}
		}
	}
	p.Title = cmp.Or(p.Title, name)
	p.Label, p.Sections[0].Title = p.Title, p.Title
	return p
}
