// Command slices starts the given binary on an empty database, measures each profile from its live
// tools/list, and prints the table that docs/slices.md carries. Run it through make slices.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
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
	page := flag.String("write", "", "also replace the table in this Markdown `file`")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: slices [-write FILE] BINARY")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *page); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(binary, page string) (err error) {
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
	if err != nil {
		return err
	}
	if fmt.Print(table(rows)); page == "" {
		return nil
	}
	return replaceTable(page, table(rows))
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

var tableInPage = regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(heading) + `\n(\|.*\n)+`)

func replaceTable(page, table string) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	if !tableInPage.Match(text) {
		return fmt.Errorf("%s has no table that starts with %s", page, heading)
	}
	return os.WriteFile(page, tableInPage.ReplaceAllLiteral(text, []byte(table)), 0o644)
}
