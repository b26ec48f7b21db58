package pushdown

import (
	"slices"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// pushConversions has the source compute field::text and NULLIF(field, constant). These are the
// remedies for a value that the gateway cannot hold, so they must run before the value is read.
// Both map NULL to NULL and cannot fail, which makes it safe to move them below joins and filters.
func (o Optimiser) pushConversions(relation plan.Relation) {
	converter := converter{Optimiser: o, from: plan.Inputs(relation), grouped: map[*plan.Column]bool{}}
	switch r := relation.(type) {
	case *plan.Select:
		for _, key := range r.GroupBy {
			plan.WalkExpr(key, func(part plan.Expr) bool {
				if column, ok := part.(*plan.Column); ok {
					converter.grouped[column] = true
				}
				return convertedColumn(part) == nil
			})
		}
	case *plan.Join:
	default:
		return
	}
	for _, clause := range plan.Clauses(relation) {
		converter.rewrite(clause)
	}
}

type converter struct {
	Optimiser
	from []plan.Relation
	// grouped holds the columns that the query groups by unconverted, whose conversions would not be grouped.
	grouped map[*plan.Column]bool
}

func (c converter) rewrite(place *plan.Expr) {
	if cast, ok := (*place).(*plan.Cast); ok && cast.To.Kind == sqltype.Varchar {
		// A cast to varchar goes by way of text, and only its length may fail.
		var text plan.Expr = &plan.Cast{Arg: cast.Arg, To: sqltype.Of(sqltype.Text)}
		if convertedColumn(text) != nil {
			c.rewrite(&text)
		}
		if converted, pushed := text.(*plan.Column); pushed {
			cast.Arg = converted
		}
	}
	if column := convertedColumn(*place); column != nil && !c.grouped[column] {
		for _, from := range c.from {
			if converted := c.convert(from, column, *place); converted != nil {
				*place = converted
				return
			}
		}
	}
	for _, operand := range plan.Operands(*place) {
		c.rewrite(operand)
	}
}

// convert returns a column of from that holds a conversion of one of its columns, or nil.
func (c converter) convert(from plan.Relation, column *plan.Column, conversion plan.Expr) *plan.Column {
	switch r := from.(type) {
	case *plan.Scan:
		if slices.Contains(r.Fields, column) && c.sourceEvaluates(r, conversion) {
			return c.project(&r.Reads, conversion)
		}
	case *plan.Join:
		if converted := c.convert(r.Left, column, conversion); converted != nil {
			return converted
		}
		return c.convert(r.Right, column, conversion)
	case *plan.Select:
		for _, output := range r.Outputs {
			inner, plain := output.Expr.(*plan.Column)
			if !plain || output.Column != column || !rowByRow(r) {
				continue
			}
			below, _ := substitute(conversion, map[*plan.Column]plan.Expr{column: inner})
			if converted := c.convert(r.From, inner, below); converted != nil {
				return c.project(&r.Outputs, converted)
			}
		}
	}
	return nil
}

// project adds an expression to a list once, so that GROUP BY and the select list name one column.
func (c converter) project(list *[]plan.Projection, expr plan.Expr) *plan.Column {
	for _, existing := range *list {
		if sameConversion(existing.Expr, expr) {
			return existing.Column
		}
	}
	column := c.NewColumn("converted", expr)
	*list = append(*list, plan.Projection{Column: column, Expr: expr})
	return column
}

// convertedColumn returns the column that an expression converts, or nil if it is no conversion.
func convertedColumn(expr plan.Expr) *plan.Column {
	var operand plan.Expr
	switch e := expr.(type) {
	case *plan.Cast:
		if e.To.Kind == sqltype.Text && !e.Arg.Type().IsString() {
			operand = e.Arg
		}
	case *plan.Call:
		if e.Func == plan.NullIf && scalarConstant(e.Args[1]) {
			operand = e.Args[0]
		}
	}
	column, _ := operand.(*plan.Column)
	return column
}

func scalarConstant(expr plan.Expr) bool {
	constant, ok := expr.(*plan.Const)
	return ok && constant.Value != nil && constant.Of.Kind != sqltype.Array && constant.Of.Kind != sqltype.Struct
}

func sameConversion(a, b plan.Expr) bool {
	if a == b {
		return true
	}
	if column := convertedColumn(a); column == nil || column != convertedColumn(b) {
		return false
	}
	first, firstIsCall := a.(*plan.Call)
	second, secondIsCall := b.(*plan.Call)
	if firstIsCall && secondIsCall {
		return first.Args[1].(*plan.Const).Value == second.Args[1].(*plan.Const).Value
	}
	return firstIsCall == secondIsCall
}
