// Command slices starts the given binary on an empty database, measures each profile from its live
// tools/list, and prints the figures. Run it through make slices.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: slices BINARY")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(binary string) (err error) {
	dataDir, err := os.MkdirTemp("", "slices-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dataDir)) }()
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	defer stop()
	cmd := exec.CommandContext(ctx, binary, "serve", "--addr", "127.0.0.1:0", "--data-dir", dataDir, "--log-level", "error")
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PROJECT_APPS_") })
	cmd.Stderr = os.Stderr
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer func() { stop(); _ = cmd.Wait() }() // it ends by being killed
	address := awaitAddress(output)
	key, err := os.ReadFile(filepath.Join(dataDir, "owner.key"))
	if address == "" || err != nil {
		return errors.Join(errors.New("the server did not start"), err)
	}
	rows, err := measureProfiles(ctx, address, strings.TrimSpace(string(key)))
	for _, r := range rows {
		fmt.Printf("%-10s %4d tools %6d tokens, of at most %d\n", r.Name, r.Tools, r.Tokens, r.Ceiling)
	}
	return err
}

var localAddress = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

func awaitAddress(output io.Reader) string {
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if address := localAddress.FindString(lines.Text()); address != "" {
			return address
		}
	}
	return ""
}
