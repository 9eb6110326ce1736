package app

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"time"
)

func (a *App) mountHealth(*http.ServeMux) error { return nil }

// Serve runs the server until the context ends.
func Serve(ctx context.Context, settings Settings, out io.Writer) (err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", settings.Addr)
	if err != nil {
		return err
	}
	settings.Addr = listener.Addr().String()
	a, err := Open(ctx, settings)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	handler, err := a.Handler()
	if err == nil && settings.Demo {
		err = a.FillDemo(ctx)
	}
	if err == nil {
		err = a.announce(ctx, out)
	}
	if err != nil {
		return err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
