package store

import (
	"errors"
	"fmt"
	"reflect"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// keepPlans turns on SQLite's query planner stability guarantee for a driver connection. Without it, any
// statement that compares an index with a parameter, the full-text index's own included, is parsed and
// planned again on every run. The driver has no setting for this, so its handle is read by reflection.
func keepPlans(driverConn any) error {
	handle := reflect.Indirect(reflect.ValueOf(driverConn)).FieldByName("db")
	if handle.Kind() != reflect.Uintptr {
		return errors.New("the SQLite driver no longer keeps its handle in the field db")
	}
	tls := libc.NewTLS()
	defer tls.Close()
	args := libc.NewVaList(int32(1), uintptr(0))
	defer libc.Xfree(tls, args)
	if code := sqlite3.Xsqlite3_db_config(tls, uintptr(handle.Uint()), sqlite3.SQLITE_DBCONFIG_ENABLE_QPSG, args); code != sqlite3.SQLITE_OK {
		return fmt.Errorf("configure SQLite's planner: result code %d", code)
	}
	return nil
}
