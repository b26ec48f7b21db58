package dialect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

var integerDigits = map[sqltype.Kind]int{sqltype.Int2: 5, sqltype.Int4: 10, sqltype.Int8: 19}

// digitsOf returns the room that an integer or a decimal has on each side of the point.
func digitsOf(t sqltype.Type) (whole, scale int, fixed bool) {
	if t.IsDecimal() {
		return t.Precision - t.Scale, t.Scale, true
	}
	return integerDigits[t.Kind], 0, t.IsInteger()
}

// commonDecimal returns the decimal that holds every value of several types, if there is one.
func commonDecimal(types []sqltype.Type) (sqltype.Type, bool) {
	var whole, scale int
	for _, t := range types {
		w, s, fixed := digitsOf(t)
		if !fixed {
			return t, false
		}
		whole, scale = max(whole, w), max(scale, s)
	}
	common := sqltype.Decimal(whole+scale, scale)
	return common, common.IsDecimal()
}

// numericOperations names the calls on text numerics as hg_numeric does.
var numericOperations = map[string]string{
	"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod", "div": "div_trunc", "negate": "neg",
	"abs": "abs", "sign": "sign", "ceil": "ceil", "floor": "floor", "round": "round", "trunc": "trunc",
	"power": "power", "sqrt": "sqrt", "trim_scale": "trim_scale", "scale": "scale",
}

func exactly(operation string, args ...string) string {
	return call("hg_numeric", append([]string{quote(operation)}, args...)...)
}

// numericCall prints an operation whose first argument is numeric.
func (p *printer) numericCall(c *plan.Call) string {
	args, first := p.exprs(c.Args), c.Args[0].Type()
	rounds := c.Func == "round" || c.Func == "trunc"
	switch {
	case !first.IsDecimal():
		return as(exactly(numericOperations[c.Func], args...), c.Returns)
	case rounds:
		return as(call(c.Func, args[0], strconv.Itoa(c.Returns.Scale)), c.Returns)
	case c.Func == "negate":
		return "(- " + args[0] + ")"
	case len(args) == 1:
		return as(call(c.Func, args[0]), c.Returns)
	}
	// The engine would keep a result within 18 digits if both operands are, and round off what 38 cannot hold.
	for i, arg := range c.Args {
		operand := c.Returns
		if c.Func == "*" {
			operand.Scale = arg.Type().Scale
		}
		if engineType(operand) != engineType(arg.Type()) {
			args[i] = p.cast(args[i], conversion{from: arg.Type(), to: operand})
		}
	}
	if c.Func == "%" {
		return as(p.fill(nonzeroDivisor("$1 % $2"), args...), c.Returns)
	}
	return as(args[0]+" "+c.Func+" "+args[1], c.Returns)
}

// byValue rewrites a choice among decimals of different scales, which is held as text only to show
// each with its own, as one decimal. It is for callers that need just the value.
func (p *printer) byValue(expr plan.Expr) plan.Expr {
	if !isTextNumeric(expr.Type()) || p.computedName(expr) != "" {
		return expr
	}
	switch e := expr.(type) {
	case *plan.Const:
		return decimalConstant(e)
	case *plan.Cast:
		if _, _, fixed := digitsOf(e.Arg.Type()); fixed && e.To.Equal(plainNumeric) {
			return e.Arg
		}
	case *plan.Call:
		if e.Func == plan.Coalesce || e.Func == "greatest" || e.Func == "least" {
			if args, ok := p.allByValue(e.Args); ok {
				return &plan.Call{Func: e.Func, Args: args, Returns: args[0].Type()}
			}
		}
	case *plan.Case:
		if results, ok := p.allByValue(resultsOf(e)); ok {
			return withResults(e, results)
		}
	}
	return expr
}

func (p *printer) allByValue(exprs []plan.Expr) ([]plan.Expr, bool) {
	values := make([]plan.Expr, len(exprs))
	for i, expr := range exprs {
		values[i] = p.byValue(expr)
	}
	common, ok := commonDecimal(typesOf(values))
	for i, value := range values {
		values[i] = &plan.Cast{Arg: value, To: common}
	}
	return values, ok
}

func decimalConstant(c *plan.Const) *plan.Const {
	text, _ := c.Value.(string)
	whole, fraction, _ := strings.Cut(text, ".")
	t := sqltype.Decimal(max(len(whole), 1)+len(fraction), len(fraction))
	if !t.IsDecimal() || strings.ContainsAny(text, "NI") {
		return c
	}
	return &plan.Const{Value: c.Value, Of: t}
}

func resultsOf(c *plan.Case) []plan.Expr {
	var results []plan.Expr
	for _, when := range c.Whens {
		results = append(results, when.Result)
	}
	return append(results, c.Else)
}

func withResults(c *plan.Case, results []plan.Expr) *plan.Case {
	whens := slices.Clone(c.Whens)
	for i := range whens {
		whens[i].Result = results[i]
	}
	return &plan.Case{Whens: whens, Else: results[len(whens)]}
}

// shownScale returns an expression for the scale of whichever branch of a choice is taken, or nil.
// It computes the conditions a second time.
func (p *printer) shownScale(expr plan.Expr) plan.Expr {
	var choice *plan.Case
	switch e := expr.(type) {
	case *plan.Case:
		choice = e
	case *plan.Call:
		if e.Func != plan.Coalesce {
			return nil
		}
		choice = &plan.Case{Else: e.Args[len(e.Args)-1]}
		for _, arg := range e.Args {
			choice.Whens = append(choice.Whens, plan.When{Condition: plan.Predicate(plan.IsNotNull, p.byValue(arg)), Result: arg})
		}
	default:
		t := p.byValue(expr).Type()
		if _, scale, fixed := digitsOf(t); fixed && t.Form != sqltype.Padded {
			return &plan.Const{Value: int64(scale), Of: sqltype.Of(sqltype.Int4)}
		}
		return nil
	}
	scales := resultsOf(choice)
	for i, result := range scales {
		if scales[i] = p.shownScale(result); scales[i] == nil {
			return nil
		}
	}
	return withResults(choice, scales)
}

// isRepeatable reports whether an expression may be printed twice.
func isRepeatable(expr plan.Expr) bool {
	repeatable := true
	plan.WalkExpr(expr, func(part plan.Expr) bool {
		switch e := part.(type) {
		case *plan.Subquery:
			repeatable = false
		case *plan.Call:
			repeatable = repeatable && len(e.Args) > 0 && e.Func != "pg_sleep"
		}
		return repeatable
	})
	return repeatable
}

func typesOf(exprs []plan.Expr) []sqltype.Type {
	types := make([]sqltype.Type, len(exprs))
	for i, expr := range exprs {
		types[i] = expr.Type()
	}
	return types
}
