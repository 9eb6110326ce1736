package gate

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/schema"
)

// Challenge gives the error to answer a failed request with. A caller who has lost their credential, or the right
// to run the operation, is told only that. Both may be nil.
//
// It reports whether it has set WWW-Authenticate, which tells an OAuth client to sign in or to ask for more
// scopes. The answer must then have the error's HTTP status.
func (g *Gate) Challenge(w http.ResponseWriter, r *http.Request, caller *access.Principal, op *schema.Operation, err error) (bool, error) {
	if caller != nil && err != nil && fault.From(err).Status() < http.StatusInternalServerError {
		current, lost := g.accounts.Confirm(r.Context(), caller)
		if lost == nil && op != nil {
			lost = current.Permit(op)
		}
		err = cmp.Or(lost, err)
	}
	switch problem := fault.From(err); {
	case problem.Code == fault.Unauthorized && (op == nil || op.Route == nil || !op.Route.Public):
		var reason string
		if _, sent := g.token(r); sent {
			reason = "invalid_token"
		}
		g.setChallenge(w, r, reason, access.Everything)
		return true, err
	case problem.Scope != "" && caller != nil && account.UsesOAuth(caller):
		// The client replaces its token with the one that it asks for, so the scopes that it has are named too.
		needed := access.Scopes{problem.Scope}
		kept := slices.DeleteFunc(slices.Clone(caller.Scopes), func(held string) bool { return needed.Cover(access.Scopes{held}) })
		g.setChallenge(w, r, "insufficient_scope", strings.Join(append(kept, problem.Scope), " "))
		return true, fault.New(problem.Code, problem.Message, "Authorize the client again, and allow it the scope "+problem.Scope+".").
			NeedsScope(problem.Scope)
	}
	return false, err
}

func (g *Gate) setChallenge(w http.ResponseWriter, r *http.Request, reason, scope string) {
	metadata := g.BaseURL(r) + ResourceMetadataPath
	if path := strings.TrimSuffix(r.URL.Path, "/"); slices.Contains(g.mcpPaths, path) {
		metadata += path
	}
	challenge := fmt.Sprintf("Bearer resource_metadata=%q, scope=%q", metadata, scope)
	if reason != "" {
		challenge += fmt.Sprintf(", error=%q", reason)
	}
	w.Header().Set("WWW-Authenticate", challenge)
}
