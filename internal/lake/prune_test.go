package lake_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// pruning is a file of one column, to be scanned under filters.
type pruning struct {
	column *plan.Column
	reads  func(filter plan.Expr) bool
}

func newPruning(t *testing.T, of sqltype.Type, values ...sqltype.Value) pruning {
	f := newFixture(t, shapeOf(of), nil)
	f.insert(slices.Collect(slices.Chunk(values, 1))...)
	scan := f.scan()
	return pruning{scan.Fields[0], func(filter plan.Expr) bool {
		scan.Filter = filter
		return len(must(lake.Plan(t.Context(), f.metadata, f.fs, scan))(t).Input.Files) > 0
	}}
}

func (p pruning) compare(op string, value sqltype.Value) plan.Expr {
	return plan.Predicate(op, p.column, &plan.Const{Value: value, Of: p.column.Of})
}

func TestPruningByComparison(t *testing.T) {
	long, double := strings.Repeat("a", 20), sqltype.Of(sqltype.Float8)
	for _, c := range []struct {
		of       sqltype.Type
		values   row
		constant sqltype.Value
		reads    string
	}{
		{bigint, row{int64(-5), int64(5)}, int64(-5), "<= = >= >"},
		{bigint, row{int64(-5), int64(5)}, int64(6), "< <="},
		{bigint, row{int64(5)}, nil, ""},
		{bigint, row{nil}, int64(0), ""},
		{sqltype.Decimal(20, 2), row{"-2.56", "-1.00"}, "-1.00", "< <= = >="},
		{sqltype.Of(sqltype.Date), row{int64(1)}, int64(sqltype.DateInfinity), "< <="},
		{double, row{-2.0, -1.0}, 0.0, "< <="},
		{double, row{math.Copysign(0, -1)}, 0.0, "<= = >="},
		{double, row{1.0, math.NaN()}, 2.0, "< <= = >= >"},
		{double, row{1.0}, math.NaN(), "< <= = >= >"},
		{text, row{"", "b"}, "", "<= = >= >"},
		{text, row{long + "m"}, long + "z", "< <= = >= >"},
		{text, row{long}, "b", "< <="},
		{sqltype.Type{Kind: sqltype.Char, Length: 3}, row{"a  "}, "a", "< <= = >= >"},
		{sqltype.Of(sqltype.Numeric), row{"9"}, "10", "< <= = >= >"},
		{sqltype.Of(sqltype.Interval), row{"1 day"}, "24:00:00", "< <= = >= >"},
	} {
		p := newPruning(t, c.of, c.values...)
		reads := slices.DeleteFunc(strings.Fields("< <= = >= >"), func(op string) bool { return !p.reads(p.compare(op, c.constant)) })
		if got := strings.Join(reads, " "); got != c.reads {
			t.Errorf("%s %v against %v is read for %q, want %q", c.of, c.values, c.constant, got, c.reads)
		}
	}
}

func TestPruningByFormOfFilter(t *testing.T) {
	p := newPruning(t, sqltype.Decimal(5, 1), "1.4", "1.6")
	number := func(value string) plan.Expr { return &plan.Const{Value: value, Of: sqltype.Of(sqltype.Numeric)} }
	inside, outside := p.compare(plan.Equal, "1.5"), p.compare(plan.Equal, "2.0")
	for name, c := range map[string]struct {
		filter plan.Expr
		reads  bool
	}{
		"and":           {plan.Predicate(plan.And, inside, outside), false},
		"or":            {plan.Predicate(plan.Or, inside, outside), true},
		"not":           {plan.Predicate(plan.Not, outside), true},
		"in":            {plan.Predicate(plan.In, p.column, number("1"), number("1.5")), true},
		"in, outside":   {plan.Predicate(plan.In, p.column, number("1"), number("2")), false},
		"mirrored":      {plan.Predicate(plan.Less, number("2"), p.column), false},
		"is null":       {plan.Predicate(plan.IsNull, p.column), false},
		"is not null":   {plan.Predicate(plan.IsNotNull, p.column), true},
		"NaN":           {plan.Predicate(plan.Less, p.column, number("NaN")), true},
		"exact cast":    {plan.Predicate(plan.Equal, &plan.Cast{Arg: p.column, To: sqltype.Decimal(9, 3)}, number("2")), false},
		"rounding cast": {plan.Predicate(plan.Equal, &plan.Cast{Arg: p.column, To: sqltype.Decimal(9, 0)}, number("2")), true},
	} {
		if p.reads(c.filter) != c.reads {
			t.Errorf("%s: want the file read = %v", name, c.reads)
		}
	}
}

func TestPruningKeepsEveryValueOfAFile(t *testing.T) {
	g := newGenerator(7)
	for _, of := range primitiveTypes {
		values := row{g.value(of, 0), g.value(of, 0), g.value(of, 0)}
		p := newPruning(t, of, values...)
		for _, value := range values {
			if !p.reads(p.compare(plan.Equal, value)) {
				t.Errorf("%s: a file of %q is skipped for %q", of, values, value)
			}
		}
	}
}
