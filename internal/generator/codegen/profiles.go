package codegen

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/schema"
)

const profilesHeading = "| Profile | Families beside core | Tools | Tokens | Saving | Ceiling |"

var profilesTable = regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(profilesHeading) + `\n(\|.*\n)+`)

// UpdateProfileCosts rewrites the table of profiles in a page of the docs.
func UpdateProfileCosts(s *schema.Schema, page []byte) ([]byte, error) {
	if !profilesTable.Match(page) {
		return nil, fmt.Errorf("no table starts with %s", profilesHeading)
	}
	catalog, err := toolCatalog(s)
	if err != nil {
		return nil, err
	}
	dearest := 0
	for _, profile := range s.Profiles {
		dearest = max(dearest, catalog.Profile(profile).Cost(nil, false).Tokens)
	}
	table := []byte(profilesHeading + "\n|---|---|--:|--:|--:|--:|\n")
	for _, profile := range s.Profiles {
		cost := catalog.Profile(profile).Cost(nil, false)
		saving := 100 * (1 - float64(cost.Tokens)/float64(dearest))
		table = fmt.Appendf(table, "| `%s` | %s | %d | %d | %.0f%% | %d |\n", profile.Name, families(profile), cost.Tools, cost.Tokens, saving, profile.Ceiling)
	}
	return profilesTable.ReplaceAllLiteral(page, table), nil
}

func families(p *schema.Profile) string {
	switch {
	case p.ReadOnly:
		return "the reading tools of all"
	case p.All:
		return "all"
	case len(p.Families) == 0:
		return "none"
	}
	return strings.Join(p.Families, ", ")
}
