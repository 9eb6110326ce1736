//go:build linux

package transfer_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"
)

// longestWait keeps another client writing to the same workspace while work runs, and reports its slowest write and those refused.
func longestWait(b *testing.B, s studio, work func()) {
	b.Helper()
	var longest time.Duration
	var refused int
	var writing sync.WaitGroup
	done := make(chan struct{})
	writing.Go(func() {
		for {
			start := time.Now()
			switch answer := s.REST("POST", "/tasks", obj{"title": "Meanwhile"}); answer.Status {
			case http.StatusCreated:
			case http.StatusServiceUnavailable:
				refused++
			default:
				b.Errorf("a write got %d: %s", answer.Status, answer.Body)
			}
			longest = max(longest, time.Since(start))
			select {
			case <-done:
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	})
	defer func() {
		close(done)
		writing.Wait()
		b.ReportMetric(longest.Seconds(), "longest-wait-s")
		b.ReportMetric(float64(refused), "refused")
	}()
	work()
}

func BenchmarkWaitDuringALargeWrite(b *testing.B) {
	for _, tasks := range []int{10_000, 100_000} {
		file := generate(b, "title,description,product,owner,status,priority,due_at", tasks, func(i int) string { return taskRow(i, 0) })
		s := largeStudio(b)
		s.post("/directions", obj{"name": "Direction 0"})
		s.post("/directions", obj{"name": "Direction 1"})
		b.Run(fmt.Sprint("import-", tasks), func(b *testing.B) {
			longestWait(b, s, func() {
				for b.Loop() {
					s.Run("import", "tasks", file)
				}
			})
		})
		// The tasks follow their product to its new direction, which is the other one each time, also with -count.
		turn := 0
		b.Run(fmt.Sprint("move-", tasks), func(b *testing.B) {
			longestWait(b, s, func() {
				for ; b.Loop(); turn++ {
					s.Run("import", "products", generate(b, "slug,direction", 1, func(int) string { return fmt.Sprint("p0,direction-", turn%2) }))
				}
			})
		})
	}
}
