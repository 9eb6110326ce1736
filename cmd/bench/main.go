// Command bench measures the server beside its peers. docs/performance.md describes the method.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/project-apps/project-apps/internal/dev/bench"
)

func main() {
	log.SetFlags(0)
	var o bench.Options
	pflag.StringSliceVar(&o.Only, "only", nil, "the `parts` to run, of "+strings.Join(bench.Parts(), ", "))
	pflag.IntSliceVar(&o.Sizes, "sizes", nil, "`numbers` of tasks, in place of each part's own")
	pflag.IntVar(&o.Rounds, "rounds", 5, "runs of each server, in turn")
	pflag.DurationVar(&o.Duration, "time", 1500*time.Millisecond, "the length of a run")
	pflag.BoolVar(&o.OursOnly, "ours", false, "leave the peers out")
	pflag.BoolVar(&o.Profile, "profile", false, "also write a CPU profile of our server for each load")
	pflag.IntVar(&o.Worst, "worst", 25, "how many of the sweep's slowest calls to print")
	pflag.Uint64Var(&o.Seed, "seed", 1, "the seed of the records and the requests")
	pflag.StringVar(&o.Binary, "binary", "bin/project-apps", "the `program` to measure")
	pflag.StringVar(&o.Dir, "dir", "bin/bench", "the `folder` that keeps built peers, seeded data and profiles")
	pflag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := bench.Run(ctx, o, os.Stdout)
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}
