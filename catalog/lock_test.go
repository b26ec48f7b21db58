package catalog

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/jackc/pgerrcode"
)

// queue runs work, which must wait for a lock, and returns once it does.
func (f *fixture) queue(txn *Txn, work func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	for len(done) == 0 {
		f.locks.mu.Lock()
		_, waits := f.locks.waiting[txn]
		f.locks.mu.Unlock()
		if waits {
			return done
		}
		runtime.Gosched()
	}
	f.t.Fatalf("did not wait: %v", <-done)
	return nil
}

func (f *fixture) queueLock(ctx context.Context, txn *Txn, id string) <-chan error {
	return f.queue(txn, func() error { return txn.LockTable(ctx, id) })
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	const writers, rounds = 8, 6
	f := newFixture(t)
	a, b := f.newTable("a"), f.newTable("b")
	lockedRewrite := func(txn *Txn) error {
		if err := txn.LockTable(t.Context(), a); err != nil {
			return err
		}
		metadata, err := txn.Metadata(t.Context(), a)
		if err == nil {
			_, err = txn.ChangeTable(t.Context(), a, rewriting(total(metadata)+1), by(NewID()))
		}
		return err
	}
	appendToBoth := func(txn *Txn) error {
		_, errB := txn.ChangeTable(t.Context(), b, appending(1), by(NewID()))
		_, errA := txn.ChangeTable(t.Context(), a, appending(1), by(NewID()))
		return errors.Join(errA, errB)
	}
	var running sync.WaitGroup
	for writer := range writers {
		work := []func(*Txn) error{lockedRewrite, appendToBoth}[writer%2]
		running.Go(func() {
			for range rounds {
				txn := f.Begin(f.workspace)
				if err := errors.Join(work(txn), txn.Commit(t.Context())); err != nil {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
	f.wantStored()
	f.wantTotal(f.begin(), a, writers*rounds)
	f.wantTotal(f.begin(), b, writers*rounds/2)
}

func TestLocksAreHandedOnInOrder(t *testing.T) {
	f := newFixture(t)
	id, holder := f.newTable("t"), f.begin()
	f.must(holder.LockTable(t.Context(), id))
	f.must(holder.LockTable(t.Context(), id))

	impatient, cancel := context.WithCancelCause(t.Context())
	gaveUp := f.queueLock(impatient, f.begin(), id)
	var order []int
	var waits []<-chan error
	for i := range 4 {
		txn := f.begin()
		waits = append(waits, f.queue(txn, func() error {
			defer txn.Rollback()
			err := txn.LockTable(t.Context(), id)
			order = append(order, i)
			return err
		}))
	}
	cause := errors.New("timed out")
	cancel(cause)
	if err := <-gaveUp; !errors.Is(err, cause) {
		t.Errorf("the cancelled wait gave %v", err)
	}
	holder.Rollback()
	for _, wait := range waits {
		f.must(<-wait)
	}
	if !slices.IsSorted(order) || len(f.locks.queues)+len(f.locks.held)+len(f.locks.waiting) > 0 {
		t.Errorf("order %v, left %+v", order, f.locks)
	}
}

func TestDeadlockIsDetected(t *testing.T) {
	f := newFixture(t)
	tables, txns := []string{f.newTable("a"), f.newTable("b"), f.newTable("c")}, []*Txn{f.begin(), f.begin(), f.begin()}
	for i, txn := range txns {
		f.must(txn.LockTable(t.Context(), tables[i]))
	}
	first, second := f.queueLock(t.Context(), txns[0], tables[1]), f.queueLock(t.Context(), txns[1], tables[2])
	f.wantCode(txns[2].LockTable(t.Context(), tables[0]), pgerrcode.DeadlockDetected)
	f.change(txns[2], tables[0], appending(1))
	f.wantCode(txns[2].Commit(t.Context()), pgerrcode.DeadlockDetected)
	f.must(<-second)
	txns[1].Rollback()
	f.must(<-first)
}

func TestLockHolderNeverLoses(t *testing.T) {
	f := newFixture(t)
	id, holder := f.newTable("t"), f.begin()
	f.wantTotal(holder, id, 0)
	f.commit(func(txn *Txn) { f.change(txn, id, appending(1)) })
	f.must(holder.LockTable(t.Context(), id))
	f.wantTotal(holder, id, 1)

	dropper := f.begin()
	f.must(dropper.Drop(id, false))
	dropped := f.queue(dropper, func() error { return dropper.Commit(t.Context()) })
	tooLate := f.queueLock(t.Context(), f.begin(), id)
	f.change(holder, id, rewriting(2))
	f.must(holder.Commit(t.Context()))
	f.must(<-dropped)
	f.wantCode(<-tooLate, pgerrcode.UndefinedTable)
	if f.count("dropped_tables WHERE metadata_location LIKE '%/00002-%'") != 1 {
		t.Error("the dropped record lacks the holder's commit")
	}
}
