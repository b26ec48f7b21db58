package duckdb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	capi "github.com/duckdb/duckdb-go-bindings"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const (
	endlessRows = `SELECT range FROM range(1000000000000000)`
	endlessSum  = `SELECT max(hash(range) % 7)::BIGINT FROM range(1000000000000000)`
)

var oneBigint = []sqltype.Type{sqltype.Of(sqltype.Int8)}

func startEngine(t testing.TB, config Config) *Engine {
	t.Helper()
	e, err := Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

// runTexts returns the first column of every row as text.
func runTexts(ctx context.Context, e *Engine, sql string, types ...sqltype.Type) ([]string, error) {
	result, err := e.run(ctx, sql, types, false)
	if err != nil {
		return nil, err
	}
	defer result.Close()
	var texts []string
	for {
		batch, err := result.Next()
		if errors.Is(err, io.EOF) {
			return texts, nil
		} else if err != nil {
			return texts, err
		}
		for row := range batch.Rows {
			if len(types) == 0 || batch.Columns[0].IsNull(row) {
				texts = append(texts, "NULL")
			} else {
				texts = append(texts, string(batch.Columns[0].AppendText(nil, row, nil)))
			}
		}
	}
}

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if err == nil || sqlerr.From(err).Code != code {
		t.Errorf("got error %v (%v), want %s", err, errors.Unwrap(err), code)
	}
}

func TestRunCopiesEveryType(t *testing.T) {
	e, of := startEngine(t, Config{}), sqltype.Of
	record := sqltype.Type{Kind: sqltype.Struct, Fields: []sqltype.Field{{Type: of(sqltype.Int2)}, {Type: sqltype.ArrayOf(of(sqltype.Text))}}}
	for _, c := range []struct {
		expression string
		as         sqltype.Type
		want       string
	}{
		{`true`, of(sqltype.Bool), "t"},
		{`(-32768)::SMALLINT`, of(sqltype.Int2), "-32768"},
		{`7`, of(sqltype.Int4), "7"},
		{`4294967295`, of(sqltype.OID), "4294967295"},
		{`0.1::FLOAT`, of(sqltype.Float4), "0.1"},
		{`1e100`, of(sqltype.Float8), "1e+100"},
		{`(-1.5)::DECIMAL(4,2)`, sqltype.Decimal(4, 2), "-1.50"},
		{`(-1.5)::DECIMAL(9,2)`, sqltype.Decimal(9, 2), "-1.50"},
		{`(-1.5)::DECIMAL(18,2)`, sqltype.Decimal(18, 2), "-1.50"},
		{`'-12345678901234567890123.5'::DECIMAL(38,2)`, sqltype.Decimal(38, 2), "-12345678901234567890123.50"},
		{`'twelve bytes'`, of(sqltype.Text), "twelve bytes"},
		{`'thirteen bytes'`, of(sqltype.Text), "thirteen bytes"},
		{`'\x00\xFF'::BLOB`, of(sqltype.Bytea), `\x00ff`},
		{`'-infinity'::DATE`, of(sqltype.Date), "-infinity"},
		{`'24:00:00'::TIME`, of(sqltype.Time), "24:00:00"},
		{`'-infinity'::TIMESTAMP`, of(sqltype.Timestamp), "-infinity"},
		{`'2024-02-29 12:00:00'::TIMESTAMPTZ`, of(sqltype.TimestampTZ), "2024-02-29 12:00:00+00"},
		{`INTERVAL '14 months -3 days 1 second'`, of(sqltype.Interval), "1 year 2 mons -3 days +00:00:01"},
		{`'f23e4567-e89b-42d3-a456-426614174000'::UUID`, of(sqltype.UUID), "f23e4567-e89b-42d3-a456-426614174000"},
		{`[1, NULL, 3]`, sqltype.ArrayOf(of(sqltype.Int4)), "{1,NULL,3}"},
		{`[]::VARCHAR[]`, sqltype.ArrayOf(of(sqltype.Text)), "{}"},
		{`{a: 1::SMALLINT, b: ['x', NULL]}`, record, `(1,"{x,NULL}")`},
		{`[NULL, {a: NULL::SMALLINT, b: ['y']}]`, sqltype.ArrayOf(record), `{NULL,"(,{y})"}`},
	} {
		// Every third row is NULL, over several chunks; then the same value as a constant.
		got, err := runTexts(t.Context(), e, `SELECT CASE WHEN range % 3 > 0 THEN `+c.expression+` END FROM range(4500)`, c.as)
		if want := slices.Repeat([]string{"NULL", c.want, c.want}, 1500); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", c.expression, got[:min(len(got), 3)], err)
		}
		got, err = runTexts(t.Context(), e, `SELECT `+c.expression+` FROM range(3000)`, c.as)
		if err != nil || !slices.Equal(got, slices.Repeat([]string{c.want}, 3000)) {
			t.Errorf("constant %s: got %q, %v", c.expression, got[:min(len(got), 3)], err)
		}
	}
}

