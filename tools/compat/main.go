// Command compat fails when the OpenAPI document or the tool catalogue breaks programs written for the last release.
// README.md in this folder says how to list a break as intended.
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const (
	releasedFolder = "released"
	intendedFile   = "intended.txt"
)

func main() {
	openAPI := flag.String("openapi", "../../gen/openapi.yaml", "today's OpenAPI `document`")
	program := flag.String("program", "../../bin/project-apps", "today's `binary`, which is asked for its tools")
	changelog := flag.String("changelog", "../../CHANGELOG.md", "the `file` with the upgrade steps")
	release := flag.Bool("release", false, "keep today's documents as the released ones, and empty "+intendedFile)
	flag.Parse()

	today, err := readDocuments(*openAPI, *program)
	switch {
	case err != nil:
	case *release:
		err = keepAsReleased(today)
	default:
		err = check(today, *changelog)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// documents are OpenAPI documents, by the name of the file that keeps each one's released form.
type documents map[string][]byte

func readDocuments(openAPI, program string) (documents, error) {
	rest, err := os.ReadFile(openAPI)
	if err != nil {
		return nil, err
	}
	profiles, err := askForProfiles(program)
	if err != nil {
		return nil, err
	}
	tools, err := profiles.asOpenAPI()
	return documents{"openapi.yaml.gz": rest, "tools.json.gz": tools}, err
}

func check(today documents, changelogPath string) error {
	var found []string
	for name, document := range today {
		released, err := readCompressed(filepath.Join(releasedFolder, name))
		if err != nil {
			return err
		}
		breaks, err := findBreaks(released, document)
		if err != nil {
			return fmt.Errorf("compare with %s: %w", name, err)
		}
		found = append(found, breaks...)
	}
	intended, err := os.ReadFile(intendedFile)
	if err != nil {
		return err
	}
	changelog, err := os.ReadFile(changelogPath)
	if err != nil {
		return err
	}
	return judge(found, string(intended), string(changelog))
}

func keepAsReleased(today documents) error {
	for name, document := range today {
		var compressed bytes.Buffer
		writer := gzip.NewWriter(&compressed)
		_, err := writer.Write(document)
		if err := errors.Join(err, writer.Close()); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(releasedFolder, name), compressed.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(intendedFile, nil, 0o644)
}

func readCompressed(path string) ([]byte, error) {
	compressed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return io.ReadAll(reader)
}
