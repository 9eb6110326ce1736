// Command kitchen serves whatever was generated into ./gen, and names none of its resources.
// Its arguments are a data folder, a database URL or "", and the folder of migrations.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/auth/gate"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/toolset"
	genmcp "github.com/project-apps/project-apps/internal/generator/codegen/testdata/kitchen/gen/mcp"
	"github.com/project-apps/project-apps/internal/generator/codegen/testdata/kitchen/gen/model"
	"github.com/project-apps/project-apps/internal/generator/codegen/testdata/kitchen/gen/ops"
	genrest "github.com/project-apps/project-apps/internal/generator/codegen/testdata/kitchen/gen/rest"
	"github.com/project-apps/project-apps/internal/surface/mcp"
	"github.com/project-apps/project-apps/internal/surface/rest"
)

func main() {
	ctx := context.Background()
	db := must(store.Open(ctx, store.Config{DataDir: os.Args[1], URL: os.Args[2]}))
	check(db.Migrate(ctx, os.DirFS(os.Args[3])))
	engine := operation.New(db, ops.Schema(), model.New)
	check(engine.EnsureDerived(ctx))
	accounts := account.New(engine, "")
	check(accounts.Bootstrap(ctx, nil))

	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	door := must(gate.New(accounts, gate.Options{Addr: listener.Addr().String()}))
	tools := must(toolset.New(ops.Schema(), genmcp.Tools).Start("", nil, true))
	mux := http.NewServeMux()
	rest.New(engine, door, genrest.Generated).Mount(mux)
	mux.Handle("/mcp", mcp.New(engine, genmcp.Surface, tools, "test").Handler(door))

	var key account.Integration
	check(accounts.Write(ctx, must(accounts.LocalOwner(ctx, "")), func(tx *operation.Tx) (err error) {
		key, err = account.CreateIntegration(tx, "Test", tx.Caller.User, nil)
		return err
	}))
	fmt.Printf("http://%s %s\n", listener.Addr(), key.Key)
	check(http.Serve(listener, mux))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
