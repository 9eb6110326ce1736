package mcp

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// extract gives the arguments as compact JSON, or the code of the refusal.
func extract(t *testing.T, params wire.Members) string {
	arguments, err := argumentsOf(params)
	if err != nil {
		if refusal := fault.From(err); refusal.Code == fault.InternalError || refusal.Hint == "" {
			t.Fatalf("an unclear refusal: %v", err)
		}
		return string(fault.From(err).Code)
	}
	text, err := encode(arguments)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var extractions = map[string]string{
	`{"name":"t"}`:                  `{}`,
	`{"name":"t","arguments":null}`: `{}`,
	`{"a":0,"_meta":{"input":{"a":6},"arguments":{"a":5}},"body":{"a":4},"payload":{"a":3},"input":{"a":2},"arguments":{"a":1}}`: `{"a":1}`,
	`{"a":0,"_meta":{"input":{"a":6},"arguments":{"a":5}},"body":{"a":4},"payload":{"a":3},"input":{"a":2},"arguments":{}}`:      `{"a":2}`,
	`{"a":0,"_meta":{"input":{"a":6},"arguments":{"a":5}},"body":{"a":4},"payload":{"a":3},"input":"{}","arguments":[]}`:         `{"a":3}`,
	`{"a":0,"_meta":{"input":{"a":6},"arguments":{"a":5}},"body":"{\"a\":4}","payload":" ","input":"null"}`:                      `{"a":4}`,
	`{"a":0,"_meta":{"input":{"a":6},"arguments":{"a":5}},"body":"text"}`:                                                        `{"a":5}`,
	`{"a":0,"_meta":{"input":"{\"a\":6}","arguments":{}}}`:                                                                       `{"a":6}`,
	`{"name":"t","a":0,"arguments":{},"body":{},"_meta":{"progressToken":1},"task":{},"requestState":"s","inputResponses":{}}`:   `{"a":0}`,
	`{"task_id":1,"body":"Ship it."}`:           `{"task_id":1,"body":"Ship it."}`,
	`{"body":"{unfinished"}`:                    `{"body":"{unfinished"}`,
	`{"body":"null"}`:                           `{"body":"null"}`,
	`{"body":"[]"}`:                             `{"body":"[]"}`,
	`{"body":[1]}`:                              `{"body":[1]}`,
	`{"arguments":{"body":"{\"a\":1}"}}`:        `{"body":"{\"a\":1}"}`,
	`{"arguments":{"a":1},"arguments":{"a":2}}`: `{"a":1,"a":2}`,
	`{"arguments":"{\"a\":","input":{"a":2}}`:   "InvalidJson",
	`{"arguments":[1],"a":0}`:                   "InvalidArgument",
	`{"_meta":{"input":7}}`:                     "InvalidArgument",
}

func TestArgumentsComeFromTheFirstCarrierThatIsNotEmpty(t *testing.T) {
	for sent, want := range extractions {
		params, err := wire.ParseObject([]byte(sent))
		if got := extract(t, params); err != nil || got != want {
			t.Errorf("%s\n got %s (%v)\nwant %s", sent, got, err, want)
		}
	}
}

func FuzzArgumentExtraction(f *testing.F) {
	for sent := range extractions {
		f.Add([]byte(sent))
	}
	f.Add([]byte(`{"a": "\n\u0000\u2028\\ я <"}`))
	f.Fuzz(func(t *testing.T, sent []byte) {
		for _, r := range []*request{parseRequest(sent), parseRequest([]byte(`{"id":"1","params":` + string(sent) + `}`)), oversized(sent)} {
			extract(t, r.params)
			if r.isForTools() && !json.Valid(r.forwarded(r.id)) {
				t.Fatalf("mcp-go would get %s", r.forwarded(r.id))
			}
			r.refusal, r.failure = &refusal{uri: string(sent)}, fault.From(r.problem)
			if response := r.appendRefusal(nil); !json.Valid(response) || bytes.Count(response, []byte("\n")) != 1 {
				t.Fatalf("the response is not one line of JSON: %s", response)
			}
		}
		object, err := wire.ParseObject(sent)
		if err != nil || len(object) == 0 {
			return
		}
		want, _ := encode(object)
		if quick, quoted := appendAsText(nil, want), appendQuoted(nil, want); !bytes.Equal(quick, quoted) {
			t.Fatalf("as text it is %s, want %s", quick, quoted)
		}
		for _, value := range []any{object, string(sent)} {
			positions := []wire.Member{
				{Name: "_meta", Value: wire.Members{{Name: "arguments", Value: value}}},
				{Name: "_meta", Value: wire.Members{{Name: "input", Value: value}}},
			}
			for _, carrier := range carriers {
				positions = append(positions, wire.Member{Name: carrier, Value: value})
			}
			for _, position := range positions {
				if got := extract(t, wire.Members{{Name: "name", Value: "t"}, {Name: "stray", Value: true}, position}); got != string(want) {
					t.Fatalf("in %s, %s came out as %s", position.Name, want, got)
				}
			}
		}
	})
}
