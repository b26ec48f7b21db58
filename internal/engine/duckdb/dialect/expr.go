package dialect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// computed is an expression that a lower layer of a Select has made a column.
type computed struct {
	expr plan.Expr
	name string
}

func (p *printer) computedName(expr plan.Expr) string {
	for _, c := range p.computed {
		if plan.Same(c.expr, expr) {
			return c.name
		}
	}
	return ""
}

// expr prints an expression whose engine type is that of its SQL type, in a form that can be an operand.
func (p *printer) expr(expr plan.Expr) string {
	if !p.folding && foldsToTime(expr) {
		return p.folded(expr)
	}
	switch e := expr.(type) {
	case *plan.Column:
		return columnName(e)
	case *plan.Const:
		return constant(e)
	}
	if name := p.computedName(expr); name != "" {
		return name
	}
	switch e := expr.(type) {
	case *plan.Cast:
		return p.castExpr(e)
	case *plan.Call:
		return p.call(e)
	case *plan.Case:
		var sql strings.Builder
		for _, when := range e.Whens {
			sql.WriteString(" WHEN " + p.expr(when.Condition) + " THEN " + p.expr(when.Result))
		}
		return "(CASE" + sql.String() + " ELSE " + p.expr(e.Else) + " END)"
	case *plan.Let:
		return p.letExpr(e)
	case *plan.Subquery:
		return p.hoist(func() string { return p.subquery(e) })
	}
	return p.fail(fmt.Errorf("cannot print a %T here", expr))
}

func (p *printer) exprs(exprs []plan.Expr) []string { return each(exprs, p.expr) }

func (p *printer) letExpr(let *plan.Let) string {
	var subqueries bindings
	if p.hoisted == nil {
		p.hoisted = &subqueries
		defer func() { p.hoisted = nil }()
	}
	value, lambda := p.expr(let.Value), "lambda "+columnName(let.Name)+": "+p.expr(let.Body)
	if let.Each {
		return subqueries.around(call("list_transform", value, lambda))
	}
	return subqueries.around(call("invoke", lambda, value))
}

// hoist prints a subquery in place, or inside a lambda, as an argument that is passed in.
func (p *printer) hoist(subquery func() string) string {
	hoisted := p.hoisted
	p.hoisted = nil
	sql := subquery()
	if p.hoisted = hoisted; hoisted == nil {
		return sql
	}
	return hoisted.add(p.newName(), sql)
}

func (p *printer) subquery(s *plan.Subquery) string {
	switch s.Kind {
	case plan.ScalarSubquery:
		return "(" + p.query(s.Query) + ")"
	case plan.ExistsSubquery:
		return "(EXISTS (" + p.query(s.Query) + "))"
	}
	columns := s.Query.Columns()
	left, right := make([]string, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		value := p.byValue(s.Left[i])
		common := comparisonType(typesOf([]plan.Expr{value, column}))
		left[i], right[i] = p.comparedAs(p.expr(value), value.Type(), common), p.comparedAs(columnName(column), column.Of, common)
	}
	if len(columns) > 1 && isCorrelated(s.Query) {
		// The engine has no such form, so the rows are compared one by one.
		for i := range left {
			left[i] += " = " + right[i]
		}
		return "(SELECT CASE WHEN bool_or(found) THEN true WHEN count(found) = count(*) THEN false END FROM (SELECT " +
			balanced(left, " AND ") + " AS found FROM " + p.from(s.Query) + "))"
	}
	return "((" + commas(left) + ") " + s.Op + " ANY (SELECT " + commas(right) + " FROM " + p.from(s.Query) + "))"
}

func hasSubquery(expr plan.Expr) (found bool) {
	plan.WalkExpr(expr, func(part plan.Expr) bool {
		_, isSubquery := part.(*plan.Subquery)
		found = found || isSubquery
		return !found
	})
	return found
}

// isCorrelated reports whether a query refers to a column from outside it.
func isCorrelated(query plan.Relation) bool {
	own := map[*plan.Column]bool{}
	var used []*plan.Column
	plan.Walk(query, func(relation plan.Relation) {
		for _, column := range relation.Columns() {
			own[column] = true
		}
		for _, clause := range plan.Clauses(relation) {
			plan.WalkExpr(*clause, func(expr plan.Expr) bool {
				switch e := expr.(type) {
				case *plan.Column:
					used = append(used, e)
				case *plan.Let:
					own[e.Name] = true
				}
				return true
			})
		}
	})
	return slices.ContainsFunc(used, func(column *plan.Column) bool { return !own[column] })
}

// lazyCoalesce prints COALESCE as a CASE. What the arguments of the engine's own have in common with
// other expressions is computed first, for all rows, and so could fail where it is not needed.
func (p *printer) lazyCoalesce(c *plan.Call) string {
	first := p.expr(c.Args[0])
	p.lazy = true
	rest := p.exprs(c.Args[1:])
	p.lazy = false
	if !slices.ContainsFunc(rest, func(arg string) bool { return !isAtom(arg) }) {
		return call("coalesce", append([]string{first}, rest...)...)
	}
	return p.let(first, func(first string) string {
		return "(CASE WHEN " + first + " IS NULL THEN " + call("coalesce", rest...) + " ELSE " + first + " END)"
	})
}

func (p *printer) call(c *plan.Call) string {
	if c.Func == plan.Coalesce && !p.lazy && !slices.ContainsFunc(c.Args[1:], hasSubquery) {
		return p.lazyCoalesce(c)
	}
	if form := forms[c.Func]; form != nil {
		return form(p, c)
	}
	if numericOperations[c.Func] != "" && c.Args[0].Type().Kind == sqltype.Numeric {
		return p.numericCall(c)
	}
	if c.Returns.Kind == sqltype.TimestampTZ && (c.Func == "+" || c.Func == "-") && p.zone != "UTC" {
		return p.shiftInZone(c)
	}
	template, ok := templateFor(c)
	if !ok {
		return p.fail(sqlerr.Unsupported("%s in the embedded engine", c.Func))
	}
	return as(p.fill(template, p.exprs(c.Args)...), c.Returns)
}
