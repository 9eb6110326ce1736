package trackers

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/gen/kinds"
	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/search"
)

func (c comment) mark() commentMark {
	return commentMark{Text: fingerprint(c.author + ";" + c.body), Origin: fingerprint(fmt.Sprint(c.author, ";", c.written.Unix()))}
}

// addComments adds those that no import has brought. An export has no ids for them, and gives their times in the zone of
// whoever made it. So a comment is known by its author and body and, when it was edited, by its author and time.
func (m *move) addComments(f *fileState, it *item, t *tracked) error {
	unclaimed := map[string][]int{}
	for i, known := range t.now.Comments {
		unclaimed[known.Text] = append(unclaimed[known.Text], i)
	}
	var unknown []comment
	for _, c := range it.comments {
		if text := c.mark().Text; len(unclaimed[text]) > 0 {
			unclaimed[text] = unclaimed[text][1:]
		} else if c.body != "" {
			unknown = append(unknown, c)
		}
	}
	byOrigin := map[string][]int{}
	for i, known := range t.now.Comments {
		if slices.Contains(unclaimed[known.Text], i) {
			byOrigin[known.Origin] = append(byOrigin[known.Origin], i)
		}
	}
	for _, c := range unknown {
		now := c.mark()
		var err error
		if earlier := byOrigin[now.Origin]; len(earlier) > 0 && !c.written.IsZero() {
			byOrigin[now.Origin] = earlier[1:]
			now.ID, err = m.replaceComment(f, c, t, t.now.Comments[earlier[0]].ID)
			t.now.Comments[earlier[0]] = now
		} else {
			now.ID, err = m.createComment(f, c, t)
			t.now.Comments = append(t.now.Comments, now)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// replaceComment deletes and creates, since only a comment's author may edit it. One that was deleted here stays so.
func (m *move) replaceComment(f *fileState, c comment, t *tracked, id int64) (int64, error) {
	old, err := kinds.Comment.Get(m.tx, id, "")
	if fault.Is(err, fault.NotFound) {
		return id, nil
	}
	if err == nil {
		err = kinds.Comment.Delete(m.tx, old)
	}
	if err != nil {
		return 0, err
	}
	return m.createComment(f, c, t)
}

func (m *move) createComment(f *fileState, c comment, t *tracked) (int64, error) {
	args, err := m.check(kinds.Comment, schema.Create, record.Values{kinds.Comment.TaskID.String(): t.now.TaskID, kinds.Comment.Body.String(): c.body})
	if err != nil {
		return 0, err
	}
	args.Set(kinds.Comment.Author.String(), operation.OutsideAuthor(search.Shorten(cmp.Or(c.authorName, "Someone")), f.label))
	created, err := kinds.Comment.CreateDated(m.tx, args, c.written)
	if err != nil {
		return 0, err
	}
	t.updated = true
	return created.ID, nil
}
