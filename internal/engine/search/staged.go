package search

import (
	"strings"

	"github.com/project-apps/project-apps/internal/engine/store"
)

// Staged keeps what a staged write does to SQLite's index. The entries of new records are indexed apart, before the lock is
// taken, and join the index as one finished segment. PostgreSQL's entries need not wait, and go straight to their table.
type Staged struct {
	hasTable bool
	// built is nil unless Prepare has made a segment.
	built *segment
}

// Replace stages a record's entry, or its removal if the document is nil.
func (s *Staged) Replace(c *store.Conn, key int64, hadEntry bool, d *Document) error {
	if c.Dialect == store.Postgres {
		return Replace(c, key, hadEntry, d)
	}
	if !s.hasTable {
		if _, err := c.Exec("CREATE TEMP TABLE staged_terms (key INTEGER PRIMARY KEY, is_new, terms)"); err != nil {
			return err
		}
		s.hasTable = true
	}
	var terms any
	if d != nil {
		terms = d.terms()
	}
	_, err := c.Exec("INSERT INTO staged_terms VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET terms = excluded.terms", key, !hadEntry, terms)
	return err
}

// Prepare builds the segment.
func (s *Staged) Prepare(c *store.Conn) error {
	if !s.hasTable {
		return nil
	}
	var definition string
	if err := c.Row("SELECT sql FROM main.sqlite_schema WHERE name = 'search_index'").Scan(&definition); err != nil {
		return err
	}
	_, module, _ := strings.Cut(definition, " USING ")
	_, err := c.Exec("CREATE VIRTUAL TABLE temp.staged_index USING " + module + `;
		INSERT INTO staged_index (staged_index, rank) VALUES ('automerge', 0), ('crisismerge', 1000), ('hashsize', 4000000);
		INSERT INTO staged_index (rowid, terms) SELECT key, terms FROM staged_terms WHERE is_new AND terms IS NOT NULL;
		INSERT INTO staged_index (staged_index) VALUES ('optimize');
		CREATE INDEX temp.staged_terms_replacing ON staged_terms (key) WHERE NOT is_new`)
	if err == nil {
		s.built, err = onlySegment(c, "staged_index")
	}
	return err
}

// Store brings the index up to date. It must be the connection's first use of it.
func (s *Staged) Store(c *store.Conn) (err error) {
	if !s.hasTable {
		return nil
	}
	left, grafted := "TRUE", false
	if s.built != nil {
		if grafted, err = graft(c, "staged_index", *s.built); err != nil {
			return err
		}
	}
	if grafted {
		left = "NOT is_new"
	}
	_, err = c.Exec(`DELETE FROM search_index WHERE rowid IN (SELECT key FROM staged_terms WHERE NOT is_new);
		INSERT INTO search_index (rowid, terms) SELECT key, terms FROM staged_terms WHERE terms IS NOT NULL AND ` + left + " ORDER BY key")
	return err
}