func TestRunReadsListsThatWereFilteredAndSorted(t *testing.T) {
	got, err := runTexts(t.Context(), startEngine(t, Config{}),
		`SELECT l FROM (SELECT range AS i, [range, -range] AS l FROM range(9000)) WHERE i % 4000 = 1 ORDER BY i DESC`, sqltype.ArrayOf(oneBigint[0]))
	if want := []string{"{8001,-8001}", "{4001,-4001}", "{1,-1}"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRunRefusesOtherColumnTypes(t *testing.T) {
	e := startEngine(t, Config{})
	for sql, asked := range map[string]sqltype.Type{
		`SELECT 1`:                 oneBigint[0],
		`SELECT 1::BIGINT, 2`:      oneBigint[0],
		`SELECT 1::DECIMAL(10, 3)`: sqltype.Decimal(10, 2),
		`SELECT [1]`:               sqltype.ArrayOf(oneBigint[0]),
		`SELECT {a: 1}`:            {Kind: sqltype.Struct, Fields: []sqltype.Field{{Type: oneBigint[0]}}},
	} {
		_, err := runTexts(t.Context(), e, sql, asked)
		wantCode(t, err, "XX000")
	}
}

func TestRunStreamsAResultWithoutEnd(t *testing.T) {
	result, err := startEngine(t, Config{MemoryLimit: 64 << 20}).run(t.Context(), endlessRows, oneBigint, false)
	if err != nil {
		t.Fatal(err)
	}
	for next := int64(0); next < 20_000_000; {
		batch, err := result.Next()
		if err != nil || batch.Columns[0].Int64s[0] != next {
			t.Fatalf("at row %d: %v", next, err)
		}
		next += int64(batch.Rows)
	}
	result.Close()
	result.Close()
	if _, err := result.Next(); !errors.Is(err, errRowsClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func TestAnErrorInMidStreamIsNotTheEnd(t *testing.T) {
	e := startEngine(t, Config{Threads: 4})
	for range 10 {
		failing := `SELECT CASE WHEN i = 400000 THEN hg_error('22012', 'late') ELSE i END FROM `
		for _, source := range []string{`range(500000) t(i)`, `(SELECT DISTINCT range FROM range(500000)) t(i)`} {
			_, err := runTexts(t.Context(), e, failing+source)
			wantCode(t, err, "22012")
		}
	}
}

func TestAQueryEndsWithItsContext(t *testing.T) {
	e, cause := startEngine(t, Config{}), sqlerr.New("57014", "canceling statement due to statement timeout")
	for range 50 {
		ctx, cancel := context.WithCancelCause(t.Context())
		go cancel(cause)
		if _, err := runTexts(ctx, e, endlessSum, oneBigint...); !errors.Is(err, cause) {
			t.Fatalf("got %v", err)
		}
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	result, err := e.run(ctx, endlessRows, oneBigint, false)
	cancel(cause)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := result.Next(); !errors.Is(err, cause) {
		t.Errorf("in mid-stream: got %v", err)
	}
	if len(e.running) != 0 {
		t.Errorf("%d queries keep their connections", len(e.running))
	}
}

// withFunction adds a function to the engines that a test starts.
func withFunction(t *testing.T, call rowFunc) {
	before := functions
	functions = append(slices.Clone(before), function{name: "probe", params: kinds{sqltype.Int8}, result: sqltype.Int8, call: call})
	t.Cleanup(func() { functions = before })
}

func TestClosingTheEngineStopsItsQueries(t *testing.T) {
	started := make(chan struct{})
	signal := sync.OnceFunc(func() { close(started) })
	withFunction(t, func(args []sqltype.Value) (sqltype.Value, error) {
		signal()
		return args[0], nil
	})
	e := startEngine(t, Config{})
	go func() {
		<-started
		e.Close()
	}()
	_, err := runTexts(t.Context(), e, `SELECT max(probe(range)) FROM range(1000000000000000)`, oneBigint...)
	wantCode(t, err, "57P01")
	_, err = runTexts(t.Context(), e, `SELECT 1`)
	wantCode(t, err, "57P01")
}

func TestAFunctionStopsWithinItsChunk(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	withFunction(t, func(args []sqltype.Value) (sqltype.Value, error) {
		calls++
		cancel()
		return args[0], nil
	})
	_, err := runTexts(ctx, startEngine(t, Config{Threads: 1}), `SELECT probe(range) FROM range(2000)`)
	if wantCode(t, err, "57014"); calls != 1 {
		t.Errorf("%d rows were computed", calls)
	}
}

func TestAPanicInAFunctionFailsOnlyItsQuery(t *testing.T) {
	withFunction(t, func([]sqltype.Value) (sqltype.Value, error) { panic("broken") })
	e := startEngine(t, Config{})
	_, err := runTexts(t.Context(), e, `SELECT probe(range) FROM range(10)`)
	wantCode(t, err, "XX000")
	if got, err := runTexts(t.Context(), e, `SELECT 1`); err != nil || len(got) != 1 {
		t.Errorf("afterwards: %q, %v", got, err)
	}
}

func TestOnlyAllowedDirectoriesCanBeRead(t *testing.T) {
	root := t.TempDir()
	allowed, sibling := filepath.Join(root, "it's open"), filepath.Join(root, "it's open too")
	for _, dir := range []string{allowed, sibling} {
		if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "f"), []byte("content"), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	e := startEngine(t, Config{AllowedDirs: []string{allowed}})
	read := func(function, path string) ([]string, error) {
		sql := fmt.Sprintf(`SELECT content FROM %s('%s')`, function, strings.ReplaceAll(path, "'", "''"))
		return runTexts(t.Context(), e, sql, sqltype.Of(sqltype.Text))
	}
	if got, err := read("read_text", allowed+"/f"); err != nil || !slices.Equal(got, []string{"content"}) {
		t.Errorf("inside: %q, %v", got, err)
	}
	for path, code := range map[string]string{
		sibling + "/f": "42501", allowed + "/../it's open too/f": "42501", allowed + "/missing": "58P01", allowed + "/f": "XX001",
	} {
		_, err := read("read_parquet", path)
		if wantCode(t, err, code); err != nil && strings.Contains(err.Error()+sqlerr.From(err).Detail, root) {
			t.Errorf("the error shows a path: %v", err)
		}
	}
}

func TestTheConfigurationIsLocked(t *testing.T) {
	e := startEngine(t, Config{})
	var connection capi.Connection
	capi.Connect(e.database, &connection)
	defer capi.Disconnect(&connection)
	for _, sql := range []string{
		`SET enable_external_access = true`, `SET lock_configuration = false`, `SET memory_limit = '1TB'`,
		`SET autoload_known_extensions = true`, `SET TimeZone = 'Asia/Tokyo'`, `RESET allowed_directories`,
	} {
		if err := execute(connection, sql); err == nil || !strings.Contains(err.Error(), "locked") {
			t.Errorf("%s: %v", sql, err)
		}
	}
	for _, sql := range []string{`CREATE TABLE t (i INT)`, `DROP MACRO hg_error`, `DROP MACRO hg_error; SELECT 1`} {
		_, err := runTexts(t.Context(), e, sql)
		if err == nil {
			t.Errorf("%s ran", sql)
		}
	}
	_, err := runTexts(t.Context(), e, `SELECT hg_error('22012', 'still there')`)
	wantCode(t, err, "22012")
}

func TestGivingUpRowOrderConcernsOneQuery(t *testing.T) {
	e := startEngine(t, Config{})
	for _, anyOrder := range []bool{true, false} {
		rows, err := e.run(t.Context(), `SELECT current_setting('preserve_insertion_order')`, []sqltype.Type{sqltype.Of(sqltype.Bool)}, anyOrder)
		if err != nil {
			t.Fatal(err)
		}
		defer rows.Close()
		if batch, err := rows.Next(); err != nil || batch.Columns[0].Bools[0] == anyOrder {
			t.Errorf("with anyOrder %v, the order is kept: %v, %v", anyOrder, batch, err)
		}
	}
}

func TestALargeSortSpillsOrFails(t *testing.T) {
	const sort = `SELECT count(*) FROM (SELECT repeat('x', 100) || range AS s FROM range(700000) ORDER BY hash(range) OFFSET 1) WHERE s > ''`
	got, err := runTexts(t.Context(), startEngine(t, Config{MemoryLimit: 48 << 20, Threads: 1, TempDir: t.TempDir()}), sort, oneBigint...)
	if err != nil || !slices.Equal(got, []string{"699999"}) {
		t.Errorf("with a directory: %q, %v", got, err)
	}
	_, err = runTexts(t.Context(), startEngine(t, Config{MemoryLimit: 48 << 20, Threads: 1}), sort, oneBigint...)
	wantCode(t, err, "53200")
}

func BenchmarkRunOverhead(b *testing.B) {
	e := startEngine(b, Config{})
	for b.Loop() {
		if _, err := runTexts(b.Context(), e, `SELECT 1::BIGINT`, oneBigint...); err != nil {
			b.Fatal(err)
		}
	}
}
