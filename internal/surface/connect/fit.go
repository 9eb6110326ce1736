package connect

import (
	"fmt"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/schema"
)

// Fit gives the profile to connect a client with, and a note if its limit on tools comes into play. The person
// chose a slice of so many tools, or "" for all of them. Their choice stands; without one, they get the profile
// that has the most families among those that fit.
func (c Client) Fit(chosen string, tools int, profiles []*schema.Profile, toolsIn func(*schema.Profile) int) (profile, note string) {
	if c.MostTools == 0 || tools <= c.MostTools {
		return chosen, ""
	}
	var fitting []string
	var widest *schema.Profile
	for _, candidate := range profiles {
		if toolsIn(candidate) <= c.MostTools {
			fitting = append(fitting, candidate.Name)
			if widest == nil || len(candidate.Families) > len(widest.Families) {
				widest = candidate
			}
		}
	}
	limit := fmt.Sprintf("%s loads at most %d tools", c.Title, c.MostTools)
	if widest == nil {
		return chosen, limit + ", and no profile has so few."
	}
	choices := " The profiles that fit are " + strings.Join(fitting, ", ") + "."
	if chosen != "" {
		return chosen, fmt.Sprintf("%s, so it will drop some of the %d in %s.", limit, tools, chosen) + choices
	}
	return widest.Name, fmt.Sprintf("%s, so this has the profile %s: %d of the %d tools.", limit, widest.Name, toolsIn(widest), tools) + choices
}
