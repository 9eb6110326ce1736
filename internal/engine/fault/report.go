package fault

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
)

// Report is From for the place where an error leaves the program: it logs the cause that the envelope hides.
func Report(ctx context.Context, err error) *Error {
	envelope := From(err)
	if envelope.Code == InternalError {
		slog.ErrorContext(ctx, envelope.Message, "cause", envelope.cause)
	}
	return envelope
}

// Respond answers an HTTP request with err's envelope.
func Respond(w http.ResponseWriter, r *http.Request, err error) {
	envelope := Report(r.Context(), err)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(envelope.Status())
	_ = json.NewEncoder(w).Encode(envelope) // a client that has gone cannot be told
}
