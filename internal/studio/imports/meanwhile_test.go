package imports_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/app/wiring"
	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/access"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// padding makes a file large enough to be staged.
var padding = strings.Repeat("word ", 4000)

// largeFile edits the task Old, and makes tasks in the product Squats with the tag red. The last is called Pause.
var largeFile = "id,title,description,product,tags\n1,Old,Edited by the file,Naps,\n" + strings.Repeat(",New,"+padding+",Squats,red\n", 4) + ",Pause,,Squats,red\n"

func importOf(text string) obj {
	return obj{"kind": "tasks", "csv": text, "match_ids": true, "idempotency_key": "first"}
}

// idColumns differ when another write takes ids between a long one's.
var idColumns = []string{"id", "record_id", "topic_id", "task_id"}

// tries counts how often a write has come to the task Pause.
type tries struct{ staged, locked int }

// pausing runs meanwhile each time that a write comes to the task Pause without the lock. Its own writes pass.
func (s *studio) pausing(meanwhile func(try int)) *tries {
	made, isPaused := &tries{}, false
	kinds.Task.AddRules(s.Engine, operation.Rules[*model.Task]{Check: func(tx *operation.Tx, d operation.Draft[*model.Task]) error {
		switch {
		case d.New.Title != "Pause" || isPaused:
		case tx.SQL().Stage() == nil:
			made.locked++
		default:
			made.staged++
			isPaused = true
			meanwhile(made.staged)
			isPaused = false
		}
		return nil
	}})
	return made
}

func once(meanwhile func()) func(int) {
	return func(try int) {
		if try == 1 {
			meanwhile()
		}
	}
}

func (tr *tries) want(t *testing.T, want tries) {
	t.Helper()
	if *tr != want {
		t.Errorf("the write's tries were %+v, want %+v", *tr, want)
	}
}

func answerOf(result *operation.Result, err error) string {
	answer, _ := json.Marshal(result)
	return fmt.Sprint(string(answer), err)
}

