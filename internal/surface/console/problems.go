package console

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

var (
	firstKey = regexp.MustCompile(`^\$\.([a-z0-9_]+)`)
	itemKey  = regexp.MustCompile(`^\w+\[(\d+)\]\.?`)
	// quotedOrKey matches quoted text too, so that a field's name inside quotes is left alone.
	quotedOrKey = regexp.MustCompile(`"(\\.|[^"\\])*"|\b[a-z]+(_[a-z]+)+( or \w+_slug)?`)
)

// placeProblems moves each message of the request's refusal to its field. Those without one stay at the top.
func placeProblems(r *Request, op *schema.Operation, controls []*control) {
	if r.problem == nil {
		return
	}
	var unplaced []string
	all := append([]fault.Detail{{JSONPath: r.problem.JSONPath, Message: r.problem.Message}}, r.problem.Details...)
	for _, problem := range all {
		name := strings.Replace(strings.TrimPrefix(firstKey.FindString(problem.JSONPath), "$."), "_slug", "_id", 1)
		message := withLabels(&r.Schema.Console, op, withRowNumber(problem))
		if at := slices.IndexFunc(controls, func(c *control) bool { return c.Name == name }); at >= 0 {
			controls[at].Problem = strings.TrimSpace(controls[at].Problem + " " + message)
		} else {
			unplaced = append(unplaced, message)
		}
	}
	if len(unplaced) == len(all) {
		return
	}
	// The pipeline's hint speaks of arguments. It is kept only as far as it points to a box that would let the form through.
	remedies := []string{"Check the marked fields"}
	for _, c := range controls {
		if c.Widget == checkWidget && c.Value == "" && slices.Contains(quotedOrKey.FindAllString(r.problem.Hint, -1), c.Name) {
			remedies = append(remedies, "tick “"+c.Label+"”")
		}
	}
	r.retell(strings.Join(append([]string{"Nothing was saved."}, unplaced...), " "), strings.Join(remedies, ", or ")+".")
}

// withRowNumber starts a message about a list's item with its row, counted from 1.
func withRowNumber(problem fault.Detail) string {
	item := itemKey.FindStringSubmatch(strings.TrimPrefix(problem.JSONPath, "$."))
	if item == nil || strings.HasPrefix(problem.Message, "Row ") {
		return problem.Message
	}
	index, _ := strconv.Atoi(item[1])
	return "Row " + strconv.Itoa(index+1) + ": " + strings.TrimPrefix(problem.Message, item[0])
}

// withLabels puts labels in place of a message's field names.
func withLabels(labels *schema.Console, op *schema.Operation, message string) string {
	message = quotedOrKey.ReplaceAllStringFunc(message, func(key string) string {
		name, _, _ := strings.Cut(key, " ")
		if f := op.Input.Field(name); f != nil {
			return inSentence(labels.FieldLabel(f))
		}
		return key
	})
	first, size := utf8.DecodeRuneInString(message)
	return string(unicode.ToUpper(first)) + message[size:]
}
