package binder

import (
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// opposites holds every comparison, with the one that is true where it is false.
var opposites = map[string]string{
	plan.Equal: plan.NotEqual, plan.NotEqual: plan.Equal,
	plan.Less: plan.GreaterEq, plan.GreaterEq: plan.Less,
	plan.Greater: plan.LessEq, plan.LessEq: plan.Greater,
}

// equality binds left = right.
func (b *Binder) equality(left, right plan.Expr) (plan.Expr, error) {
	return b.compare(plan.Equal, left, right)
}

// compare binds a comparison or IS DISTINCT FROM.
func (b *Binder) compare(op string, left, right plan.Expr) (plan.Expr, error) {
	args, err := b.comparands(op, left, right)
	return plan.Predicate(op, args...), err
}

// comparands converts two operands to one kind. A constant takes the other's type where that loses
// nothing, which leaves a column bare for a source or for file statistics to test.
func (b *Binder) comparands(op string, left, right plan.Expr) ([]plan.Expr, error) {
	t, err := comparisonType(op, left.Type(), right.Type())
	if err != nil {
		return nil, err
	}
	written := []plan.Expr{left, right}
	args, err := mapAll(written, func(arg plan.Expr) (plan.Expr, error) { return b.coerce(arg, t) })
	if err != nil {
		return nil, err
	}
	for i, arg := range args {
		if c, ok := arg.(*plan.Const); ok && !allConstant(args) {
			if narrow := b.narrow(c, written[1-i].Type()); narrow != nil {
				written[i] = narrow
				return written, nil
			}
		}
	}
	return args, nil
}

// narrow returns a constant in a type that it is compared with, or nil if that might change the answer.
func (b *Binder) narrow(c *plan.Const, to sqltype.Type) *plan.Const {
	from := c.Of
	switch {
	case to.Kind == sqltype.Varchar && from.Kind == sqltype.Text:
		return constant(sqltype.Varchar, c.Value)
	case to.Kind == sqltype.Numeric && from.Kind == sqltype.Numeric,
		to.IsInteger() && (from.IsInteger() || from.Kind == sqltype.Numeric),
		to.Kind == sqltype.Float4 && from.Kind == sqltype.Float8,
		to.Kind == sqltype.Date && from.Kind == sqltype.Timestamp:
	default:
		return nil
	}
	if c.Value == nil {
		return &plan.Const{Of: to}
	}
	value, err := sqltype.Convert(c.Value, from, to, true, b.env.Zone)
	if err != nil {
		return nil
	}
	back, err := sqltype.Convert(value, to, baseType(from), true, b.env.Zone)
	if err != nil || withoutTrailingZeros(back) != withoutTrailingZeros(c.Value) {
		return nil
	}
	return &plan.Const{Value: value, Of: to}
}

func withoutTrailingZeros(number sqltype.Value) sqltype.Value {
	if text, ok := number.(string); ok && strings.Contains(text, ".") {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return number
}

// comparisonType returns the base type in which PostgreSQL compares two others.
func comparisonType(op string, left, right sqltype.Type) (sqltype.Type, error) {
	if op == plan.IsDistinct {
		op = plan.Equal
	}
	t, ok := comparableAs(left, right)
	switch {
	case !ok || t.HoldsKind(sqltype.JSON):
		return t, undefinedOperator(op, []sqltype.Type{left, right})
	case op != plan.Equal && op != plan.NotEqual:
		return t, checkOrdering(t)
	}
	return t, nil
}

func comparableAs(left, right sqltype.Type) (sqltype.Type, bool) {
	if left.Kind == sqltype.Unknown {
		left = right
	} else if right.Kind == sqltype.Unknown {
		right = left
	}
	either := func(kind sqltype.Kind) bool { return left.Kind == kind || right.Kind == kind }
	switch {
	case left.Kind == sqltype.Unknown:
		return sqltype.Of(sqltype.Text), true
	case left.IsString() && right.IsString():
		if either(sqltype.Char) && !either(sqltype.Text) && !either(sqltype.Name) {
			return sqltype.Of(sqltype.Char), true
		}
		return sqltype.Of(sqltype.Text), true
	case left.Kind == sqltype.Array || right.Kind == sqltype.Array:
		return baseType(left), baseType(left).Equal(baseType(right))
	case left.Kind == sqltype.Struct:
		t, err := commonKind("comparison", []sqltype.Type{left, right})
		return t, err == nil
	case left.Kind != right.Kind && either(sqltype.Float4):
		t := sqltype.Of(sqltype.Float8)
		return t, isImplicit(left, t) && isImplicit(right, t)
	case isImplicit(left, right):
		return baseType(right), true
	}
	return baseType(left), isImplicit(right, left)
}

// compareSyntax compares two operands as written: two row constructors are compared field by field.
func (b *Binder) compareSyntax(op string, left, right plan.Expr) (plan.Expr, error) {
	leftRow, leftIsRow := asRow(left)
	rightRow, rightIsRow := asRow(right)
	if !leftIsRow || !rightIsRow {
		return b.compare(op, left, right)
	}
	if len(leftRow.Args) != len(rightRow.Args) {
		return nil, sqlerr.New(pgerrcode.SyntaxError, "unequal number of entries in row expressions")
	}
	return b.compareFields(op, b.untypedFields(leftRow), b.untypedFields(rightRow))
}

func (b *Binder) compareFields(op string, left, right []plan.Expr) (_ plan.Expr, err error) {
	if op == plan.Equal || op == plan.NotEqual || op == plan.IsDistinct || len(left) == 1 {
		tests := make([]plan.Expr, len(left))
		for i := range left {
			if tests[i], err = b.compare(op, left[i], right[i]); err != nil {
				return nil, err
			}
		}
		if op == plan.Equal {
			return connect(plan.And, tests), nil
		}
		return connect(plan.Or, tests), nil
	}
	// The first pair that is not equal decides; one with a NULL makes the answer NULL.
	return b.share(left[0], func(x plan.Expr) (plan.Expr, error) {
		return b.share(right[0], func(y plan.Expr) (plan.Expr, error) {
			first, err := b.comparands(op, x, y)
			if err != nil {
				return nil, err
			}
			rest, err := b.compareFields(op, left[1:], right[1:])
			tie := plan.When{Condition: plan.Predicate(plan.Equal, first...), Result: rest}
			return &plan.Case{Whens: []plan.When{tie}, Else: plan.Predicate(op, first...)}, err
		})
	})
}

// shareOperand is share for the left side of several comparisons. A row constructor stays one.
func (b *Binder) shareOperand(value plan.Expr, build func(plan.Expr) (plan.Expr, error)) (plan.Expr, error) {
	row, ok := asRow(value)
	if !ok {
		return b.share(value, build)
	}
	shared := &plan.Call{Func: plan.Row, Returns: row.Returns}
	var next func(plan.Expr) (plan.Expr, error)
	next = func(field plan.Expr) (plan.Expr, error) {
		if shared.Args = append(shared.Args, field); len(shared.Args) == len(row.Args) {
			return build(shared)
		}
		return b.share(row.Args[len(shared.Args)], next)
	}
	return b.share(row.Args[0], next)
}

func (b *Binder) between(value, low, high plan.Expr) (plan.Expr, error) {
	return b.shareOperand(value, func(value plan.Expr) (plan.Expr, error) {
		above, err := b.compareSyntax(plan.GreaterEq, value, low)
		if err != nil {
			return nil, err
		}
		below, err := b.compareSyntax(plan.LessEq, value, high)
		return plan.Predicate(plan.And, above, below), err
	})
}

func (b *Binder) betweenSymmetric(value, x, y plan.Expr) (plan.Expr, error) {
	return b.shareOperand(value, func(value plan.Expr) (plan.Expr, error) {
		return b.shareOperand(x, func(x plan.Expr) (plan.Expr, error) {
			return b.shareOperand(y, func(y plan.Expr) (plan.Expr, error) {
				rising, err := b.between(value, x, y)
				if err != nil {
					return nil, err
				}
				falling, err := b.between(value, y, x)
				return plan.Predicate(plan.Or, rising, falling), err
			})
		})
	})
}
