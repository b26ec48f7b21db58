package bench

import (
	"fmt"
	"io"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/headgatedb/headgate/test/harness"
)

// rangesPerReader is as in the PostgreSQL source.
const rangesPerReader = 4

// drain does the least that any load must: it receives lineitem as binary COPY, by ctid ranges of one
// snapshot on a connection per core, and throws the bytes away. It returns the number of rows.
func (s source) drain(t testing.TB) int64 {
	t.Helper()
	snapshot := s.Text(t, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT pg_export_snapshot()")
	defer s.Exec(t, "COMMIT")
	pages, err := strconv.Atoi(s.Text(t, "SELECT pg_relation_size('lineitem') / current_setting('block_size')::int"))
	harness.Check(t, err)

	readers := runtime.GOMAXPROCS(0)
	copies := make(chan string, readers*rangesPerReader)
	for from, step := 0, pages/cap(copies)+1; from < pages; from += step {
		copies <- fmt.Sprintf("COPY (SELECT * FROM lineitem WHERE ctid >= '(%d,0)' AND ctid < '(%d,0)') TO STDOUT (FORMAT binary)", from, from+step)
	}
	close(copies)

	var rows atomic.Int64
	var group errgroup.Group
	for range readers {
		reader := harness.Connect(t, s.db.URL())
		reader.Exec(t, "BEGIN ISOLATION LEVEL REPEATABLE READ; SET TRANSACTION SNAPSHOT "+harness.Literal(snapshot)+
			"; SET max_parallel_workers_per_gather = 0; SET jit = off")
		group.Go(func() error {
			defer reader.Conn.Close(t.Context())
			for sql := range copies {
				tag, err := reader.Conn.PgConn().CopyTo(t.Context(), io.Discard, sql)
				if err != nil {
					return err
				}
				rows.Add(tag.RowsAffected())
			}
			return nil
		})
	}
	harness.Check(t, group.Wait())
	return rows.Load()
}
