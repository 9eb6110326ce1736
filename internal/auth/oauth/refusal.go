package oauth

import (
	"context"
	"errors"
	"net/http"
	"regexp"

	liberrors "github.com/go-oauth2/oauth2/v4/errors"

	"github.com/project-apps/project-apps/internal/engine/fault"
)

// refusal is an error in OAuth's own shape.
type refusal struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
	status      int
}

func (r *refusal) Error() string { return r.Description }

var notInDescriptions = regexp.MustCompile(`[^ -~]|["\\]`)

func refuse(code, description string) *refusal {
	status := http.StatusBadRequest
	if code == "invalid_client" {
		status = http.StatusUnauthorized
	}
	// RFC 6749 allows only printable ASCII in a description, without double quotes or backslashes.
	return &refusal{code, notInDescriptions.ReplaceAllString(description, "'"), status}
}

// asRefusal recognises the errors that are the protocol's answers, ours and go-oauth2's. For any other it gives nil.
func asRefusal(err error) *refusal {
	if ours, ok := errors.AsType[*refusal](err); ok {
		return ours
	}
	// The library's statuses are not used: it answers 401 where RFC 6749 says 400.
	for known, description := range liberrors.Descriptions {
		if errors.Is(err, known) {
			return refuse(known.Error(), description+".")
		}
	}
	return nil
}

func refusalOf(ctx context.Context, err error) *refusal {
	if known := asRefusal(err); known != nil {
		return known
	}
	problem := fault.Report(ctx, err)
	code := "invalid_request"
	switch {
	case problem.Code == fault.RateLimited:
		code = "temporarily_unavailable"
	case problem.Status() >= http.StatusInternalServerError:
		code = "server_error"
	}
	return &refusal{code, problem.Message + " " + problem.Hint, problem.Status()}
}

// forPerson words a refusal for the page of someone whom a client sent here.
func forPerson(err error) error {
	if known := asRefusal(err); known != nil {
		return fault.New(fault.InvalidArgument, known.Description+" ("+known.Code+")", "Start connecting again from the app that sent you here.")
	}
	return err
}
