package wire

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// Dialect is how a surface's callers speak.
type Dialect struct {
	// Agent callers fill unused fields with null, "", [] or an id of 0, so those count as not sent,
	// and a field is emptied by naming it in clear. For other callers, null empties it.
	Agent bool
	// Camel spells names in errors in camelCase. Both casings are always accepted.
	Camel bool
}

// The dialects of the two surfaces.
var (
	REST = Dialect{Camel: true}
	MCP  = Dialect{Agent: true}
)

// injectedKeys are added to tool calls by n8n, Gemini CLI and Cursor, not by the model.
var injectedKeys = []string{"tool", "toolCallId", "sessionId", "chatInput", "action", "wait_for_previous", "random_string"}

// Check resolves aliases, reads each value by its declared type and reports every problem at once.
func Check(op *schema.Operation, sent Members, dialect Dialect) (*Object, error) {
	c := &checker{Dialect: dialect, reading: !op.Write}
	if dialect.Agent {
		sent = slices.DeleteFunc(slices.Clone(sent), func(m Member) bool {
			return len(op.Input.Fields) == 0 || slices.Contains(injectedKeys, m.Name) && op.Input.Field(m.Name) == nil
		})
	}
	args := c.root(op.Input, sent)
	for _, f := range op.Input.Fields {
		// A record's own defaults are the pipeline's business: they apply only on creation.
		if f.Default != nil && f.Storage == "" && !args.Has(f.Name) {
			args.Set(f.Name, Default(f))
		}
	}
	if err := c.problems.Err(); err != nil {
		return nil, err
	}
	if op.Verb == schema.Update || op.Verb == schema.BulkUpdate {
		return args, c.requireChange(op.Input, args)
	}
	return args, nil
}

// CheckShape is Check for a shape that is not an operation's whole input, such as one row of an import.
func CheckShape(shape *schema.Shape, sent Members, dialect Dialect) (*Object, error) {
	c := &checker{Dialect: dialect}
	args := c.root(shape, sent)
	return args, c.problems.Err()
}

// Default reads a field's default, which the spec's tests have checked.
func Default(f *schema.Field) any {
	parsed, _ := Parse(f.Default)
	value, _ := Read(f, parsed)
	return value
}

// Read checks one value for one field.
func Read(f *schema.Field, sent any) (any, error) {
	c := &checker{}
	value, _ := c.value(f, sent, f.Name)
	return value, c.problems.Err()
}

type checker struct {
	Dialect
	reading  bool
	problems fault.List
	ignored  []string
}

func (c *checker) root(shape *schema.Shape, sent Members) *Object {
	args := c.object(shape, sent, "")
	args.Ignored = c.ignored
	return args
}

// refuse notes a problem at a path, which lacks its leading "$.".
func (c *checker) refuse(path, message, hint string) {
	c.problems.Add(fault.Invalid("$."+path, message, hint))
}

func (c *checker) object(shape *schema.Shape, sent Members, path string) *Object {
	o := &Object{path: path, camel: c.Camel, shape: shape, members: make(Members, 0, min(len(sent), len(shape.Fields)))}
	var failed []string
	for _, member := range sent {
		if c.problems.Full() {
			return o
		}
		f := shape.Field(member.Name)
		switch {
		case member.Name == record.CutMark:
			c.refuseCut(o.path + member.Name)
		case f == nil && shape.Ignores(member.Name) && hasNewRecord(member.Value):
			c.refuse(o.relativePath(member.Name), member.Name+" is read-only here, and has an entry without an id.",
				"Create that record by itself, with a link to this one.")
		case f == nil && shape.Ignores(member.Name):
			c.ignore(o, member.Name)
		case f == nil, f.In == "" && shape.Kind == schema.Input && !c.Agent:
			c.refuseUnknown(shape, o, member.Name)
		case c.unsent(f, member.Value):
			c.ignore(o, f.Name)
		case !c.take(o, f, member.Value):
			failed = append(failed, f.Name)
		}
	}
	c.applyClear(shape, o)
	c.requirePresence(shape, o, failed)
	return o
}

