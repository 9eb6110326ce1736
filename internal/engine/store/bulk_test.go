package store_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
)

func openWithLines(t *testing.T) *store.DB {
	t.Helper()
	schema := &fstest.MapFile{Data: []byte("-- +goose Up\nCREATE TABLE lines (number BIGINT PRIMARY KEY, words TEXT, follows BIGINT REFERENCES lines (number));\n")}
	return storetest.Open(t, fstest.MapFS{"sqlite/00001_lines.sql": schema, "postgres/00001_lines.sql": schema})
}

func insertLineLater(c *store.Conn, number int64, words string) error {
	now := func() error {
		_, err := c.Exec("INSERT INTO lines (number, words) VALUES (?, ?)", number, words)
		return err
	}
	return c.InsertLater("lines", now, func() ([]string, []any, error) { return []string{"number", "words"}, []any{number, words}, nil })
}

func TestRowsInBulkKeepTheirText(t *testing.T) {
	texts := []string{"", `\N`, `\.`, "a\tb\nc\r\nd", `back\slash\n`, "ёж", "\n\\.\n"}
	var want, got []string
	err := openWithLines(t).Write(t.Context(), 1, func(c *store.Conn) (err error) {
		bulk := c.Bulk("lines", []string{"number", "words"})
		for number := range 50 {
			want = append(want, texts[number%len(texts)])
			if err := bulk.Add([]any{int64(number), want[number]}); err != nil {
				return err
			}
		}
		if err = bulk.Flush(); err == nil {
			got, err = store.Column[string](c, "SELECT words FROM lines ORDER BY number")
		}
		return err
	})
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %q and %v, want %q", got, err, want)
	}
}

func TestRowsInsertedLaterAreSeenAndStoredOrRefusedTogether(t *testing.T) {
	db := openWithLines(t)
	wantLines := func(c *store.Conn, want int64) error {
		var got int64
		if err := c.Row("SELECT count(*) FROM lines").Scan(&got); err != nil || got == want {
			return err
		}
		return fmt.Errorf("%d lines, want %d", got, want)
	}
	err := db.Write(t.Context(), 1, func(c *store.Conn) (err error) {
		for number := int64(1); number <= 100 && err == nil; number++ {
			if err = insertLineLater(c, number, "kept"); err == nil && number == 50 {
				err = wantLines(c, 50)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	err = db.Write(t.Context(), 1, func(c *store.Conn) (err error) {
		for number := int64(150); number >= 100 && err == nil; number-- {
			err = insertLineLater(c, number, "the last is there already")
		}
		return err
	})
	if err == nil {
		t.Error("a repeated key was taken")
	}
	if err := db.Read(t.Context(), func(c *store.Conn) error { return wantLines(c, 100) }); err != nil {
		t.Error(err)
	}
}

func sendLines(c *store.Conn, from, to int64) error {
	bulk := c.Bulk("lines", []string{"number", "follows", "words"}, nil, strings.Repeat("same\t", 100))
	for number := from; number <= to; number++ {
		if err := bulk.Add([]any{number}); err != nil {
			return err
		}
	}
	return bulk.Send()
}

func TestSentRowsAreSeenAndStoredOrRefusedTogether(t *testing.T) {
	const many = 10_001
	db := openWithLines(t)
	wantMany := func(c *store.Conn) error {
		var got int64
		err := c.Row("SELECT count(*) FROM lines WHERE follows IS NULL AND words = ?", strings.Repeat("same\t", 100)).Scan(&got)
		if err == nil && got != many {
			return fmt.Errorf("%d lines, want %d", got, many)
		}
		return err
	}
	if err := db.Write(t.Context(), 1, func(c *store.Conn) error { return errors.Join(sendLines(c, 1, many), wantMany(c)) }); err != nil {
		t.Fatal(err)
	}
	for _, repeating := range [][2]int64{{-many, 1}, {many, 2 * many}} {
		if db.Write(t.Context(), 1, func(c *store.Conn) error { return sendLines(c, repeating[0], repeating[1]) }) == nil {
			t.Error("a repeated key was taken")
		}
	}
	failure := errors.New("the work failed")
	if err := db.Write(t.Context(), 1, func(c *store.Conn) error { return errors.Join(sendLines(c, -many, 0), failure) }); !errors.Is(err, failure) {
		t.Error(err)
	}
	if err := db.Read(t.Context(), wantMany); err != nil {
		t.Error(err)
	}
}
