package operation

import (
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/engine/history"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
)

// reliance is what a staged write has read without the lock. Under the lock, history tells whether any of it has changed.
type reliance struct {
	tx *Tx
	// lastEntry was the newest when the write began.
	lastEntry int64
	// kinds has what was read of each resource, by its name.
	kinds map[string]*readOfKind
	// stillHold are the reads that history tells nothing of.
	stillHold []stillHolds
}

type stillHolds func(*store.Conn) (bool, error)

type readOfKind struct {
	t *table
	// ids are those of the records that were read, or asked for by id. They are false for those read only as a link's target.
	ids map[int64]bool
	// namesOfAll and linksOfAll are set once the write rests on which records there are, and on that much of each.
	namesOfAll, linksOfAll bool
	// conditions are what else was asked for. Once they are too many to try again, all is set instead.
	conditions []Condition
	all        bool
	// lookups counts the queries that needed an index.
	lookups int
}

func (r *reliance) of(t *table) *readOfKind {
	if r.kinds[t.Name] == nil {
		if r.kinds == nil {
			r.kinds = map[string]*readOfKind{}
		}
		r.kinds[t.Name] = &readOfKind{t: r.tx.Engine.table(t.Name), ids: map[int64]bool{}}
	}
	return r.kinds[t.Name]
}

func (k *readOfKind) addID(id int64, whole bool) { k.ids[id] = whole || k.ids[id] }

// isChangedBy leaves the conditions aside.
func (k *readOfKind) isChangedBy(e *history.Entry) bool {
	whole, wasRead := k.ids[e.RecordID]
	changes := func(name string) bool { return e.Action != history.Update || gjson.Get(e.New, name).Exists() }
	return k.all || whole || k.namesOfAll && (changes(schema.Slug) || changes(k.t.TitleField)) ||
		(wasRead || k.linksOfAll) && slices.ContainsFunc(k.t.asTarget.whole.fields, func(f *schema.Field) bool { return changes(f.Name) })
}

func (k *readOfKind) add(where Condition) {
	const mostConditions = 500
	switch {
	case k.all, len(k.conditions) > 0 && reflect.DeepEqual(where, k.conditions[len(k.conditions)-1]):
	case len(k.conditions) == mostConditions:
		k.all, k.conditions = true, nil
	default:
		k.conditions = append(k.conditions, where)
	}
}

// relyOn notes that the write rests on which records meet a condition. It lands a stage where history could not tell.
func (r reader) relyOn(where Condition) error {
	s := r.tx.staged()
	if s == nil {
		return nil
	}
	if r.Raw || strings.Contains(where.SQL, "SELECT") {
		return r.tx.conn.Land()
	}
	k := s.read.of(r.table)
	if where.SQL == hasID {
		if id, isID := where.Args[0].(int64); isID {
			last, err := r.tx.conn.Stage().LastID(r.Table)
			if id <= last { // the caller cannot have meant a record that is made later
				k.addID(id, !r.readsTargets())
			}
			return err
		}
	}
	if r.readsTargets() && where.SQL == hasSlug {
		k.linksOfAll = true
	} else {
		k.add(where)
	}
	const mostScans = 16
	if k.lookups++; k.lookups > mostScans {
		return r.tx.conn.Stage().Index(r.Table)
	}
	return nil
}

func (r reader) relyOnRecords(records []record.Record) {
	if s := r.tx.staged(); s != nil {
		k := s.read.of(r.table)
		for _, read := range records {
			k.addID(read.RecordMeta().ID, !r.readsTargets())
		}
	}
}

func (t *table) readsTargets() bool { return t.asTarget == nil }

// Names is the transaction, for SQL that reads the ids, slugs and titles of the resource's records in the workspace, and nothing else.
// Unlike Tx.SQL, it does not make a long write take its lock.
func (rs Records) Names() *store.Conn {
	r := rs.reader
	if s := r.tx.staged(); s != nil && !r.Raw {
		s.read.of(r.table).namesOfAll = true
		return r.tx.conn.Snapshot()
	}
	return r.tx.conn
}

// Unchanging runs a quick read of something other than records. Unlike one on Tx.SQL, it does not make a long write take its lock.
// It runs again then, and the write starts over if the answer differs.
func Unchanging[T any](tx *Tx, read func(*store.Conn) (T, error)) (T, error) {
	before, err := read(tx.conn.Snapshot())
	if s := tx.staged(); s != nil {
		s.read.stillHold = append(s.read.stillHold, func(c *store.Conn) (bool, error) {
			now, err := read(c)
			return reflect.DeepEqual(before, now), err
		})
	}
	return before, err
}

// check gives store.ErrStale unless the write would have read the same under the lock.
func (r *reliance) check(c *store.Conn) error {
	for _, holds := range slices.Concat([]stillHolds{r.callerIsTheSame, r.recordsAreTheSame}, r.stillHold) {
		if same, err := holds(c); err != nil {
			return err
		} else if !same {
			return store.ErrStale
		}
	}
	return nil
}

func (r *reliance) callerIsTheSame(c *store.Conn) (bool, error) {
	current, err := r.tx.Caller.Confirm(c)
	if err != nil {
		return false, err
	}
	before, now := *r.tx.Caller, *current
	before.Reload, now.Reload = nil, nil
	return reflect.DeepEqual(before, now), nil
}

func (r *reliance) recordsAreTheSame(c *store.Conn) (bool, error) {
	written := map[*readOfKind][]int64{}
	err := history.EachAfter(c, r.tx.WorkspaceID(), r.lastEntry, func(e *history.Entry) error {
		k := r.kinds[e.Kind]
		switch {
		case e.Action == history.Erase, r.showsChanged(e), k != nil && k.isChangedBy(e):
			return store.ErrStale
		case k != nil && len(k.conditions) > 0:
			written[k] = append(written[k], e.RecordID)
		}
		return nil
	})
	if err != nil {
		return false, err
	}
	for k, ids := range written {
		among := Where(c.In("t.id", ids))
		for _, where := range k.conditions {
			where = Where("t.workspace_id = ?", r.tx.WorkspaceID()).And(among, where)
			err := c.Each(k.t.whole.sql+where.SQL, where.Args, func(*store.Rows) error { return store.ErrStale })
			if err != nil {
				return false, err
			}
		}
	}
	return true, nil
}

// showsChanged reports whether an entry renames a record of a kind whose slugs or names were read with other records.
func (r *reliance) showsChanged(e *history.Entry) bool {
	t := r.tx.Engine.tables[e.Kind]
	return t != nil && e.Action == history.Update && slices.ContainsFunc(t.Referrers, func(ref *schema.Ref) bool {
		shown := schema.Slug
		if ref.JoinTable != "" {
			shown = t.TitleField
		}
		return r.kinds[ref.Source.Name] != nil && gjson.Get(e.New, shown).Exists()
	})
}
