package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"

	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/test/harness"
)

func TestWritesTakeParametersAsInPostgreSQL(t *testing.T) {
	t.Parallel()
	gateway := harness.StartGateway(t).Admin(t)
	oracle := harness.Connect(t, testpeer.SharedPostgres(t).NewDatabase(t).URL())
	noon := time.Date(2031, 1, 2, 12, 0, 0, 1000, time.UTC)
	answer := func(s *harness.Session, sql string, args []any) string {
		described, err := s.Conn.Prepare(t.Context(), sql, sql)
		if err != nil {
			return harness.SQLState(err)
		}
		rows, _ := s.Conn.Query(t.Context(), sql, args...) // CollectRows returns the same error.
		lines, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (string, error) { return fmt.Sprintf("%q", row.RawValues()), nil })
		slices.Sort(lines)
		return fmt.Sprint(described.ParamOIDs, lines, rows.CommandTag(), harness.SQLState(err))
	}
	const upsert = "INSERT INTO t VALUES ($1, $2, $3, $4, $5) ON CONFLICT (id) DO UPDATE SET price = t.price + $3 WHERE t.name <> $6 RETURNING *"
	const merge = `MERGE INTO t USING (VALUES ($1::int), ($2)) s(id) ON t.id = s.id
		WHEN MATCHED AND t.price > $3 THEN UPDATE SET name = $4 WHEN NOT MATCHED THEN INSERT (id, seen) VALUES (s.id, $5)
		WHEN NOT MATCHED BY SOURCE AND t.id = $6 THEN DELETE RETURNING merge_action(), t.*`
	for _, statement := range [][]any{
		{"CREATE TABLE t (id int PRIMARY KEY, name varchar(5), price numeric(6,2), seen timestamptz, tags text[])"},
		{"INSERT INTO t VALUES ($1, $2, $3), ($4, $2, NULL)", 1, "it's", "1.005", 2},
		{"INSERT INTO t (id, name) VALUES ($1, $2)", 3, "too long"},
		{"INSERT INTO t (id) VALUES ($1)", nil},
		{"INSERT INTO t (id, seen) SELECT $1, $2", 3, noon},
		{"INSERT INTO t (id, name) SELECT unnest($1::int[]), $2", []int{4, 5}, "d"},
		{upsert, 1, "x", 2.5, noon, []string{"a", ""}, "y"},
		{upsert, 6, nil, nil, nil, []string{"a", ""}, "y"},
		{"UPDATE t SET price = $1, tags = $2 WHERE id = ANY($3) RETURNING id, $4", 7, []string{}, []int{2, 3}, "note"},
		{"UPDATE t SET price = t.price * $1 FROM t u WHERE u.id = t.id + $2", 2, 1},
		{merge, 1, 7, 1, "new", noon, 4},
		{merge, 8, 2, 1, nil, nil, 5},
		{"DELETE FROM t USING t u WHERE t.id = u.id AND u.seen = $1 RETURNING t.id", noon},
		{"CREATE TABLE c AS SELECT id, $1::date AS day FROM t WHERE id < $2", noon, 3},
		{"SELECT * FROM t LEFT JOIN c USING (id)"},
	} {
		sql, args := statement[0].(string), statement[1:]
		if got, want := answer(gateway, sql, args), answer(oracle, sql, args); got != want {
			t.Errorf("%s %v\n got: %s\nwant: %s", sql, args, got, want)
		}
	}
}

func TestIdempotencyKeyTellsParametersApart(t *testing.T) {
	t.Parallel()
	admin := harness.StartGateway(t).Admin(t)
	admin.Exec(t, "CREATE TABLE log (note text)")
	for i, try := range []struct {
		note any
		want string
	}{{"NULL", "INSERT 0 1"}, {"NULL", "INSERT 0 0"}, {nil, pgerrcode.UniqueViolation}, {"null", pgerrcode.UniqueViolation}} {
		admin.Exec(t, "SET headgate.idempotency_key = 'once'")
		tag, err := admin.Conn.Exec(t.Context(), "INSERT INTO log VALUES ($1) RETURNING note", try.note)
		if got := tag.String() + harness.SQLState(err); got != try.want {
			t.Errorf("try %d: got %s, want %s", i, got, try.want)
		}
	}
}

