package demo_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/store/storetest"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

func open(tb testing.TB, config store.Config) *wiring.App {
	tb.Helper()
	a, err := wiring.Open(tb.Context(), wiring.Settings{Store: config})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = a.Close() })
	return a
}

func count(t *testing.T, a *wiring.App, table string) (rows int) {
	t.Helper()
	err := a.DB.ReadOnce(t.Context(), func(c *store.Conn) error { return c.Row(fmt.Sprintf("SELECT count(*) FROM %q", table)).Scan(&rows) })
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestTwoStartsAtOnceFillEveryKindOnce(t *testing.T) {
	config := storetest.Config(t)
	first, second := open(t, config), open(t, config)
	var starts sync.WaitGroup
	for _, a := range []*wiring.App{first, second} {
		starts.Go(func() {
			if err := a.FillDemo(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	starts.Wait()
	for _, resource := range first.Schema.Resources {
		if count(t, first, resource.Table) == 0 {
			t.Errorf("the sample has no %s", resource.Plural)
		}
	}
	if products := count(t, first, "products"); products != 8 {
		t.Errorf("the sample has %d products, want 8", products)
	}
}

func TestAWorkspaceInUseIsLeftAlone(t *testing.T) {
	for id, sent := range map[string]wire.Members{
		"create_task":       {{Name: "title", Value: "Mine"}},
		"create_canon_rule": {{Name: "title", Value: "Mine"}, {Name: "body", Value: "Mine"}},
		"update_canon_rule": {{Name: "canon_rule_id", Value: "1"}, {Name: "body", Value: "Mine"}},
	} {
		a := open(t, storetest.Config(t))
		owner, err := a.Accounts.LocalOwner(t.Context(), "")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := a.Engine.Do(t.Context(), owner, operation.ViaREST, id, sent); err != nil {
			t.Fatal(err)
		}
		if err := a.FillDemo(t.Context()); err != nil || count(t, a, "products") != 0 || count(t, a, "members") != 1 {
			t.Errorf("after %s the sample was written (%v)", id, err)
		}
	}
}

func BenchmarkFill(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		a := open(b, storetest.Config(b))
		b.StartTimer()
		if err := a.FillDemo(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
