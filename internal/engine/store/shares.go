package store

import (
	"context"
	"sync"
)

// shares keeps one caller or workspace from taking every connection. Work waits here, where it holds none.
type shares struct {
	callerReads, workspaceReads, workspaceWrites, workspaceStages, all limiter
}

func newShares(connections int) *shares {
	return &shares{
		callerReads:    limiter{most: connections / 2},
		workspaceReads: limiter{most: connections/2 + 1},
		// One write works while the next waits at the database's lock, ready to follow it.
		workspaceWrites: limiter{most: 2},
		// A stage that has to start again under the lock must not wait there for another's memory.
		workspaceStages: limiter{most: 1},
		// The last connection is kept for short reads, such as checking a key or the server's health.
		all: limiter{most: connections - 1},
	}
}

func (s *shares) takeForRead(ctx context.Context, workspaceID int64, caller string) (release func(), err error) {
	return takeAll(ctx, claim{&s.callerReads, holder{workspaceID, caller}}, claim{&s.workspaceReads, holder{workspaceID, ""}}, claim{limiter: &s.all})
}

// takeForWrite is for PostgreSQL. SQLite's writes have a connection of their own.
func (s *shares) takeForWrite(ctx context.Context, workspaceID int64) (release func(), err error) {
	return takeAll(ctx, claim{&s.workspaceWrites, holder{workspaceID, ""}}, claim{limiter: &s.all})
}

// takeForStage is takeForWrite for a staged write.
func (s *shares) takeForStage(ctx context.Context, workspaceID int64) (release func(), err error) {
	workspace := holder{workspaceID, ""}
	return takeAll(ctx, claim{&s.workspaceStages, workspace}, claim{&s.workspaceWrites, workspace}, claim{limiter: &s.all})
}

type holder struct {
	workspaceID int64
	caller      string
}

type claim struct {
	limiter *limiter
	holder  holder
}

func takeAll(ctx context.Context, claims ...claim) (release func(), err error) {
	taken := make([]*places, 0, len(claims))
	release = func() {
		for i, p := range taken {
			<-p.taken
			claims[i].limiter.leave(claims[i].holder)
		}
	}
	for _, c := range claims {
		p := c.limiter.join(c.holder)
		if !takePlace(ctx, p.taken) {
			c.limiter.leave(c.holder)
			release()
			return nil, context.Cause(ctx)
		}
		taken = append(taken, p)
	}
	return release, nil
}

// takePlace reports whether it got one before ctx ended. There usually is one, and watching a context costs far more than taking it.
func takePlace(ctx context.Context, taken chan<- struct{}) bool {
	select {
	case taken <- struct{}{}:
		return true
	default:
	}
	select {
	case taken <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

// limiter gives each holder a number of places, and forgets a holder who neither has one nor waits for one.
type limiter struct {
	most    int
	mutex   sync.Mutex
	holders map[holder]*places
}

type places struct {
	taken chan struct{}
	users int
}

func (l *limiter) join(h holder) *places {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.holders == nil {
		l.holders = map[holder]*places{}
	}
	p := l.holders[h]
	if p == nil {
		p = &places{taken: make(chan struct{}, l.most)}
		l.holders[h] = p
	}
	p.users++
	return p
}

func (l *limiter) leave(h holder) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	p := l.holders[h]
	if p.users--; p.users == 0 {
		delete(l.holders, h)
	}
}
