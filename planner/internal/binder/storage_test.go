package binder_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/planner/internal/binder"
)

type row = []sqltype.Value

func wantRows(t *testing.T, got answer, want ...string) {
	t.Helper()
	if got.err != nil || !slices.Equal(got.rows, want) {
		t.Errorf("got %v, want %q", got, want)
	}
}

func TestStructsAreReadByPosition(t *testing.T) {
	g := newGateway(t)
	item := sqltype.Type{Kind: sqltype.Struct, Fields: []sqltype.Field{
		{Name: "f2", Type: sqltype.Of(sqltype.Int2)}, {Name: "F2", Type: sqltype.Of(sqltype.Interval)}, {Name: "f1", Type: sqltype.ArrayOf(sqltype.Of(sqltype.Text))},
	}}
	value := row{int64(7), "1 day", row{"a", nil}}
	g.addTable("t", []plan.TableColumn{{Name: "one", Type: item}, {Name: "many", Type: sqltype.ArrayOf(item)}},
		row{value, row{value, nil}}, row{nil, nil})
	wantRows(t, g.ask(`select one, (one).f2 + 1, (one)."F2" * 2, many[1].f1[1], cardinality(many) from t`),
		`(7,"1 day","{a,NULL}")|8|2 days|a|2`, "∅|∅|∅|∅|∅")
	wantRows(t, g.ask(`select u.f2 from t, unnest(many) u order by 1`), "7", "∅")
}

func TestPaddedDecimalsShowNoPadding(t *testing.T) {
	g := newGateway(t)
	g.addTable("t", []plan.TableColumn{{Name: "v", Type: sqltype.NumericExtent{}.StoredType()}}, row{"1.5"}, row{"100"}, row{"0"})
	wantRows(t, g.ask(`select v, v::text, v + 1, v * v, v / 4, round(v, 2), coalesce(v, 0) from t where v > 0.0000000001 order by 1`),
		"1.5|1.5|2.5|2.25|0.37500000000000000000|1.50|1.5", "100|100|101|10000|25.0000000000000000|100.00|100")
	wantRows(t, g.ask(`select sum(v), avg(v) from t`), "101.5|33.8333333333333333")
}

func TestPaddingTakesNoRoomInAProduct(t *testing.T) {
	g := newGateway(t)
	g.addTable("t", []plan.TableColumn{{Name: "v", Type: sqltype.NumericExtent{}.StoredType()}}, row{"20000000000.5"})
	wantRows(t, g.ask(`select v * v, sum(v * (1 - v)) from t group by v`), "400000000020000000000.25|-399999999999999999999.75")
}

func TestResultsPastThirtyEightDigitsAreRefused(t *testing.T) {
	g := newGateway(t)
	const large = "60000000000000000000000000000000000000"
	g.addTable("t", []plan.TableColumn{{Name: "v", Type: sqltype.Decimal(38, 0)}}, row{large}, row{large})
	for _, sql := range []string{"select v + v from t", "select v * 2 from t", "select v + 0.5 from t", "select sum(v) from t"} {
		if got := g.ask(sql); got.code != "22003" {
			t.Errorf("%s: got %v", sql, got)
		}
	}
}

func TestRowIDsAndDeletesFollowTheirFiles(t *testing.T) {
	g := newGateway(t)
	bigint, text := sqltype.Of(sqltype.Int8), sqltype.Of(sqltype.Text)
	table := g.addTable("t", []plan.TableColumn{{Name: "n", Type: bigint}, {Name: "added", Type: text}})
	input := engine.Input{Columns: g.inputs[table].Columns}
	for i := range int64(3) {
		file := g.spool(table.Columns[:1], row{10 * i}, row{10*i + 1}).Files[0]
		file.Location, file.HasDeletes = "file:///it's/"+strconv.FormatInt(i, 10), i > 0
		input.Files = append(input.Files, file)
	}
	input.Deletes = []string{g.writeDeletes(input.Files[1].Location, 0), g.writeDeletes(input.Files[2].Location, 1), g.writeDeletes("elsewhere", 0)}
	g.inputs[table] = input
	root, _, err := g.bind("select n, added from t order by n", binder.Env{})
	if err != nil {
		t.Fatal(err)
	}
	rowID, level := &plan.Column{ID: 1000, Of: bigint}, root.(*plan.Select)
	plan.Scans(root)[0].RowID = rowID
	level.Outputs = append(level.Outputs, plan.Projection{Column: &plan.Column{ID: 1001, Of: bigint}, Expr: rowID})
	id := func(file, position int64) string { return strconv.FormatInt(file<<engine.RowIDShift+position, 10) }
	wantRows(t, g.run(t.Context(), root), "0|∅|"+id(0, 0), "1|∅|"+id(0, 1), "11|∅|"+id(1, 1), "20|∅|"+id(2, 0))

	input.Columns = nil
	g.inputs[table] = input
	wantRows(t, g.ask("select count(*) from t"), "4")
}

