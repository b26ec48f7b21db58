package dialect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// aggregation prints the aggregate or window calls of one Select. What they read is computed in
// layers below them, so one call can become several of the engine's over the same values.
type aggregation struct {
	*printer
	filters, operands, firstCopies bindings
	groupKeys                      []string
}

func (a *aggregation) layers(rows string) string {
	return layer(layer(layer(rows, &a.filters), &a.operands), &a.firstCopies)
}

// operand makes a column of a value, which is not computed for rows that a filter rejects.
func (a *aggregation) operand(sql, filter string) string {
	if filter != "" && !isAtom(sql) {
		sql = "CASE WHEN " + filter + " THEN " + sql + " END"
	}
	return a.name(&a.operands, sql)
}

// fold prints one of the engine's aggregates with the order, filter and window of the call being printed.
type fold func(name string, args ...string) string

func (a *aggregation) aggregate(c *plan.Aggregate) string {
	filter := ""
	if c.Filter != nil {
		filter = a.name(&a.filters, a.expr(c.Filter))
	}
	exprs := a.summands(c)
	args := each(exprs, func(arg plan.Expr) string { return a.operand(a.expr(arg), filter) })
	order := each(c.OrderBy, func(key plan.SortKey) string { return a.operand(a.keyOf(key.Expr), filter) + direction(key) })
	if c.Distinct && c.Func == "count" {
		args[0] = "DISTINCT " + a.key(args[0], exprs[0].Type())
	} else if c.Distinct {
		key := a.key(args[0], exprs[0].Type())
		filter = a.firstCopy(key, filter)
		order = append(order, key+direction(plan.SortKey{}))
	}
	if c.Func != "array_agg" && c.Func != "string_agg" {
		order = nil
	}
	suffix := clause("ORDER BY", order) + ")"
	if filter != "" {
		suffix += " FILTER (WHERE " + filter + ")"
	}
	if c.Over != nil {
		suffix += a.over(c.Over)
	}
	return as(a.folded(c, args, typesOf(exprs), func(name string, args ...string) string { return name + "(" + commas(args) + suffix }), c.Returns)
}

// summands returns the arguments of a call. Those of a sum over mixed scales become the value and the scale to show.
func (a *aggregation) summands(c *plan.Aggregate) []plan.Expr {
	const maxScale = 20
	if (c.Func != "sum" && c.Func != "avg") || c.Distinct || !isTextNumeric(c.Args[0].Type()) || !isRepeatable(c.Args[0]) {
		return c.Args
	}
	if value := a.byValue(c.Args[0]); value.Type().IsDecimal() && value.Type().Scale <= maxScale {
		if scale := a.shownScale(c.Args[0]); scale != nil {
			return []plan.Expr{value, scale}
		}
	}
	return c.Args
}

// firstCopy returns a filter that passes each key once in each group.
func (a *aggregation) firstCopy(key, filter string) string {
	partition := append(slices.Clone(a.groupKeys), key)
	if filter == "" {
		filter = "true"
	} else {
		partition = append(partition, filter)
	}
	return a.name(&a.firstCopies, "("+filter+" AND row_number() OVER (PARTITION BY "+commas(partition)+") = 1)")
}

// windowKey gives like keys one column, so that their windows share a sort.
func (a *aggregation) windowKey(key plan.Expr) string {
	sql := a.keyOf(key)
	if i := slices.Index(a.operands.values, sql); i >= 0 {
		return a.operands.names[i]
	}
	return a.operand(sql, "")
}

func (a *aggregation) over(w *plan.Window) string {
	partition := each(w.PartitionBy, func(key plan.Expr) string { return a.windowKey(key) })
	order := each(w.OrderBy, func(key plan.SortKey) string { return a.windowKey(key.Expr) + direction(key) })
	sql := " OVER (" + clause("PARTITION BY", partition) + clause("ORDER BY", order)
	if frame := w.Frame; frame != nil {
		bounds := each([]plan.FrameBound{frame.Start, frame.End}, func(bound plan.FrameBound) string {
			if bound.Offset == nil {
				return bound.Kind
			}
			return a.expr(bound.Offset) + " " + bound.Kind
		})
		sql += " " + frame.Mode + " BETWEEN " + bounds[0] + " AND " + bounds[1]
		if frame.Exclude != "" {
			sql += " EXCLUDE " + frame.Exclude
		}
	}
	return sql + ")"
}

