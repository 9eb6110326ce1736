package operation

import "slices"

// walk reads ids in a list's order from an index alone.
type walk struct {
	planner
	guide     int
	stretches []stretch
	// among, if set, has the only ids to give.
	among *idSet
	// passed is how much of the first stretch has been read.
	passed int
}

func (w *walk) next(count int) (ids []int64, err error) {
	for len(w.stretches) > 0 && len(ids) < count {
		s := w.stretches[0]
		query := w.selectIDs("", s.where.And(w.ofWorkspace()))
		if w.guide != none && w.terms[w.guide].seek.SQL != "" {
			query = w.selectIDs(w.terms[w.guide].index, s.where.And(w.terms[w.guide].seek))
		} else if w.guide != none {
			ids := w.terms[w.guide].elsewhere
			query = Where("SELECT t.id FROM ("+ids.SQL+") AS t WHERE "+s.where.String(), slices.Concat(ids.Args, s.where.Args)...)
		}
		more, err := w.numbers(query.And(w.among.test()).followedBy(s.orderBy+" LIMIT ? OFFSET ?", count-len(ids), w.passed))
		if err != nil {
			return nil, err
		}
		if ids, w.passed = append(ids, more...), w.passed+len(more); len(ids) < count {
			w.stretches, w.passed = w.stretches[1:], 0
		}
	}
	return ids, nil
}
