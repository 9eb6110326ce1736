//go:build faults

package operate_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/project-apps/project-apps/internal/dev/testbed"
)

const (
	diskVariable = "TEST_SMALL_DISK"
	diskSize     = 48 << 20
)

// The test runs itself again in a namespace, where it may mount a small disk that no other process sees.
func TestFaultsFullDisk(t *testing.T) {
	if disk := os.Getenv(diskVariable); disk != "" {
		must(t, syscall.Mount("tmpfs", disk, "tmpfs", 0, fmt.Sprint("size=", diskSize)))
		fillDisk(t, disk)
		return
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+t.Name()+"$", "-test.v")
	cmd.Env = append(os.Environ(), diskVariable+"="+t.TempDir())
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS") {
		t.Fatalf("%v (the test needs user namespaces)\n%s", err, output)
	}
}

func fillDisk(t *testing.T, disk string) {
	i, l := onSQLite(t, disk), newLedger(t)
	s := i.Serve()
	large := testbed.Demo(t)
	upload(t, large.Client, noise(diskSize)).OK()
	tooLarge, kept := saveBackup(t, large.Instance), filepath.Join(disk, "backup.gz")
	i.Run("backup", kept)
	keptContent, err := os.ReadFile(kept)
	must(t, err)

	var refusals atomic.Int64
	// The disk fills while several clients write, so that it strikes a commit which they share.
	stop := l.start(func(c call) reply {
		r := c.to(s.Client)
		if r.status == http.StatusServiceUnavailable && strings.Contains(r.body.Get("message").String(), "full") {
			refusals.Add(1)
			return reply{}
		}
		return r
	})
	l.awaitMore(40)
	ballast := filepath.Join(disk, "ballast")
	if err := os.WriteFile(ballast, make([]byte, diskSize), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("the disk did not fill: %v", err)
	}
	await(t, "every client to be refused", func() bool { return refusals.Load() == writers })
	stop()
	// A refusal, unlike a lost answer, promises that nothing was written.
	for title, states := range l.states {
		l.states[title] = states[:1]
	}
	upload(t, s.Client, noise(5<<20)).Refused("InternalError", "full")
	l.verify(s.Client)
	wantFailure(t, i, "no space left on device", "backup", kept)
	if content, _ := os.ReadFile(kept); string(content) != string(keptContent) {
		t.Error("the failed backup harmed the one before it")
	}
	if left, _ := filepath.Glob(filepath.Join(disk, ".backup*")); len(left) > 0 {
		t.Errorf("the failed backup left %v", left)
	}
	saveBackup(t, i)

	must(t, os.Remove(ballast))
	stop = l.start(func(c call) reply { return c.to(s.Client) })
	l.awaitMore(20)
	stop()
	wantFailure(t, i, "disk is full", "restore", tooLarge, "--force")
	s.Kill()
	l.verify(i.Serve().Client)
	wantSoundFile(t, i)
}