func TestLongValuesList(t *testing.T) {
	t.Parallel()
	admin := harness.StartGateway(t).Admin(t)
	rows := make([]string, 100_000)
	for i := range rows {
		rows[i] = fmt.Sprintf("(%d, 'n%[1]d', -%[1]d.25)", i+1)
	}
	values := "VALUES " + strings.Join(rows, ",")
	const digest = "SELECT count(DISTINCT token), max(name), sum(amount) FROM t"
	admin.Exec(t, "CREATE TABLE t (id int PRIMARY KEY, name text, amount numeric(12,2), token uuid DEFAULT gen_random_uuid())")
	admin.Exec(t, "INSERT INTO t "+values)
	admin.Expect(t, digest, "100000 | n99999 | -5000075000.00")
	admin.Exec(t, "MERGE INTO t USING ("+values+") s(id, name, amount) ON t.id = s.id WHEN MATCHED THEN UPDATE SET amount = -s.amount")
	admin.Expect(t, digest, "100000 | n99999 | 5000075000.00")

	// Of several rows with one key, the first wins.
	admin.Exec(t, "CREATE TABLE firsts (k int PRIMARY KEY, id int)")
	admin.Exec(t, "INSERT INTO firsts SELECT id % 1000, id FROM t ORDER BY id DESC ON CONFLICT DO NOTHING")
	admin.Expect(t, "SELECT count(*), min(id) FROM firsts", "1000 | 99001")
}

func TestLongListOfComputedValues(t *testing.T) {
	t.Parallel()
	gateway := harness.StartGateway(t).Admin(t)
	oracle := harness.Connect(t, testpeer.SharedPostgres(t).NewDatabase(t).URL())
	rows := make([]string, 1001)
	for i := range rows {
		rows[i] = fmt.Sprintf("(%d + 1, 'n' || %[1]d, ARRAY[%[1]d, NULL], -%[1]d.5::numeric, date '2031-01-01' + %[1]d * interval '1 h', gen_random_uuid())", i)
	}
	rows[500] = "((SELECT 0), NULL, NULL, 0, NULL, gen_random_uuid())"
	values := "VALUES " + strings.Join(rows, ",")
	for _, sql := range []string{
		"CREATE TABLE t (id int PRIMARY KEY, name varchar(5), list int[], amount numeric(8,1), at timestamptz, token uuid)",
		"INSERT INTO t " + values + " RETURNING id, name, list, amount, at",
		"CREATE TABLE u AS " + values,
		"SELECT count(DISTINCT token) FROM (SELECT token FROM t UNION ALL SELECT column6 FROM u) tokens",
		"SELECT column1, column3, column4, column5 FROM (" + values + ") v",
	} {
		if got, want := verdict(sql, gateway.Exec(t, sql), nil), verdict(sql, oracle.Exec(t, sql), nil); got != want {
			t.Errorf("%.100s\n got: %.500s\nwant: %.500s", sql, got, want)
		}
	}
	tooLong := "INSERT INTO t " + strings.Replace(values, "'n' || 900", "'long' || 900", 1)
	expectContains(t, gateway.Refuse(t, tooLong, pgerrcode.StringDataRightTruncationDataException).Message, "main.public.t.name")
}

func TestQueryStringIsOneTransaction(t *testing.T) {
	t.Parallel()
	gateway := harness.StartGateway(t).Admin(t)
	oracle := harness.Connect(t, testpeer.SharedPostgres(t).NewDatabase(t).URL())
	answer := func(s *harness.Session, sql string) string {
		result, err := s.Try(sql)
		return fmt.Sprintf("%s, status %c, %d notices", verdict(sql, result, err), s.Conn.PgConn().TxStatus(), len(s.TakeNotices()))
	}
	for _, sql := range []string{
		"CREATE TABLE t (n int PRIMARY KEY); INSERT INTO t VALUES (1); UPDATE t SET n = 2",
		"INSERT INTO t VALUES (3); INSERT INTO t VALUES (2)",
		"INSERT INTO t VALUES (4); COMMIT; INSERT INTO t VALUES (5); SELECT 1 / 0",
		"INSERT INTO t VALUES (6); ROLLBACK; INSERT INTO t VALUES (7)",
		"INSERT INTO t VALUES (8); BEGIN; INSERT INTO t VALUES (9)",
		"ROLLBACK",
		"BEGIN; INSERT INTO t VALUES (2); ROLLBACK",
		"ROLLBACK; INSERT INTO t VALUES (10)",
		"DELETE FROM t; SELEC",
		"SET TRANSACTION READ ONLY; DELETE FROM t",
		"SET LOCAL application_name = 'brief'; SHOW application_name",
		"SET application_name = 'undone'; SELECT 1 / 0",
		"SHOW application_name",
		"SELECT * FROM t",
	} {
		if got, want := answer(gateway, sql), answer(oracle, sql); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", sql, got, want)
		}
	}
}

