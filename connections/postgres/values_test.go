package postgres_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/internal/conformance"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const userTypes = `CREATE TYPE size AS ENUM ('s', 'x l'); CREATE DOMAIN price AS numeric(6,2); CREATE DOMAIN pair AS int[];
	CREATE TYPE item AS (n int, "At" inet, tags size[], cost money); CREATE TYPE stay AS (until date);`

func TestValuesArriveExactly(t *testing.T) {
	f := newFixture(t, userTypes)
	f.Exec(`DO $$ BEGIN EXECUTE format('ALTER DATABASE %1$I SET DateStyle = German; ALTER DATABASE %1$I SET IntervalStyle = iso_8601;
		ALTER DATABASE %1$I SET extra_float_digits = -5; ALTER DATABASE %1$I SET TimeZone = ''Asia/Tokyo'';
		ALTER DATABASE %1$I SET bytea_output = escape', current_database()); END $$`)
	for _, c := range []struct {
		source, gateway string
		// values are in the server's own text, unless as says how they arrive.
		values, as []string
	}{
		{source: "bool", gateway: "boolean", values: []string{"t", "f"}},
		{source: "int2", gateway: "smallint", values: []string{"-32768"}},
		{source: "oid", gateway: "oid", values: []string{"4294967295"}},
		{source: "float4", gateway: "real", values: []string{"0.1"}},
		{source: "float8", gateway: "double precision", values: []string{"NaN", "-Infinity", "-0", "0.30000000000000004"}},
		{source: "numeric", gateway: "numeric", values: []string{"7", "1.10", "NaN", "-Infinity", "1" + strings.Repeat("0", 45), "0." + strings.Repeat("0", 44) + "1"}},
		{source: "numeric(50,10)", gateway: "numeric(50,10)", values: []string{"1" + strings.Repeat("0", 39) + ".0000000000"}},
		{source: "numeric(38,10)", gateway: "numeric(38,10)", values: []string{"-1234567890123456789012345678.0123456789"}},
		{source: "numeric(5,-2)", gateway: "numeric(7,0)", values: []string{"9999900"}},
		{source: "numeric(2,5)", gateway: "numeric(5,5)", values: []string{"0.00099"}},
		{source: "price", gateway: "numeric(6,2)", values: []string{"1.50"}},
		{source: "money", gateway: "numeric(19,2)", values: []string{"-0.01", "90000000000000000.01"}},
		{source: "money[]", gateway: "numeric(19,2)[]", values: []string{"{4321.09,NULL}"}},
		{source: "date", gateway: "date", values: []string{"0300-05-05 BC", "0300-05-05", "1582-10-10", "5874897-12-31"}},
		{source: "time", gateway: "time without time zone", values: []string{"00:00:00", "23:59:59.999999"}},
		{source: "timestamp(3)", gateway: "timestamp(3) without time zone", values: []string{"1969-12-31 23:59:59.999"}},
		{source: "timestamptz", gateway: "timestamp with time zone", values: []string{"0001-01-01 00:00:00+00", "12000-01-01 00:00:00+00"}},
		{source: "interval", gateway: "interval", values: []string{"1 mon", "30 days", "720:00:00", "-1 mons +2 days -00:00:00.000007"}},
		{source: "interval[]", gateway: "interval[]", values: []string{`{"3 days",NULL}`}},
		{source: "text[]", gateway: "text[]", values: []string{"{}", `{""}`, `{NULL,"NULL","x,y"}`}},
		{source: "char(3)", gateway: "character(3)", values: []string{"a  "}},
		{source: "varchar(3)[]", gateway: "character varying(3)[]", values: []string{"{grö}"}},
		{source: "bytea", gateway: "bytea", values: []string{`\x00ff`, `\x`}},
		{source: "uuid", gateway: "uuid", values: []string{"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"}},
		{source: "json", gateway: "json", values: []string{`{"z":1, "z":2,"e":"\u0000"}`, "null"}},
		{source: "jsonb", gateway: "jsonb", values: []string{`{"n": 9007199254740995, "p": 1.10}`}},
		{source: "size", gateway: "text", values: []string{"x l"}},
		{source: "size[]", gateway: "text[]", values: []string{`{s,"x l"}`}},
		{source: "inet", gateway: "text", values: []string{"192.0.2.1/24", "192.0.2.1"}},
		{source: "inet[]", gateway: "text[]", values: []string{"{192.0.2.1}"}},
		{source: "box[]", gateway: "text[]", values: []string{"{(1,1),(0,0);(2,2),(0,0)}"}, as: []string{`{"(1,1),(0,0)","(2,2),(0,0)"}`}},
		{source: "pair[]", gateway: "text[]", values: []string{`{"{1,2}",NULL}`}},
		{source: "tstzrange", gateway: "text", values: []string{`["2031-01-01 00:00:00+00",)`, "empty"}},
		{source: "int4multirange", gateway: "text", values: []string{"{[1,3),[8,9)}"}},
		{source: "xml", gateway: "text", values: []string{"<a/>"}},
		{source: "tsvector", gateway: "text", values: []string{"'cat':1"}},
		{source: "int2vector", gateway: "text", values: []string{"1 2"}},
		{source: "varbit", gateway: "text", values: []string{"001", ""}},
		{source: "timetz", gateway: "text", values: []string{"10:00:00+02"}},
		{source: "item", values: []string{`(1,192.0.2.1,"{s,s}",2.50)`, "(,,,)"}},
		{source: "item[]", values: []string{`{"(1,192.0.2.1,{s},2.50)",NULL,"(,,,)"}`, "{}"}},
	} {
		script := "DROP TABLE IF EXISTS t; CREATE TABLE t (nth " + c.source + "); INSERT INTO t VALUES (NULL)"
		for _, value := range c.values {
			script += ", (" + sqltype.QuoteLiteral(value) + ")"
		}
		f.Exec(script)
		t.Run(c.source, func(t *testing.T) {
			source := f.Open(t)
			scan := source.Table("t")
			if got := scan.Fields[0].Of.String(); c.gateway != "" && got != c.gateway {
				t.Errorf("type is %s", got)
			}
			if c.as == nil {
				c.as = c.values
			}
			scan.Want(append(c.as, "NULL")...)
			scan.Where(plan.Predicate(plan.IsNull, scan.Fields[0])).Want("NULL")
			_, err := source.Table("t", "nth::text").Read()
			conformance.Must(t, err)
		})
	}
}

