package postgres_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/internal/conformance"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/testpeer"
)

// With a fill factor of 10, two of these rows fill a page, so that a few thousand make a table worth splitting.
const (
	manyRows = 6000
	fill     = "INSERT INTO t SELECT i, i % 2, repeat('x', 300) FROM generate_series(1, 6000) i;"
	large    = "CREATE UNLOGGED TABLE t (id int, g int, pad text) WITH (fillfactor = 10);" + fill
)

func wantEachRowOnce(t *testing.T, result conformance.Result, err error, rows int) {
	t.Helper()
	conformance.Must(t, err)
	if total, distinct := len(result.Rows), len(slices.Compact(result.Rows)); total != rows || distinct != rows {
		t.Errorf("read %d rows, %d distinct, want %d", total, distinct, rows)
	}
}

// onSink calls a function with the number of each reader before it reads.
func onSink(call func(reader int)) func(*connections.ScanRequest) {
	return func(request *connections.ScanRequest) {
		var mu sync.Mutex
		newSink, readers := request.NewSink, 0
		request.NewSink = func() (connections.Sink, error) {
			mu.Lock()
			readers++
			reader := readers
			mu.Unlock()
			call(reader)
			return newSink()
		}
	}
}

// inParallel holds the first reader until a second has joined and a change has been made.
func inParallel(change func()) func(*connections.ScanRequest) {
	changed := make(chan struct{})
	return onSink(func(reader int) {
		if reader == 2 {
			change()
			close(changed)
		}
		<-changed
	})
}

func TestParallelScanSeesOneSnapshot(t *testing.T) {
	f := newFixture(t, large)
	result, err := f.Open(t).Table("t", "id").Read(inParallel(func() {
		f.Exec("UPDATE t SET id = 0 WHERE g = 0; DELETE FROM t WHERE id % 3 = 0; INSERT INTO t VALUES (1)")
	}))
	wantEachRowOnce(t, result, err, manyRows)
}

func TestPartitions(t *testing.T) {
	f := newFixture(t, `CREATE TABLE t (id int, g int, pad text) PARTITION BY LIST (g);
		CREATE TABLE t0 PARTITION OF t FOR VALUES IN (0) PARTITION BY HASH (id);
		CREATE UNLOGGED TABLE t00 PARTITION OF t0 FOR VALUES WITH (MODULUS 1, REMAINDER 0) WITH (fillfactor = 10);
		CREATE UNLOGGED TABLE t1 (pad text, g int, id int) WITH (fillfactor = 10); ALTER TABLE t ATTACH PARTITION t1 FOR VALUES IN (1);
		CREATE TABLE late (id int, g int, pad text); INSERT INTO late VALUES (-1, 2);`+fill)
	result, err := f.Open(t).Table("t", "id").Read(inParallel(func() {}))
	wantEachRowOnce(t, result, err, manyRows)

	reader, role := asNewRole(f)
	f.Exec("ANALYZE t; GRANT SELECT ON t TO " + role)
	result, err = reader.Open(t).Table("t", "id").Read(inParallel(func() { f.Exec("ALTER TABLE t ATTACH PARTITION late FOR VALUES IN (2)") }))
	wantEachRowOnce(t, result, err, manyRows)
}

func TestInheritance(t *testing.T) {
	f := newFixture(t, large+`ALTER TABLE t ADD PRIMARY KEY (id); COMMENT ON TABLE t IS 'all'; COMMENT ON COLUMN t.g IS 'group';
		CREATE TABLE child (more int) INHERITS (t); INSERT INTO child VALUES (1, 7)`)
	scan := f.Open(t).Table("t", "id", "g")
	if shape := scan.Table.Shape; shape.Key != nil || shape.Comment != "all" || shape.Columns[1].Comment != "group" {
		t.Errorf("shape is %+v", shape)
	}
	result, err := scan.Read(inParallel(func() {}))
	wantEachRowOnce(t, result, err, manyRows+1)
	result, err = scan.Where(plan.Predicate(plan.Greater, scan.Field("g"), conformance.Constant(sqltype.Int4, int64(0)))).Read(inParallel(func() {}))
	wantEachRowOnce(t, result, err, manyRows/2+1)
}

func TestOneReader(t *testing.T) {
	f := newFixture(t, large+"CREATE VIEW v AS SELECT * FROM t; CREATE TABLE small AS SELECT id FROM t")
	reader, role := asNewRole(f)
	f.Exec("GRANT SELECT (id) ON t TO " + role)
	for name, scan := range map[string]conformance.Scan{
		"view": f.Open(t).Table("v", "id"), "small": f.Open(t).Table("small"), "column grant": reader.Open(t).Table("t", "id"),
		"no free slot": f.With("max_connections", "4").Open(t).Table("t", "id"),
	} {
		result, err := scan.Read()
		if wantEachRowOnce(t, result, err, manyRows); result.Sinks != 1 {
			t.Errorf("%s: %d sinks", name, result.Sinks)
		}
	}
	reader.Open(t).Table("t").WantError(pgerrcode.InsufficientPrivilege, "VALIDATE CONNECTION shop_db")
}

