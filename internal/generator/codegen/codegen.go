// Package codegen turns a schema into the files of gen/. It knows nothing of any one product.
package codegen

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"path"
	"slices"
	"sync"
	"text/template"

	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/generator/spec"
	"github.com/project-apps/project-apps/templates"
)

// Marker is in every generated file.
const Marker = spec.Marker

// Job is one run of the generator.
type Job struct {
	Schema *schema.Schema
	// Package is the import path of the folder that the files go to.
	Package string
	// Root is the project's folder, where the SDK's tools are. Empty means the server's code only, with no SDKs.
	Root string
}

// Output is what a run made. The targets fill it at the same time.
type Output struct {
	// Files holds content by slash-separated path under the output folder.
	Files map[string][]byte
	// Skipped says why some folders could not be made on this machine. Their files stay as they are.
	Skipped map[string]string

	mu sync.Mutex
}

// Generate makes every file, in memory. The same job always gives the same bytes.
// Spec.Explain gives its errors their places.
func Generate(job Job) (*Output, error) {
	targets := []func(Job, *Output) error{generateModel, generateOperations, generateREST, generateMCP}
	if job.Root != "" {
		targets = append(targets, generateSDKs)
	}
	out := &Output{Files: map[string][]byte{}, Skipped: map[string]string{}}
	problems := make([]error, len(targets))
	var running sync.WaitGroup
	for i, target := range targets {
		running.Go(func() { problems[i] = target(job, out) })
	}
	running.Wait()
	return out, errors.Join(checkTypeNames(job.Schema), checkGoNames(job.Schema, out), errors.Join(problems...))
}

func (o *Output) add(file string, content []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.Files[file] = content
}

func (o *Output) skip(folder, reason string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.Skipped[folder] = reason
}

// addGo renders a template of Go source, marks it and formats it.
func (o *Output) addGo(file, templateName string, data any, extra ...template.FuncMap) error {
	source, err := render(templateName, data, extra...)
	if err != nil {
		return err
	}
	formatted, err := format.Source(slices.Concat([]byte("// "+Marker+"\n\n"), source))
	if err != nil {
		return fmt.Errorf("%s made broken Go: %w", templateName, err)
	}
	o.add(file, formatted)
	return nil
}

// render runs a template, such as go/model.go.tmpl, with the common functions and any extra ones.
func render(name string, data any, extra ...template.FuncMap) ([]byte, error) {
	t := template.New(path.Base(name)).Option("missingkey=error").Funcs(functions)
	for _, more := range extra {
		t.Funcs(more)
	}
	if _, err := t.ParseFS(templates.FS, name); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err := t.Execute(&text, data)
	return text.Bytes(), err
}
