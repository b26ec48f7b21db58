package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/headgatedb/headgate/test/harness"
)

func TestLongLoadReportsProgress(t *testing.T) {
	onBothPaths(t, func(t *testing.T, ctas string) {
		s := openShop(t, manyOrders, "--progress-interval", "20ms")
		activity := fmt.Sprintf(`SELECT principal, state, statement, row_count BETWEEN 1 AND 179999, percent BETWEEN 1 AND 99
			FROM system.activity WHERE pid = %d`, s.admin.Conn.PgConn().PID())
		observer := s.gateway.Admin(t)
		done := s.stallHalfway(t, ctas)

		harness.Eventually(t, "system.activity shows the load under way", func() bool {
			return observer.Text(t, activity) == "admin | active | "+ctas+" | t | t"
		})
		progress := regexp.MustCompile(`[1-9][\d,]* rows.*(\d%.*rows/s|rows/s.*\d%)`)
		harness.Eventually(t, "a notice gives rows, rate and percent", func() bool {
			return slices.ContainsFunc(s.admin.TakeNotices(), func(n *pgconn.Notice) bool { return progress.MatchString(n.Message) })
		})

		s.proxy.resume()
		harness.Check(t, <-done)
		observer.Expect(t, fmt.Sprintf("SELECT state FROM system.activity WHERE pid = %d", s.admin.Conn.PgConn().PID()), "idle")
		s.expectSameAnswer(t, manyOrdersDigest)
	})
}
