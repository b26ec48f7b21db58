package postgres

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/headgatedb/headgate/internal/sqltype"
)

// readAll reads the pieces on the lead, helped by as many workers as can join it. The lead alone
// is enough, so a worker that finds no slot, connection or lock just stays away.
func (j *job) readAll(ctx context.Context, pieces []piece) error {
	queue := make(chan piece, len(pieces))
	for _, part := range pieces[1:] {
		queue <- part
	}
	close(queue)
	lead := j.source.lead
	if len(pieces) == 1 {
		return j.read(ctx, lead, pieces[0], queue)
	}
	exported, err := lead.queryRow(ctx, "SELECT pg_export_snapshot() AS id")
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	joining, stopJoining := context.WithCancel(ctx)
	defer stopJoining()
	for range min(j.request.Parallelism, len(pieces)) - 1 {
		if !j.source.config.Slots.TryTake() {
			break
		}
		group.Go(func() error {
			worker := j.join(joining, exported["id"])
			if worker == nil {
				return nil
			}
			defer worker.close()
			if first, ok := <-queue; ok {
				return j.read(ctx, worker, first, queue)
			}
			return nil
		})
	}
	group.Go(func() error {
		defer stopJoining()
		return j.read(ctx, lead, pieces[0], queue)
	})
	return group.Wait()
}

// join opens a session in the lead's snapshot, or returns nil.
//
// An ALTER TABLE or REINDEX that waits for the lead makes later requests for the lock wait behind
// it, and the server cannot see that the lead waits for them in turn. So a worker takes its locks
// first, by planning a scan, and gives up at once if it has to wait.
func (j *job) join(ctx context.Context, snapshot string) *session {
	worker, err := openSession(ctx, j.source.config)
	if err != nil {
		return nil
	}
	err = worker.exec(ctx, worker.begin("REPEATABLE READ")+"SET TRANSACTION SNAPSHOT "+sqltype.QuoteLiteral(snapshot)+";"+
		j.setZone()+"; SET LOCAL lock_timeout = '100ms'; EXPLAIN SELECT FROM "+j.relation.from+"; SET LOCAL lock_timeout = '1min'")
	if err != nil {
		worker.close()
		return nil
	}
	return worker
}

// read fills one sink with a first piece and as many of the rest as it can get.
func (j *job) read(ctx context.Context, from *session, first piece, rest <-chan piece) (err error) {
	// The statement's own recovery does not reach this goroutine.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("reading %s: panic: %v", j.request.Scan.Table.Name, cause)
		}
	}()
	r, err := j.newReader()
	if err != nil {
		return err
	}
	for part, more := first, true; more; part, more = <-rest {
		if err := r.read(ctx, from, part); err != nil {
			return err
		}
	}
	return r.writer.Close()
}