// hasNewRecord reports whether a list has an object that no read returned, which it would be wrong to drop.
func hasNewRecord(value any) bool {
	items, _ := unwrap(value, '[').([]any)
	return slices.ContainsFunc(items, func(item any) bool {
		members, isObject := item.(Members)
		_, hasID := members.Get("id")
		return isObject && !hasID
	})
}

func (c *checker) ignore(o *Object, name string) {
	const mostListed = 100
	if path := o.relativePath(name); len(c.ignored) < mostListed && !slices.Contains(c.ignored, path) {
		c.ignored = append(c.ignored, path)
	}
}

// unsent reports whether a value stands for "nothing to say".
func (c *checker) unsent(f *schema.Field, value any) bool {
	content := f.Role == schema.Data && f.Storage != "" && f.Storage != schema.Computed
	if !c.Agent {
		return value == nil && !content
	}
	switch value := value.(type) {
	case nil:
		return true
	case []any:
		return len(value) == 0 && (f.Type != schema.JSON || content)
	case string:
		if value == "" && !f.Verbatim || f.List > 0 && strings.TrimSpace(value) == "[]" {
			return true
		}
	}
	identifies := f.Ref != "" || f.Role == schema.Identity || f.Name == schema.ExpectedVersion || f.Name == schema.Version ||
		f.Storage == "" && strings.HasSuffix(f.Name, "_id")
	return identifies && f.Type == schema.Int && fmt.Sprint(value) == "0"
}

// take reads a value into the object, and reports whether it could.
func (c *checker) take(o *Object, f *schema.Field, sent any) bool {
	path := o.path + f.Key(o.camel)
	var value any
	if sent != nil {
		var ok bool
		if value, ok = c.value(f, sent, path); !ok {
			return false
		}
	} else if !f.Nullable {
		c.refuseClearing(f, path)
		return false
	}
	if earlier, repeated := o.Get(f.Name); repeated && !sameValue(earlier, value) {
		c.refuse(path, o.Key(f.Name)+" is given twice, with different values.", "Send it once, in one spelling.")
		return false
	}
	o.Set(f.Name, value)
	return true
}

func sameValue(a, b any) bool {
	first, _ := Of("value", a).MarshalJSON()
	second, _ := Of("value", b).MarshalJSON()
	return bytes.Equal(first, second)
}

func (c *checker) refuseClearing(f *schema.Field, path string) {
	problem := fault.Invalid("$."+path, lang.M("%s cannot be empty.", f.Named(f.Key(c.Camel))), lang.ForPrograms("Send a value for it, or leave it out."))
	c.problems.Add(problem.OneOf(f.Enum))
}

func (c *checker) refuseUnknown(shape *schema.Shape, o *Object, name string) {
	takes := func(f *schema.Field) bool {
		return f.Name != schema.Version && (f.In != "" || c.Agent || shape.Kind != schema.Input)
	}
	// A name that says more than a quantity's, such as its unit or its opposite, is no slip of the pen.
	mayBeMeant := func(f *schema.Field) bool {
		return takes(f) && (!isQuantity(f) || len(naming.Loose(name)) <= len(naming.Loose(f.Name))+1)
	}
	known := c.keysOf(shape, takes)
	hint := "The fields are: " + strings.Join(known, ", ") + "."
	if slices.ContainsFunc(shape.Fields, isQuantity) {
		hint = "If it gives a number another unit or meaning, do not just rename it or leave it out: convert the number first. " + hint
	}
	switch nearest := naming.Nearest(name, c.keysOf(shape, mayBeMeant), 3); {
	case name == "id" && shape.Resource != "" && !c.reading:
		hint = "Leave id out: the server makes it. To change a record that exists, update it."
	case name == schema.Clear && !c.Agent:
		hint = "To empty a field, send null for it."
	case len(nearest) > 0:
		hint = "Did you mean " + strings.Join(nearest, " or ") + "?"
	case len(known) == 0:
		hint = "Send no fields."
	}
	const longestShown = 80
	c.refuse(o.path+strings.ToValidUTF8(name[:min(len(name), longestShown)], ""), "There is no field "+fault.Quote(name)+". "+hint, hint)
}

