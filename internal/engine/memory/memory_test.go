package memory_test

import (
	"net/http"
	"runtime"
	"runtime/debug"
	"testing"
	"testing/synctest"
	"time"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/memory"
)

func TestWorkWaitsWhileTheHeapIsNearlyFull(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(60 << 20))
	synctest.Test(t, func(t *testing.T) {
		held := make([]byte, 45<<20)
		runtime.GC()
		time.Sleep(time.Minute) // past any earlier look at the heap
		if err := memory.Wait(t.Context()); err == nil || fault.From(err).Status() != http.StatusServiceUnavailable {
			t.Errorf("with the heap full, got %v", err)
		}
		go func() {
			time.Sleep(time.Second)
			runtime.KeepAlive(held)
		}()
		if err := memory.Wait(t.Context()); err != nil {
			t.Errorf("with memory freed during the wait, got %v", err)
		}
	})
}

func TestAnIdleServerHasRoomUnderALowLimit(t *testing.T) {
	t.Setenv("GOMEMLIMIT", "32MiB")
	t.Setenv("GOGC", "")
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(32 << 20))
	memory.Tune()
	synctest.Test(t, func(t *testing.T) {
		if err := memory.Wait(t.Context()); err != nil {
			t.Errorf("with nothing under way, got %v", err)
		}
	})
}

func TestLongWorkMayUseTheBallastsShare(t *testing.T) {
	t.Setenv("GOMEMLIMIT", "")
	t.Setenv("GOGC", "")
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	defer memory.DropBallast()
	memory.Tune()
	synctest.Test(t, func(t *testing.T) {
		held := make([]byte, 85<<20)
		defer runtime.KeepAlive(held)
		done := memory.AllowForLongWork()
		time.Sleep(time.Hour) // past any earlier look at the heap
		if err := memory.Wait(t.Context()); err != nil {
			t.Errorf("beside long work, got %v", err)
		}
		done()
		time.Sleep(time.Minute)
		if memory.Wait(t.Context()) == nil {
			t.Error("the same memory, held by other work, left room")
		}
		time.Sleep(time.Minute) // for the last collection to end
	})
}
