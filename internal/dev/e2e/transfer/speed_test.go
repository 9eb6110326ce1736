//go:build linux

package transfer_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// generate streams its file, because a child's peak memory starts from its parent's.
func generate(b *testing.B, header string, rows int, row func(i int) string) string {
	b.Helper()
	file, err := os.Create(filepath.Join(b.TempDir(), "rows.csv"))
	if err != nil {
		b.Fatal(err)
	}
	out := bufio.NewWriter(file)
	_, _ = out.WriteString(header + "\n") // Flush reports any error
	for i := range rows {
		_, _ = out.WriteString(row(i) + "\n")
	}
	if err := out.Flush(); err != nil || file.Close() != nil {
		b.Fatal("the file was not written", err)
	}
	return file.Name()
}

const portfolioSize = 1000

// largeStudio has 1,000 products with an app each.
func largeStudio(b *testing.B) studio {
	b.Helper()
	s := newStudio(b)
	s.Run("import", "products", generate(b, "name,direction", portfolioSize, func(i int) string { return fmt.Sprintf("p%d,fitness", i) }))
	s.Run("import", "apps", generate(b, "name,product,platform", portfolioSize, func(i int) string { return fmt.Sprintf("a%d,p%d,iOS", i, i) }))
	return s
}

// timeImport reports the wall time, processor time and peak memory of importing files into a fresh database.
func timeImport(b *testing.B, kind string, rowsEach int, files ...string) {
	b.Helper()
	b.StopTimer()
	var processor time.Duration
	var peak int64
	for range b.N {
		s := largeStudio(b)
		b.StartTimer()
		for _, file := range files {
			cmd := s.Command("import", kind, file)
			if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), fmt.Sprintf("Created: %d,", rowsEach)) {
				b.Fatalf("%v: %s", err, output)
			}
			usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
			processor, peak = processor+cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), max(peak, usage.Maxrss)
		}
		b.StopTimer()
	}
	b.ReportMetric(processor.Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(float64(peak)*1024/1e6, "peak-MB")
}

func BenchmarkImport100000Tasks(b *testing.B) {
	const rows = 100_000
	file := generate(b, "title,description,product,owner,status,priority,due_at", rows, func(i int) string {
		return fmt.Sprintf("Check screen %d on a real phone,Open it and note what looks wrong in build %d.,p%d,Team %d,%s,%s,2030-%02d-%02d",
			i, i%977, i%portfolioSize, i%12, []string{"open", "done", "blocked"}[i%3], []string{"normal", "high"}[i%2], 1+i%12, 1+i%28)
	})
	b.ResetTimer()
	timeImport(b, "tasks", rows, file)
}

// The rows come by date, as a daily log would, in two files because one would be over the size limit.
func BenchmarkImport1000000Metrics(b *testing.B) {
	const rows = 500_000
	var files []string
	for part := range 2 {
		files = append(files, generate(b, "date,app,source,installs,active_users,revenue,rating,crash_free", rows, func(i int) string {
			i += part * rows
			day := time.Now().AddDate(0, 0, i/(2*portfolioSize)-499).Format(time.DateOnly)
			return fmt.Sprintf("%s,a%d,%s,%d,%d,%d.%02d,4.%d,99.%d",
				day, i/2%portfolioSize, []string{"app-store", "analytics"}[i%2], i%997, i%9973, i%499, i%100, i%10, i%97)
		}))
	}
	b.ResetTimer()
	timeImport(b, "metrics", rows, files...)
}
