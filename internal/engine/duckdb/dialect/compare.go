package dialect

import (
	"slices"
	"strings"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// needsKey reports whether the engine would compare values of a type otherwise than PostgreSQL does.
func needsKey(t sqltype.Type) bool {
	return t.Holds(isTextNumeric) || t.HoldsKind(sqltype.Char, sqltype.JSONB, sqltype.Interval)
}

// key prints what a value is compared, grouped and sorted by.
func (p *printer) key(sql string, t sqltype.Type) string {
	switch {
	case !needsKey(t):
		return sql
	case isNested(t):
		return p.mapMembers(sql, t, func(member string, i int) string { return p.key(member, memberType(t, i)) })
	case t.Kind == sqltype.Char:
		return call("rtrim", sql, "' '")
	case t.Kind == sqltype.JSONB:
		return call("hg_jsonb_key", sql)
	case t.Kind == sqltype.Interval:
		return p.fill("((CAST("+intervalMonths+" AS HUGEINT) * 30 + "+intervalDays+") * 86400000000 + "+intervalMicros+")", sql)
	}
	return call("hg_numeric_key", sql)
}

func (p *printer) keyOf(expr plan.Expr) string {
	expr = p.byValue(expr)
	return p.key(p.expr(expr), expr.Type())
}

func (p *printer) columnKey(column *plan.Column) string { return p.key(columnName(column), column.Of) }

// comparisonType returns a type that holds every value of several of one kind.
func comparisonType(types []sqltype.Type) sqltype.Type {
	t := types[0]
	switch {
	case !slices.ContainsFunc(types, func(other sqltype.Type) bool { return engineType(other) != engineType(t) }):
		return t
	case isNested(t):
		member := func(i int) sqltype.Type {
			members := make([]sqltype.Type, len(types))
			for j, nested := range types {
				members[j] = memberType(nested, i)
			}
			return comparisonType(members)
		}
		if t.Kind == sqltype.Array {
			return sqltype.ArrayOf(member(0))
		}
		t.Fields = slices.Clone(t.Fields)
		for i := range t.Fields {
			t.Fields[i].Type = member(i)
		}
		return t
	}
	if common, ok := commonDecimal(types); ok {
		return common
	}
	return plainNumeric
}

// comparedAs prints the key of a value in the type that it is compared in.
func (p *printer) comparedAs(sql string, own, common sqltype.Type) string {
	if engineType(own) != engineType(common) {
		sql = p.cast(sql, conversion{from: own, to: common})
	}
	return p.key(sql, common)
}

// comparands prints expressions of one kind so that the engine compares them as PostgreSQL does.
func (p *printer) comparands(exprs []plan.Expr) []string {
	values := make([]plan.Expr, len(exprs))
	for i, expr := range exprs {
		values[i] = p.byValue(expr)
	}
	common := comparisonType(typesOf(values))
	return each(values, func(value plan.Expr) string { return p.comparedAs(p.expr(value), value.Type(), common) })
}

func (p *printer) comparison(c *plan.Call) string {
	args := p.comparands(c.Args)
	return "(" + args[0] + " " + strings.ToUpper(c.Func) + " " + args[1] + ")"
}

// longList is the length from which the constants of IN travel as one string, which the engine parses far faster.
const longList = 200

func (p *printer) in(c *plan.Call) string {
	if len(c.Args) > longList {
		common := comparisonType(typesOf(c.Args))
		if list, ok := p.packed(c.Args[1:], common); ok {
			return p.hoist(func() string {
				value := p.comparedAs(p.expr(c.Args[0]), c.Args[0].Type(), common)
				item := p.newName()
				return "(" + value + " IN (SELECT " + p.key(item, common) + " FROM (SELECT " + list + " AS " + item + ")))"
			})
		}
	}
	args := p.comparands(c.Args)
	return "(" + args[0] + " IN (" + commas(args[1:]) + "))"
}

func (p *printer) identical(c *plan.Call) string {
	args, t := p.exprs(c.Args), c.Args[0].Type()
	other := c.Args[1].Type()
	switch {
	case t.IsFloat():
		return p.fill("($1 IS NOT DISTINCT FROM $2 AND ($1 IS DISTINCT FROM 0 OR signbit($1) = signbit($2)))", args...)
	case t.HoldsKind(sqltype.Float4, sqltype.Float8, sqltype.Interval) || engineType(t) != engineType(other):
		args = []string{p.toText(args[0], t), p.toText(args[1], other)}
	}
	return "(" + args[0] + " IS NOT DISTINCT FROM " + args[1] + ")"
}

func (p *printer) nullIf(c *plan.Call) string {
	types := typesOf(c.Args)
	common, other := comparisonType(types), p.expr(c.Args[1])
	var shared bindings
	value, other := p.name(&shared, p.expr(c.Args[0])), p.name(&shared, other)
	equal := p.comparedAs(value, types[0], common) + " = " + p.comparedAs(other, types[1], common)
	return shared.around("CASE WHEN " + equal + " THEN NULL ELSE " + value + " END")
}

// extreme prints GREATEST or LEAST. Of equal values the first wins.
func (p *printer) extreme(c *plan.Call) string {
	args := p.exprs(c.Args)
	if !needsKey(c.Returns) && !isNested(c.Returns) && !c.Returns.IsFloat() {
		return call(c.Func, args...)
	}
	beats := map[string]string{"greatest": " > ", "least": " < "}[c.Func]
	best, next := p.newName(), p.newName()
	return "list_reduce([" + commas(args) + "], lambda " + best + ", " + next + ": CASE WHEN " + best + " IS NULL OR " +
		p.key(next, c.Returns) + beats + p.key(best, c.Returns) + " THEN " + next + " ELSE " + best + " END)"
}

func direction(key plan.SortKey) string {
	order, nulls := " ASC", " NULLS LAST"
	if key.Descending {
		order = " DESC"
	}
	if key.NullsFirst {
		nulls = " NULLS FIRST"
	}
	return order + nulls
}

// clause prints a keyword and its list, or nothing for an empty list.
func clause(keyword string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return " " + keyword + " " + commas(items)
}