func (a *aggregation) folded(c *plan.Aggregate, args []string, types []sqltype.Type, fold fold) string {
	switch c.Func {
	case "sum":
		if c.Returns.IsDecimal() {
			return a.boundedSum(fold("sum", args[0]), c.Returns)
		}
		return a.sum(args, types[0], c.Returns, fold)
	case "avg":
		sum, count := a.sum(args, types[0], c.Returns, fold), "nullif("+fold("count", args[0])+", 0)"
		switch c.Returns.Kind {
		case sqltype.Numeric:
			return exactly("div", sum, as(count, textType))
		case sqltype.Interval:
			return call("hg_interval_divide", sum, "CAST("+count+" AS DOUBLE)")
		}
		return sum + " / " + count
	case "min", "max":
		if needsKey(c.Returns) {
			return fold("arg_"+c.Func, args[0], a.key(args[0], c.Returns))
		}
	case "string_agg":
		if separator, ok := c.Args[1].(*plan.Const); !ok || separator.Value == nil {
			// The engine takes only a constant, so each value is given its separator and the first is cut off.
			separator := "coalesce(" + args[1] + ", '')"
			first := fold("any_value", "length("+separator+") + 0 * length("+args[0]+")")
			return call("substr", fold("string_agg", separator+" || "+args[0], "''"), first+" + 1")
		}
	}
	return fold(c.Func, args...)
}

// boundedSum refuses a sum that the engine holds though it has more digits than its type.
func (a *aggregation) boundedSum(sum string, t sqltype.Type) string {
	if t.Precision < sqltype.MaxPrecision {
		return sum
	}
	largest := as(quote(strings.Repeat("9", t.Precision-t.Scale)+"."+strings.Repeat("9", t.Scale)), t)
	sum = as(sum, t)
	return refusing("abs("+sum+") > "+largest, pgerrcode.NumericValueOutOfRange, "sum needs more than 38 digits", sum)
}

// sum adds up values of a type, as a result that is not a decimal.
func (a *aggregation) sum(args []string, t, result sqltype.Type, fold fold) string {
	total := fold("sum", args[0])
	switch {
	case t.Kind == sqltype.Interval:
		part := func(template string) string { return fold("sum", a.fill(template, args[0])) }
		return fmt.Sprintf("(to_months(CAST(%s AS INTEGER)) + to_days(CAST(%s AS INTEGER)) + to_microseconds(CAST(%s AS BIGINT)))",
			part(intervalMonths), part(intervalDays), part(intervalMicros))
	case isTextNumeric(t):
		return a.sumOfText(args[0], fold)
	case len(args) == 2:
		scale := fold("max", "CASE WHEN "+args[0]+" IS NOT NULL THEN "+args[1]+" END")
		return exactly("round", as(total, textType), as(scale, textType))
	case t.IsDecimal():
		t.Precision = sqltype.MaxPrecision
		return decimalText(total, t)
	case result.Kind == sqltype.Numeric:
		return as(total, textType)
	}
	return total
}

// sumOfText adds numerics exactly. Runs of 18 digits are summed apart as integers; only values too
// long for that, NaN and the infinities are gathered for the gateway to add.
func (a *aggregation) sumOfText(value string, fold fold) string {
	const (
		point = "instr($1 || '.', '.')"
		scale = "greatest(strlen($1) - " + point + ", 0 * strlen($1))"
		short = "(" + point + " <= 19 AND " + scale + " <= 36 AND right($1, 1) <= '9')"
		sign  = "CASE WHEN prefix($1, '-') THEN -1 ELSE 1 END"
	)
	run := func(digits string) string {
		return fold("sum", a.fill("CASE WHEN "+short+" THEN "+digits+" END", value))
	}
	decimals := func(first int) string {
		return run(fmt.Sprintf("%s * CAST(left(substr($1, %s + %d) || '000000000000000000', 18) AS BIGINT)", sign, point, first))
	}
	terms := call("concat_ws", "' '", run("CAST(left($1, "+point+" - 1) AS BIGINT)"), decimals(1)+" || 'e-18'", decimals(19)+" || 'e-36'",
		fold("string_agg", a.fill("CASE WHEN NOT "+short+" THEN $1 END", value), "' '"))
	return exactly("round", call("hg_numeric_total", terms), fold("max", a.fill(scale, value)))
}
