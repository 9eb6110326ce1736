package codegen

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Stale lists the files under dir that differ from the output, are missing, or are no longer made.
func (o *Output) Stale(dir string) ([]string, error) {
	var stale []string
	for name, content := range o.Files {
		if existing, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !bytes.Equal(existing, content) {
			stale = append(stale, name)
		}
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if _, skipped := o.Skipped[name]; entry.IsDir() && (skipped || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if _, made := o.Files[name]; !made && !entry.IsDir() {
			stale = append(stale, name)
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	slices.Sort(stale)
	return stale, nil
}

// Write makes dir hold the output and nothing else. Files that are up to date are not touched.
func (o *Output) Write(dir string) error {
	stale, err := o.Stale(dir)
	if err != nil {
		return err
	}
	for _, name := range stale {
		content, made := o.Files[name]
		if made {
			err = writeFile(filepath.Join(dir, name), content)
		} else {
			err = removeWithEmptyFolders(dir, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func writeFile(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o644)
}

func removeWithEmptyFolders(dir, name string) error {
	if err := os.Remove(filepath.Join(dir, name)); err != nil {
		return err
	}
	for strings.Contains(name, "/") {
		name = name[:strings.LastIndexByte(name, '/')]
		_ = os.Remove(filepath.Join(dir, name)) // fails while the folder holds anything
	}
	return nil
}
