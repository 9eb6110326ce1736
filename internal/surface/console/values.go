package console

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// value is a field's content, ready to show. The template "value" draws each kind; the zero value is empty.
type value struct {
	Kind, Text, Tone string
	// Exact is the full form of a shortened Text.
	Exact string
	Link  *link
	Items []value
}

// fact is a value with its name.
type fact struct {
	Label string
	Value value
}

const (
	dayLayout  = "2 Jan 2006"
	timeLayout = "2 Jan 2006, 15:04 MST"
)

func plain(text string) value {
	if text == "" {
		return value{}
	}
	return value{Kind: "plain", Text: text}
}

func badge(name string) value { return value{Kind: "badge", Text: valueLabel(name), Tone: tones[name]} }

func linked(l *link) value { return value{Kind: "link", Link: l} }

func number(text string) value { return value{Kind: "number", Text: text} }

// growthOf shows a change in percent, if there is one.
func growthOf(percent *float64) value {
	if percent == nil {
		return value{}
	}
	shown := value{Kind: "change", Text: fmt.Sprintf("%+.1f%%", *percent), Tone: "good"}
	if math.Abs(*percent) < 0.05 {
		shown.Text, shown.Tone = "0%", ""
	} else if *percent < 0 {
		shown.Tone = "bad"
	}
	return shown
}

func (v *visit) moment(at record.Time) value {
	if at == "" {
		return value{}
	}
	instant := at.Instant().In(v.now.Location())
	text := humanize.RelTime(instant, v.now, "ago", "from now")
	if age := v.now.Sub(instant).Abs(); age.Minutes() < 1 {
		text = "just now"
	} else if age.Hours() > 7*24 {
		text = instant.Format(dayLayout)
	}
	return value{Kind: "time", Text: text, Exact: instant.Format(timeLayout)}
}

// show takes what record.Get gives, or the same as history holds it in JSON.
func (v *visit) show(f *schema.Field, held any) value {
	text := spell(f, held)
	switch {
	case f.Type == schema.Bool && f.List == 0 && held != nil:
		return plain(map[bool]string{true: "Yes", false: "No"}[held == true])
	case text == "":
		return value{}
	case f.List == 1 && f.Type != schema.Object && f.Type != schema.JSON:
		return value{Kind: "list", Items: record.Map(strings.Split(text, "\n"), func(name string) value { return value{Kind: "badge", Text: name} })}
	case widgetOf(f) == rowsWidget:
		return value{Kind: "text", Text: describeRows(f, text)}
	case f.List > 0, f.Type == schema.Text, f.Type == schema.JSON, f.Type == schema.Object:
		return value{Kind: "text", Text: text}
	}
	whole, _ := strconv.ParseInt(text, 10, 64)
	switch {
	case isReference(f):
		return linked(v.linkByID(v.schema.Resource(f.Ref), whole))
	case f.Type == schema.Enum:
		return badge(text)
	case f.Type == schema.Date:
		return value{Kind: "time", Text: record.Date(text).Midnight().Format(dayLayout)}
	case f.Type == schema.Time:
		return v.moment(record.Time(text))
	case f.Type == schema.Int && f.Name == "size":
		return number(humanize.IBytes(uint64(whole)))
	case f.Type == schema.Int && f.Name != "id":
		return number(humanize.Comma(whole))
	case f.Type == schema.Decimal:
		units, fraction, _ := strings.Cut(text, ".")
		return number(units + "." + fraction + "00"[min(len(fraction), 2):])
	case f.Type == schema.Float:
		return number(text)
	case f.Format == "url", f.Name == "public_url":
		return value{Kind: "url", Text: text}
	case f.Format == "color":
		return value{Kind: "color", Text: text}
	}
	return plain(text)
}

// showField is show for a stored record, whose other fields may call for a warning.
func (v *visit) showField(r record.Record, f *schema.Field) value {
	shown := v.show(f, record.Get(r, f.Name))
	late := f.Name == "due_at" && shown.Kind != "" && record.Text(r, f.Name) < string(v.today()) &&
		slices.Contains(openStatuses, record.Text(r, "status"))
	if late {
		shown.Tone, shown.Exact = "bad", "Overdue"
	} else if f.Name == "overdue_task_count" && record.Int(r, f.Name) > 0 {
		shown.Tone = "bad"
	}
	return shown
}

func describeRows(f *schema.Field, text string) string {
	fields := rowFields(f)
	return strings.Join(record.Map(decodeRows(text), func(row []string) string {
		var cells []string
		for i, cell := range row {
			if cell != "" && fields[i].Type == schema.Bool {
				cells = append(cells, fields[i].Name)
			} else if cell != "" {
				cells = append(cells, cell)
			}
		}
		return strings.Join(cells, " · ")
	}), "\n")
}

func isReference(f *schema.Field) bool { return f.Ref != "" && f.Type == schema.Int && f.List == 0 }

// isSlugTwin reports whether a field only spells a reference in another way.
func isSlugTwin(f *schema.Field) bool { return f.Ref != "" && f.Type == schema.String && f.List == 0 }

// isShown leaves out the fields that a table or a list of facts has no plain way to show.
func isShown(f *schema.Field) bool {
	composite := f.Storage == schema.Computed && (f.List > 0 || f.Type == schema.Object || f.Name == "left_out")
	return !isSlugTwin(f) && f.Storage != schema.Children && !composite
}
