package bench

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// relayFlag ends a command that fetches. The stand-in's address follows it.
const relayFlag = "--fetch-relay"

func (s *sweep) commands() error {
	folder, err := os.MkdirTemp(s.scratch, "commands-")
	if err == nil {
		err = writeExports(folder)
	}
	if err != nil {
		return err
	}
	// @ marks a file in the folder. Each command's output is kept there under its first words.
	for _, line := range []string{
		"version", "migrate", "key list", "key create --name Sweep", "user list", "user add sweep@example.com --role viewer", "workspace list",
		"connect cursor", "export products", "export apps", "export tasks", "export metrics", "import products @export-products",
		"import apps @export-apps", "import tasks @export-tasks", "backup @backup", "restore @backup --data-dir @restored",
		"import metrics --create-missing --source bench-app-store @sales.txt", "import metrics --source bench-app-store @sales.txt",
		"import metrics --create-missing --source bench-google-play @earnings.csv", "import tasks --create-missing @jira.csv",
		"sync connect --rates --feeds ecb", "sync --rates --again " + relayFlag, "sync status", "sync pause", "sync resume", "sync disconnect --rates",
		"user set-name sweep@example.com Sweep", "user set-role sweep@example.com editor", "user remove sweep@example.com",
		"workspace set main --language ru", "erase task 1", "erase --dry-run --deleted-before 2100-01-01", "workspace create second",
	} {
		args := strings.Fields(line)
		output, err := os.Create(filepath.Join(folder, strings.Join(args[:min(2, len(args))], "-")))
		if err != nil {
			return err
		}
		for at, arg := range args {
			if name, isFile := strings.CutPrefix(arg, "@"); isFile {
				args[at] = filepath.Join(folder, name)
			}
		}
		if slices.Contains(args, relayFlag) {
			args = append(args, s.outside.URL)
		}
		label, _, _ := strings.Cut(line, " @")
		s.time("command", label, 1, func() (string, error) {
			cmd := s.ours(s.dir, args...)
			cmd.Stdout = output
			return "", errors.Join(run(cmd), output.Close())
		})
	}
	return os.RemoveAll(folder)
}
