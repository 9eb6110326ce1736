// Package memory keeps the server within its memory: work waits, and is then refused, while the heap is nearly full.
package memory

import (
	"context"
	"errors"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/project-apps/project-apps/internal/engine/fault"
)

const (
	// goLimit leaves room, within 300 MB, for the program's code and for SQLite, which allocates outside Go.
	goLimit = 150 << 20
	// Patience is how long a request waits for memory before it is refused.
	Patience = 10 * time.Second
)

// ballast makes the collector wait. The live heap is a few megabytes, so it would run dozens of times a second
// under load. These bytes are never touched, and so take no memory.
var ballast []byte

// Tune sets the collector up for a server, leaving what GOMEMLIMIT and GOGC say. Without a limit, Wait never waits.
func Tune() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(goLimit)
	}
	// The ballast counts as heap, so under a lower limit it would leave work too little room, or none.
	if os.Getenv("GOGC") == "" && ballast == nil && debug.SetMemoryLimit(-1) >= goLimit {
		ballast = make([]byte, 24<<20)
		debug.SetGCPercent(200) // any more, and garbage alone would make work wait
	}
}

var collection singleflight.Group

// Wait returns once there is room for more work.
func Wait(ctx context.Context) error {
	if hasRoom() {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, Patience, Busy())
	defer cancel()
	// The heap may be full of garbage, and no collection starts by itself while all work waits.
	for {
		select {
		case <-collection.DoChan("", collect):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		if !nearlyFull() {
			return nil
		}
	}
}

// Collect starts a collection unless one is under way. It is for work that makes garbage too slowly to be worth the room that Tune gives it.
func Collect() { collection.DoChan("", collect) }

// collect frees what it can. If that is not enough, it gives the work under way a moment to finish.
func collect() (any, error) {
	if runtime.GC(); nearlyFull() {
		time.Sleep(50 * time.Millisecond)
	}
	return struct{}{}, nil
}

// nearlyFull leaves a third of the limit to the work that is already under way.
func nearlyFull() bool {
	samples := [...]metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/gomemlimit:bytes"}}
	metrics.Read(samples[:])
	room := samples[1].Value.Uint64() / 3 * 2
	if longWork.Load() > 0 {
		room += uint64(len(ballast))
	}
	return samples[0].Value.Uint64() > room
}

var longWork atomic.Int64

// AllowForLongWork gives the ballast's share of the heap to work that keeps much memory for long. Other work would wait for that in vain.
func AllowForLongWork() (done func()) {
	longWork.Add(1)
	return func() { longWork.Add(-1) }
}

// roomSeenAt is when the heap last had room.
var roomSeenAt atomic.Pointer[time.Time]

// hasRoom lets work in as if it had come with the last look, if that was a moment ago. Each look takes a lock that all requests share.
func hasRoom() bool {
	const moment = 500 * time.Microsecond
	if seen := roomSeenAt.Load(); seen != nil && time.Since(*seen).Abs() < moment {
		return true
	}
	if nearlyFull() {
		return false
	}
	roomSeenAt.Store(new(time.Now()))
	return true
}

// Busy is the refusal of a request that there is no memory for.
func Busy() error {
	return fault.New(fault.InternalError, "The server is busy with other large requests, so nothing was done.", "Send the request again in a moment.").
		WithStatus(http.StatusServiceUnavailable).Because(errors.New("memory is short"))
}
