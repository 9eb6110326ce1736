package portfolio

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/recall"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/store"
	"github.com/project-apps/project-apps/internal/studio/measure"
)

// mostTasksHeld bounds memory. The database counts and ranks for a workspace with more.
const mostTasksHeld = 500_000

// openTasks are a workspace's unfinished tasks, held in memory. Requests share them, so a change makes a copy.
type openTasks map[taskHome][]openTask

// taskHome is a product or, for a task without one, a direction or nothing.
type taskHome struct{ productID, directionID int64 }

type openTask struct {
	id       int64
	due      int32
	priority int8
	blocked  bool
}

const neverDue = math.MaxInt32

// recallOpenTasks reads again only the tasks that have changed. It gives nil where they are not held.
func recallOpenTasks(tx *operation.Tx, at *recall.Moment) (tasks openTasks, err error) {
	const key, bytesPerTask = "open tasks", 20
	tasks, since, found := recall.Earlier[openTasks](at, key)
	switch changed := since.Of(kinds.Task.String()); {
	case at == nil:
		return tasks, nil
	case !found:
		tasks, err = readOpenTasks(tx, operation.Where("t.workspace_id = ?", tx.WorkspaceID()).And(open))
	case tasks != nil && len(changed) > 0:
		var still openTasks
		still, err = readOpenTasks(tx, byID(tx, changed))
		tasks = tasks.replacing(changed, still)
	}
	if tasks.len() > mostTasksHeld {
		tasks = nil
	}
	if err == nil {
		at.Keep(key, tasks, bytesPerTask*tasks.len())
	}
	return tasks, err
}

func readOpenTasks(tx *operation.Tx, where condition) (openTasks, error) {
	k, tasks := kinds.Task, openTasks{}
	query := fmt.Sprintf("SELECT t.id, coalesce(%s, 0), coalesce(%s, 0), %s, %s, %s FROM %q t WHERE %s LIMIT %d",
		k.ProductID.Column(), k.DirectionID.Column(), k.DueAt.Column(), k.Priority.Rank, k.Status.Column(), k.TableName(), where, mostTasksHeld+1)
	var id, priority int64
	var home taskHome
	var due record.Date
	var status string
	return tasks, tx.SQL().Each(query, where.Args, func(rows *store.Rows) error {
		err := rows.Scan(&id, &home.productID, &home.directionID, &due, &priority, &status)
		if err != nil || !slices.Contains(model.TaskStatusUnfinished, status) {
			return err
		}
		task := openTask{id, neverDue, int8(priority), status == model.TaskStatusBlocked}
		if due != "" {
			task.due = int32(measure.DayOf(due))
		}
		if home.productID != 0 {
			home.directionID = 0
		}
		tasks[home] = append(tasks[home], task)
		return nil
	})
}

func (all openTasks) len() (total int) {
	for _, tasks := range all {
		total += len(tasks)
	}
	return total
}

// replacing gives a copy in which some tasks, whose ids are in order, have made way for those of them that are still open.
func (all openTasks) replacing(ids []int64, still openTasks) openTasks {
	isReplaced := func(task openTask) (found bool) {
		if ids[0] <= task.id && task.id <= ids[len(ids)-1] {
			_, found = slices.BinarySearch(ids, task.id)
		}
		return found
	}
	now := maps.Clone(all)
	for home, tasks := range all {
		if slices.ContainsFunc(tasks, isReplaced) {
			now[home] = slices.DeleteFunc(slices.Clone(tasks), isReplaced)
		}
	}
	for home, tasks := range still {
		now[home] = slices.Concat(now[home], tasks)
	}
	return now
}

// heldTasks are some of the open tasks, home by home.
type heldTasks [][]openTask

// heldOf gives the open tasks that parts would match.
func (s *selection) heldOf(all openTasks, keep func(*product) bool) (held heldTasks) {
	for home, tasks := range all {
		p := s.byID[home.productID]
		isUnlinked := home.productID == 0 && (s.whole() || s.productID == 0 && s.status == "" && home.directionID == s.directionID)
		if isUnlinked || p != nil && keep(p) {
			held = append(held, tasks)
		}
	}
	return held
}

func (held heldTasks) counts(today record.Date) *model.TaskCounts {
	counts, day := &model.TaskCounts{}, int32(measure.DayOf(today))
	for _, tasks := range held {
		counts.Open += int64(len(tasks))
		for _, task := range tasks {
			counts.Blocked, counts.Overdue = counts.Blocked+oneIf(task.blocked), counts.Overdue+oneIf(task.due < day)
		}
	}
	return counts
}

// oneIf lets a loop count without a branch that the processor would guess wrongly half of the time.
func oneIf(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

// overdue ranks as mostOverdue does.
func (held heldTasks) overdue(today record.Date) matches {
	day := int32(measure.DayOf(today))
	return held.matching(func(task openTask) (int64, bool) { return int64(task.due) - int64(task.priority)<<32, task.due < day })
}

// blockedInTime ranks the most important first.
func (held heldTasks) blockedInTime(today record.Date) matches {
	day := int32(measure.DayOf(today))
	return held.matching(func(task openTask) (int64, bool) { return -int64(task.priority), task.blocked && task.due >= day })
}

// matching counts the tasks that are wanted, and ranks them by their places and then their ids.
func (held heldTasks) matching(placeOf func(openTask) (place int64, wanted bool)) (m matches) {
	for _, tasks := range held {
		for _, task := range tasks {
			_, wanted := placeOf(task)
			m.count += oneIf(wanted)
		}
	}
	type placed struct{ place, id int64 }
	m.ids = func(skip, limit int) ([]int64, error) {
		// Only the leaders so far are kept, so that most tasks cost one comparison.
		var leaders []placed
		needed, worst := skip+limit, placed{math.MaxInt64, 0}
		cut := func() {
			slices.SortFunc(leaders, func(a, b placed) int { return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.id, b.id)) })
			leaders = leaders[:min(needed, len(leaders))]
		}
		for _, tasks := range held {
			for _, task := range tasks {
				if place, wanted := placeOf(task); (place < worst.place || place == worst.place && task.id < worst.id) && wanted {
					if leaders = append(leaders, placed{place, task.id}); len(leaders) > 2*needed {
						cut()
						worst = leaders[needed-1]
					}
				}
			}
		}
		cut()
		return record.Map(leaders[skip:], func(p placed) int64 { return p.id }), nil
	}
	return m
}
