package fault

import (
	"context"
	"encoding/json"
	"log/slog"
	"math"
	"net/http"
	"strconv"
)

// Report is From for the place where an error leaves the program: it logs the cause that the envelope hides.
func Report(ctx context.Context, err error) *Error {
	envelope := From(err)
	if envelope.Code == InternalError {
		slog.ErrorContext(ctx, envelope.Message, "cause", envelope.cause)
	}
	return envelope
}

// SetRetryAfter adds the header, in whole seconds, to an answer that has a wait or the status 503.
func (e *Error) SetRetryAfter(header http.Header) {
	if e.Wait > 0 || e.Status() == http.StatusServiceUnavailable {
		header.Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(e.Wait.Seconds())))))
	}
}

// Respond answers an HTTP request with err's envelope.
func Respond(w http.ResponseWriter, r *http.Request, err error) {
	envelope := Report(r.Context(), err)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	envelope.SetRetryAfter(w.Header())
	w.WriteHeader(envelope.Status())
	_ = json.NewEncoder(w).Encode(envelope) // a client that has gone cannot be told
}
