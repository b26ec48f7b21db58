package session

import (
	"context"
	"sync"
)

// A subject is what transactions take turns at, where there is no table to lock.
type subject struct {
	workspace string
	// One of these is set: an idempotency key, or the name of a table that may not exist yet.
	key, table string
}

// turns lets a transaction see what its rival did, in place of losing a race with it at the commit.
// The commit stays the judge, so a transaction may also go without a turn.
type turns struct {
	mu    sync.Mutex
	taken map[subject]chan struct{}
}

func (t *turns) take(ctx context.Context, wanted subject) (release func(), err error) {
	for {
		ended, mine := t.try(wanted)
		if mine {
			return func() {
				t.mu.Lock()
				defer t.mu.Unlock()
				delete(t.taken, wanted)
				close(ended)
			}, nil
		}
		select {
		case <-ended:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// try starts a turn unless one is under way, and returns the channel that closes at the end of either.
func (t *turns) try(wanted subject) (ended chan struct{}, mine bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ended = t.taken[wanted]; ended != nil {
		return ended, false
	}
	if t.taken == nil {
		t.taken = map[subject]chan struct{}{}
	}
	t.taken[wanted] = make(chan struct{})
	return t.taken[wanted], true
}

// awaitTurn holds a subject until the transaction ends, and brings the view up to date. Only the
// first write waits, for its key and then its name: it holds no table's lock, so it cannot deadlock.
func (s *Session) awaitTurn(ctx context.Context, wanted subject) error {
	wanted.workspace = s.workspace
	if s.txn.explicit || s.txn.wrote || s.txn.turns[wanted] != nil {
		return nil
	}
	release, err := s.gate.turns.take(ctx, wanted)
	if err != nil {
		return err
	}
	s.txn.turns[wanted] = release
	return s.txn.view.StartStatement()
}
