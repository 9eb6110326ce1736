package store

import "github.com/jackc/pgx/v5"

// InFew is In for a few ids, by a key that finds them whatever they are. It hides them from PostgreSQL's planner, which would
// otherwise plan the query again for each call, and take longer over that than over running it.
func (c *Conn) InFew(column string, ids []int64) (condition string, arg any) {
	if c.Dialect != Postgres {
		return c.In(column, ids)
	}
	return column + " = ANY((SELECT ?::bigint[])::bigint[])", ids
}

// PlannedAnew gives a query's arguments in a form that has PostgreSQL plan it for these very values. It otherwise settles on
// one plan for all values, and that of a common value reads the whole table for a rare one. SQLite's plans do not depend on values.
func (c *Conn) PlannedAnew(args []any) []any {
	if c.Dialect != Postgres {
		return args
	}
	return append([]any{pgx.QueryExecModeCacheDescribe}, args...)
}
