package connections

import (
	"context"
	"slices"
	"sync"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Slots is one Source's access to its connection's max_connections. It is safe for concurrent use.
type Slots struct {
	limiter            *limiter
	connectionID, name string
	limit              int
	// statement is the statement's id, or else the Slots itself.
	statement any
}

// limiter has one lock for all connections, because a deadlock can span several.
type limiter struct {
	mu sync.Mutex
	// holders has an entry for each slot taken, by connection id.
	holders map[string][]*Slots
	queue   []waiter
}

type waiter struct {
	slots   *Slots
	granted chan struct{}
}

func newLimiter() *limiter { return &limiter{holders: map[string][]*Slots{}} }

func (l *limiter) slots(use Use, limit int) *Slots {
	s := &Slots{limiter: l, connectionID: use.ID, name: use.Name, limit: limit, statement: use.StatementID}
	if use.StatementID == "" {
		s.statement = s
	}
	return s
}

// Take waits its turn for a slot. It fails at once if the wait could never end.
func (s *Slots) Take(ctx context.Context) error {
	granted, err := s.enqueue()
	if err != nil {
		return err
	}
	select {
	case <-granted:
		return nil
	case <-ctx.Done():
	}
	if !s.limiter.dequeue(granted) {
		s.Release()
	}
	return sqlerr.From(context.Cause(ctx))
}

// TryTake takes a slot only if one is free.
func (s *Slots) TryTake() bool {
	s.limiter.mu.Lock()
	defer s.limiter.mu.Unlock()
	return s.takeIfFree()
}

// Release gives back one slot.
func (s *Slots) Release() {
	l := s.limiter
	l.mu.Lock()
	defer l.mu.Unlock()
	held := l.holders[s.connectionID]
	i := slices.Index(held, s)
	l.holders[s.connectionID] = slices.Delete(held, i, i+1)
	if len(held) == 1 {
		delete(l.holders, s.connectionID)
	}
	var waiting []waiter
	for _, w := range l.queue {
		if w.slots.takeIfFree() {
			close(w.granted)
		} else {
			waiting = append(waiting, w)
		}
	}
	l.queue = waiting
}

func (s *Slots) takeIfFree() bool {
	held := s.limiter.holders[s.connectionID]
	if len(held) >= s.limit {
		return false
	}
	s.limiter.holders[s.connectionID] = append(held, s)
	return true
}

func (s *Slots) enqueue() (granted chan struct{}, err error) {
	l := s.limiter
	l.mu.Lock()
	defer l.mu.Unlock()
	granted = make(chan struct{})
	switch {
	case s.takeIfFree():
		close(granted)
	case l.willRelease(s.connectionID, map[any]bool{s.statement: true}):
		l.queue = append(l.queue, waiter{s, granted})
	default:
		return nil, sqlerr.New(pgerrcode.TooManyConnections, `connection "%s" has reached its max_connections of %d`, s.name, s.limit).
			WithDetail("They are all held by this statement or by statements that wait for it.").
			WithHint("Run the statement again, or ALTER CONNECTION %s OPTIONS (max_connections %d).", sqltype.QuoteIdent(s.name), s.limit+1)
	}
	return granted, nil
}

// willRelease reports whether some holder of a connection can finish without the blocked statements.
func (l *limiter) willRelease(connectionID string, blocked map[any]bool) bool {
	return slices.ContainsFunc(l.holders[connectionID], func(holder *Slots) bool {
		if blocked[holder.statement] {
			return false
		}
		blocked[holder.statement] = true
		i := slices.IndexFunc(l.queue, func(w waiter) bool { return w.slots.statement == holder.statement })
		return i < 0 || l.willRelease(l.queue[i].slots.connectionID, blocked)
	})
}

// dequeue reports false if the waiter has been granted its slot meanwhile.
func (l *limiter) dequeue(granted chan struct{}) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := len(l.queue)
	l.queue = slices.DeleteFunc(l.queue, func(w waiter) bool { return w.granted == granted })
	return len(l.queue) < before
}
