package store

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// stagedTable keeps what a stage has written to one table. A temporary view under the table's name shows that
// together with the snapshot's rows.
type stagedTable struct {
	name string
	// added and changed are its temporary tables. Changed has whole rows, and is "" until there is one.
	added, changed string
	// definition is the table's columns, and indexes are its indexes' statements, taken apart by indexStatement.
	definition string
	indexes    [][]string
	// changedColumns are those that any of the changed rows differs in.
	changedColumns []string
	// indexed has the temporary tables that have got their indexes.
	indexed []string

	insert string
	ids    reservedIDs
}

var indexStatement = regexp.MustCompile(`(?s)^(CREATE (?:UNIQUE )?INDEX) [^(]*(\(.*)$`)

func (s *sqliteStage) find(name string) *stagedTable {
	for _, t := range s.tables {
		if t.name == name {
			return t
		}
	}
	return nil
}

func (s *sqliteStage) table(name string) (*stagedTable, error) {
	if t := s.find(name); t != nil {
		return t, nil
	}
	const definitions = "SELECT sql FROM main.sqlite_schema WHERE tbl_name = ? AND type IN ('table', 'index') AND sql IS NOT NULL ORDER BY type DESC"
	statements, err := Column[string](s.own, definitions, name)
	if len(statements) == 0 || err != nil {
		return nil, cmp.Or(err, fmt.Errorf("there is no table %s", name))
	}
	// A temporary table with AUTOINCREMENT would bring an sqlite_sequence of its own, which hides the database's.
	_, columns, _ := strings.Cut(strings.Replace(statements[0], " AUTOINCREMENT", "", 1), "(")
	t := &stagedTable{name: name, added: "added_" + name, definition: "(" + columns}
	for _, statement := range statements[1:] {
		t.indexes = append(t.indexes, indexStatement.FindStringSubmatch(statement))
	}
	s.tables = append(s.tables, t)
	return t, s.extend(t, t.added)
}

// extend makes one of a table's temporary tables, and has the view show it.
func (s *sqliteStage) extend(t *stagedTable, with string) error {
	rows := fmt.Sprintf("SELECT * FROM main.%q", t.name)
	if t.changed != "" {
		rows += fmt.Sprintf(" WHERE id NOT IN (SELECT id FROM %[1]q) UNION ALL SELECT * FROM %[1]q", t.changed)
	}
	_, err := s.own.Exec(fmt.Sprintf("CREATE TEMP TABLE %q %s; DROP VIEW IF EXISTS temp.%[3]q; CREATE TEMP VIEW %[3]q AS %s UNION ALL SELECT * FROM %q",
		with, t.definition, t.name, rows, t.added))
	return err
}

func (s *sqliteStage) insert(table string, columns []string, values []any) error {
	t, err := s.table(table)
	if err != nil {
		return err
	}
	if t.insert == "" {
		t.insert = InsertInto(t.added, columns)
	}
	_, err = s.own.Exec(t.insert, values...)
	return err
}

func (s *sqliteStage) update(table string, id int64, columns []string, values []any) error {
	t, err := s.table(table)
	if err != nil {
		return err
	}
	values = append(slices.Clip(values), id)
	if found, err := s.own.Exec(updateOf(t.added, columns), values...); found > 0 || err != nil {
		return err
	}
	if t.changed == "" {
		t.changed = "changed_" + table
		if err := s.extend(t, t.changed); err != nil {
			return err
		}
	}
	for _, column := range columns {
		if !slices.Contains(t.changedColumns, column) {
			t.changedColumns = append(t.changedColumns, column)
		}
	}
	if _, err := s.own.Exec(`INSERT INTO "`+t.changed+`" SELECT * FROM main."`+table+`" WHERE id = ? ON CONFLICT (id) DO NOTHING`, id); err != nil {
		return err
	}
	_, err = s.own.Exec(updateOf(t.changed, columns), values...)
	return err
}

func (s *sqliteStage) indexRows(table string) error {
	t := s.find(table)
	if t == nil {
		return nil
	}
	if err := s.index(t, t.added); err != nil || t.changed == "" {
		return err
	}
	return s.index(t, t.changed)
}

func (s *sqliteStage) index(t *stagedTable, temporary string) error {
	if slices.Contains(t.indexed, temporary) {
		return nil
	}
	t.indexed = append(t.indexed, temporary)
	for i, parts := range t.indexes {
		if _, err := s.own.Exec(fmt.Sprintf(`%s temp."%s_%d" ON %q %s`, parts[1], temporary, i, temporary, parts[2])); err != nil {
			return err
		}
	}
	return nil
}

// sealTables sorts the new rows' index entries while no lock is held, and lets the tables' names mean the tables again.
func (s *sqliteStage) sealTables(c *Conn) error {
	for _, t := range s.tables {
		if err := s.index(t, t.added); err != nil {
			return err
		}
		if _, err := c.Exec(fmt.Sprintf("DROP VIEW temp.%q", t.name)); err != nil {
			return err
		}
	}
	return nil
}

func (s *sqliteStage) storeTables(c *Conn) error {
	for _, t := range s.tables {
		if err := t.ids.returnUnused(c, t.name); err != nil {
			return err
		}
		if t.changed != "" {
			const update = "UPDATE OR FAIL main.%q AS stored SET (%[2]s) = (SELECT %[2]s FROM %[3]q WHERE id = stored.id) WHERE id IN (SELECT id FROM %[3]q)"
			if _, err := c.Exec(fmt.Sprintf(update, t.name, quotedList(t.changedColumns), t.changed)); err != nil {
				return err
			}
		}
		// Between two tables that are defined alike, SQLite copies the rows and then each index's entries as they are, in order.
		if _, err := c.Exec(fmt.Sprintf("INSERT INTO main.%q SELECT * FROM %q", t.name, t.added)); err != nil {
			return err
		}
	}
	return nil
}