func TestAnImportEndsAsIfItHadComeAfterAWriteThatItMeets(t *testing.T) {
	const issues = "Summary,Issue key,Status,Project name,Description\n"
	largeIssues := issues + "First,APP-1,To Do,Squats,\n"
	for i := range 4 {
		largeIssues += fmt.Sprintf("New,APP-1%d,To Do,Squats,%s\n", i, padding)
	}
	largeIssues += "Pause,APP-2,To Do,Squats,\n"
	withNewProduct := importOf(strings.ReplaceAll(largeFile, "Squats", "Rowing"))
	withNewProduct["create_missing"] = true
	for name, c := range map[string]struct {
		id        string
		arguments obj
		// imported is largeFile unless it is set.
		imported obj
		// staged is 1 where the import need not start again, or is then answered before its last row.
		staged  int
		refused bool
	}{
		"a new task":           {id: "create_task", arguments: obj{"title": "Other", "product_slug": "squats", "tags": []string{"red"}}, staged: 1},
		"a product's text":     {id: "update_product", arguments: obj{"product_slug": "squats", "next_step": "Ask around."}, staged: 1},
		"a moved product":      {id: "update_product", arguments: obj{"product_slug": "squats", "direction_slug": "sleep"}, staged: 2},
		"a renamed product":    {id: "update_product", arguments: obj{"product_id": 1, "name": "Lunges", "slug": "lunges"}, staged: 1, refused: true},
		"a new slug":           {id: "update_product", arguments: obj{"product_id": 1, "slug": "lunges"}, staged: 2},
		"a direction's slug":   {id: "update_direction", arguments: obj{"direction_id": 1, "slug": "sport"}, staged: 2},
		"a deleted product":    {id: "delete_product", arguments: obj{"product_slug": "squats"}, staged: 1, refused: true},
		"a renamed tag":        {id: "update_tag", arguments: obj{"tag_id": 1, "name": "crimson"}, staged: 1, refused: true},
		"a deleted tag":        {id: "delete_tag", arguments: obj{"tag_id": 1}, staged: 1, refused: true},
		"an edited task":       {id: "update_task", arguments: obj{"task_id": 1, "priority": "high", "description": "By hand"}, staged: 2},
		"a deleted task":       {id: "delete_task", arguments: obj{"task_id": 1}, staged: 2},
		"a revert":             {id: "revert_changes", arguments: obj{"change_ids": []int{10}}, staged: 2},
		"an erasure":           {id: "erase_record", arguments: obj{"kind": "task", "id": 1, "dry_run": false}, staged: 2},
		"the same slug":        {id: "create_product", arguments: obj{"name": "Boats", "slug": "rowing", "direction_id": 2}, imported: withNewProduct, staged: 2},
		"the same key":         {id: "import_records", arguments: importOf("title\nOther\n"), staged: 1, refused: true},
		"the same issue":       {id: "import_records", arguments: obj{"kind": "tasks", "csv": issues + "Earlier,APP-1,Done,Squats,\n"}, imported: importOf(largeIssues), staged: 2},
		"a task beside Jira's": {id: "create_task", arguments: obj{"title": "Other"}, imported: importOf(largeIssues), staged: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c.imported == nil {
				c.imported = importOf(largeFile)
			}
			s, serial := newStudio(t), newStudio(t)
			var other *operation.Result
			var erasing chan error
			made := s.pausing(once(func() {
				if c.id != "erase_record" {
					other = s.do(c.id, c.arguments)
					return
				}
				// After its commit, an erasure waits for the import's snapshot to end.
				erasing = make(chan error, 1)
				go func() { _, err := s.try(t.Context(), s.owner, c.id, c.arguments); erasing <- err }()
				for s.count("changes WHERE action = 'erase'") == 0 && len(erasing) == 0 {
					time.Sleep(time.Millisecond)
				}
			}))
			result, err := s.try(t.Context(), s.owner, "import_records", c.imported)
			if erasing != nil {
				must(t, <-erasing)
				made.locked = 0 // its rewriting of the database may have met the second try too
			}
			if c.id == "create_product" { // which came after the ids that the import had set aside
				serial.setLastID("products", other.Value.(*model.Product).ID-1)
			}
			serial.do(c.id, c.arguments)
			if got, want := answerOf(result, err), answerOf(serial.try(t.Context(), serial.owner, "import_records", c.imported)); got != want || c.refused != (err != nil) {
				t.Errorf("the import answered %s, want %s", got, want)
			}
			wantSame(t, s.stored(idColumns...), serial.stored(idColumns...))
			made.want(t, tries{staged: c.staged})
			s.wantSound()
		})
	}
}

func TestAnImportThatIsDisturbedEachTimeEndsUnderTheLock(t *testing.T) {
	t.Parallel()
	s, serial := newStudio(t), newStudio(t)
	edit := func(s *studio, try int) { s.do("update_task", obj{"task_id": 1, "owner": fmt.Sprint("Team ", try)}) }
	made, afterCommits := s.pausing(func(try int) { edit(s, try) }), 0
	edit(serial, 1)
	edit(serial, 2)
	for _, each := range []*studio{s, serial} {
		_, err := each.write(func(tx *operation.Tx) error {
			tx.AfterCommit(func(context.Context) error { afterCommits++; return nil })
			_, err := importText(tx, "tasks", largeFile, transfer.Options{MatchIDs: true})
			return err
		})
		must(t, err)
	}
	if made.want(t, tries{staged: 2, locked: 1}); afterCommits != 2 {
		t.Errorf("two writes ran %d steps after their commits", afterCommits)
	}
	var differing []string
	if s.DB.Dialect == store.Postgres { // whose sequences take no ids back
		differing = idColumns
	}
	wantSame(t, s.stored(differing...), serial.stored(differing...))
	s.wantSound()
}

