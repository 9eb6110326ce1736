//go:build faults && unix

package operate_test

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

const releaseVersion = "v0.0.1"

func runIn(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	var complaints strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, &complaints)
	}
	return strings.TrimSpace(string(output))
}

func TestFaultsReleaseArchive(t *testing.T) {
	out := t.TempDir()
	runIn(t, testbed.Root(t), nil, "go", "run", "./cmd/dist", "-targets", runtime.GOOS+"/"+runtime.GOARCH, "-out", out, releaseVersion)
	name := strings.Join([]string{"project-apps", releaseVersion, runtime.GOOS, runtime.GOARCH}, "_")
	archive, err := os.ReadFile(filepath.Join(out, name+".tar.gz"))
	must(t, err)
	if sums, _ := os.ReadFile(filepath.Join(out, "SHA256SUMS")); string(sums) != fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), name) {
		t.Errorf("the checksums are %s", sums)
	}
	runIn(t, out, nil, "tar", "-xzf", name+".tar.gz")
	doTheMainJob(t, filepath.Join(out, name, "project-apps"))
}

// Git is told that the module's URL is a local repository, which holds the working tree.
func TestFaultsGoInstall(t *testing.T) {
	root, work := testbed.Root(t), t.TempDir()
	module, repository := runIn(t, root, nil, "go", "list", "-m"), filepath.Join(work, "repository")
	runIn(t, work, nil, "git", "init", "--bare", repository)
	for _, args := range [][]string{{"add", "-A"}, {"commit", "-m", "Release"}, {"tag", releaseVersion}} {
		runIn(t, root, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}, "git", slices.Concat(
			[]string{"--git-dir", repository, "--work-tree", root, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args)...)
	}
	// A module cache of its own keeps the made-up version out of the developer's, which serves as its proxy.
	cache, proxy := runIn(t, root, nil, "go", "env", "GOMODCACHE"), runIn(t, root, nil, "go", "env", "GOPROXY")
	runIn(t, work, []string{
		"GOBIN=" + work, "GOMODCACHE=" + filepath.Join(work, "modules"), "GOFLAGS=-trimpath -modcacherw", "GOSUMDB=off",
		"GOPROXY=file://" + filepath.Join(cache, "cache", "download") + "," + proxy, "GONOPROXY=" + filepath.Dir(module),
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}, "go", "install", module+"/cmd/project-apps@"+releaseVersion)
	doTheMainJob(t, filepath.Join(work, "project-apps"))
}

// doTheMainJob runs a binary as a new user would: in an empty home, with no settings and no checkout.
func doTheMainJob(t *testing.T, binary string) {
	home := t.TempDir()
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), binary, args...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home}
		return cmd
	}
	output := func(stdin string, args ...string) string {
		cmd := command(args...)
		cmd.Stdin = strings.NewReader(stdin)
		text, err := cmd.Output()
		must(t, err)
		return strings.TrimSpace(string(text))
	}
	if version := output("", "version"); !strings.Contains(version, releaseVersion) {
		t.Errorf("the version is %s", version)
	}
	server := command("serve", "--demo", "--addr", "127.0.0.1:0")
	announced, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it
	line, err := bufio.NewReader(announced).ReadString('\n')
	must(t, err)
	_, addr, _ := strings.Cut(strings.TrimSpace(line), "http://")
	c := testbed.Client{URL: "http://" + addr, Key: output("", "key", "create", "--name", "Agent")}.In(t)

	c.Tool("overview", nil).OK()
	c.Tool("record_decision", `{"product_slug":"push-ups","title":"Scale","decision":"Go on.","tasks":[{"title":"Raise the cap"}]}`).OK()
	c.REST(http.MethodGet, "/tasks?limit=1", nil).OK().Want("items.0.title", "Raise the cap")
	for _, path := range []string{"/login", "/docs/", "/openapi.json", "/llms.txt"} {
		c.As("").Do(http.MethodGet, path, nil).OK()
	}
	const search = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"project_apps_search","arguments":{"query":"raise cap"}}}`
	if answer := output(search+"\n", "mcp"); !strings.Contains(answer, "Raise the cap") {
		t.Errorf("stdio answered %s", answer)
	}
}
