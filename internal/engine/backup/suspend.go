package backup

import "github.com/project-apps/project-apps/internal/engine/store"

// manyIDs marks a table whose indexes are quicker to build once its rows are in than to keep up row by row.
const manyIDs = 2000

// Each of these queries gives pairs of statements: one that takes something away, and one that brings it back.
const (
	sqliteTriggers   = `SELECT 'DROP TRIGGER "' || replace(name, '"', '""') || '"', sql FROM sqlite_schema WHERE type = 'trigger' ORDER BY rowid`
	postgresTriggers = `SELECT format('ALTER TABLE %I DISABLE TRIGGER %I', relname, tgname), format('ALTER TABLE %I ENABLE TRIGGER %I', relname, tgname)
		FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid
		WHERE NOT tgisinternal AND tgenabled = 'O' AND relnamespace = quote_ident(current_schema())::regnamespace`

	// They come back in their order, by which SQLite chooses between indexes that look equally good.
	sqliteIndexes = `SELECT 'DROP INDEX "' || replace(name, '"', '""') || '"', sql FROM sqlite_schema
		WHERE type = 'index' AND tbl_name = ? AND sql IS NOT NULL ORDER BY rowid`
	// While a row refers to one that is yet to come, SQLite looks for those that refer to each new one. These pairs add an index for that.
	sqliteOwnReferences = `SELECT format('CREATE INDEX restoring_%d ON "%w" ("%w") WHERE "%w" IS NOT NULL', id, "table", "from", "from"),
		format('DROP INDEX restoring_%d', id) FROM pragma_foreign_key_list(?1) WHERE "table" = ?1 AND seq = 0`

	// PostgreSQL checks a new reference with one join, and an existing one with a query for each row.
	postgresIndexesAndReferences = `WITH t AS (SELECT to_regclass(quote_ident(?)) AS id)
		SELECT format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid) FROM pg_index, t
		WHERE indrelid = t.id AND NOT EXISTS (SELECT 1 FROM pg_constraint WHERE conindid = indexrelid)
		UNION ALL
		SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', t.id, conname), format('ALTER TABLE %s ADD CONSTRAINT %I %s', t.id, conname, pg_get_constraintdef(oid))
		FROM pg_constraint, t WHERE conrelid = t.id AND contype = 'f'`
)

// suspend runs the first statement of each pair that a query gives, and returns the second ones.
func suspend(c *store.Conn, query string, args ...any) (resume []string, err error) {
	var off []string
	err = c.Each(query, args, func(rows *store.Rows) error {
		off, resume = append(off, ""), append(resume, "")
		return rows.Scan(&off[len(off)-1], &resume[len(resume)-1])
	})
	if err != nil {
		return nil, err
	}
	return resume, execAll(c, off...)
}

func suspending(c *store.Conn, work func() error, query string, args ...any) error {
	resume, err := suspend(c, query, args...)
	if err == nil {
		err = work()
	}
	if err != nil {
		return err
	}
	return execAll(c, resume...)
}

// withoutTriggers runs work while no trigger fires: what triggers wrote is in the backup already.
func withoutTriggers(c *store.Conn, work func() error) error {
	if c.Dialect == store.Postgres {
		return suspending(c, work, postgresTriggers)
	}
	return suspending(c, work, sqliteTriggers)
}

// withoutSQLiteIndexes fills a large table, and then builds its indexes. Readers keep theirs, in their snapshot.
func withoutSQLiteIndexes(c *store.Conn, t table, fill func() error) error {
	if c.Dialect != store.SQLite || t.LastID < manyIDs {
		return fill()
	}
	return suspending(c, func() error { return suspending(c, fill, sqliteOwnReferences, t.Name) }, sqliteIndexes, t.Name)
}

// withoutPostgresIndexes fills all tables, and then builds the large ones' indexes and checks their references. It locks
// readers out, so it is only for a database that holds no data.
func withoutPostgresIndexes(c *store.Conn, tables []table, fill func() error) error {
	switch {
	case c.Dialect != store.Postgres || len(tables) == 0:
		return fill()
	case tables[0].LastID < manyIDs:
		return withoutPostgresIndexes(c, tables[1:], fill)
	}
	return suspending(c, func() error { return withoutPostgresIndexes(c, tables[1:], fill) }, postgresIndexesAndReferences, tables[0].Name)
}

// withoutPostgresSearch fills the search table, and then builds its index.
func withoutPostgresSearch(c *store.Conn, fill func() error) error {
	if c.Dialect != store.Postgres {
		return fill()
	}
	return suspending(c, fill, postgresIndexesAndReferences, searchTable)
}
