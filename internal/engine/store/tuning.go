package store

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// The two settings in this file only save time, and the driver offers neither. Without them the server goes on.

// enlargeJournalBuffer keeps a savepoint's journal in memory up to 120 KiB. An ordinary write just outgrows
// SQLite's 64 KiB, and then costs a quarter more. From 128 KiB up, SQLite fails to move the journal to its file.
// The setting is for the whole process, and is taken only before the first connection.
var enlargeJournalBuffer = sync.OnceValue(func() error {
	return configure(func(tls *libc.TLS, args uintptr) int32 {
		return sqlite3.Xsqlite3_config(tls, sqlite3.SQLITE_CONFIG_STMTJRNL_SPILL, args)
	}, int32(120<<10))
})

// keepPlans turns on SQLite's query planner stability guarantee for a driver connection. Without it, any
// statement that compares an index with a parameter, the full-text index's own included, is parsed and
// planned again on every run, and reads take three times as long. The connection's handle is a private field.
func keepPlans(driverConn any) error {
	handle := reflect.Indirect(reflect.ValueOf(driverConn)).FieldByName("db")
	if handle.Kind() != reflect.Uintptr {
		return errors.New("the SQLite driver no longer keeps its handle in the field db")
	}
	return configure(func(tls *libc.TLS, args uintptr) int32 {
		return sqlite3.Xsqlite3_db_config(tls, uintptr(handle.Uint()), sqlite3.SQLITE_DBCONFIG_ENABLE_QPSG, args)
	}, int32(1), uintptr(0))
}

// configure calls one of SQLite's C functions that take a list of arguments.
func configure(call func(tls *libc.TLS, args uintptr) int32, args ...any) error {
	tls := libc.NewTLS()
	defer tls.Close()
	list := libc.NewVaList(args...)
	defer libc.Xfree(tls, list)
	if code := call(tls, list); code != sqlite3.SQLITE_OK {
		return fmt.Errorf("SQLite refused the setting with the result code %d", code)
	}
	return nil
}
