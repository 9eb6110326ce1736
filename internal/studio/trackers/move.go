package trackers

import (
	"slices"
	"strings"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/builtin/transfer"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/naming"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
)

// move is one import of trackers' files. A tracker may split an export into several, so parents are linked after the last.
type move struct {
	tx             *operation.Tx
	marks          marks
	tasks          *operation.Finder
	products, tags *transfer.Directory
	// chosenProduct, unless it is 0, takes all tasks.
	chosenProduct int64
	// lacksRecords is set when a product or tag had no place.
	lacksRecords bool
	all          []*tracked
	// byKey has the tasks by their marks' items, and by the same fingerprint of their aliases.
	byKey map[string]*tracked
	// hadTasks says, by tracker, whether the workspace had any of its tasks before the present file.
	hadTasks map[string]bool
}

// fileState is what holds within one file.
type fileState struct {
	*format
	*transfer.File
	rows map[string]firstRow
	// byTitle has the last task with each title.
	byTitle map[string]*tracked
}

type firstRow struct {
	number int
	title  string
}

// tracked is a tracker's task on its way in. It holds no task, so that memory does not grow with their texts.
type tracked struct {
	key string
	// now is the mark that the import will leave. Its TaskID is 0 while there is no task.
	now mark
	// before is the summary of the mark that the import found.
	before string
	// kept lists the fields that were edited here and differ from the file.
	kept                        []string
	created, updated, isDeleted bool
	// staysPut is set when its project is the one that an earlier import placed.
	staysPut bool
	// product is where the file put it, or 0.
	product int64
	// parent is set while its link is still to be made.
	parent *parentLink
}

func moveOf(f *transfer.File) (m *move, err error) {
	isFirstFile := false
	m = transfer.Shared(f, func() *move {
		isFirstFile = true
		return &move{tx: f.Tx, tasks: f.Tx.Records(kinds.Task.String()).Finder(), byKey: map[string]*tracked{}}
	})
	m.hadTasks = map[string]bool{} // a sheet between two of the files may have brought some
	if !isFirstFile {
		return m, nil
	}
	f.AtEnd(func(total *model.ImportCounts) error { return m.finish(f, total) })
	if m.marks, err = marksOf(f.Tx); err != nil {
		return nil, err
	}
	id, _ := f.Options.Defaults[kinds.Task.ProductID.String()].(int64)
	if slug, _ := f.Options.Defaults[kinds.Task.ProductSlug.String()].(string); id != 0 || slug != "" {
		chosen, err := kinds.Product.Find(f.Tx, id, slug)
		if err != nil {
			return nil, err
		}
		m.chosenProduct = chosen.ID
	}
	if m.products, err = f.Directory(kinds.Product); err != nil {
		return nil, err
	}
	m.tags, err = f.Directory(kinds.Tag)
	return m, err
}

func (t *format) itemKey(key string) string { return fingerprint(t.tracker + " " + naming.Fold(key)) }

func (m *move) store(f *fileState, it *item, rowNumber int) error {
	key := f.itemKey(it.key)
	if first, repeated := f.rows[key]; repeated && first.title == fingerprint(it.title) {
		f.NoteCount(lang.M("Rows that repeat an earlier row's task, and were skipped"), 1) // as Asana's do for a subtask that is in the project too
		return nil
	} else if repeated {
		return fault.Invalid("$."+kinds.Task.ExternalID.String(), lang.M("Row %d has the same key, %s.", first.number, fault.Quoted(it.key)),
			"Keep one row for each task.")
	}
	f.rows[key] = firstRow{rowNumber, fingerprint(it.title)}
	if left, err := m.leavesOut(f, it); left || err != nil {
		return err
	}
	t, old, err := m.find(f.format, it.key)
	if err != nil {
		return err
	}
	if m.byKey[key] == nil {
		m.all, m.byKey[key] = append(m.all, t), t
	}
	if it.alias != "" {
		m.byKey[f.itemKey(it.alias)] = t
	}
	if !t.isDeleted {
		err = m.write(f, it, t, old)
	}
	if f.parentByTitle {
		f.byTitle[fingerprint(it.title)] = t
	}
	return err
}

// find gives what is known of a key, with its task if there is one.
func (m *move) find(f *format, key string) (t *tracked, task *model.Task, err error) {
	if t = m.byKey[f.itemKey(key)]; t == nil {
		t = &tracked{key: strings.Clone(key)}
		if t.now, err = m.marks.last(f.itemKey(key)); err != nil {
			return nil, nil, err
		}
		t.before = t.now.summary()
	}
	var found record.Record
	if t.now.TaskID != 0 {
		found, err = m.tasks.Find(t.now.TaskID)
	}
	if found == nil && err == nil { // one that came in another way, such as with an export of another workspace
		if found, err = m.findByKey(f, key); found != nil {
			t.now.TaskID, t.now.Fields, t.now.Comments = found.RecordMeta().ID, "", nil
		}
	}
	task, _ = found.(*model.Task)
	t.isDeleted = task == nil && t.now.TaskID != 0
	return t, task, err
}

// findByKey is not asked for the tasks that this import has made, so it need not look if there were none before.
func (m *move) findByKey(f *format, key string) (found record.Record, err error) {
	tasks, ofTracker := m.tx.Records(kinds.Task.String()), kinds.Task.ExternalID.IsSet().And(kinds.Task.Tracker.In(f.tracker))
	if _, known := m.hadTasks[f.tracker]; !known {
		found, err = tasks.FirstAmong(ofTracker, operation.Condition{})
		m.hadTasks[f.tracker] = found != nil
	}
	if err != nil || !m.hadTasks[f.tracker] {
		return nil, err
	}
	column := m.tx.Engine.Schema.Resource(kinds.Task.String()).Record.Field(kinds.Task.ExternalID.String()).FoldedColumn()
	return tasks.FirstAmong(ofTracker, operation.Where("t."+column+" = ?", naming.Fold(key)))
}

func (m *move) finish(f *transfer.File, total *model.ImportCounts) error {
	if err := m.linkParents(); err != nil {
		return err
	}
	if m.lacksRecords {
		f.Note(lang.M("To create the missing products and tags, import again with %s.", f.Options.Spell("create_missing")))
	}
	var added []*mark
	for _, t := range m.all {
		switch {
		case t.created:
			total.Created++
		case t.updated:
			total.Updated++
		default:
			total.Unchanged++
		}
		if t.now.summary() != t.before {
			added = append(added, &t.now)
		}
		switch {
		case len(t.kept) == 0 && !t.isDeleted:
		case len(total.Kept) == transfer.MostListed:
			f.NoteCount(lang.M("Further tasks that keep what was done to them here"), 1)
		default:
			fields := record.Map(t.kept, func(field string) string { return strings.TrimSuffix(field, "_id") })
			total.Kept = append(total.Kept, &model.KeptEdit{
				ExternalID: t.key, ID: t.now.TaskID, Fields: slices.Compact(slices.Sorted(slices.Values(fields))), Deleted: t.isDeleted,
			})
		}
	}
	return m.marks.add(added)
}