func TestMisfitsAreRefusedAndEachRemedyWorks(t *testing.T) {
	f := newFixture(t, userTypes)
	for _, c := range []struct{ source, value, code, clamped, nulled string }{
		{"numeric(8,3)", "NaN", pgerrcode.NumericValueOutOfRange, "", "NULL"},
		{"date", "infinity", pgerrcode.DatetimeFieldOverflow, "9999-12-31", "NULL"},
		{"date", "-infinity", pgerrcode.DatetimeFieldOverflow, "0001-01-01", "NULL"},
		{"timestamp", "-infinity", pgerrcode.DatetimeFieldOverflow, "0001-01-01 00:00:00", "NULL"},
		{"timestamptz", "294276-12-31 00:00:00+00", pgerrcode.DatetimeFieldOverflow, "9999-12-31 23:59:59.999999+00", "NULL"},
		{"time", "24:00:00", pgerrcode.DatetimeFieldOverflow, "23:59:59.999999", "NULL"},
		{"text[]", "{{p,q},{r,s}}", pgerrcode.ArraySubscriptError, "", "NULL"},
		{"size[]", "[-1:0]={s,s}", pgerrcode.ArraySubscriptError, "", "NULL"},
		{"date[]", "{infinity}", pgerrcode.DatetimeFieldOverflow, "{9999-12-31}", "{NULL}"},
		{"stay", "(infinity)", pgerrcode.DatetimeFieldOverflow, "(9999-12-31)", "()"},
	} {
		f.Exec("DROP TABLE IF EXISTS t; CREATE TABLE t (v " + c.source + " NOT NULL, id int, k text, PRIMARY KEY (k, id));" +
			"INSERT INTO t VALUES ('" + c.value + "', 4107, 'a')")
		t.Run(c.source+" "+c.value, func(t *testing.T) {
			mode := "'null'"
			if c.clamped != "" {
				mode = "'clamp'"
				f.With("on_unrepresentable", "clamp").Open(t).Table("t", "v").Want(c.clamped)
			}
			f.Open(t).Table("t", "v").WantError(c.code, "cannot store shop.public.t.v = '", "Row with k = 'a', id = 4107.",
				"ALTER CONNECTION shop_db OPTIONS (on_unrepresentable "+mode)
			f.Open(t).Table("t", "v::text").Want(c.value)
			nulling := f.With("on_unrepresentable", "null").Open(t).Table("t", "v")
			if got := nulling.Want(c.nulled); got.Replaced["v"] != 1 || nulling.Table.Columns[0].NotNull {
				t.Errorf("replaced %v in %+v", got.Replaced, nulling.Table.Columns[0])
			}
		})
	}
}

