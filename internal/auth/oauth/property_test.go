package oauth

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/project-apps/project-apps/internal/engine/access"
)

func TestNarrowAllowsWhatBothSidesAllow(t *testing.T) {
	families := []string{"books", "loans", "shelves"}
	s := &Server{scopes: access.KnownScopes(families)}
	someScopes := rapid.SliceOfN(rapid.SampledFrom(s.scopes), 1, 4)
	rapid.Check(t, func(t *rapid.T) {
		asked, bound := access.Scopes(someScopes.Draw(t, "asked")), access.Scopes(someScopes.Draw(t, "bound"))
		granted := s.narrow(asked, bound)
		for _, family := range append(families, "added-later") {
			for _, write := range []bool{false, true} {
				if granted.Allow(family, write) != (asked.Allow(family, write) && bound.Allow(family, write)) {
					t.Fatalf("%v within %v gave %v", asked, bound, granted)
				}
			}
		}
	})
}
