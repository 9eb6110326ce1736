package codegen

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/generator/spec"
)

// ownTypes are the generator's own types outside Go, by file. checkGoNames finds those in Go by itself.
var ownTypes = map[string][]string{
	"openapi.yaml":                     {"Error", "ErrorDetail", "WriteEffect", "WriteReplacement"},
	typeScriptFolder + "/src/index.ts": {"ApiError", "Blob", "CallOptions", "Client", "ClientOptions", "ErrorCode", "ErrorEnvelope", "Query", "WriteOptions"},
}

// checkTypeNames finds clashes among the types of the OpenAPI document and the SDKs. They cannot be seen
// afterwards, because one type would have taken the other's place.
func checkTypeNames(s *schema.Schema) error {
	var clashes []error
	owners := map[string]any{}
	claim := func(name string, part any) {
		if owner, taken := owners[name]; taken {
			clashes = append(clashes, spec.Clash{Name: "the type name " + name, Part: part, Other: owner})
		}
		for file, names := range ownTypes {
			if slices.Contains(names, name) {
				clashes = append(clashes, spec.Clash{Name: "the type name " + name, Part: part, File: "gen/" + file})
			}
		}
		owners[name] = part
	}
	for _, shape := range s.Shapes {
		name := naming.Go(shape.Name)
		claim(name, shape)
		for _, f := range shape.Fields {
			if f.Type == schema.Enum && (shape.Kind == schema.FullRecord || shape.Kind == schema.Plain) {
				claim(enumTypeName(name, f.Name), f)
			}
		}
	}
	for _, op := range routed(s) {
		method := sdkMethod{op}
		if method.Body() != "" && op.Verb != schema.Create { // the body of a create is a shape
			claim(method.Body(), op)
		}
		if len(method.Query()) > 0 {
			claim(method.paramsName(), op)
		}
	}
	return errors.Join(clashes...)
}

// checkGoNames reads the generated Go for names that a package or a type declares twice, so it needs
// to know nothing of the templates.
func checkGoNames(s *schema.Schema, out *Output) error {
	var clashes []error
	declared := map[string]bool{}
	for _, file := range slices.Sorted(maps.Keys(out.Files)) {
		if path.Ext(file) != ".go" {
			continue
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), "", out.Files[file], parser.SkipObjectResolution)
		if err != nil {
			continue // the target that made it has failed
		}
		for _, name := range declaredNames(parsed) {
			key := path.Dir(file) + " " + name
			if declared[key] {
				clashes = append(clashes, blameForName(s, name, "gen/"+path.Dir(file)))
			}
			declared[key] = true
		}
	}
	return errors.Join(clashes...)
}

// declaredNames lists a file's top-level names, and its fields and methods as Type.Name.
func declaredNames(file *ast.File) (names []string) {
	add := func(prefix string, identifiers ...*ast.Ident) {
		for _, identifier := range identifiers {
			if identifier.Name != "_" && identifier.Name != "init" {
				names = append(names, prefix+identifier.Name)
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil {
				add("", node.Name)
			} else {
				add(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*")+".", node.Name)
			}
		case *ast.ValueSpec:
			add("", node.Names...)
		case *ast.TypeSpec:
			add("", node.Name)
			if members, isStruct := node.Type.(*ast.StructType); isStruct {
				for _, field := range members.Fields.List {
					add(node.Name.Name+".", field.Names...)
				}
			}
		case *ast.File, *ast.GenDecl:
			return true
		}
		return false
	})
	return names
}

// namedPart is a part of the schema, with the words that generated names take from it.
type namedPart struct {
	part  any
	words string
}

func namedParts(s *schema.Schema) (parts []namedPart) {
	add := func(part any, names ...string) {
		parts = append(parts, namedPart{part, naming.Go(strings.Join(names, "_"))})
	}
	for _, r := range s.Resources {
		add(r, r.Plural)
	}
	for _, op := range s.Operations {
		add(op, op.ID)
		add(op, sdkMethod{op}.All())
		if op.Handler != "" {
			add(op, op.Handler, "handlers")
		}
	}
	for _, shape := range s.Shapes {
		add(shape, shape.Name)
		for _, f := range shape.Fields {
			add(f, shape.Name, f.Name)
			if f.Folded {
				add(f, shape.Name, f.FoldedColumn())
			}
			for _, value := range f.Enum {
				add(f, enumTypeName(naming.Go(shape.Name), f.Name), value)
			}
		}
	}
	for _, enum := range EnumsOf(s) {
		for _, value := range enum.Enum {
			add(enum.Field, enum.Constant(value))
		}
	}
	return parts
}

// blameForName takes the two parts of the schema that account for the most of a name. If it finds only one,
// the other user of the name is the generator itself.
func blameForName(s *schema.Schema, name, folder string) error {
	whole := strings.ReplaceAll(name, ".", "")
	matches := slices.DeleteFunc(namedParts(s), func(p namedPart) bool {
		return !strings.Contains(whole, p.words) || !regexp.MustCompile(regexp.QuoteMeta(p.words)+`($|\P{Ll})`).MatchString(whole)
	})
	slices.SortStableFunc(matches, func(a, b namedPart) int { return cmp.Compare(len(b.words), len(a.words)) })
	clash := spec.Clash{Name: "the Go name " + name, File: folder}
	for _, match := range matches {
		if clash.Part == nil {
			clash.Part = match.part
		} else if clash.Other == nil && match.part != clash.Part {
			clash.Other = match.part
		}
	}
	return clash
}
