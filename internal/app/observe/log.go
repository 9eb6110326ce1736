// Package observe tells an operator what the server is doing: logs, request ids and Prometheus metrics.
package observe

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
)

// NewLogger makes a logger that adds the request's id to whatever is logged through a request's context.
func NewLogger(out io.Writer, level, format string) (*slog.Logger, error) {
	var least slog.Level
	if least.UnmarshalText([]byte(cmp.Or(level, "info"))) != nil {
		return nil, fmt.Errorf("--log-level is %q; use debug, info, warn or error", level)
	}
	options := &slog.HandlerOptions{Level: least}
	switch format {
	case "", "text":
		return slog.New(withRequestID{slog.NewTextHandler(out, options)}), nil
	case "json":
		return slog.New(withRequestID{slog.NewJSONHandler(out, options)}), nil
	}
	return nil, fmt.Errorf("--log-format is %q; use text or json", format)
}

type withRequestID struct{ slog.Handler }

func (h withRequestID) Handle(ctx context.Context, record slog.Record) error {
	if e, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		record.AddAttrs(slog.String("request_id", e.id[0]))
	}
	return h.Handler.Handle(ctx, record)
}

func (h withRequestID) WithAttrs(attrs []slog.Attr) slog.Handler {
	return withRequestID{h.Handler.WithAttrs(attrs)}
}

func (h withRequestID) WithGroup(name string) slog.Handler {
	return withRequestID{h.Handler.WithGroup(name)}
}
