package e2e

import (
	"testing"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/headgatedb/headgate/test/harness"
)

// holdOpen runs statements outside any block and puts off their commit, so that they keep their locks.
func holdOpen(t *testing.T, s *harness.Session, statements ...string) (commit func()) {
	t.Helper()
	pipeline := s.Conn.PgConn().StartPipeline(t.Context())
	for _, sql := range statements {
		pipeline.SendQueryParams(sql, nil, nil, nil, nil)
		pipeline.SendFlushRequest()
		harness.Check(t, pipeline.Flush())
		result, err := pipeline.GetResults()
		harness.Check(t, err)
		harness.Check(t, result.(*pgconn.ResultReader).Read().Err)
	}
	return func() {
		harness.Check(t, pipeline.Sync())
		harness.Check(t, pipeline.Close())
	}
}

// startWaiting returns once a statement has reached the gate.
func startWaiting(t *testing.T, observer, s *harness.Session, sql string) <-chan error {
	t.Helper()
	done := s.Background(sql)
	harness.Eventually(t, "the statement has started", func() bool {
		return len(done) > 0 || observer.Text(t, "SELECT count(*) FROM system.activity WHERE state = 'active' AND statement = "+harness.Literal(sql)) == "1"
	})
	return done
}

func TestWaitForALockCanBeStopped(t *testing.T) {
	t.Parallel()
	gateway := harness.StartGateway(t)
	admin, waiter := gateway.Admin(t), gateway.Admin(t)
	admin.Exec(t, "CREATE TABLE t AS SELECT 1 AS n")
	commit := holdOpen(t, gateway.Admin(t), "UPDATE t SET n = n * 10")

	// The first waits to start, and the others to commit.
	for _, sql := range []string{"UPDATE t SET n = 0", "INSERT INTO t VALUES (0)", "DROP TABLE t", "BEGIN; DELETE FROM t; COMMIT"} {
		done := waiter.Background(sql)
		harness.Eventually(t, "a cancel stops "+sql, func() bool {
			harness.Check(t, waiter.Conn.PgConn().CancelRequest(t.Context()))
			return len(done) > 0
		})
		if err := <-done; harness.SQLState(err) != pgerrcode.QueryCanceled {
			t.Errorf("%s: got %s", sql, harness.DescribeError(err))
		}
		waiter.Exec(t, "ROLLBACK")
		impatient := harness.Connect(t, gateway.URL(harness.Admin, harness.AdminPassword)+"&statement_timeout=300")
		expectContains(t, impatient.Refuse(t, sql, pgerrcode.QueryCanceled).Message, "statement timeout")
	}
	admin.Expect(t, "SELECT n FROM t", "1")

	done := startWaiting(t, admin, waiter, "UPDATE t SET n = n + 1")
	commit()
	harness.Check(t, <-done)
	admin.Expect(t, "SELECT n FROM t", "11")
}

func TestWaiterSeesWhatItsRivalDid(t *testing.T) {
	t.Parallel()
	gateway := harness.StartGateway(t)
	admin, first, second := gateway.Admin(t), gateway.Admin(t), gateway.Admin(t)
	admin.Exec(t, "CREATE TABLE keyed (n int PRIMARY KEY); CREATE TABLE plain (n int)")
	for _, race := range []struct{ key, sql, table, want string }{
		{"a", "INSERT INTO keyed VALUES (1)", "keyed", "1"},
		{"b", "INSERT INTO plain VALUES (1)", "plain", "1"},
		{"", "INSERT INTO plain SELECT max(n) + 1 FROM plain", "plain", "6"},
		{"", "CREATE OR REPLACE TABLE plain AS SELECT n * 2 AS n FROM plain", "plain", "24"},
		{"", "CREATE OR REPLACE TABLE fresh AS SELECT 5 AS n", "fresh", "5"},
		{"", "CREATE TABLE IF NOT EXISTS once AS SELECT 7 AS n", "once", "7"},
	} {
		for _, s := range []*harness.Session{first, second} {
			s.Exec(t, "SET headgate.idempotency_key = "+harness.Literal(race.key))
		}
		commit := holdOpen(t, first, race.sql)
		done := startWaiting(t, admin, second, race.sql)
		commit()
		if err := <-done; err != nil {
			t.Errorf("%s: %s", race.sql, harness.DescribeError(err))
		}
		admin.Expect(t, "SELECT sum(n) FROM "+race.table, race.want)
	}

	commit := holdOpen(t, first, "TRUNCATE plain", "DROP TABLE plain", "CREATE TABLE plain AS SELECT 100 AS n")
	done := startWaiting(t, admin, second, "UPDATE plain SET n = n + 1")
	commit()
	harness.Check(t, <-done)
	admin.Expect(t, "SELECT n FROM plain", "101")
}