func TestAnImportHeedsWhatItsCallerHasLostMeanwhile(t *testing.T) {
	for want, takeAway := range map[fault.Code]func(*operation.Tx, account.Member, account.Integration) error{
		fault.Unauthorized: func(tx *operation.Tx, _ account.Member, key account.Integration) error {
			return account.RevokeIntegration(tx, key)
		},
		fault.WriteRequiresEditorRole: func(tx *operation.Tx, m account.Member, _ account.Integration) error {
			_, err := account.SetRole(tx, m, access.Viewer)
			return err
		},
	} {
		t.Run(string(want), func(t *testing.T) {
			t.Parallel()
			s := newStudio(t)
			var member account.Member
			var key account.Integration
			must(t, s.Accounts.Write(t.Context(), s.owner, func(tx *operation.Tx) (err error) {
				if member, err = account.AddMember(tx, account.Newcomer{Email: "ann@example.com", Role: access.Editor}); err == nil {
					key, err = account.CreateIntegration(tx, "Importer", member.Email, []string{string(access.Everything)})
				}
				return err
			}))
			editor, err := s.Accounts.Authenticate(t.Context(), key.Key)
			must(t, err)
			defer s.pausing(once(func() {
				must(t, s.Accounts.Write(t.Context(), s.owner, func(tx *operation.Tx) error { return takeAway(tx, member, key) }))
			})).want(t, tries{staged: 1})
			if _, err := s.try(t.Context(), editor, "import_records", importOf(largeFile)); !fault.Is(err, want) || s.count("tasks") != 1 {
				t.Errorf("the import gave %v, and left %d tasks", err, s.count("tasks"))
			}
		})
	}
}

func TestAnImportThatAnotherProcessRepeatsMeanwhileIsStoredOnce(t *testing.T) {
	t.Parallel()
	s := newStudio(t)
	var first *operation.Result
	s.pausing(once(func() { first = openStudio(t, s.Settings.Store).do("import_records", importOf(largeFile)) }))
	if second := s.do("import_records", importOf(largeFile)); !second.Replayed || second.ChangeID != first.ChangeID || s.count("tasks") != 6 {
		t.Errorf("the answer is %+v after %+v, with %d tasks", second, first, s.count("tasks"))
	}
	s.wantSound()
}

func TestAnImportStartsAgainAfterARestore(t *testing.T) {
	t.Parallel()
	s, path := newStudio(t), filepath.Join(t.TempDir(), "backup.gz")
	_, err := wiring.Backup(t.Context(), s.Settings, path)
	must(t, err)
	s.do("create_product", obj{"name": "Rowing", "direction_id": 1})
	s.pausing(once(func() {
		_, err := wiring.Restore(t.Context(), s.Settings, path, true, t.TempDir())
		must(t, err)
	}))
	_, err = s.try(t.Context(), s.owner, "import_records", importOf(strings.ReplaceAll(largeFile, "Squats", "Rowing")))
	if !strings.Contains(fmt.Sprint(err), "Rowing") || s.count("tasks") != 1 {
		t.Errorf("the import gave %v, and left %d tasks", err, s.count("tasks"))
	}
	s.wantSound()
}

