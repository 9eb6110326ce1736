//go:build browser

package console_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

// installed fetches the tools once, and type-checks the console's scripts.
var installed = sync.OnceValue(func() error {
	return cmp.Or(run("npm", "ci", "--no-audit", "--no-fund", "--prefer-offline"), run("npm", "run", "check"))
})

func run(program string, args ...string) error {
	chromium, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		return fmt.Errorf("install Chromium, or set CHROMIUM to its path: %w", err)
	}
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Dir, cmd.Env = "node", append(os.Environ(), "CHROMIUM="+chromium)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w\n%s", program, args[0], err, output)
	}
	return nil
}

func browse(t *testing.T, scriptAndArgs ...string) {
	t.Helper()
	if err := installed(); err != nil {
		t.Fatal(err)
	}
	if err := run("node", scriptAndArgs...); err != nil {
		t.Fatal(err)
	}
}

func TestBrowserBackAndEndedSessions(t *testing.T) {
	for _, mode := range []string{"cache", "no-cache", "no-script"} {
		t.Run(mode, func(t *testing.T) {
			s, _ := studio(t)
			join(t, s, "editor")
			browse(t, "back.mjs", s.URL, s.Key, mode)
		})
	}
}

func TestBrowserJourneyOfANewUser(t *testing.T) {
	s := testbed.Demo(t)
	// More than a form offers at once, so that its search boxes are needed.
	for i := range 60 {
		s.REST("POST", "/tags", map[string]any{"name": fmt.Sprint("topic", i)}).OK()
		s.REST("POST", "/sprints", map[string]any{"name": fmt.Sprint("Week", i), "productId": 1}).OK()
	}
	firstRunLink := regexp.MustCompile(`http://\S+/welcome\S+`).FindString(s.Output())
	browse(t, "journey.mjs", firstRunLink)
	s.REST("GET", "/products/push-ups", nil).Want("owner", "Growth").Want("portfolioStatus", "maintain")
	s.REST("GET", "/changes?kind=product&limit=3", nil).Want("items.#.via", []string{"console", "mcp", "console"})
	s.REST("GET", "/tasks?limit=3", nil).Want("items.#.title", []string{"Picked", "Third", "First"}).
		Want("items.0.sprintSlug", "week9").Want("items.0.tags", []string{"topic8"})
}
