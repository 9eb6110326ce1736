package console

import (
	"html/template"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	// The content policy forbids the style attributes that tables are aligned with by default.
	withTables    = newMarkdown(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)))
	withoutTables = newMarkdown()
)

// markdownFor leaves tables as text when they could be vast: short rows are padded to the header's
// width, so a text's cells can grow with the square of its length.
func markdownFor(written string) goldmark.Markdown {
	const mostCells = 100_000
	widest, lines := 0, 0
	for line := range strings.Lines(written) {
		widest, lines = max(widest, strings.Count(line, "|")), lines+1
	}
	if widest*lines > mostCells {
		return withoutTables
	}
	return withTables
}

// newMarkdown has no parsers for HTML, so markup stays text.
func newMarkdown(more ...goldmark.Extender) goldmark.Markdown {
	return goldmark.New(goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)), goldmark.WithExtensions(append(more, extension.Strikethrough, extension.Linkify, extension.TaskList)...))
}

func without(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return reflect.TypeOf(p.Value) == reflect.TypeOf(unwanted) })
}

func isSafeAddress(address []byte) bool {
	parsed, err := url.Parse(string(util.URLEscape(address, true)))
	return err == nil && slices.Contains([]string{"", "http", "https", "mailto"}, parsed.Scheme)
}

// renderMarkdown keeps only links to the web and to mail. Without images, it puts a link in place of
// each, and reports whether there were any.
func renderMarkdown(written string, images bool) (html template.HTML, withheld bool, err error) {
	source, markdown := []byte(written), markdownFor(written)
	root := markdown.Parser().Parse(text.NewReader(source))
	replacements := map[ast.Node]ast.Node{}
	err = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.Heading:
			if entering {
				node.Level = min(node.Level+2, 6) // under the page's title and the section's heading
			}
		case *ast.AutoLink:
			if !isSafeAddress(node.URL(source)) {
				replacements[node] = ast.NewString(node.Label(source))
			}
		case *ast.Link:
			if !isSafeAddress(node.Destination) {
				node.Destination = nil
			}
		case *ast.Image:
			if !isSafeAddress(node.Destination) {
				node.Destination = nil
			}
			if !images && entering {
				stand := ast.NewLink()
				stand.Destination, replacements[node], withheld = node.Destination, stand, true
				stand.AppendChild(stand, ast.NewString([]byte("Image ")))
			}
		}
		return ast.WalkContinue, nil
	})
	if err != nil {
		return "", false, err
	}
	for old, stand := range replacements {
		old.Parent().ReplaceChild(old.Parent(), old, stand)
		for old.HasChildren() {
			stand.AppendChild(stand, old.FirstChild())
		}
	}
	var out strings.Builder
	err = markdown.Renderer().Render(&out, source, root)
	return template.HTML(out.String()), withheld, err
}
