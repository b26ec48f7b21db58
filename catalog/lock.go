package catalog

import (
	"context"
	"slices"
	"sync"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// LockTable waits its turn for a table's lock and holds it until the Txn ends; meanwhile no other
// transaction can commit a change to the table's data or drop it. It then does as StartStatement
// does, and the Txn sees the table's latest pointer unless it has already changed the table. A wait
// that could never end is 40P01, and a table dropped during the wait is 42P01.
func (t *Txn) LockTable(ctx context.Context, id string) error {
	if t.ended {
		return errEnded
	}
	seen, err := t.table(id)
	if err != nil {
		return err
	}
	if err := t.catalog.locks.acquire(ctx, t, id, t.view.fullName(seen)); err != nil {
		return err
	}
	if err := t.StartStatement(); err != nil {
		return err
	}
	latest := t.get(id)
	if latest == nil {
		return sqlerr.New(pgerrcode.UndefinedTable, `relation "%s" does not exist`, seen.Name).
			WithDetail("It was dropped while the statement waited for its lock.")
	}
	if t.staged[id] == nil {
		t.pointers[id] = latest.Table.MetadataLocation
	}
	return nil
}

// lockTable holds the exclusive locks on tables, which are handed on in the order asked for.
type lockTable struct {
	mu sync.Mutex
	// queues has, for each locked table, the holder and then those who wait.
	queues  map[string][]*claim
	held    map[*Txn][]string
	waiting map[*Txn]string
}

type claim struct {
	txn     *Txn
	granted chan struct{}
}

func newLockTable() *lockTable {
	return &lockTable{queues: map[string][]*claim{}, held: map[*Txn][]string{}, waiting: map[*Txn]string{}}
}

func (l *lockTable) acquire(ctx context.Context, txn *Txn, id, name string) error {
	mine, deadlock := l.enqueue(txn, id)
	if deadlock {
		return sqlerr.New(pgerrcode.DeadlockDetected, "deadlock detected").
			WithDetail("Table %s is locked by a transaction that is waiting for this one.", name).
			WithHint("Run the transaction again. Transactions that write to tables in the same order do not deadlock.")
	}
	select {
	case <-mine.granted:
		return nil
	case <-ctx.Done():
		l.withdraw(mine, id)
		return context.Cause(ctx)
	}
}

func (l *lockTable) enqueue(txn *Txn, id string) (mine *claim, deadlock bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	queue := l.queues[id]
	if len(queue) > 0 && queue[0].txn == txn {
		return queue[0], false
	}
	if len(queue) > 0 && l.waitsFor(queue[0].txn, txn) {
		return nil, true
	}
	mine = &claim{txn: txn, granted: make(chan struct{})}
	l.queues[id] = append(queue, mine)
	if len(queue) == 0 {
		l.grant(mine, id)
	} else {
		l.waiting[txn] = id
	}
	return mine, false
}

// waitsFor follows holders only. A lock passes to a transaction that thereby stops waiting, so a
// cycle can only be closed by a new wait, which is when this is asked.
func (l *lockTable) waitsFor(from, to *Txn) bool {
	for from != to {
		id, waits := l.waiting[from]
		if !waits {
			return false
		}
		from = l.queues[id][0].txn
	}
	return true
}

func (l *lockTable) grant(c *claim, id string) {
	delete(l.waiting, c.txn)
	l.held[c.txn] = append(l.held[c.txn], id)
	close(c.granted)
}

// withdraw gives up a wait. A lock granted in the same instant is kept until its Txn ends.
func (l *lockTable) withdraw(c *claim, id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if position := slices.Index(l.queues[id], c); position > 0 {
		l.queues[id] = slices.Delete(l.queues[id], position, position+1)
		delete(l.waiting, c.txn)
	}
}

func (l *lockTable) releaseAll(txn *Txn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, id := range l.held[txn] {
		if queue := slices.Delete(l.queues[id], 0, 1); len(queue) == 0 {
			delete(l.queues, id)
		} else {
			l.queues[id] = queue
			l.grant(queue[0], id)
		}
	}
	delete(l.held, txn)
}
