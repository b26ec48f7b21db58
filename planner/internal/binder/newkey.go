package binder

import (
	"slices"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// insertsOnlyNewKeys reports whether a row that the join leaves unmatched cannot have the key of any
// row of the table: the join compares nothing but columns of the key with the values inserted into them.
func (w *writer) insertsOnlyNewKeys(on plan.Expr, branches []branch) bool {
	return !slices.ContainsFunc(branches, func(insert branch) bool {
		return insert.action == plan.InsertRow && slices.ContainsFunc(plan.Conjuncts(on), func(condition plan.Expr) bool {
			return !w.comparesKey(condition, insert.values)
		})
	})
}

func (w *writer) comparesKey(condition plan.Expr, inserted []plan.Expr) bool {
	equal, ok := condition.(*plan.Call)
	if !ok || equal.Func != plan.Equal {
		return false
	}
	left, right := uncastText(equal.Args[0]), uncastText(equal.Args[1])
	return slices.ContainsFunc(w.Target.Key, func(index int) bool {
		// A column, because an expression might give another value when it is computed again.
		value, plain := inserted[index].(*plan.Column)
		field := w.Scan.Fields[index]
		return plain && ((left == field && right == value) || (left == value && right == field))
	})
}

// uncastText looks through the cast by which strings of every type are compared.
func uncastText(expr plan.Expr) plan.Expr {
	if cast, ok := expr.(*plan.Cast); ok && cast.To.Kind == sqltype.Text && cast.Arg.Type().IsString() {
		return cast.Arg
	}
	return expr
}
