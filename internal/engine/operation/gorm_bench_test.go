package operation_test

import (
	"errors"
	"testing"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
)

// BenchmarkAgainstGORM shows what the hand-written SQL of the hot paths gains. GORM gets less to do, since it reads no slugs or tags.
func BenchmarkAgainstGORM(b *testing.B) {
	a, err := wiring.Open(b.Context(), wiring.Settings{Store: storetest.Config(b)})
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = a.Close() }()
	owner, err := a.Accounts.LocalOwner(b.Context(), "")
	if err != nil {
		b.Fatal(err)
	}
	_, err = a.Engine.Write(b.Context(), operation.Origin{Caller: owner}, func(tx *operation.Tx) error {
		var task *model.Task
		for range 50 {
			if task, err = kinds.Task.Create(tx, kinds.Task.Title.To("Compare the listings")); err != nil {
				return err
			}
		}
		orm, another := tx.SQL().ORM(), func() *model.Task { copied := *task; copied.ID = 0; return &copied }
		read := func(limit int) func() error {
			return func() error { _, err := kinds.Task.Select(tx, operation.Condition{}, limit); return err }
		}
		find := func(limit int) func() error {
			return func() error {
				return orm.Order("id").Limit(limit).Find(&[]*model.Task{}, "workspace_id = ?", tx.WorkspaceID()).Error
			}
		}
		for _, c := range []struct {
			name string
			run  func() error
		}{
			{"read1/ours", read(1)}, {"read1/gorm", find(1)}, {"read50/ours", read(50)}, {"read50/gorm", find(50)},
			{"insert/ours", func() error { return tx.SQL().Create(another()) }}, {"insert/gorm", func() error { return orm.Create(another()).Error }},
		} {
			b.Run(c.name, func(b *testing.B) {
				for b.Loop() {
					err = errors.Join(err, c.run())
				}
			})
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
}