func TestACanceledImportAndADryRunLeaveNothing(t *testing.T) {
	t.Parallel()
	s := newStudio(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	made, before := s.pausing(once(cancel)), s.stored()
	if _, err := s.try(ctx, s.owner, "import_records", importOf(largeFile)); !errors.Is(err, context.Canceled) {
		t.Errorf("the canceled import gave %v", err)
	}
	dry := importOf(largeFile)
	dry["dry_run"] = true
	if counts := s.do("import_records", dry).Value.(*model.ImportCounts); counts.Created != 5 || counts.Updated != 1 {
		t.Errorf("the dry run counted %+v", counts)
	}
	made.want(t, tries{staged: 2})
	wantSame(t, s.stored(), before)
	if next := s.do("create_task", obj{"title": "Next"}).Value.(*model.Task); next.ID != 2 && s.DB.Dialect == store.SQLite {
		t.Errorf("the next task has the id %d", next.ID)
	}
}

func TestAHeldUploadOutlastsTheTriesOfItsImport(t *testing.T) {
	t.Parallel()
	s := newStudio(t)
	made := s.pausing(once(func() { s.do("update_task", obj{"task_id": 1, "priority": "high"}) }))
	content, err := s.DB.Spool(strings.NewReader(largeFile))
	must(t, err)
	defer func() { _ = content.Close() }()
	held, err := s.Engine.Do(t.Context(), s.owner, operation.ViaREST, "upload_file", wire.Members{
		{Name: "file", Value: content}, {Name: "name", Value: "a.csv"}, {Name: "for_import", Value: true},
	})
	must(t, err)
	s.do("import_records", obj{"kind": "tasks", "file_id": held.Value.(*model.File).ID, "match_ids": true})
	if made.want(t, tries{staged: 2}); s.count("tasks") != 6 || s.count("held_uploads") != 0 {
		t.Errorf("%d tasks and %d uploads are left", s.count("tasks"), s.count("held_uploads"))
	}
}

func TestAnImportThatWaitsForMemoryLetsTheOneThatHasItFinish(t *testing.T) {
	s, tried, ended := newStudio(t), make(chan bool, 3), make(chan error)
	tooLargeForBoth := "date,colour\n" + strings.Repeat("2030-01-01,"+padding+"\n", (schema.MostUploadBytes-schema.MostBodyBytes/2)/len(padding))
	s.pausing(once(func() {
		go func() {
			_, err := s.write(func(tx *operation.Tx) error {
				_, err := importText(tx, "metrics", tooLargeForBoth, transfer.Options{})
				tried <- true
				return err
			})
			ended <- err
		}()
		<-tried
	}))
	_, err := s.write(func(tx *operation.Tx) error {
		_, err := importText(tx, "tasks", "title,description\nPause,\n"+strings.Repeat("New,"+padding+"\n", schema.MostBodyBytes/len(padding)+1), transfer.Options{})
		return err
	})
	must(t, err)
	if err := <-ended; !strings.Contains(fmt.Sprint(err), "colour") {
		t.Errorf("the second import was not read: %v", err)
	}
}

func TestAnotherWorkspacesExportIsNotDisturbedByNewTasksWithItsIDs(t *testing.T) {
	t.Parallel()
	s, export := newStudio(t), "id,title,description,created_at\n"
	for id := 2; id < 400; id++ {
		export += fmt.Sprintf("%d,Copy,%s,2020-01-01T00:00:00.000Z\n", id, padding[:200])
	}
	export = strings.Replace(export, "\n100,Copy", "\n100,Pause", 1)
	made := s.pausing(once(func() { s.do("create_task", obj{"title": "Other"}) }))
	s.do("import_records", obj{"kind": "tasks", "csv": export})
	if made.want(t, tries{staged: 1}); s.count("tasks") != 400 || s.count("tasks WHERE title = 'Other' AND id < 400") != 1 {
		t.Errorf("the tasks are %d", s.count("tasks"))
	}
	s.wantSound()
}

func TestTasksThatJoinAProductWhileItMovesFollowIt(t *testing.T) {
	t.Parallel()
	s := newStudio(t)
	s.do("import_records", obj{"kind": "tasks", "csv": "title,product\n" + strings.Repeat("Follow,Squats\n", 1100) + "Pause,Squats\n"})
	made := s.pausing(func(try int) {
		s.do("create_task", obj{"title": "Other", "product_slug": []string{"squats", "naps"}[try-1]})
	})
	moved := s.do("update_product", obj{"product_slug": "squats", "direction_slug": "sleep"})
	if made.want(t, tries{staged: 2}); moved.AlsoChanged[0].Count != 1102 || s.count("tasks WHERE direction_id = 1") != 0 {
		t.Errorf("the move changed %v, and left %d tasks behind", moved.AlsoChanged, s.count("tasks WHERE direction_id = 1"))
	}
	s.wantSound()
	s.do("revert_changes", obj{"change_ids": []int64{moved.ChangeID}})
	if back := s.count("tasks WHERE direction_id = 1"); back != 1102 {
		t.Errorf("the revert took %d tasks back", back)
	}
}

// The file's first row finds the product, and its last the tag, but they never were there together.
func TestADryRunAnswersForOneMoment(t *testing.T) {
	t.Parallel()
	s := newStudio(t)
	s.pausing(once(func() {
		s.do("delete_product", obj{"product_slug": "squats"})
		s.do("create_tag", obj{"name": "green"})
	}))
	file := strings.ReplaceAll(largeFile, "Squats,red", "Squats,") + ",Last,,Naps,green\n"
	if result, err := s.try(t.Context(), s.owner, "import_records", obj{"kind": "tasks", "csv": file, "match_ids": true, "dry_run": true}); err == nil {
		t.Errorf("the dry run gave %+v", result.Value)
	}
}

// Records are read ahead by id, so the import comes across both tasks.
func TestAnImportIsNotDisturbedByTheNeighboursOfItsRecords(t *testing.T) {
	for id, arguments := range map[string]obj{"create_task": {"title": "Other"}, "update_task": {"task_id": 6, "priority": "high"}} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			s, runs := newStudio(t), 0
			for range 5 {
				s.do("create_task", obj{"title": "Old"})
			}
			_, err := s.write(func(tx *operation.Tx) error {
				if err := tx.ExpectLong(); err != nil {
					return err
				}
				if runs++; runs == 1 {
					s.do(id, arguments)
				}
				_, err := importText(tx, "tasks", "id,title\n1,New\n2,Old\n3,Old\n4,Old\n5,Old\n", transfer.Options{MatchIDs: true})
				return err
			})
			if must(t, err); runs != 1 || s.count("tasks WHERE title = 'New'") != 1 {
				t.Errorf("the import ran %d times, and changed %d tasks", runs, s.count("tasks WHERE title = 'New'"))
			}
		})
	}
}

