package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A journal in memory makes a large write quadratic, and one that is not in memory is an open file.
func TestALargeWriteBesideAnotherKeepsLittleInMemory(t *testing.T) {
	dir := t.TempDir()
	db, err := Open(t.Context(), Config{DataDir: dir})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	w, text := db.backend.(*sqliteBackend).writer, strings.Repeat("x", 4000)
	err = db.Write(t.Context(), 0, func(c *Conn) error {
		_, err := c.Exec(`CREATE TABLE texts (body TEXT); CREATE TABLE later (body TEXT);
			WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) INSERT INTO texts SELECT 'a' || ? FROM n`, text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	refused := errors.New("refused")
	large := &job{ctx: t.Context(), work: func(c *Conn) error {
		for row := range 1000 {
			_, err := c.Exec("UPDATE texts SET body = 'b' || ? WHERE rowid = ?", text, row+1)
			if err := errors.Join(err, c.ExecLater("INSERT INTO later VALUES (?)", text)); err != nil {
				return err
			}
		}
		if w.postponed.bytes >= mostPostponedBytes {
			t.Errorf("%d bytes of statements are waiting", w.postponed.bytes)
		}
		if !hasUnnamedFileIn(dir) {
			t.Error("the savepoint's journal is not a file in the data folder")
		}
		return refused
	}}
	err = db.Write(t.Context(), 0, func(c *Conn) error {
		return errors.Join(c.ExecLater("INSERT INTO later VALUES ('earlier')"), w.runInSavepoint(large))
	})
	if err != nil || !errors.Is(large.err, refused) {
		t.Fatalf("the earlier write got %v, and the large one %v", err, large.err)
	}
	var kept []string
	err = db.Read(t.Context(), func(c *Conn) (err error) {
		kept, err = Column[string](c, "SELECT substr(body, 1, 1) FROM texts UNION SELECT substr(body, 1, 7) FROM later ORDER BY 1")
		return err
	})
	if want := []string{"a", "earlier"}; err != nil || !slices.Equal(kept, want) {
		t.Errorf("kept %q (%v), want %q", kept, err, want)
	}
}

func hasUnnamedFileIn(dir string) bool {
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	return slices.ContainsFunc(descriptors, func(descriptor string) bool {
		target, _ := os.Readlink(descriptor)
		return strings.HasPrefix(target, dir) && strings.HasSuffix(target, "(deleted)")
	})
}
