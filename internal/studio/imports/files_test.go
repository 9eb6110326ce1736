package imports_test

import (
	"strings"
	"testing"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/studio/imports"
)

func TestATrackersFileFindsTheTaskThatASheetBeforeItBrought(t *testing.T) {
	t.Parallel()
	const issues = "Summary,Issue key,Status\n"
	s := newStudio(t)
	_, err := s.write(func(tx *operation.Tx) error {
		_, err := imports.Formats.ImportFiles(tx, tx.Engine.Schema.Resource(kinds.Task.String()), []transfer.Input{
			{Content: strings.NewReader(issues + "First,APP-1,To Do\n")},
			{Content: strings.NewReader("title,external_id,tracker\nSecond,APP-2,jira\n")},
			{Content: strings.NewReader(issues + "Second,APP-2,Done\n")},
		}, transfer.Options{})
		return err
	})
	must(t, err)
	if copies := s.count("tasks WHERE external_id = 'APP-2'"); copies != 1 {
		t.Errorf("%d tasks have the key APP-2", copies)
	}
}