func TestALargeDryRunIsNotDisturbedByAnother(t *testing.T) {
	t.Parallel()
	s := newStudio(t)
	made := s.pausing(func(int) { s.do("create_task", obj{"title": "Other", "tags": []string{"red"}, "dry_run": true}) })
	if counts := s.do("import_records", obj{"kind": "tasks", "csv": largeFile, "match_ids": true, "dry_run": true}).Value.(*model.ImportCounts); counts.Created != 5 {
		t.Errorf("the dry run counted %+v", counts)
	}
	made.want(t, tries{staged: 1})
}

func TestAnImportsLastTryOutlastsARestoreThatItWaitsFor(t *testing.T) {
	t.Parallel()
	s := newStudio(t)
	if s.DB.Dialect != store.Postgres {
		t.Skip("SQLite's stages do not give way")
	}
	const waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND locktype = 'advisory' AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
	locked, ended := make(chan struct{}), make(chan error, 1)
	restore := func(c *store.Conn) error {
		close(locked)
		_, err := c.Exec("LOCK TABLE tasks") // which ends the second try
		for waiters := 0; err == nil && waiters == 0; time.Sleep(time.Millisecond) {
			err = c.Row(waiting).Scan(&waiters)
		}
		return errors.Join(err, c.VoidStages())
	}
	made := s.pausing(func(try int) {
		if try == 1 {
			s.do("update_task", obj{"task_id": 1, "priority": "high"})
			return
		}
		go func() { ended <- s.DB.Write(t.Context(), s.owner.Workspace.ID, restore) }()
		<-locked
	})
	s.do("import_records", importOf(largeFile))
	must(t, <-ended)
	made.want(t, tries{staged: 2, locked: 1})
}
