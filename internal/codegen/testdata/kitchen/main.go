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

	"github.com/project-apps/project-apps/internal/account"
	"github.com/project-apps/project-apps/internal/catalog"
	"github.com/project-apps/project-apps/internal/codegen/testdata/kitchen/gen/mcp"
	"github.com/project-apps/project-apps/internal/codegen/testdata/kitchen/gen/model"
	"github.com/project-apps/project-apps/internal/codegen/testdata/kitchen/gen/ops"
	"github.com/project-apps/project-apps/internal/codegen/testdata/kitchen/gen/rest"
	"github.com/project-apps/project-apps/internal/gate"
	"github.com/project-apps/project-apps/internal/mcpserver"
	"github.com/project-apps/project-apps/internal/operation"
	"github.com/project-apps/project-apps/internal/restapi"
	"github.com/project-apps/project-apps/internal/store"
)

func main() {
	ctx := context.Background()
	db := must(store.Open(ctx, store.Config{DataDir: os.Args[1], URL: os.Args[2]}))
	check(db.Migrate(ctx, os.DirFS(os.Args[3])))
	engine := operation.New(db, ops.Schema(), model.New)
	check(engine.EnsureSearch(ctx))
	accounts := account.New(db, ops.Schema(), account.Options{})
	check(accounts.Bootstrap(ctx, nil))

	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	door := must(gate.New(accounts, gate.Options{Addr: listener.Addr().String()}))
	tools := must(catalog.New(ops.Schema(), mcp.Tools).Start("", nil, true))
	mux := http.NewServeMux()
	restapi.New(engine, door, rest.Generated).Mount(mux)
	mux.Handle("/mcp", door.MCP(mcpserver.New(engine, mcp.Surface, tools, "test").Handler()))

	var key account.Integration
	check(accounts.Write(ctx, must(accounts.LocalOwner(ctx, "")), func(tx *account.Tx) (err error) {
		key, err = tx.CreateIntegration("Test", tx.Actor.User, nil)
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
