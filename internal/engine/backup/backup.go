// Package backup copies a whole database to a file and back, on SQLite and PostgreSQL alike.
// It learns the tables from the database, so a new table needs no change here.
package backup

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/privatefile"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// Installation is a database, and what this release knows about it.
type Installation struct {
	DB         *store.DB
	Migrations fs.FS
	// Product keeps the backups of different specs apart.
	Product string
	Release string
	// Rebuild makes again what follows from the records and is not in a backup, such as the search index.
	Rebuild func(context.Context, *store.Conn) error
}

// Summary describes a backup.
type Summary struct {
	CreatedAt record.Time
	Rows      int64
}

// Save writes one snapshot of the database. The path holds either what it held before, or the whole backup.
func (i Installation) Save(ctx context.Context, path string) (summary Summary, err error) {
	version, err := i.DB.Version(ctx)
	if err != nil {
		return summary, fault.New(fault.InternalError, "The database holds nothing to back up, or cannot be read.",
			"Give the --data-dir or --database-url that the server uses.").Because(err)
	}
	if _, err := i.isOlder("The database", version); err != nil {
		return summary, err
	}
	if err := refuseOtherFile(path); err != nil {
		return summary, err
	}
	err = privatefile.Write(path, func(out io.Writer) error {
		return i.DB.Read(ctx, func(c *store.Conn) (err error) {
			summary, err = i.dump(ctx, c, out)
			return err
		})
	})
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return summary, fmt.Errorf("cannot write %s: %w", path, failure.Err)
	}
	return summary, err
}

// refuseOtherFile keeps a slip of the hand from replacing the database itself, or anything else of value.
func refuseOtherFile(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	// The name is looked at first, because closing a database's file drops this process's locks on it.
	if info.Mode().IsRegular() && filepath.Base(path) != store.FileName {
		if info.Size() == 0 || read(path, func(*reader) error { return nil }) == nil {
			return nil
		}
	}
	return fault.New(fault.InvalidArgument, path+" exists and is not a backup, so it was left as it is.", "Name another file.")
}

func (i Installation) dump(ctx context.Context, c *store.Conn, out io.Writer) (summary Summary, err error) {
	h := header{Format: formatName, Version: formatVersion, Product: i.Product, Release: i.Release, CreatedAt: record.TimeOf(time.Now())}
	if err := c.Row("SELECT max(version_id) FROM " + versionTable).Scan(&h.Schema); err != nil {
		return summary, err
	}
	if h.Tables, err = discover(c); err != nil {
		return summary, err
	}
	summary.CreatedAt = h.CreatedAt
	err = write(out, h, func(w *writer) error {
		for _, t := range h.Tables {
			rows, err := dumpTable(ctx, c, t, w)
			if err != nil {
				return fmt.Errorf("back up %s: %w", t.Name, err)
			}
			summary.Rows += rows
		}
		return nil
	})
	return summary, err
}

func dumpTable(ctx context.Context, c *store.Conn, t table, w *writer) (count int64, err error) {
	query := "SELECT " + quoteAll(t.Columns) + " FROM " + quote(t.Name)
	if t.serial != "" {
		query += " ORDER BY " + quote(t.serial)
	}
	var types []*sql.ColumnType
	err = c.Each(query, nil, func(rows *store.Rows) (err error) {
		if count++; types == nil {
			types, err = rows.ColumnTypes()
		}
		cells, readErr := rows.Cells()
		if err = cmp.Or(err, ctx.Err(), readErr); err != nil {
			return err
		}
		for at := range cells {
			if cells[at].Kind == store.Other {
				cells[at] = portable(cells[at], types[at])
			}
		}
		return w.row(cells)
	})
	if err != nil {
		return 0, err
	}
	return count, w.object(tableEnd{t.Name, count})
}

// portable gives PostgreSQL's own types the form that they have in SQLite.
func portable(cell store.Cell, column *sql.ColumnType) store.Cell {
	switch value := cell.Other.(type) {
	case time.Time:
		if column.DatabaseTypeName() == "DATE" {
			return store.Cell{Kind: store.Text, Text: string(record.DateOf(value))}
		}
		return store.Cell{Kind: store.Text, Text: string(record.TimeOf(value))}
	case bool:
		if value {
			return store.Cell{Kind: store.Integer, Int: 1}
		}
		return store.Cell{Kind: store.Integer}
	}
	return cell
}
