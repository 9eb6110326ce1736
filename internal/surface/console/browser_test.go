//go:build browser

package console_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

func TestBrowserJourneyOfANewUser(t *testing.T) {
	chromium, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatalf("install Chromium, or set CHROMIUM to its path: %v", err)
	}
	s := testbed.Demo(t)
	// More than a form offers at once, so that its search boxes are needed.
	for i := range 60 {
		s.REST("POST", "/tags", map[string]any{"name": fmt.Sprint("topic", i)}).OK()
		s.REST("POST", "/sprints", map[string]any{"name": fmt.Sprint("Week", i), "productId": 1}).OK()
	}
	firstRunLink := regexp.MustCompile(`http://\S+/welcome\S+`).FindString(s.Output())
	for _, line := range [][]string{
		{"npm", "ci", "--no-audit", "--no-fund", "--prefer-offline"},
		{"npm", "run", "check"},
		{"node", "journey.mjs", firstRunLink},
	} {
		cmd := exec.CommandContext(t.Context(), line[0], line[1:]...)
		cmd.Dir, cmd.Env = "node", append(os.Environ(), "CHROMIUM="+chromium)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", line[:2], err, output)
		}
	}
	s.REST("GET", "/products/push-ups", nil).Want("owner", "Growth").Want("portfolioStatus", "maintain")
	s.REST("GET", "/changes?kind=product&limit=3", nil).Want("items.#.via", []string{"console", "mcp", "console"})
	s.REST("GET", "/tasks?limit=3", nil).Want("items.#.title", []string{"Picked", "Third", "First"}).
		Want("items.0.sprintSlug", "week9").Want("items.0.tags", []string{"topic8"})
}
