//go:build linux

package transfer_test

import (
	"fmt"
	"os"
	"testing"
)

const jiraIssues = 100_000

// largeJiraExport has every tenth task under the next one, and a comment on every other.
func largeJiraExport(b *testing.B) string {
	b.Helper()
	return generate(b, "Summary,Issue key,Status,Project name,Priority,Assignee,Created,Description,Parent key,Comment", jiraIssues, func(i int) string {
		var parent, comment string
		if i%10 == 0 {
			parent = fmt.Sprint("APP-", i+1)
		}
		if i%2 == 0 {
			comment = "03/Mar/26 1:05 PM;61f;Seen on two phones."
		}
		return fmt.Sprintf("Check screen %d on a real phone,APP-%[1]d,%s,p%d,Major,Person %d,02/Mar/26 9:26 AM,Open it and note what looks wrong.,%s,%s",
			i, []string{"To Do", "Done", "In Review"}[i%3], i%portfolioSize, i%12, parent, comment)
	})
}

func BenchmarkImport100000JiraIssues(b *testing.B) {
	file := largeJiraExport(b)
	b.ResetTimer()
	timeImport(b, "tasks", jiraIssues, file)
}

// The server itself imports, so the other client's writes share its memory too.
func BenchmarkWaitDuringAnUploadFromJira(b *testing.B) {
	content, err := os.ReadFile(largeJiraExport(b))
	if err != nil {
		b.Fatal(err)
	}
	s := largeStudio(b)
	file := s.upload(string(content))
	longestWait(b, s, func() {
		for b.Loop() {
			s.post("/imports", obj{"kind": "tasks", "fileId": file})
		}
	})
}
