package bench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

func (b *bench) printf(format string, args ...any) { _, _ = fmt.Fprintf(b.out, format, args...) } // nowhere else to report to

// table prints nothing when there are no rows.
func (b *bench) table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	b.printf("\n| %s |\n%s|\n", strings.Join(header, " | "), strings.Repeat("|---", len(header)))
	for _, row := range rows {
		b.printf("| %s |\n", strings.Join(row, " | "))
	}
}

func verdict(target string, met bool) string {
	if met {
		return target + ", met"
	}
	return target + ", **missed**"
}

// median takes the upper of two middle values.
func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func whole[T int | float64](value T) string { return humanize.Comma(int64(value)) }

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

// timed calls work a number of times, and returns how long each took.
func timed(times int, work func() error) (durations []time.Duration, err error) {
	for range times {
		started := time.Now()
		if err := work(); err != nil {
			return nil, err
		}
		durations = append(durations, time.Since(started))
	}
	return durations, nil
}
