//go:build browser

package access_test

import (
	"cmp"
	"os"
	"os/exec"
	"testing"
)

func TestBrowserOfficialClientsConnectWithOnlyTheURL(t *testing.T) {
	s := newStudio(t)
	chromium, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatalf("install Chromium, or set CHROMIUM to its path: %v", err)
	}
	for _, line := range [][]string{
		{"npm", "ci", "--no-audit", "--no-fund", "--prefer-offline"},
		{"node", "connect.mjs", "1", s.URL + "/mcp", owner, password},
		{"node", "connect.mjs", "2", s.URL + "/mcp/project-apps?profile=tasks", owner, password},
	} {
		cmd := exec.CommandContext(t.Context(), line[0], line[1:]...)
		cmd.Dir, cmd.Env = "node", append(os.Environ(), "CHROMIUM="+chromium)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", line, err, output)
		}
	}
	s.REST("GET", "/tasks", nil).Want("items.#.title", []string{"Made by client 2", "Made by client 1"})
	s.REST("GET", "/grants", nil).Want("items.#", 2)
}
