package operation_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// BenchmarkPipeline times the pipeline alone, without a surface. make bench times the whole server.
func BenchmarkPipeline(b *testing.B) {
	const tasks = 20_000
	a, err := wiring.Open(b.Context(), wiring.Settings{Store: storetest.Config(b)})
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = a.Close() }()
	owner, err := a.Accounts.LocalOwner(b.Context(), "")
	if err != nil {
		b.Fatal(err)
	}
	do := func(id, format string, args ...any) {
		sent, err := wire.ParseObject(fmt.Appendf(nil, format, args...))
		if err == nil {
			_, err = a.Engine.Do(b.Context(), owner, operation.ViaCLI, id, sent)
		}
		if err != nil {
			b.Error(err)
		}
	}
	word := func() string { return fmt.Sprintf("w%xs", rand.IntN(2000)*7919) }
	task := func() string {
		return fmt.Sprintf(`{"title": "Check %s and %s", "description": "Compare the listing of %s with %s before release", `+
			`"product_slug": "p", "owner": "Growth", "due_at": "2027-01-05"}`,
			word(), word(), word(), word())
	}
	hundred := func() {
		list := task()
		for range 99 {
			list += "," + task()
		}
		do("bulk_create_tasks", `{"tasks": [%s]}`, list)
	}
	do("create_direction", `{"name": "d"}`)
	do("create_product", `{"name": "p", "direction_id": 1}`)
	for range tasks / 100 {
		hundred()
	}
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"get", func() { do("get_task", `{"id": %d}`, 1+rand.IntN(tasks)) }},
		{"list", func() { do("list_tasks", `{"limit": 50, "status": "open"}`) }},
		{"search", func() { do("search", `{"query": %q}`, word()) }},
		{"update", func() { do("update_task", `{"id": %d, "title": %q}`, 1+rand.IntN(tasks), word()) }},
		{"create", func() { do("create_task", "%s", task()) }},
		{"create100", hundred},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetParallelism(8)
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					c.run()
				}
			})
		})
	}
}
