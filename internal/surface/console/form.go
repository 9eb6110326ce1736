package console

import (
	"cmp"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// wasPrefix starts the name of the hidden input that holds a fingerprint of a field's stored text. It
// tells what the person changed from what others have changed since.
const wasPrefix = "was."

// texts holds the text of each field of a form, by name.
type texts map[string]string

// control is one field of a form.
type control struct {
	Widget                   widget
	Name, Label, Value, Hint string
	Type, Min, Max, Step     string
	Required, Wide           bool
	Options                  []option
	// Find is where to search for the options that did not fit.
	Find string
	Rows []controlRow
	// Was is the stored text's fingerprint, in a form that edits.
	Was     string
	Problem string
	// ShownFor names the values of the form's type field that use this one.
	ShownFor string
}

type controlRow struct {
	Input, Key string
	Cells      []*control
}

// editable lists the fields that a form for an operation has, the title first.
func editable(op *schema.Operation) []*schema.Field {
	var fields []*schema.Field
	for _, f := range op.Input.Fields {
		switch {
		case f.Role != schema.Data, isSlugTwin(f), f.Storage == schema.Children, slices.Contains(derived[op.ResourceName], f.Name):
		case op.Resource != nil && f.Name == op.Resource.TitleField:
			fields = slices.Insert(fields, 0, f)
		default:
			fields = append(fields, f)
		}
	}
	return fields
}

func textsOf(op *schema.Operation, held func(*schema.Field) any) texts {
	all := texts{}
	for _, f := range editable(op) {
		all[f.Name] = spell(f, held(f))
	}
	return all
}

func storedTexts(op *schema.Operation, r record.Record) texts {
	return textsOf(op, func(f *schema.Field) any { return record.Get(r, f.Name) })
}

func defaultTexts(op *schema.Operation) texts {
	return textsOf(op, func(f *schema.Field) any { return recast[any](f.Default) })
}

// entered is what a form that creates has in place of the defaults.
func (v *visit) entered(op *schema.Operation) texts {
	changed, defaults := texts{}, defaultTexts(op)
	for _, f := range editable(op) {
		// A browser sends nothing for a box that is not ticked.
		sent := v.r.Form.Has(f.Name) || v.r.Method == http.MethodPost && widgetOf(f) == checkWidget || v.r.Form.Has(f.Name+rowsSuffix)
		if text := typedText(f, f.Name, v.r.Form); sent && text != defaults[f.Name] {
			changed[f.Name] = text
		}
	}
	return changed
}

// edited is what the person changed in a form that edits.
func (v *visit) edited(op *schema.Operation) texts {
	changed := texts{}
	for _, f := range editable(op) {
		was := v.r.PostFormValue(wasPrefix + f.Name)
		if text := typedText(f, f.Name, v.r.PostForm); was != "" && fingerprint(text) != was {
			changed[f.Name] = text
		}
	}
	return changed
}

// argumentsOf turns changed texts into an operation's input. Text that is stored with CRLF keeps it.
func (v *visit) argumentsOf(op *schema.Operation, changed texts, stored record.Record) (sent wire.Members, err error) {
	for _, f := range editable(op) {
		text, isChanged := changed[f.Name]
		var parsed any
		switch {
		case f.Type == schema.Bytes:
			parsed, err = v.uploaded(f.Name)
		case !isChanged:
			continue
		case f.List == 0 && stored != nil && strings.Contains(record.Text(stored, f.Name), "\r\n"):
			parsed, err = parse(f, strings.ReplaceAll(text, "\n", "\r\n"))
		default:
			parsed, err = parse(f, text)
		}
		if err != nil {
			return nil, err
		}
		sent = append(sent, wire.Member{Name: f.Name, Value: parsed})
	}
	return sent, nil
}

func (v *visit) uploaded(name string) ([]byte, error) {
	part, _, err := v.r.FormFile(name)
	if err != nil {
		return nil, fault.Invalid("$."+name, "Choose a file.", "Then send the form again.")
	}
	defer func() { _ = part.Close() }()
	return io.ReadAll(part)
}

// controls builds a form: the changed texts over the others, with a refusal's messages beside their fields.
func (v *visit) controls(op *schema.Operation, others, changed texts) (controls []*control, err error) {
	for _, f := range editable(op) {
		text, isChanged := changed[f.Name]
		if !isChanged {
			text = others[f.Name]
		}
		c, err := v.control(f, f.Name, text)
		if err != nil {
			return nil, err
		}
		isTitle := op.Resource != nil && f.Name == op.Resource.TitleField
		needed := slices.ContainsFunc(op.Input.Needs, func(group []string) bool { return slices.Contains(group, f.Name) })
		c.Required = f.Required || needed || op.Verb == schema.Update && !f.Nullable
		c.Wide, c.ShownFor = c.Wide || isTitle, typesUsing(op.Resource, f)
		c.Hint = cmp.Or(hints[op.ID+"."+f.Name], c.Hint)
		if c.Widget == selectWidget && !f.Nullable && text != "" {
			c.Options, c.Required = c.Options[1:], false // it cannot be left empty
		}
		if c.Widget == referenceWidget && c.Required && len(c.Options) == 1 {
			c.Hint = "There is no " + naming.Words(f.Ref) + " to choose. Create one first."
		}
		if f.Name == schema.Slug && !c.Required {
			c.Hint += " Made from the name when left empty."
		}
		if op.Verb != schema.Create {
			c.Was = fingerprint(others[f.Name])
		}
		controls = append(controls, c)
	}
	v.placeProblems(op, controls)
	return controls, nil
}

var formatHints = map[string]string{
	"slug": "Its name in links: lower-case Latin letters, digits and hyphens.",
	"url":  "An address that starts with https:// or http://.",
}

// control builds the input of one field. The first option of a select is the empty one.
func (v *visit) control(f *schema.Field, name, text string) (c *control, err error) {
	c = &control{Widget: widgetOf(f), Name: name, Label: labelOf(f), Value: text, Hint: cmp.Or(f.Doc, formatHints[f.Format]), Type: "text"}
	switch c.Widget {
	case selectWidget:
		c.Options = []option{{}}
		for _, choice := range orderedEnum(f) {
			c.Options = append(c.Options, option{Value: choice, Label: valueLabel(choice), Selected: choice == text})
		}
	case namesWidget:
		c.Hint = "" // the spec's is about spelling them
		fallthrough
	case referenceWidget:
		err = v.offer(c, v.schema.Resource(f.Ref))
	case rowsWidget:
		c.Rows, err = v.controlRows(f, name, text)
	case areaWidget:
		c.Hint += [...]string{"", " One on each line.", " One row on each line, with commas between the cells."}[f.List]
	default:
		c.chooseInput(f)
	}
	c.Wide = slices.Contains([]widget{areaWidget, rowsWidget, namesWidget, fileWidget}, c.Widget)
	return c, err
}

func orderedEnum(f *schema.Field) []string {
	if f.Rank != nil {
		return f.Rank
	}
	return f.Enum
}

func (c *control) chooseInput(f *schema.Field) {
	switch {
	case strings.Contains(c.Value, "\n"):
		c.Widget = areaWidget // an input would drop the line ends
	case f.Type == schema.Date:
		c.Type = "date"
	case f.Type == schema.Time:
		c.Hint += " Such as 2030-01-05T09:30:00Z."
	case f.Format == "color":
		c.Type = "color"
	case f.Type == schema.Int:
		c.Type = "number"
	case f.Type == schema.Float, f.Type == schema.Decimal:
		c.Type, c.Step = "number", "any"
	}
	if f.Min != nil {
		c.Min = spellScalar(*f.Min)
	}
	if f.Max != nil {
		c.Max = spellScalar(*f.Max)
	}
}

// controlRows ends with an empty row, which is not sent unless it is filled in.
func (v *visit) controlRows(f *schema.Field, name, text string) (rows []controlRow, err error) {
	fields := rowFields(f)
	for i, cells := range append(decodeRows(text), make([]string, len(fields))) {
		row := controlRow{Input: name + rowsSuffix, Key: strconv.Itoa(i)}
		for at, cell := range fields {
			c, err := v.control(cell, cellName(name, row.Key, cell), cells[at])
			if err != nil {
				return nil, err
			}
			c.Hint, row.Cells = "", append(row.Cells, c)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

var (
	firstKey  = regexp.MustCompile(`^\$\.([a-z0-9_]+)`)
	itemKey   = regexp.MustCompile(`^\w+\[(\d+)\]\.?`)
	fieldKeys = regexp.MustCompile(`"(\\.|[^"\\])*"|\b[a-z]+(_[a-z]+)+( or \w+_slug)?`)
)

// placeProblems moves each message of a refusal to its field. Those without one stay at the top.
func (v *visit) placeProblems(op *schema.Operation, controls []*control) {
	if v.problem == nil {
		return
	}
	var unplaced []string
	all := append([]fault.Detail{{JSONPath: v.problem.JSONPath, Message: v.problem.Message}}, v.problem.Details...)
	for _, problem := range all {
		name := strings.Replace(strings.TrimPrefix(firstKey.FindString(problem.JSONPath), "$."), "_slug", "_id", 1)
		message := reword(op, problem)
		if at := slices.IndexFunc(controls, func(c *control) bool { return c.Name == name }); at >= 0 {
			controls[at].Problem = strings.TrimSpace(controls[at].Problem + " " + message)
		} else {
			unplaced = append(unplaced, message)
		}
	}
	if len(unplaced) < len(all) {
		v.problem = v.retold(strings.Join(append([]string{"Nothing was saved."}, unplaced...), " "), "Check the marked fields.")
	}
}

// retold is the visit's refusal in a person's terms, where the pipeline's would speak of arguments.
func (v *visit) retold(message, hint string) *fault.Error {
	return fault.New(v.problem.Code, message, hint).WithStatus(v.problem.Status())
}

// reword puts labels in place of a message's field names, outside the text that it quotes.
func reword(op *schema.Operation, problem fault.Detail) string {
	message := problem.Message
	if item := itemKey.FindStringSubmatch(strings.TrimPrefix(problem.JSONPath, "$.")); item != nil && !strings.HasPrefix(message, "Row ") {
		index, _ := strconv.Atoi(item[1])
		message = "Row " + strconv.Itoa(index+1) + ": " + strings.TrimPrefix(message, item[0])
	}
	message = fieldKeys.ReplaceAllStringFunc(message, func(key string) string {
		name, _, _ := strings.Cut(key, " ")
		if f := op.Input.Field(name); f != nil {
			named := labelOf(f)
			return strings.ToLower(named[:1]) + named[1:]
		}
		return key
	})
	first, size := utf8.DecodeRuneInString(message)
	return string(unicode.ToUpper(first)) + message[size:]
}
