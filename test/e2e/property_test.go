package e2e

import (
	"flag"
	"slices"
	"testing"

	"github.com/jackc/pgerrcode"
	"pgregory.net/rapid"

	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/test/harness"
)

// These are defaults: the command line is parsed later, and can ask for other or more sequences.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "60", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

func TestRandomWritesEndAsInPostgreSQL(t *testing.T) {
	t.Parallel()
	gateway := harness.StartGateway(t).Admin(t)
	oracle := harness.Connect(t, testpeer.SharedPostgres(t).NewDatabase(t).URL())

	rapid.Check(t, func(rt *rapid.T) {
		both := func(sql string) {
			rt.Log(sql)
			ours, ourErr := gateway.Try(sql)
			theirs, theirErr := oracle.Try(spellOutStars.Replace(sql))
			if pgerrcode.IsSyntaxErrororAccessRuleViolation(harness.SQLState(theirErr)) {
				rt.Fatalf("the generator wrote bad SQL: %v", theirErr)
			}
			if got, want := verdict(sql, ours, ourErr), verdict(sql, theirs, theirErr); got != want {
				rt.Fatalf("%s\nHeadgate:\n%s\n%s\nPostgreSQL:\n%s\n%v", sql, got, harness.DescribeError(ourErr), want, theirErr)
			}
		}
		g := writeGenerator{T: rt, keyed: rapid.Bool().Draw(rt, "keyed")}
		key := ""
		if g.keyed {
			key = " PRIMARY KEY"
		}
		both("ROLLBACK")
		both("DROP TABLE IF EXISTS t")
		both("CREATE TABLE t (id int" + key + ", qty int, amount numeric(12,2), note text)")
		both("INSERT INTO t " + g.rows(false))
		for range g.between(6, 16) {
			both(g.statement())
			both("SELECT * FROM t")
		}
		both("COMMIT")
		both("SELECT * FROM t")

		got, want := harness.SortedLines(gateway.ReadIceberg(t, "t").Rows), harness.SortedLines(oracle.Exec(t, "SELECT * FROM t").Rows)
		if !slices.Equal(got, want) {
			rt.Fatalf("PyIceberg reads %q, PostgreSQL has %q", got, want)
		}
	})
}