func TestWritesThatCommitNothingLeaveNoFile(t *testing.T) {
	t.Parallel()
	gateway := harness.StartGateway(t)
	admin, rival := gateway.Admin(t), gateway.Admin(t)
	admin.Exec(t, "CREATE TABLE t (id int PRIMARY KEY, n smallint) WITH (max_delete_fraction = 0.5); INSERT INTO t SELECT i, 0 FROM generate_series(1, 50000) i")
	files := func() []string {
		return slices.Concat(filesUnder(t, filepath.Join(gateway.DataDir, "warehouse"), ""), filesUnder(t, filepath.Join(gateway.DataDir, "spool"), ""))
	}
	expectFiles := func(after string, want []string) {
		t.Helper()
		if got := files(); !slices.Equal(got, want) {
			t.Fatalf("after %s\n got: %q\nwant: %q", after, got, want)
		}
	}
	const writes = "UPDATE t SET n = n + 1 RETURNING *; CREATE TABLE u AS SELECT id / 3.0 FROM t; CREATE OR REPLACE TABLE t AS SELECT 1; TRUNCATE t; "

	before := files()
	for sql, code := range map[string]string{
		writes + "SELECT 1 / 0":                                                   pgerrcode.DivisionByZero,
		"UPDATE t SET n = id RETURNING *":                                         pgerrcode.NumericValueOutOfRange,
		"UPDATE t SET id = id / 2 RETURNING *":                                    pgerrcode.UniqueViolation,
		"UPDATE t SET id = nullif(id, 50000), n = 1":                              pgerrcode.NotNullViolation,
		"MERGE INTO t USING (VALUES (1), (1)) s ON true WHEN MATCHED THEN DELETE": pgerrcode.CardinalityViolation,
		"MERGE INTO t USING (VALUES (1)) s ON true WHEN MATCHED THEN DELETE":      pgerrcode.IntegrityConstraintViolation,
	} {
		admin.Refuse(t, sql, code)
		expectFiles(sql, before)
	}
	admin.Exec(t, "BEGIN; "+writes+"ROLLBACK")
	expectFiles("a rollback", before)

	rival.Exec(t, "BEGIN; "+writes)
	harness.Check(t, rival.Conn.Close(t.Context()))
	harness.Eventually(t, "the session has ended", func() bool { return admin.Text(t, "SELECT count(*) FROM system.activity") == "1" })
	expectFiles("a disconnect", before)

	rival = gateway.Admin(t)
	rival.Exec(t, "BEGIN; SELECT count(*) FROM t")
	admin.Exec(t, "DELETE FROM t WHERE id = 1")
	before = files()
	rival.Refuse(t, writes+"COMMIT", pgerrcode.SerializationFailure)
	expectFiles("a lost race", before)

	// The engine's spill directory stays.
	if dirs, err := os.ReadDir(filepath.Join(gateway.DataDir, "spool")); err != nil || len(dirs) != 1 {
		t.Errorf("the spool holds %v, %v", dirs, err)
	}
}

func TestOnConflictReturnsRowsInTheOrderSent(t *testing.T) {
	t.Parallel()
	admin := harness.StartGateway(t).Admin(t)
	admin.Exec(t, "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (2, 0), (7, 0)")
	sent := []int{9, 2, 5, 7, 1, 8, 3}
	rows, _ := admin.Conn.Query(t.Context(), // CollectRows returns the same error.
		"INSERT INTO t SELECT unnest($1::int[]), 1 ON CONFLICT (id) DO UPDATE SET n = excluded.n RETURNING id", sent)
	returned, err := pgx.CollectRows(rows, pgx.RowTo[int])
	if err != nil || !slices.Equal(returned, sent) {
		t.Errorf("sent %v, and got back %v, %v", sent, returned, err)
	}
}
