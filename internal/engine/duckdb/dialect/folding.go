package dialect

import (
	"math"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/sqltype/datetime"
)

// The engine computes constant expressions in advance, and then merges expressions whose constants
// are equal. It holds '1 month' equal to '30 days' and -0 to 0, so a constant that might be mistaken
// for another is made to look variable.

func unfoldable(sql string) string { return "(CASE WHEN random() >= 0 THEN " + sql + " END)" }

func constant(c *plan.Const) string {
	sql := literal(c.Value, c.Of)
	if number, ok := c.Value.(float64); ok && number == 0 && math.Signbit(number) {
		return unfoldable(sql)
	}
	return sql
}

// foldedIntervals are the constant intervals that the engine has been shown as such.
type foldedIntervals struct {
	// byLength holds the first literal of each length, in microseconds.
	byLength map[int64]datetime.Interval
	// computed is the SQL of one whose length is not known here.
	computed string
}

// admit reports whether a constant cannot be mistaken for an earlier one, and if so records it.
func (f *foldedIntervals) admit(expr plan.Expr, sql string) bool {
	if f.computed != "" {
		return f.computed == sql
	}
	interval, known := intervalLiteral(expr)
	if !known {
		if len(f.byLength) == 0 {
			f.computed = sql
		}
		return f.computed == sql
	}
	length := (int64(interval.Months)*30+int64(interval.Days))*datetime.Day + interval.Micros
	if first, seen := f.byLength[length]; seen {
		return first == interval
	}
	f.byLength[length] = interval
	return true
}

func intervalLiteral(expr plan.Expr) (interval datetime.Interval, known bool) {
	c, ok := expr.(*plan.Const)
	if !ok {
		return interval, false
	}
	text, _ := c.Value.(string)
	interval, err := datetime.ParseInterval(text)
	return interval, err == nil
}

// foldsToTime reports whether the engine reduces an expression to one constant that has to do with time.
func foldsToTime(expr plan.Expr) bool {
	if c, ok := expr.(*plan.Const); ok && c.Value == nil {
		return false
	}
	folds := expr.Type().HoldsKind(sqltype.Interval) || hasDate(expr.Type())
	plan.WalkExpr(expr, func(part plan.Expr) bool {
		switch part.(type) {
		case *plan.Column, *plan.Subquery, *plan.Aggregate:
			folds = false
		}
		return folds
	})
	return folds
}

// folded prints an expression that foldsToTime. The intervals inside it do not outlive the folding.
func (p *printer) folded(expr plan.Expr) string {
	p.folding = true
	sql := p.expr(expr)
	p.folding = false
	if expr.Type().HoldsKind(sqltype.Interval) && !p.intervals.admit(expr, sql) {
		return unfoldable(sql)
	}
	return sql
}
