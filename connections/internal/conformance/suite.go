package conformance

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const people = `CREATE TABLE people (id bigint NOT NULL PRIMARY KEY, name text NOT NULL, age bigint, worth numeric);
	INSERT INTO people VALUES (1, 'Ana', 30, 1.5), (2, 'bo', NULL, 1234.0625), (3, 'O''Neil \', 41, NULL);`

// Run tests a kind. Each fixture is a new database in which a script of standard SQL has run.
func Run(t *testing.T, newFixture func(t *testing.T, script string) Fixture) {
	for name, test := range map[string]func(*testing.T, Fixture){
		"describe": testDescribe, "names": testNames, "filters": testFilters, "no reads": testNoReads, "measure": testMeasure,
		"snapshot": testSnapshot, "changed table": testChangedTable, "remote query": testRemoteQuery, "batches": testBatches,
		"cancel": testCancel, "max_connections": testMaxConnections, "validate": testValidate,
	} {
		t.Run(name, func(t *testing.T) { test(t, newFixture(t, people)) })
	}
}

func testDescribe(t *testing.T, f Fixture) {
	source := f.Open(t)
	tables, err := source.Tables(t.Context())
	Must(t, err)
	if !slices.Equal(tables, []plan.Name{{Schema: f.Schema, Table: "people"}}) {
		t.Errorf("tables are %v", tables)
	}
	shape := source.Table("people").Table.Shape
	if !slices.Equal(shape.Key, []int{0}) || !shape.Columns[1].NotNull || shape.Columns[2].NotNull ||
		shape.Columns[2].Type.Kind != sqltype.Int8 || !strings.EqualFold(shape.Columns[2].SourceType, "bigint") {
		t.Errorf("shape is %+v", shape)
	}
	for _, name := range []plan.Name{{Schema: f.Schema, Table: "People"}, {Schema: "other", Table: "people"}, {Schema: f.Schema, Table: `x'"; --`}} {
		_, err = source.Describe(t.Context(), name)
		WantError(t, err, pgerrcode.UndefinedTable, f.Use.Name)
	}
	source.Table("people").Want("1|Ana|30|1.5", "2|bo|NULL|1234.0625", `3|O'Neil \|41|NULL`)
}

func testNames(t *testing.T, f Fixture) {
	f.Exec(`CREATE TABLE "Q1.""sales" ("net.eur" bigint, "ship to" text, "9größe" text, "say ""hi""" text, "select" text);
		INSERT INTO "Q1.""sales" VALUES (5, 'a/b=c', 'x', 'y', 'z')`)
	f.Open(t).Table(`Q1."sales`, "select", `say "hi"`, "9größe", "ship to", "net.eur::text").Want("z|y|x|a/b=c|5")
}

