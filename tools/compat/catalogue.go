package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/tidwall/gjson"
)

// catalogue holds each profile's tools, as tools/list gives them.
type catalogue map[string][]gjson.Result

const fullProfile = "full"

// askForProfiles reads the catalogue from the program itself, so it is what agents see however it was generated.
func askForProfiles(program string) (profiles catalogue, err error) {
	folder, err := os.MkdirTemp("", "compat-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()

	toolsets, err := ask(program, folder, fullProfile, "tools/call", `{"name":"project_apps_toolsets"}`)
	if err != nil {
		return nil, err
	}
	profiles = catalogue{}
	for _, name := range gjson.Get(toolsets.Get("content.0.text").String(), "profiles.#.name").Array() {
		list, err := ask(program, folder, name.String(), "tools/list", "{}")
		if err != nil {
			return nil, err
		}
		profiles[name.String()] = list.Get("tools").Array()
	}
	if len(profiles) == 0 {
		return nil, fmt.Errorf("the tool toolsets names no profile: %s", toolsets.Raw)
	}
	return profiles, nil
}

const handshake = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
	`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"compat","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

// ask sends one request over stdio, and returns its result.
func ask(program, folder, profile, method, params string) (gjson.Result, error) {
	var log bytes.Buffer
	cmd := exec.CommandContext(context.Background(), program, "mcp", "--data-dir", folder, "--profile", profile)
	cmd.Env = []string{} // the developer's own settings could name a real database
	cmd.Stdin = strings.NewReader(handshake + fmt.Sprintf(`{"jsonrpc":"2.0","id":2,"method":%q,"params":%s}`+"\n", method, params))
	cmd.Stderr = &log
	answers, err := cmd.Output()
	result := gjson.GetBytes(answers, "..#(id==2).result")
	if err == nil && !result.Exists() {
		err = errors.New("no result")
	}
	if err != nil {
		return result, fmt.Errorf("ask %s for %s: %w\n%s%s", program, method, err, answers, log.Bytes())
	}
	return result, nil
}

type object = map[string]any

// asOpenAPI lets oasdiff compare tools. A tool is a route whose body is its arguments, and its place in a profile is another route.
func (c catalogue) asOpenAPI() ([]byte, error) {
	content := func(schema gjson.Result) object { return object{"application/json": object{"schema": schema.Value()}} }
	paths, fullInputs := object{}, map[string]string{}
	for _, tool := range c[fullProfile] {
		name, input, answer := tool.Get("name").String(), tool.Get("inputSchema"), object{"description": ""}
		if output := tool.Get("outputSchema"); output.Exists() {
			answer["content"] = content(output)
		}
		paths["/tools/"+name] = object{"post": object{"requestBody": object{"content": content(input)}, "responses": object{"200": answer}}}
		fullInputs[name] = input.Raw
	}
	for profile, tools := range c {
		for _, tool := range tools {
			name, input, route := tool.Get("name").String(), tool.Get("inputSchema"), object{}
			// A profile may narrow a tool's arguments. The others are left out, so that one break is not reported for every profile.
			if input.Raw != fullInputs[name] {
				route["requestBody"] = object{"required": true, "content": content(input)}
			}
			paths["/profiles/"+profile+"/"+name] = object{"post": route}
		}
	}
	return json.MarshalIndent(object{"openapi": "3.1.0", "info": object{"title": "Tools", "version": "1"}, "paths": paths}, "", " ")
}
