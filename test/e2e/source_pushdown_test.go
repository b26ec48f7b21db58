package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/test/harness"
)

// sampleRows is written in what PostgreSQL and SQLite have in common.
const sampleRows = `
CREATE TABLE t (id integer PRIMARY KEY, n integer, price decimal(6,2), ratio double precision, word text, day date, at timestamp, yes boolean);
INSERT INTO t VALUES
  (1, 1, 1.50, 0.1, 'a', '2031-01-01', '2031-01-01 00:00:00', true),
  (2, 2, -1.50, -0.5, 'A', '2031-01-02', '2031-01-01 10:00:00', false),
  (3, NULL, 0, 2, 'a ', NULL, '2031-01-02 00:00:00.000001', NULL),
  (4, -3, NULL, NULL, '', '1969-12-31', NULL, true),
  (5, 2, 2, 1e300, NULL, '2031-01-01', '1969-12-31 23:59:59', false),
  (6, 2147483647, 9999.99, 0, 'é%', '2032-02-29', '2031-01-02 00:00:00', true),
  (7, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (8, 0, 1.51, 1.5, 'it''s', '2031-01-02', '2031-01-01 00:00:00', false)`

// sampleOperands holds, for each column, what it may be compared with.
var sampleOperands = []struct {
	column string
	others []string
}{
	{"id", []string{"3", "6", "2.5", "@.n", "(SELECT max(id) - 3 FROM $T)"}},
	{"n", []string{"2", "-3", "NULL", "1.0", "3000000000", "'1'", "@.price", "(SELECT min(n) FROM $T WHERE id > 8)"}},
	{"price", []string{"1.5", "1.505", "2", "1e10", "@.ratio", "(SELECT avg(price) FROM $T WHERE id < 3)"}},
	{"ratio", []string{"0.1", "0", "'NaN'", "'Infinity'", "@.n"}},
	{"word", []string{"'a'", "'B'", "''", "'it''s'", "'é'", "'a '::char(2)", "@.n::text", "(SELECT max(word) FROM $T WHERE id < 4)"}},
	{"day", []string{"'2031-01-01'", "'infinity'", "@.at", "timestamptz '2031-01-01 23:00-01'", "(SELECT max(day) - 400 FROM $T)"}},
	{"at", []string{"'2031-01-01 10:00'", "date '2031-01-02'", "(SELECT max(at) FROM $T) - interval '1 day'"}},
	{"yes", []string{"true", "NULL", "(@.n > 1)"}},
}

// sampleQueries have a condition on the rows a in place of each $A, and on b in place of each $B.
var sampleQueries = []string{
	"SELECT * FROM $T a WHERE $A AND $A",
	"SELECT id, $A, price::text, NULLIF(n, 2), coalesce(word, '-') FROM $T a",
	"SELECT count(*) FROM (SELECT * FROM $T a WHERE $A LIMIT 3 OFFSET 1) a",
	"SELECT id FROM (SELECT * FROM $T a WHERE $A ORDER BY id LIMIT 4) a WHERE $A",
	"SELECT a.id, b.id, b.day::text FROM $T a $JOIN $T b ON a.n = b.id AND $A AND $B WHERE $A OR a.id IS NULL",
	"SELECT a.id, b.id FROM $T a $JOIN (SELECT * FROM $T b WHERE $B) b ON a.id = b.n WHERE $B AND $A",
	"SELECT n, a.id, b.id FROM $T a $JOIN $T b USING (n) WHERE n > 0 AND $B",
	"SELECT id FROM $T a WHERE NOT EXISTS (SELECT FROM $T b WHERE b.n = a.id AND $B AND $A)",
	"SELECT id FROM $T a WHERE n NOT IN (SELECT id FROM $T b WHERE $B)",
	"SELECT id, (SELECT max(b.id) FROM $T b WHERE b.id < a.id AND $B) FROM $T a WHERE $A",
	"WITH s AS (SELECT * FROM $T b WHERE $B), a AS (SELECT * FROM s) SELECT id, at::text FROM a WHERE $A",
	"WITH s AS (SELECT * FROM $T) SELECT a.id, b.id FROM s a $JOIN s b ON a.id = b.n WHERE $A",
	"WITH s AS (SELECT * FROM $T) SELECT count(*) FROM (SELECT * FROM (SELECT * FROM s a WHERE $A LIMIT 5) a LIMIT 2) a",
	"SELECT yes::text, count(*), sum(price), max(day::text) FROM $T a WHERE $A GROUP BY yes::text HAVING count(n) > 0",
	"SELECT n, n::text, count(*) FROM $T a WHERE $A GROUP BY n",
	"SELECT n::text, n / 2, price::varchar(3), count(*) FROM $T a WHERE $A GROUP BY n::text, n / 2, price::varchar(3)",
	"SELECT a.day::text, count(b.n::varchar) FROM $T a $JOIN $T b ON a.id = b.n AND $B GROUP BY 1",
	"SELECT id, place FROM (SELECT *, rank() OVER (ORDER BY n) AS place FROM $T) a WHERE $A",
	"SELECT id FROM (SELECT DISTINCT ON (n) * FROM $T ORDER BY n, id) a WHERE $A",
	"SELECT id FROM (SELECT * FROM $T b WHERE $B UNION ALL SELECT * FROM $T) a WHERE $A",
}