func TestInfinity(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (v timestamptz); INSERT INTO t VALUES (NULL), ('infinity')")
	f.Open(t).Table("t").WantError(pgerrcode.DatetimeFieldOverflow, "as an Iceberg timestamptz", "ctid = '(0,2)'", "NULLIF(v, 'infinity')")
	scan := f.Open(t).Table("t")
	result, err := scan.Read(func(r *connections.ScanRequest) { r.Storable = false })
	if conformance.Must(t, err); !slices.Equal(result.Rows, []string{"NULL", "infinity"}) {
		t.Errorf("a query got %q", result.Rows)
	}
	v, infinity := scan.Field("v"), conformance.Constant(sqltype.TimestampTZ, int64(sqltype.TimestampInfinity))
	scan.Reads = nil
	scan.Add(&plan.Call{Func: plan.NullIf, Args: []plan.Expr{v, infinity}, Returns: v.Of})
	scan.Want("NULL", "NULL")

	f.With("on_unrepresentable", "null").Open(t).Table("t").Where(plan.Predicate(plan.IsNull, v)).Want("NULL", "NULL")
	f.With("on_unrepresentable", "clamp").Open(t).Table("t").Where(plan.Predicate(plan.Less, v, infinity)).Want("9999-12-31 23:59:59.999999+00")
}

func TestCastToTextFollowsTheStatementsZone(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (v timestamptz); INSERT INTO t VALUES ('2031-07-01 00:00+00')")
	madrid, err := sqltype.LoadZone("europe/madrid")
	conformance.Must(t, err)
	for zone, want := range map[*time.Location]string{madrid: "2031-07-01 02:00:00+02", time.FixedZone("", -19800): "2031-06-30 18:30:00-05:30"} {
		f.Use.Zone = zone
		f.Open(t).Table("t", "v::text").Want(want)
	}
}

func TestFiltersMeanWhatTheEngineMeans(t *testing.T) {
	f := newFixture(t, userTypes+`CREATE TYPE rank AS ENUM ('z', 'a');
		CREATE TABLE t (id int PRIMARY KEY, r rank, m money, s varchar(9), "Total" int, total int);
		INSERT INTO t VALUES (1, 'z', 1.5, 'a_c', 1, 2), (2, 'a', 20, 'abc', 3, 4)`)
	source := f.Open(t)
	scan := source.Table("t", "Total", "total")
	text := func(value string) plan.Expr { return conformance.Constant(sqltype.Text, value) }
	cast := func(name string, kind sqltype.Kind) plan.Expr {
		return &plan.Cast{Arg: scan.Field(name), To: sqltype.Of(kind)}
	}
	scan.Where(plan.Predicate(plan.Less, scan.Field("r"), text("b"))).Want("3|4")
	scan.Where(plan.Predicate(plan.In, scan.Field("r"), text("z"), text("no label"))).Want("1|2")
	scan.Where(plan.Predicate(plan.Greater, cast("m", sqltype.Numeric), conformance.Constant(sqltype.Numeric, "1.501"))).Want("3|4")
	scan.Where(plan.Predicate(plan.Like, cast("s", sqltype.Text), text(`a\_%`))).Want("1|2")
	scan.Where(plan.Predicate(plan.Equal, cast("id", sqltype.Int8), conformance.Constant(sqltype.Int8, int64(1)<<40))).Want()
	if sql := source.Explain(scan.Scan); !strings.Contains(sql, `("id" = `) {
		t.Errorf("the key is hidden from its index: %s", sql)
	}
	for _, expr := range []plan.Expr{cast("id", sqltype.Int2), cast("s", sqltype.Int4), plan.Predicate(plan.Like, scan.Field("r"), text(`a\`))} {
		if source.Evaluates(scan.Scan, expr) {
			t.Errorf("evaluates %+v", expr)
		}
	}
}

func TestOtherEncodings(t *testing.T) {
	f := newFixture(t, "SELECT")
	for encoding, check := range map[string]func(conformance.Fixture){
		"LATIN1": func(f conformance.Fixture) {
			source := f.Open(t)
			scan := source.Table("t", "v")
			scan.Want("é")
			if source.Evaluates(scan.Scan, plan.Predicate(plan.Equal, scan.Field("v"), conformance.Constant(sqltype.Text, "€"))) {
				t.Error("sends a character that the encoding lacks")
			}
		},
		"SQL_ASCII": func(f conformance.Fixture) {
			f.Open(t).Table("t", "v").WantError(pgerrcode.CharacterNotInRepertoire, `'\xe9'`, "id = 1", "convert_to(v, 'SQL_ASCII')")
			f.With("on_unrepresentable", "null").Open(t).Table("t", "v").Want("NULL")
			scan, err := f.Open(t).Query("SELECT convert_to(v, 'SQL_ASCII') FROM t")
			conformance.Must(t, err)
			scan.Want(`\xe9`)
		},
	} {
		name := strings.ToLower(encoding) + f.Use.Definition.Options["database"]
		f.Exec("CREATE DATABASE " + name + " TEMPLATE template0 LOCALE 'C' ENCODING " + encoding)
		check(fixtureOn(t, sibling(t, name), `CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, E'\xe9')`))
	}
}
