package store

import (
	"cmp"
	"errors"
	"maps"
	"slices"
)

// fewestCheckedOnce is how many rows pay for preparing every statement again.
const fewestCheckedOnce = 2000

// Referred has, by table, the ids that some rows refer to. They may repeat.
type Referred map[string][]int64

// CheckingReferencesOnce runs work that writes some rows of a table. Whatever it writes must refer only to the given rows.
// For many rows, those are looked for once instead of for each. SQLite then need not copy each page that a statement changes,
// and PostgreSQL saves a query for each reference. If one is missing, the database checks as usual, and so refuses.
func (c *Conn) CheckingReferencesOnce(table string, rows int, referred Referred, work func() error) (err error) {
	skip := rows >= fewestCheckedOnce
	if skip && c.Dialect == Postgres {
		skip, err = c.mayWriteAsReplica(table)
	}
	if skip && err == nil {
		skip, err = c.keep(referred)
	}
	switch {
	case err != nil:
		return err
	case !skip:
		return work()
	case c.Dialect == Postgres:
		return c.asReplica(work)
	}
	if err := c.sqlite.CheckReferences(false); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.sqlite.CheckReferences(true)) }()
	return work()
}

// keep reports whether all the rows exist, and keeps others from deleting them until the transaction ends.
// It takes the lock that PostgreSQL's own check would. SQLite has no other writer.
func (c *Conn) keep(referred Referred) (allExist bool, err error) {
	for _, table := range slices.Sorted(maps.Keys(referred)) {
		ids := slices.Compact(slices.Sorted(slices.Values(referred[table])))
		among, arg := c.In("id", ids)
		query := `SELECT id FROM "` + table + `" WHERE ` + among
		if c.Dialect == Postgres {
			query += " FOR KEY SHARE"
		}
		if found, err := Column[int64](c, query, arg); err != nil || len(found) < len(ids) {
			return false, err
		}
	}
	return true, nil
}

// mayWriteAsReplica is false where the role lacks the privilege. It is false too where a replica would skip more than the table's
// own references: an operator's triggers or rules, or references to it.
func (c *Conn) mayWriteAsReplica(table string) (bool, error) {
	const ask = `SELECT current_setting('session_replication_role') = 'origin' AND NOT relhasrules
			AND NOT EXISTS (SELECT 1 FROM pg_trigger WHERE tgrelid = pg_class.oid AND NOT tgisinternal)
			AND NOT EXISTS (SELECT 1 FROM pg_constraint WHERE confrelid = pg_class.oid),
			current_setting('is_superuser') = 'on', current_setting('server_version_num')::int >= 150000
		FROM pg_class WHERE oid = quote_ident(?)::regclass`
	var harmless, allowed, grantable bool
	err := c.Row(ask, table).Scan(&harmless, &allowed, &grantable)
	if err == nil && !allowed && grantable {
		err = c.Row("SELECT has_parameter_privilege('session_replication_role', 'SET')").Scan(&allowed)
	}
	return harmless && allowed, err
}

// asReplica is PostgreSQL's only way to skip the checks. The setting ends with the transaction, so a pooler cannot pass it on.
func (c *Conn) asReplica(work func() error) error {
	if _, err := c.Exec("SET LOCAL session_replication_role = replica"); err != nil {
		return err
	}
	err := work()
	_, resetErr := c.Exec("SET LOCAL session_replication_role = origin")
	return cmp.Or(err, resetErr)
}
