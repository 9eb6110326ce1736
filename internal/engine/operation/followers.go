package operation

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/project-apps/project-apps/internal/engine/fault"
	"github.com/project-apps/project-apps/internal/engine/lang"
	"github.com/project-apps/project-apps/internal/engine/record"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/wire"
)

// moveFollowers takes along the records that follow one whose links have changed.
func (l linker) moveFollowers(old, now record.Record) error {
	relinked := func(ref *schema.Ref) bool { return record.Int(old, ref.IDField()) != record.Int(now, ref.IDField()) }
	if old == nil || !slices.ContainsFunc(l.Refs, relinked) {
		return nil
	}
	// A record that leads others moves before them, or they would see it disagree and drop it.
	referrers := slices.SortedStableFunc(slices.Values(l.Referrers), func(a, b *schema.Ref) int {
		return cmp.Compare(leaderDepth(a.Source, nil), leaderDepth(b.Source, nil))
	})
	for _, leaderRef := range referrers {
		follower := linker{l.tx.reader(leaderRef.Source.Name)}
		moved := slices.DeleteFunc(slices.Clone(follower.Refs), func(ref *schema.Ref) bool {
			// A leader that must only agree does so with any follower, once it has no link of its own.
			agreesWithAny := leaderRef.MustAgree && record.Int(now, ref.IDField()) == 0
			return !slices.Contains(ref.Follows, leaderRef.Name) || !relinked(ref) || agreesWithAny
		})
		if len(moved) == 0 {
			continue
		}
		err := follower.each(referringTo(leaderRef, now.RecordMeta().ID), func(r record.Record) error {
			return follower.follow(leaderRef, r, moved, old, now)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (l linker) follow(leaderRef *schema.Ref, r record.Record, moved []*schema.Ref, oldLeader, leader record.Record) error {
	const many = 1000
	if l.tx.followed++; l.tx.followed == many {
		if err := l.tx.ExpectLong(); err != nil {
			return err
		}
	}
	d := draft{Old: r, New: record.Clone(r), Args: &wire.Object{}}
	copied := []*schema.Ref{}
	for _, ref := range moved {
		// A leader that lost its link takes away only the link that it gave.
		applies := record.Int(leader, ref.IDField()) != 0 || record.Int(r, ref.IDField()) == record.Int(oldLeader, ref.IDField())
		if applies && leads(leaderRef, ref, d.New) {
			if err := copyRef(d.New, ref, leader); err != nil {
				return err
			}
			copied = append(copied, ref)
		}
	}
	err := l.settleAndStore(d, copied)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code == fault.Forbidden && !strings.HasPrefix(refusal.Message, "Linked") {
		refusal.Saying(lang.M("Linked records would move too. %s", refusal.Said()))
	}
	return err
}

// settleAndStore writes a change that no caller spelled out.
func (l linker) settleAndStore(d draft, moved []*schema.Ref) error {
	if err := l.settle(d, moved); err != nil {
		return err
	}
	if err := constraints(l).check(d); err != nil {
		return err
	}
	if err := persister(l).persist(d.Old, d.New, sideEffect); err != nil {
		return err
	}
	return l.moveFollowers(d.Old, d.New)
}

// leaderDepth is the length of the longest chain of leaders above a resource.
func leaderDepth(r *schema.Resource, seen []*schema.Resource) (depth int) {
	for _, ref := range r.Refs {
		for _, name := range ref.Follows {
			if leader := r.Ref(name).Target; !slices.Contains(seen, leader) {
				depth = max(depth, 1+leaderDepth(leader, append(seen, leader)))
			}
		}
	}
	return depth
}