// isQuantity reports whether a field stores a number that has a unit.
func isQuantity(f *schema.Field) bool {
	isNumber := f.Type == schema.Int || f.Type == schema.Float || f.Type == schema.Decimal
	return isNumber && f.Role == schema.Data && f.Ref == "" && !slices.Contains([]string{"id", schema.Position, schema.Version}, f.Name)
}

// applyClear turns an agent's list of names into the nulls that other callers send.
func (c *checker) applyClear(shape *schema.Shape, o *Object) {
	if f := shape.Field(schema.Clear); f == nil || f.Role != schema.Control {
		return
	}
	names := Items[string](o, schema.Clear)
	o.members = slices.DeleteFunc(o.members, func(m Member) bool { return m.Name == schema.Clear })
	for i, name := range names {
		path := fmt.Sprintf("%s[%d]", o.relativePath(schema.Clear), i)
		f := shape.Field(name)
		if f == nil {
			f = shape.Field(naming.Camel(name) + "Id") // a reference's bare name
		}
		if f == nil || !f.Nullable {
			clearable := c.keysOf(shape, func(f *schema.Field) bool { return f.Nullable })
			problem := fault.Invalid("$."+path, fault.Quote(name)+" cannot be cleared.", "Clear one of: "+strings.Join(clearable, ", ")+".")
			c.problems.Add(problem.OneOf(clearable))
		} else if value, _ := o.Get(f.Name); value != nil {
			c.refuse(path, o.Key(f.Name)+" is both set and cleared.", "Leave it out of clear, or do not send a value for it.")
		} else {
			o.Set(f.Name, nil)
			c.ignored = slices.DeleteFunc(c.ignored, func(ignored string) bool { return ignored == o.relativePath(f.Name) })
		}
	}
}

func (c *checker) keysOf(shape *schema.Shape, wanted func(*schema.Field) bool) (keys []string) {
	for _, f := range shape.Fields {
		if wanted(f) {
			keys = append(keys, f.Key(c.Camel))
		}
	}
	return keys
}

func (c *checker) requirePresence(shape *schema.Shape, o *Object, failed []string) {
	present := func(name string) bool { return o.Has(name) || slices.Contains(failed, name) }
	for _, f := range shape.Fields {
		switch {
		case !f.Required:
		case f.List > 0 && !slices.Contains(failed, f.Name) && len(Value[[]any](o, f.Name)) == 0:
			c.problems.Add(fault.Invalid(o.Path(f.Name), lang.M("%s is required, and must not be empty.", o.Named(f.Name)),
				lang.ForPrograms("Send at least one item in it.")))
		case !present(f.Name):
			c.problems.Add(Missing(o, f))
		}
	}
	for _, group := range shape.Needs {
		if !slices.ContainsFunc(group, present) {
			either := strings.Join(c.keysOf(shape, func(f *schema.Field) bool { return slices.Contains(group, f.Name) }), " or ")
			c.problems.Add(fault.Invalid(o.Path(group[0]), lang.M("%s is required.", shape.Field(group[0]).Named(either)),
				lang.ForPrograms("Send "+either+"; search or a list finds it.")))
		}
	}
}

// Missing is the error for a required field that was not sent.
func Missing(o *Object, f *schema.Field) *fault.Error {
	return fault.Invalid(o.Path(f.Name), lang.M("%s is required.", f.Named(o.Key(f.Name))), lang.ForPrograms("Send a value for "+o.Key(f.Name)+".")).OneOf(f.Enum)
}

// requireChange refuses an update that would succeed and do nothing.
func (c *checker) requireChange(shape *schema.Shape, args *Object) error {
	for name := range args.All() {
		if shape.Field(name).Changes() {
			return nil
		}
	}
	hint := "Send at least one of: " + strings.Join(c.keysOf(shape, (*schema.Field).Changes), ", ") + "."
	for _, name := range c.ignored {
		if f := shape.Field(name); c.Agent && f != nil && f.Nullable {
			hint = fmt.Sprintf(`null, "" and [] count as not sent. To empty a field, name it in clear: {"clear": [%q]}.`, name)
			break
		}
	}
	return fault.Invalid("$", lang.M("The update names no field to change."), lang.ForPrograms(hint))
}