func testFilters(t *testing.T, f Fixture) {
	scan := f.Open(t).Table("people", "id")
	name, age := scan.Field("name"), scan.Field("age")
	thirty, unknown := Constant(sqltype.Int8, int64(30)), Constant(sqltype.Int8, nil)
	scan.Where(plan.Predicate(plan.Equal, name, Constant(sqltype.Text, `O'Neil \`))).Want("3")
	scan.Where(plan.Predicate(plan.Less, name, Constant(sqltype.Text, "a"))).Want("1", "3")
	scan.Where(plan.Predicate(plan.IsDistinct, age, thirty)).Want("2", "3")
	scan.Where(plan.Predicate(plan.Not, plan.Predicate(plan.In, age, thirty, unknown))).Want()
	scan.Where(plan.Predicate(plan.Or, plan.Predicate(plan.IsNull, age), plan.Predicate(plan.Greater, age, thirty))).Want("2", "3")
	scan.Add(plan.Predicate(plan.Equal, age, thirty))
	scan.Where(plan.Predicate(plan.IsNotNull, name)).Want("1|t", "2|NULL", "3|f")
	if scan.source.Evaluates(scan.Scan, &plan.Call{Func: "upper", Args: []plan.Expr{name}, Returns: name.Of}) {
		t.Error("a function outside the allow-list is evaluated")
	}
}

func testNoReads(t *testing.T, f Fixture) {
	scan := f.Open(t).Table("people")
	scan.Reads = nil
	scan.Want("", "", "")
	scan.Limit = new(int64(2))
	scan.Want("", "")
}

func testMeasure(t *testing.T, f Fixture) {
	source := f.Open(t)
	scan := source.Table("people", "id", "worth")
	extents, err := source.MeasureNumerics(t.Context(), scan.Scan, []int{1})
	Must(t, err)
	if want := (sqltype.NumericExtent{IntegerDigits: 4, Scale: 4}); extents[0] != want {
		t.Errorf("extent is %+v", extents[0])
	}
	result, err := scan.Read(func(r *connections.ScanRequest) { r.Types[1] = extents[0].StoredType() })
	Must(t, err)
	if !slices.Equal(result.Rows, []string{"1|1.5", "2|1234.0625", "3|NULL"}) {
		t.Errorf("rows are %q", result.Rows)
	}
	narrow := f.With("numeric_as", "decimal(5,2)")
	narrow.Open(t).Table("people", "worth").WantError(pgerrcode.NumericValueOutOfRange, "people.worth = '1234.0625'", "id = 2", "worth::text", "'clamp'")
	narrow.Open(t).Table("people", "worth::text").Want("1.50", "1234.0625", "NULL")
	narrow.With("on_unrepresentable", "clamp").Open(t).Table("people", "worth").Want("1.50", "999.99", "NULL")
	if got := narrow.With("on_unrepresentable", "null").Open(t).Table("people", "worth").Want("1.50", "NULL", "NULL"); got.Replaced["worth"] != 1 {
		t.Errorf("replaced %v", got.Replaced)
	}
	f.With("numeric_as", "text").Open(t).Table("people", "worth").Want("1.5", "1234.0625", "NULL")
}

func testSnapshot(t *testing.T, f Fixture) {
	f.Exec("CREATE TABLE pets (id bigint)")
	source := f.Open(t)
	pets := source.Table("pets")
	source.Table("people", "id").Want("1", "2", "3")
	f.Exec("INSERT INTO pets VALUES (1); DELETE FROM people")
	pets.Want()
	source.Table("people", "id").Want("1", "2", "3")
	f.Open(t).Table("pets").Want("1")
}

func testChangedTable(t *testing.T, f Fixture) {
	source := f.Open(t)
	scan := source.Table("people")
	source.Close()
	f.Exec("ALTER TABLE people DROP COLUMN worth; ALTER TABLE people ADD COLUMN worth text")
	scan.WantError(pgerrcode.SerializationFailure)
}

func testRemoteQuery(t *testing.T, f Fixture) {
	source := f.With("max_connections", "1").Open(t)
	source.Table("people", "id").Want("1", "2", "3")
	for _, end := range []string{"", ";", " -- why", "; /* done */ ;\n-- ok", " AND name <> ';--'"} {
		scan, err := source.Query("SELECT name, age FROM people WHERE id = 1" + end)
		Must(t, err)
		scan.Want("Ana|30")
	}
	for _, query := range []string{
		"", "DELETE FROM people", "DELETE FROM people RETURNING id", "SELECT 1; DELETE FROM people", "COMMIT", "CREATE TEMP TABLE x (a int)",
		"SELECT 1) AS a, (SELECT 2", "SELECT 1) SELECT 1; DELETE FROM people; --", "SELECT 1 /*", "people", "SELECT $1",
		"WITH gone AS (DELETE FROM people RETURNING id) SELECT * FROM gone", "SELECT * INTO copied FROM people",
	} {
		if _, err := source.QueryRows(query); err == nil || sqlerr.From(err).Code == pgerrcode.InternalError {
			t.Errorf("%q gave %v", query, err)
		}
	}
	_, err := source.Query("SELECT * FROM nobody")
	WantError(t, err, pgerrcode.UndefinedTable, f.Use.Name)
	source.Close()
	f.Open(t).Table("people", "id").Want("1", "2", "3")
}

func testBatches(t *testing.T, f Fixture) {
	f.Exec(`CREATE TABLE wide AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 120)
		SELECT CAST('` + strings.Repeat("x", 100_000) + `' AS text) AS body FROM n`)
	scan, rows := f.Open(t).Table("wide"), 0
	_, err := scan.Read(SinkFunc(func(batch *sqltype.Batch) error {
		if rows += batch.Rows; len(batch.Columns[0].Data) > 5<<20 {
			t.Errorf("a batch holds %d bytes", len(batch.Columns[0].Data))
		}
		return nil
	}).Receive)
	if Must(t, err); rows != 120 {
		t.Errorf("read %d rows", rows)
	}
	full := errors.New("sink is full")
	if _, err := scan.Read(SinkFunc(func(*sqltype.Batch) error { return full }).Receive); !errors.Is(err, full) {
		t.Errorf("a sink's error came back as %v", err)
	}
}

func testCancel(t *testing.T, f Fixture) {
	source := f.Open(t)
	scan, err := source.Query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i < 20000")
	Must(t, err)
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	request := scan.Request()
	SinkFunc(func(*sqltype.Batch) error {
		cancel(sqlerr.New(pgerrcode.AdminShutdown, "shutting down"))
		return nil
	}).Receive(&request)
	WantError(t, source.Scan(ctx, request), pgerrcode.AdminShutdown)
}

func testMaxConnections(t *testing.T, f Fixture) {
	f = f.With("max_connections", "1")
	f.Use.StatementID = "one"
	first := f.Open(t)
	first.Table("people")
	_, err := f.Open(t).Tables(t.Context())
	WantError(t, err, pgerrcode.TooManyConnections, "max_connections 2")
	first.Close()
	f.Open(t).Table("people", "id").Want("1", "2", "3")
}

func testValidate(t *testing.T, f Fixture) {
	checks := f.Open(t).Validate(t.Context())
	if len(checks) < 2 || slices.ContainsFunc(checks, func(check connections.Check) bool { return !check.OK }) {
		t.Errorf("checks are %+v", checks)
	}
}
