package history

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"github.com/project-apps/project-apps/internal/engine/store"
)

// An update that changes a small part of a long value is stored as a patch. The new value is built from a
// base, which is an earlier value kept whole, and the old value from the new one. So reading an entry takes
// one base, however many edits came before it.
const (
	// shortestPatched is the length of JSON below which a value is stored whole.
	shortestPatched = 1024
	// An edit is small while its delta is under a third of the value.
	smallEditRatio = 3
)

// base is a whole value, as JSON.
type base struct {
	ID, WorkspaceID int64
	Kind            string
	RecordID        int64
	Field, Content  string
}

func (base) TableName() string { return "change_bases" }

type patch struct {
	Base int64 `json:"base"`
	New  delta `json:"new"`
	Old  delta `json:"old"`
}

func (e *Entry) mayBePatched() bool {
	return e.Action == Update && len(e.Old) >= shortestPatched && len(e.New) >= shortestPatched
}

// shrink replaces a row's long, slightly changed values with patches.
func (r *row) shrink(c *store.Conn) error {
	if !r.mayBePatched() {
		return nil
	}
	patches := map[string]patch{}
	for field, value := range gjson.Parse(r.New).Map() {
		old, now := gjson.Get(r.Old, field).Raw, value.Raw
		// The names of linked records stay whole, where erasing one of those records finds them.
		if len(now) < shortestPatched || gjson.Get(r.Undo, "links."+field).Exists() {
			continue
		}
		p := patch{Old: diff(now, old)}
		if p.Old.size()*smallEditRatio > len(old) {
			continue
		}
		var err error
		if p.Base, p.New, err = r.fromBase(c, field, now, p.Old.size()); err != nil {
			return err
		}
		patches[field] = p
		r.Old, r.New = WithValue(r.Old, field, "null"), WithValue(r.New, field, "null")
	}
	if len(patches) == 0 {
		return nil
	}
	encoded, err := json.Marshal(patches)
	r.Patches = string(encoded)
	return err
}

// fromBase builds a value from the field's latest base, or makes it the next base once it has drifted too far.
func (r *row) fromBase(c *store.Conn, field, value string, editSize int) (baseID int64, d delta, err error) {
	var latest base
	next := base{WorkspaceID: r.WorkspaceID, Kind: r.Kind, RecordID: r.RecordID, Field: field}
	if err := c.ORM().Where(&next).Order("id DESC").Limit(1).Find(&latest).Error; err != nil {
		return 0, nil, err
	}
	// After n edits of this size the delta is n times as big, and all n together have taken n²/2 times as much.
	// A new base pays once that sum has reached the size of the value.
	if d = diff(latest.Content, value); latest.ID != 0 && d.size()*d.size() <= 2*editSize*len(value) {
		return latest.ID, d, nil
	}
	next.Content = value
	err = c.Create(&next)
	return next.ID, delta{{Length: len(value)}}, err
}

// expand puts a row's patched values back.
func (r *reader) expand(stored *row) error {
	if stored.Patches == "" {
		return nil
	}
	var patches map[string]patch
	if err := json.Unmarshal([]byte(stored.Patches), &patches); err != nil {
		return err
	}
	stored.patched = stored.Patches
	for field, p := range patches {
		if r.lastBase.ID != p.Base {
			r.lastBase = base{}
			if err := r.c.ORM().Take(&r.lastBase, p.Base).Error; err != nil {
				return err
			}
		}
		now, newErr := p.New.apply(r.lastBase.Content)
		old, oldErr := p.Old.apply(now)
		if err := cmp.Or(newErr, oldErr); err != nil {
			return err
		}
		stored.Old, stored.New = WithValue(stored.Old, field, old), WithValue(stored.New, field, now)
	}
	return nil
}
