package console

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

const (
	// doneParameter carries the id of the change that led to a page, or 0 when nothing changed.
	doneParameter = "done"
	// noteParameter carries what only the write's answer knew, after a seal.
	noteParameter = "note"
)

// notice says what the write that led to a page did.
type notice struct {
	Text string
	Undo []Action
}

// notices carries a write's outcome through the redirect that follows it. A link from elsewhere cannot put words
// into a notice: they come from history, or are sealed with the session's token.
type notices struct{ request *Request }

// address is a path with the parameters that make its page report a write.
func (n notices) address(path string, result *operation.Result) string {
	if result == nil {
		return WithQuery(path, doneParameter, "0")
	}
	done, note := ID(result.ChangeID), n.noteOf(result)
	if note != "" {
		note = n.seal(done, note) + "." + note
	}
	return WithQuery(path, doneParameter, done, noteParameter, note)
}

func (n notices) seal(done, note string) string {
	mac := hmac.New(sha256.New, []byte(n.request.csrf))
	mac.Write([]byte(done + " " + note))
	return hex.EncodeToString(mac.Sum(nil)[:12])
}

func (n notices) noteOf(result *operation.Result) string {
	var sentences []string
	if written, ok := result.Value.(record.Record); ok {
		if note := n.request.console.customs[written.Resource()].Note; note != nil && note(written) != "" {
			sentences = append(sentences, note(written))
		}
	}
	if len(result.Replaced) > 0 {
		sentences = append(sentences, "It existed already, so this replaced its "+n.labels(slices.Sorted(maps.Keys(result.Previous)))+".")
	}
	if followed := linksThatFollowed(result); len(followed) > 0 {
		sentences = append(sentences, "That changed its "+n.labels(followed)+" too.")
	}
	if len(result.AlsoChanged) > 0 {
		sentences = append(sentences, "Also changed: "+strings.Join(record.Map(result.AlsoChanged, n.describe), ", ")+".")
	}
	if result.Replayed {
		sentences = append(sentences, "The form had been sent before, so nothing more was saved.")
	}
	return strings.Join(sentences, " ")
}

// linksThatFollowed lists the links that an edit took from a record although the person left them alone.
func linksThatFollowed(result *operation.Result) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(result.Previous)), func(name string) bool {
		return !strings.HasSuffix(name, "_id") || result.Previous[name] == nil || slices.Contains(result.Applied, name)
	})
}

// describe counts records with what happened to them, such as "3 books (shelf, title)".
func (n notices) describe(effect record.Effect) string {
	counted := countOf(effect.Count, n.request.Schema.Resource(effect.Kind))
	switch {
	case effect.Action == history.Create, effect.Action == history.Delete:
		return counted + " (" + pastTense(effect.Action) + ")"
	case len(effect.Fields) > 0:
		return counted + " (" + n.labels(effect.Fields) + ")"
	}
	return counted
}

func (n notices) labels(fields []string) string {
	return strings.Join(record.Map(fields, func(name string) string {
		return inSentence(n.request.Schema.Console.Label(strings.TrimSuffix(name, "_id")))
	}), ", ")
}

// read gives the notice that the request's address asks for, or nil.
func (n notices) read() (shown *notice, err error) {
	r, query := n.request, n.request.HTTP.URL.Query()
	done := query.Get(doneParameter)
	switch {
	case done == "0":
		shown = &notice{Text: "There was nothing to change."}
	case isID(done):
		found, err := r.History.entries(Arguments("change_id", done, "user", r.Caller.User, "limit", "1"))
		if err != nil || len(found.Items) == 0 {
			return nil, err
		}
		shown = &notice{Text: r.History.summaryOf(found.Items[0]) + "."}
		if found.Items[0].Operation != revertOperation {
			shown.Undo = r.Buttons.undo(found.Items, thenRecord)
		}
	default:
		return nil, nil //nolint:nilnil // most pages have no notice
	}
	if seal, note, _ := strings.Cut(query.Get(noteParameter), "."); hmac.Equal([]byte(seal), []byte(n.seal(done, note))) {
		shown.Text += " " + note
	}
	return shown, nil
}

func countOf(count int64, resource *schema.Resource) string {
	return counted(count, resource.Label(), naming.Words(resource.Plural))
}

func counted(count int64, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return humanize.Comma(count) + " " + many
}

// inSentence lowers a label's first letter.
func inSentence(label string) string {
	first, size := utf8.DecodeRuneInString(label)
	return string(unicode.ToLower(first)) + label[size:]
}