func TestWorkersDoNotQueueBehindAnAlter(t *testing.T) {
	f := newFixture(t, large)
	source, altered := f.Open(t), make(chan error)
	conn := sibling(t, f.Use.Definition.Options["database"]).Connect(t)
	result, err := source.Table("t", "id").Read(func(request *connections.ScanRequest) {
		request.Estimate = func(int64) {
			go func() {
				_, err := conn.Exec(t.Context(), "ALTER TABLE t ADD extra int")
				altered <- err
			}()
			await(t, f, "SELECT count(*) > 0 FROM pg_locks WHERE NOT granted")
		}
	})
	wantEachRowOnce(t, result, err, manyRows)
	source.Close()
	conformance.Must(t, <-altered)
}

func TestRewriteInProgressDoesNotEmptyTheTable(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t AS SELECT 1 AS id; CREATE VIEW v AS TABLE t")
	conn := sibling(t, f.Use.Definition.Options["database"]).Connect(t)
	for _, name := range []string{"t", "v"} {
		source, read := f.Open(t), make(chan conformance.Result)
		scan := source.Table(name)
		_, err := conn.Exec(t.Context(), "BEGIN; TRUNCATE t; INSERT INTO t VALUES (2)")
		conformance.Must(t, err)
		go func() {
			result, _ := scan.Read()
			read <- result
		}()
		await(t, f, "SELECT count(*) > 0 FROM pg_locks WHERE NOT granted")
		_, err = conn.Exec(t.Context(), "COMMIT")
		conformance.Must(t, err)
		if result := <-read; !slices.Equal(result.Rows, []string{"2"}) {
			t.Errorf("%s has the rows %q", name, result.Rows)
		}
		source.Close()
	}
}

func TestForeignChild(t *testing.T) {
	f := newFixture(t, large+`CREATE EXTENSION file_fdw; CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
		CREATE FOREIGN TABLE child () INHERITS (t) SERVER files OPTIONS (program 'echo 0,0,x', format 'csv')`)
	result, err := f.Open(t).Table("t", "id").Read()
	wantEachRowOnce(t, result, err, manyRows+1)
}

func TestRowSecurity(t *testing.T) {
	f := newFixture(t, `CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3);
		ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY one ON t USING (id = 1)`)
	reader, _ := asNewRole(f)
	repair := func(name string) {
		checks := reader.Open(t).Validate(t.Context())
		i := slices.IndexFunc(checks, func(check connections.Check) bool { return !check.OK })
		if i < 0 || checks[i].Name != name {
			t.Fatalf("want %s to fail in %+v", name, checks)
		}
		f.Exec(checks[i].Remedy)
	}
	repair("tables")
	reader.Open(t).Table("t").WantError(pgerrcode.InsufficientPrivilege, "BYPASSRLS", "row_security 'filter'")
	reader.With("row_security", "filter").Open(t).Table("t").Want("1")
	repair("row security")
	reader.Open(t).Table("t").Want("1", "2", "3")
}

func TestCancelReachesTheServer(t *testing.T) {
	f := newFixture(t, "SELECT")
	source := f.Open(t)
	scan, err := source.Query("SELECT pg_sleep(3600)")
	conformance.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	request, ended := scan.Request(), make(chan error)
	conformance.SinkFunc(func(*sqltype.Batch) error { return nil }).Receive(&request)
	go func() { ended <- source.Scan(ctx, request) }()
	const ours = " FROM pg_stat_activity WHERE application_name = 'headgate' AND datname = current_database()"
	await(t, f, "SELECT count(*) = 1"+ours+" AND wait_event = 'PgSleep'")
	cancel()
	conformance.WantError(t, <-ended, pgerrcode.QueryCanceled)
	await(t, f, "SELECT count(*) = 0"+ours)
}

func TestRemoteQueryLeavesNoTrace(t *testing.T) {
	f := newFixture(t, "CREATE SEQUENCE s; CREATE TABLE t AS SELECT '1 day'::interval AS v")
	source := f.Open(t)
	_, err := source.QueryRows("SELECT nextval('s')")
	conformance.WantError(t, err, pgerrcode.ReadOnlySQLTransaction)
	_, err = source.QueryRows("SELECT set_config('IntervalStyle', 'iso_8601', false), 1 AS a, 2 AS a")
	conformance.Must(t, err)
	source.Table("t").Want("1 day")
	_, err = source.QueryRows("SELECT set_config('client_encoding', 'LATIN1', true), chr(233)")
	conformance.WantError(t, err, pgerrcode.CharacterNotInRepertoire)
	_, err = source.QueryRows("VALUES (current_date), ('infinity')")
	conformance.WantError(t, err, pgerrcode.DatetimeFieldOverflow, "Row 2 of the result")
}

// BenchmarkScan reads 300,000 rows shaped like TPC-H's lineitem.
func BenchmarkScan(b *testing.B) {
	f := fixtureOn(b, testpeer.SharedPostgres(b).NewDatabase(b), `CREATE UNLOGGED TABLE t AS SELECT i::int8 a, i b, i c, i d, `+
		strings.ReplaceAll("X e, X f, X g, X h,", "X", "(i / 7.0)::numeric(15,2)")+` 'N'::char(1) j, 'O'::char(1) k,
		current_date l, current_date m, current_date n, 'NONE'::char(25) o, 'AIR'::char(10) p, md5(i::text)::varchar(44) q
		FROM generate_series(1, 300000) i`)
	scan := f.Open(b).Table("t")
	b.ReportAllocs()
	for b.Loop() {
		_, err := scan.Read(conformance.SinkFunc(func(*sqltype.Batch) error { return nil }).Receive)
		conformance.Must(b, err)
	}
}
