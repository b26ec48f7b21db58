package binder

import (
	"slices"
	"strings"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// A numeric is held as a fixed-point decimal wherever the scale that PostgreSQL would show is known
// before the query runs, and as exact text wherever it is not.

// maxCrampedScale is the largest scale at which a result that might need more than 38 digits is
// still computed as a decimal. Beyond it, too few digits would be left for everyday values.
const maxCrampedScale = 20

var (
	plainNumeric  = sqltype.Of(sqltype.Numeric)
	integerDigits = map[sqltype.Kind]int{sqltype.Int2: 5, sqltype.Int4: 10, sqltype.Int8: 19}
)

// decimalType returns the decimal with room for so many digits on each side of the point, or plain numeric.
func decimalType(whole, scale int, form sqltype.NumericForm) sqltype.Type {
	if whole+scale > sqltype.MaxPrecision {
		return plainNumeric
	}
	return sqltype.Type{Kind: sqltype.Numeric, Precision: max(whole+scale, 1), Scale: scale, Form: form}
}

func wholeDigits(t sqltype.Type) int { return t.Precision - t.Scale }

// formOf returns the form of a result computed from decimals.
func formOf(types ...sqltype.Type) sqltype.NumericForm {
	if slices.ContainsFunc(types, func(t sqltype.Type) bool { return t.Form == sqltype.Padded }) {
		return sqltype.Padded
	}
	return sqltype.Computed
}

func allDecimal(types []sqltype.Type) bool {
	return !slices.ContainsFunc(types, func(t sqltype.Type) bool { return !t.IsDecimal() })
}

// tighten gives a plain numeric constant the smallest decimal type that holds it.
func tighten(c *plan.Const) *plan.Const {
	if !c.Of.Equal(plainNumeric) {
		return c
	}
	text, _ := c.Value.(string)
	if strings.ContainsAny(text, "NI") {
		return c
	}
	whole, fraction, _ := strings.Cut(strings.TrimLeft(text, "-0"), ".")
	return &plan.Const{Value: c.Value, Of: decimalType(len(whole), len(fraction), sqltype.Computed)}
}

// commonNumeric returns the type that shows each of several numerics with its own scale.
func commonNumeric(types []sqltype.Type) sqltype.Type {
	if !allDecimal(types) {
		return plainNumeric
	}
	whole, scale, form := 0, 0, formOf(types...)
	for _, t := range types {
		if t.Scale != types[0].Scale && form != sqltype.Padded {
			return plainNumeric
		}
		whole, scale = max(whole, wholeDigits(t)), max(scale, t.Scale)
	}
	return decimalType(whole, scale, form)
}

// arithmetic types + - * and % of numerics.
func arithmetic(b *Binder, call *plan.Call) (plan.Expr, error) {
	types := typesOf(call.Args)
	x, y := types[0], types[1]
	// The padding of two factors would take up half of the digits.
	if !allDecimal(types) || (call.Func == "*" && x.Form == sqltype.Padded && y.Form == sqltype.Padded) {
		return inText(b, call)
	}
	whole, scale := max(wholeDigits(x), wholeDigits(y)), max(x.Scale, y.Scale)
	switch call.Func {
	case "*":
		whole, scale = wholeDigits(x)+wholeDigits(y), x.Scale+y.Scale
	case "+", "-":
		whole++
	}
	// A remainder is never too large, and nor need a result be that is computed only once.
	if call.Func != "%" && scale <= maxCrampedScale && !allConstant(call.Args) {
		whole = min(whole, sqltype.MaxPrecision-scale)
	}
	if call.Returns = decimalType(whole, scale, formOf(x, y)); !call.Returns.IsDecimal() {
		return inText(b, call)
	}
	return call, nil
}

func allConstant(exprs []plan.Expr) bool {
	return !slices.ContainsFunc(exprs, func(expr plan.Expr) bool {
		_, ok := expr.(*plan.Const)
		return !ok
	})
}

// inText computes a call over the exact text of its numerics.
func inText(b *Binder, call *plan.Call) (_ plan.Expr, err error) {
	for i, arg := range call.Args {
		if arg.Type().Kind == sqltype.Numeric {
			if call.Args[i], err = b.convert(arg, plainNumeric, false); err != nil {
				return nil, err
			}
		}
	}
	return call, nil
}

// keepsScale types a function whose result is no larger than its argument and has its scale.
func keepsScale(_ *Binder, call *plan.Call) (plan.Expr, error) {
	call.Returns = resultType(call.Args[0].Type())
	return call, nil
}

// rounding types round, trunc, ceil and floor.
func rounding(b *Binder, call *plan.Call) (plan.Expr, error) {
	t, scale, known := call.Args[0].Type(), int64(0), true
	if len(call.Args) == 2 {
		scale, known = constantOf[int64](call.Args[1])
	}
	if !t.IsDecimal() || !known || scale < 0 || scale > sqltype.MaxPrecision {
		return inText(b, call)
	}
	whole := wholeDigits(t)
	if int(scale) < t.Scale {
		whole++
	}
	if call.Returns = decimalType(whole, int(scale), sqltype.Computed); !call.Returns.IsDecimal() {
		return inText(b, call)
	}
	return call, nil
}

// summing types the sum of bigints or numerics.
func summing(b *Binder, call *plan.Call) (plan.Expr, error) {
	// No table has more rows than this many digits count.
	const rowDigits = 13
	t := call.Args[0].Type()
	if t.Kind == sqltype.Numeric && (!t.IsDecimal() || (t.Scale > maxCrampedScale && t.Precision+rowDigits > sqltype.MaxPrecision)) {
		return inText(b, call)
	}
	if call.Func == "sum" {
		whole := wholeDigits(t) + integerDigits[t.Kind] + rowDigits
		call.Returns = decimalType(min(whole, sqltype.MaxPrecision-t.Scale), t.Scale, formOf(t))
	}
	return call, nil
}
