package store

import (
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
)

var errLocked = errors.New("the database stayed locked")

// explain turns the failures that an operator can mend into errors that say so.
func explain(err error) error {
	if err == nil {
		return nil
	}
	if _, explained := errors.AsType[*fault.Error](err); explained {
		return err
	}
	liteCode, postgresCode := sqliteCode(err), postgresCode(err)
	switch {
	case liteCode == sqlite3.SQLITE_FULL, postgresCode == "53100":
		return unavailable(err, lang.M("The database's disk is full, so nothing was written."),
			lang.M("Free some space on the server, then send the request again."))
	case liteCode == sqlite3.SQLITE_IOERR, liteCode == sqlite3.SQLITE_READONLY:
		return unavailable(err, lang.M("The database's file cannot be written; its disk may be full or read-only."),
			lang.M("Check the server's disk, then send the request again."))
	case locked(err), postgresCode == "55P03", postgresCode == deadlock:
		return unavailable(err, lang.M("The database is locked by another process or by a long write, so nothing was written."),
			lang.M("Send the request again once that has finished."))
	case strings.HasPrefix(postgresCode, "57P"), strings.HasPrefix(postgresCode, "08"), disconnected(err):
		return unavailable(err, lang.M("The database cannot be reached."),
			lang.M("Send the request again; give a write the same idempotency key so that it happens once."))
	}
	return err
}

// sqliteError is a failure of a session, or of the driver that migrations use.
type sqliteError interface {
	error
	Code() int
}

func sqliteCode(err error) int {
	if failure, ok := errors.AsType[sqliteError](err); ok {
		return failure.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

const deadlock = "40P01"

func postgresCode(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

func locked(err error) bool {
	return err != nil && (errors.Is(err, errLocked) || sqliteCode(err) == sqlite3.SQLITE_BUSY)
}

func noDatabase(message string) error {
	return fault.New(fault.NotFound, message, "Give the --data-dir or --database-url that the server uses. To make a new database, run serve or migrate.")
}

func disconnected(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	return network || connecting || errors.Is(err, driver.ErrBadConn) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, pgconn.ErrConnClosed)
}

func unavailable(cause error, message, hint lang.Message) error {
	return fault.New(fault.InternalError, message, hint).WithStatus(http.StatusServiceUnavailable).Because(cause)
}
