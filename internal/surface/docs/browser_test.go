//go:build browser

package docs_test

import (
	"cmp"
	"os"
	"os/exec"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

func TestBrowserReadsTheSiteByKeyboardAndOnAPhone(t *testing.T) {
	chromium, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatalf("install Chromium, or set CHROMIUM to its path: %v", err)
	}
	pages := filesIn(t, builtSite(t), ".", ".html")
	script := `npm ci --no-audit --no-fund --prefer-offline && node site.js "$@"`
	cmd := exec.CommandContext(t.Context(), "sh", append([]string{"-c", script, "sh", testbed.New(t).Serve().URL + "/docs/"}, pages...)...)
	cmd.Dir, cmd.Env = "testdata/browser", append(os.Environ(), "CHROMIUM="+chromium)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
