package e2e

import (
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/test/harness"
)

// onBothPaths runs a test with a CTAS that loads directly and with one that goes through the engine.
func onBothPaths(t *testing.T, test func(t *testing.T, ctas string)) {
	t.Parallel()
	for name, ctas := range map[string]string{
		"direct": "CREATE TABLE orders AS SELECT * FROM shop.public.orders",
		"engine": "CREATE TABLE orders AS SELECT id, max(note) AS note FROM shop.public.orders GROUP BY id",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, ctas)
		})
	}
}

func (s *shop) expectNoOrders(t *testing.T) {
	t.Helper()
	s.admin.Refuse(t, "SELECT * FROM orders", pgerrcode.UndefinedTable)
	s.admin.Expect(t, "SELECT count(*) FROM system.tables", "0")
}

func (s *shop) expectNoParquet(t *testing.T) {
	t.Helper()
	if left := filesUnder(t, s.gateway.DataDir, ".parquet"); len(left) > 0 {
		t.Errorf("files were left behind: %q", left)
	}
}

func TestLoadThatLosesItsSourceLeavesNothing(t *testing.T) {
	onBothPaths(t, func(t *testing.T, ctas string) {
		s := openShop(t, manyOrders)
		done := s.stallHalfway(t, ctas)
		s.proxy.cut()
		if err := <-done; !pgerrcode.IsConnectionException(harness.SQLState(err)) {
			t.Fatalf("got %s, want a connection error", harness.DescribeError(err))
		}
		s.expectNoOrders(t)
		s.expectNoParquet(t)
		s.admin.Expect(t, "SELECT count(*) > 0 FROM system.access_events WHERE outcome = 'failed'", "t")

		s.admin.Exec(t, ctas)
		s.expectSameAnswer(t, manyOrdersDigest)
	})
}

func TestKilledLoadLeavesNoName(t *testing.T) {
	onBothPaths(t, func(t *testing.T, ctas string) {
		s := openShop(t, manyOrders)
		done := s.stallHalfway(t, ctas)
		s.gateway.Kill()
		if <-done == nil {
			t.Fatal("the load succeeded")
		}
		s.proxy.resume()
		s.gateway.Start(t)
		s.admin = s.gateway.Admin(t)
		s.expectNoOrders(t)

		s.admin.Exec(t, ctas)
		s.gateway.Kill()
		s.gateway.Start(t)
		s.admin = s.gateway.Admin(t)
		s.expectSameAnswer(t, manyOrdersDigest)
	})
}

// blockedOrders is a view whose query waits midway for a lock that the test holds. A waiting
// backend does not notice that its client has gone, so only a cancel request ends it.
const (
	blockedOrders = `
CREATE VIEW orders AS
SELECT i AS id, md5(i::text) || CASE WHEN i = 40000 THEN pg_advisory_xact_lock_shared(1)::text ELSE '' END AS note
FROM generate_series(1, 50000) i;
SELECT pg_advisory_lock(1)`
	blockedQueries = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'"
)

func TestCancelledLoadStopsTheSourceQuery(t *testing.T) {
	onBothPaths(t, func(t *testing.T, ctas string) {
		s := openShop(t, blockedOrders)
		done := s.admin.Background(ctas)
		harness.Eventually(t, "the source query waits", func() bool { return s.source.Text(t, blockedQueries) == "1" || len(done) > 0 })
		harness.Check(t, s.admin.Conn.PgConn().CancelRequest(t.Context()))
		if err := <-done; harness.SQLState(err) != pgerrcode.QueryCanceled {
			t.Fatalf("got %s, want a cancellation", harness.DescribeError(err))
		}
		harness.Eventually(t, "the source query stops", func() bool { return s.source.Text(t, blockedQueries) == "0" })
		s.expectNoOrders(t)
		s.expectNoParquet(t)

		s.source.Exec(t, "SELECT pg_advisory_unlock(1)")
		s.admin.Exec(t, ctas)
		s.expectSameAnswer(t, manyOrdersDigest)
	})
}

func TestTimedOutLoadLeavesNothing(t *testing.T) {
	onBothPaths(t, func(t *testing.T, ctas string) {
		s := openShop(t, blockedOrders)
		s.admin.Exec(t, "SET statement_timeout = '2s'")
		expectContains(t, s.admin.Refuse(t, ctas, pgerrcode.QueryCanceled).Message, "statement timeout")
		harness.Eventually(t, "the source query stops", func() bool { return s.source.Text(t, blockedQueries) == "0" })
		s.admin = s.gateway.Admin(t)
		s.expectNoOrders(t)
		s.expectNoParquet(t)
	})
}

func TestDeadSourceIsReportedAndOutlived(t *testing.T) {
	t.Parallel()
	s := openShop(t, fewOrders)
	s.proxy.dead.Store(true)
	refusal := s.admin.Refuse(t, "SELECT * FROM shop.public.orders", pgerrcode.SQLClientUnableToEstablishSQLConnection)
	if expectContains(t, refusal.Message, "shop_db"); refusal.Hint == "" {
		t.Error("the error has no hint")
	}
	s.proxy.dead.Store(false)
	s.admin.Expect(t, "SELECT count(*) FROM shop.public.orders", "3")
}
