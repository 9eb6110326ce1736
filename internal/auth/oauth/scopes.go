package oauth

import (
	"regexp"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
)

// offlineAccess is the scope that some clients look for before they count on refresh tokens. Every grant has them.
const offlineAccess = "offline_access"

// parseScopes gives what a scope parameter asks for, within a bound, which is also the default.
// Other servers' scopes, such as openid, are dropped. A mistyped one of ours is refused: dropping it could grant everything.
func (s *Server) parseScopes(parameter string, bound access.Scopes) (access.Scopes, error) {
	var asked access.Scopes
	for scope := range strings.FieldsSeq(parameter) {
		if slices.Contains(s.scopes, scope) {
			asked = append(asked, scope)
		} else if s.looksLikeOurs(strings.ToLower(scope)) {
			return nil, refuse("invalid_scope", "There is no scope "+fault.Quote(scope)+". The scopes are: "+strings.Join(s.scopes, " ")+".")
		}
	}
	if len(asked) == 0 {
		return bound, nil
	}
	granted := s.narrow(asked, bound)
	if len(granted) == 0 {
		return nil, refuse("invalid_scope", "The scopes that can be had are: "+strings.Join(bound, " ")+".")
	}
	return granted, nil
}

var scopeWord = regexp.MustCompile(`[a-z]+|\*`)

// looksLikeOurs reports whether a word in a scope is one of our levels or, even in the singular, one of our families.
func (s *Server) looksLikeOurs(scope string) bool {
	isFamily := func(word string) bool { return slices.Contains(s.scopes, access.Scope(word, false)) }
	return slices.ContainsFunc(scopeWord.FindAllString(scope, -1), func(word string) bool {
		return strings.HasPrefix(word, "read") || strings.HasPrefix(word, "write") || isFamily(word) || isFamily(word+"s")
	})
}

// narrow gives the fewest scopes that allow what both lists allow.
func (s *Server) narrow(asked, bound access.Scopes) (granted access.Scopes) {
	for _, scope := range s.scopes {
		if one := (access.Scopes{scope}); asked.Cover(one) && bound.Cover(one) && !granted.Cover(one) {
			granted = append(slices.DeleteFunc(granted, func(weaker string) bool { return one.Cover(access.Scopes{weaker}) }), scope)
		}
	}
	return granted
}
