// Command site writes the documentation site to bin/site, for publishing. Run it through make site.
package main

import (
	"fmt"
	"os"

	"github.com/project-apps/project-apps/internal/app/wiring"
)

const folder = "bin/site"

func main() {
	if err := write(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println("The site is in " + folder)
}

func write() error {
	site, err := wiring.Site()
	if err != nil {
		return err
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	return os.CopyFS(folder, site)
}
