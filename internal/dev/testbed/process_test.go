package testbed

import "testing"

func TestOnlyErrorsAndCrashesAreKeptOfALog(t *testing.T) {
	const (
		routine = "time=2030-04-01T09:30:00Z level=INFO msg=request status=404\n"
		text    = "time=2030-04-01T09:30:00Z level=ERROR msg=failed\n"
		json    = `{"level":"ERROR","msg":"failed"}` + "\n"
		crash   = "panic: nil map\n\ngoroutine 1 [running]:\n"
	)
	if got := troubleIn(routine + text + routine + json + routine + crash); got != text+json+crash {
		t.Errorf("kept:\n%s\nwant:\n%s", got, text+json+crash)
	}
}