func drawCondition(t *rapid.T, rows string, depth int) string {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "part") }
	if depth > 0 && rapid.Bool().Draw(t, "compound") {
		return fmt.Sprintf(pick("(%s AND %s)", "(%s OR %s)", "(NOT %s OR %s)"), drawCondition(t, rows, depth-1), drawCondition(t, rows, depth-1))
	}
	operands := rapid.SampledFrom(sampleOperands).Draw(t, "column")
	form := pick("$0 = $1", "$0 <> $1", "$0 < $1", "$1 <= $0", "$0 IS DISTINCT FROM $1", "$0 NOT IN ($1, $2)", "$0 BETWEEN $1 AND $2",
		"$0 IS NULL", "coalesce($0, $1) > $2", "NULLIF($0, $1) IS NULL", "@.word LIKE 'a%'", `@.word LIKE '_\%'`, "1 = 0", "true")
	form = strings.NewReplacer("$0", "@."+operands.column, "$1", pick(operands.others...), "$2", pick(operands.others...)).Replace(form)
	return "(" + strings.ReplaceAll(form, "@", rows) + ")"
}

func drawQuery(t *rapid.T) string {
	sql := rapid.SampledFrom(sampleQueries).Draw(t, "query")
	for placeholder := range strings.FieldsSeq("$A $A $B $B") {
		sql = strings.Replace(sql, placeholder, drawCondition(t, strings.ToLower(placeholder[1:]), 2), 1)
	}
	return strings.Replace(sql, "$JOIN", rapid.SampledFrom([]string{"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"}).Draw(t, "join"), 1)
}

// Whatever is pushed down, a query gives PostgreSQL's own answer on either source and on a copy in the lake.
func TestPushDownChangesNoAnswer(t *testing.T) {
	t.Parallel()
	files := t.TempDir()
	db := testpeer.SharedPostgres(t).NewDatabase(t)
	oracle := harness.Connect(t, db.URL())
	oracle.Exec(t, sampleRows)
	execSQLite(t, filepath.Join(files, "lite.db"), sampleRows)
	gateway := harness.StartGateway(t, "--allow-path", files).Admin(t)
	gateway.Exec(t, harness.AttachShop(db, db.Server.Port)+attachLite(filepath.Join(files, "lite.db")))
	gateway.Exec(t, "CREATE TABLE t AS SELECT * FROM shop.public.t")

	rapid.Check(t, func(rt *rapid.T) {
		for range 3 {
			query := drawQuery(rt)
			theirs, err := oracle.Try(strings.ReplaceAll(query, "$T", "t"))
			if err != nil {
				rt.Fatalf("the generator wrote bad SQL: %s\n%v", query, err)
			}
			want := strings.Join(harness.SortedLines(theirs.Rows), "\n")
			for _, table := range []string{"t", "shop.public.t", "lite.main.t"} {
				sql := strings.ReplaceAll(query, "$T", table)
				ours, err := gateway.Try(sql)
				if got := strings.Join(harness.SortedLines(ours.Rows), "\n"); err != nil || got != want {
					rt.Fatalf("%s\nHeadgate:\n%s\n%s\nPostgreSQL:\n%s", sql, got, harness.DescribeError(err), want)
				}
			}
		}
	})
}
