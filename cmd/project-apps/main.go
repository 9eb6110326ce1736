// Command project-apps is the Project+apps server and its command line.
package main

import (
	"os"
	"runtime/debug"

	"github.com/project-apps/project-apps/internal/app/cli"
)

// version is set by make. go install leaves it empty and records the module's version instead.
var version string

func main() {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	os.Exit(cli.Main(version))
}