// writeDeletes writes a position delete file of one row.
func (g *gateway) writeDeletes(location string, position int64) string {
	type positionDelete struct {
		Path     string `parquet:"file_path,id(2147483546)"`
		Position int64  `parquet:"pos,id(2147483545)"`
	}
	path := filepath.Join(must(os.MkdirTemp(g.dir, "")), "deletes.parquet")
	if err := parquet.WriteFile(path, []positionDelete{{location, position}}); err != nil {
		g.t.Fatal(err)
	}
	return path
}

// evaluate computes an expression over the first two columns of each row of the table t.
func (g *gateway) evaluate(build func(a, b plan.Expr) plan.Expr) answer {
	root, _, err := g.bind("table t", binder.Env{})
	if err != nil {
		g.t.Fatal(err)
	}
	expr := build(root.Columns()[0], root.Columns()[1])
	output := plan.Projection{Column: &plan.Column{ID: 1000, Of: expr.Type()}, Expr: expr}
	return g.run(g.t.Context(), &plan.Select{From: root, Outputs: []plan.Projection{output}})
}

func TestAssignmentsRefuseWhatDoesNotFit(t *testing.T) {
	g := newGateway(t)
	padded, text := sqltype.NumericExtent{}.StoredType(), sqltype.Of(sqltype.Text)
	for _, c := range []struct {
		from, to    sqltype.Type
		value, want string
	}{
		{sqltype.Decimal(20, 12), padded, "1.500000000000", "1.5"},
		{sqltype.Decimal(20, 12), padded, "1.500000000001", "22003"},
		{sqltype.Decimal(38, 0), padded, "1e30", "22003"},
		{sqltype.Of(sqltype.Numeric), padded, "2.250000000000000", "2.25"},
		{sqltype.Of(sqltype.Numeric), padded, "0.3333333333333333", "22003"},
		{sqltype.Of(sqltype.Float8), padded, "1e-12", "22003"},
		{padded, sqltype.Decimal(5, 2), "1.005", "1.01"},
		{text, sqltype.Type{Kind: sqltype.Varchar, Length: 2}, "ab  ", "ab"},
		{text, sqltype.Type{Kind: sqltype.Varchar, Length: 2}, "abc", "22001"},
		{text, sqltype.Type{Kind: sqltype.Char, Length: 2}, "abc", "22001"},
	} {
		value := must(sqltype.ParseText(c.from, c.value, nil))
		g.addTable("t", []plan.TableColumn{{Name: "a", Type: c.from}, {Name: "b", Type: c.from}}, row{value, nil})
		got := g.evaluate(func(a, _ plan.Expr) plan.Expr { return &plan.Cast{Arg: a, To: c.to, Assignment: true} })
		if got.code != c.want && !slices.Equal(got.rows, []string{c.want}) {
			t.Errorf("%s as %s: got %v, want %s", c.value, c.to, got, c.want)
		}
	}
}

func TestIdenticalTellsEqualValuesApart(t *testing.T) {
	g := newGateway(t)
	for _, c := range []struct {
		of   sqltype.Type
		a, b string
	}{
		{sqltype.Of(sqltype.Float8), "0", "-0"},
		{sqltype.Of(sqltype.Float4), "NaN", "0"},
		{sqltype.Of(sqltype.Numeric), "1.0", "1.00"},
		{sqltype.Of(sqltype.Interval), "1 mon", "30 days"},
		{sqltype.Of(sqltype.JSON), "{}", "{ }"},
		{sqltype.ArrayOf(sqltype.Of(sqltype.Float8)), "{0,NULL}", "{-0,NULL}"},
	} {
		a, b := must(sqltype.ParseText(c.of, c.a, nil)), must(sqltype.ParseText(c.of, c.b, nil))
		g.addTable("t", []plan.TableColumn{{Name: "a", Type: c.of}, {Name: "b", Type: c.of}}, row{a, a}, row{a, b}, row{a, nil}, row{nil, nil})
		wantRows(t, g.evaluate(func(a, b plan.Expr) plan.Expr { return plan.Predicate(plan.Identical, a, b) }), "t", "f", "f", "t")
	}
}
