package binder

import (
	"slices"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// in binds value IN (items). Items that share a type are tested as one list, and others one by one.
func (b *Binder) in(value plan.Expr, items []plan.Expr) (plan.Expr, error) {
	t, err := commonKind("IN", typesOf(append([]plan.Expr{value}, items...)))
	if err == nil && len(items) > 1 && t.Kind != sqltype.Struct && t.Kind != sqltype.Array {
		if items, err = mapAll(items, func(item plan.Expr) (plan.Expr, error) { return b.coerce(item, t) }); err != nil {
			return nil, err
		}
		return b.inList(value, items)
	}
	return b.shareOperand(value, func(value plan.Expr) (plan.Expr, error) {
		tests, err := mapAll(items, func(item plan.Expr) (plan.Expr, error) { return b.compareSyntax(plan.Equal, value, item) })
		return connect(plan.Or, tests), err
	})
}

// inList tests a value against items that are all of one kind.
func (b *Binder) inList(value plan.Expr, items []plan.Expr) (plan.Expr, error) {
	// The engine looks a value up in a long list of constants, and otherwise repeats it for each item.
	const longList = 8
	if len(items) >= longList && !slices.ContainsFunc(items, func(item plan.Expr) bool { _, ok := item.(*plan.Const); return !ok }) {
		return b.inCall(value, items)
	}
	return b.share(value, func(value plan.Expr) (plan.Expr, error) { return b.inCall(value, items) })
}

func (b *Binder) inCall(value plan.Expr, items []plan.Expr) (plan.Expr, error) {
	t, err := comparisonType(plan.Equal, value.Type(), items[0].Type())
	if err != nil {
		return nil, err
	}
	args, err := mapAll(append([]plan.Expr{value}, items...), func(arg plan.Expr) (plan.Expr, error) { return b.coerce(arg, t) })
	if err != nil {
		return nil, err
	}
	narrowed := []plan.Expr{value}
	for _, item := range args[1:] {
		c, ok := item.(*plan.Const)
		if ok {
			c = b.narrow(c, value.Type())
		}
		if c == nil {
			return plan.Predicate(plan.In, args...), nil
		}
		narrowed = append(narrowed, c)
	}
	return plan.Predicate(plan.In, narrowed...), nil
}

// quantified binds value op ANY (array), or with all set, value op ALL (array).
func (b *Binder) quantified(op string, value, array plan.Expr, all bool) (_ plan.Expr, err error) {
	if array.Type().Kind == sqltype.Unknown {
		element, _ := comparableAs(value.Type(), array.Type())
		if element.Kind == sqltype.Array || element.Kind == sqltype.Struct {
			return nil, sqlerr.Unsupported("ANY or ALL over an array of %s", typeLabel(element))
		}
		if array, err = b.convert(array, sqltype.ArrayOf(element), false); err != nil {
			return nil, err
		}
	}
	if array.Type().Kind != sqltype.Array {
		return nil, sqlerr.New(pgerrcode.WrongObjectType, "op ANY/ALL (array) requires array on right side")
	}
	elementType := *array.Type().Elem
	if values, _ := constantOf[[]sqltype.Value](array); len(values) > 0 && ((op == plan.Equal && !all) || (op == plan.NotEqual && all)) {
		items := slices.Grow([]plan.Expr{}, len(values))
		for _, element := range values {
			items = append(items, tighten(&plan.Const{Value: element, Of: elementType}))
		}
		test, err := b.inList(value, items)
		return negatedIf(all, test), err
	}
	return b.share(value, func(value plan.Expr) (plan.Expr, error) {
		element := b.newColumn("", elementType)
		test, err := b.operator(op, value, element)
		if err != nil {
			return nil, err
		}
		if test.Type().Kind != sqltype.Bool {
			return nil, sqlerr.New(pgerrcode.WrongObjectType, "op ANY/ALL (array) requires operator to yield boolean")
		}
		tests := &plan.Let{Name: element, Value: array, Body: negatedIf(all, test), Each: true}
		return negatedIf(all, plan.Predicate("any", tests)), nil
	})
}

func negatedIf(negate bool, condition plan.Expr) plan.Expr {
	if negate {
		return not(condition)
	}
	return condition
}
