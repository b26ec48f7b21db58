package pushdown

import (
	"slices"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

type filterPusher struct {
	Optimiser
	reads *plan.Reads
}

func (p filterPusher) visit(relation plan.Relation) {
	switch r := relation.(type) {
	case *plan.Select:
		r.Where = p.push(r.Where, r.From)
	case *plan.Join:
		// An ON condition may thin only a side whose unmatched rows are dropped anyway.
		if r.Kind == plan.InnerJoin || r.Kind == plan.RightJoin {
			r.On = p.push(r.On, r.Left)
		}
		if r.Kind == plan.InnerJoin || r.Kind == plan.LeftJoin {
			r.On = p.push(r.On, r.Right)
		}
	}
}

// push hands each conjunct to the scan that it is about, and returns those that must still be applied.
func (p filterPusher) push(condition plan.Expr, from plan.Relation) plan.Expr {
	var remaining []plan.Expr
	for _, conjunct := range plan.Conjuncts(condition) {
		if !p.pushConjunct(conjunct, from) {
			remaining = append(remaining, conjunct)
		}
	}
	return plan.AllOf(remaining)
}

func (p filterPusher) pushConjunct(conjunct plan.Expr, from plan.Relation) (applied bool) {
	scan, fields := soleScan(conjunct, from)
	if scan == nil {
		return false
	}
	if scan.Table.Kind == plan.SourceTable && p.precompute(conjunct) {
		if pushed, ok := substitute(conjunct, fields); ok && p.sourceEvaluates(scan, pushed) {
			p.reads.Pending[scan] = append(p.reads.Pending[scan], pushed)
		}
		return false
	}
	pushed, ok := substitute(conjunct, fields)
	if !ok {
		return false
	}
	applied = p.sourceEvaluates(scan, pushed)
	if applied || scan.Table.Kind == plan.LakeTable || scan.Table.Kind == plan.SystemView {
		scan.Filter = plan.AllOf(append(plan.Conjuncts(scan.Filter), pushed))
	}
	return applied
}

// precompute replaces the operands of a comparison that are the same for every row with constants
// that a prelude fills. It reports whether it replaced any.
func (p filterPusher) precompute(conjunct plan.Expr) bool {
	call, ok := conjunct.(*plan.Call)
	if !ok {
		return false
	}
	replaced := false
	switch call.Func {
	case plan.And, plan.Or, plan.Not:
		for _, arg := range call.Args {
			replaced = p.precompute(arg) || replaced
		}
	case plan.Equal, plan.NotEqual, plan.Less, plan.LessEq, plan.Greater, plan.GreaterEq:
		for i, arg := range call.Args {
			if _, constant := arg.(*plan.Const); constant || !invariant(arg) {
				continue
			}
			result := &plan.Const{Of: arg.Type()}
			query := &plan.Select{Outputs: []plan.Projection{{Column: p.NewColumn("value", arg), Expr: arg}}}
			p.reads.Preludes = append(p.reads.Preludes, plan.Prelude{Query: p.Query(query), Result: result})
			call.Args[i], replaced = result, true
		}
	}
	return replaced
}

// invariant reports whether an expression can be computed once, outside the query that holds it.
func invariant(expr plan.Expr) bool {
	if expr.Type().Kind == sqltype.Struct {
		return false
	}
	alone := &plan.Values{Rows: [][]plan.Expr{{expr}}}
	defined, used, sound := map[*plan.Column]bool{}, map[*plan.Column]bool{}, true
	plan.Walk(alone, func(relation plan.Relation) {
		if _, ok := relation.(*plan.CTERef); ok {
			sound = false
		}
		for _, column := range relation.Columns() {
			defined[column] = true
		}
		for _, clause := range plan.Clauses(relation) {
			markColumns(*clause, used)
			sound = sound && !contains(*clause, volatile)
		}
	})
	for column := range used {
		sound = sound && defined[column]
	}
	return sound
}

func volatile(expr plan.Expr) bool {
	call, ok := expr.(*plan.Call)
	return ok && call.Volatile()
}

// soleScan returns the scan that all of a condition's columns come from unchanged, if filtering
// that scan is the same as filtering from, and the field behind each column.
func soleScan(condition plan.Expr, from plan.Relation) (*plan.Scan, map[*plan.Column]plan.Expr) {
	columns := map[*plan.Column]bool{}
	markColumns(condition, columns)
	// A condition on no column, such as WHERE false, is about any scan whose rows reach it.
	if scan := scanBehind(from); len(columns) == 0 && scan != nil && scan.Table.Kind == plan.SourceTable {
		return scan, nil
	}
	var sole *plan.Scan
	fields := map[*plan.Column]plan.Expr{}
	for column := range columns {
		scan, field := trace(column, from)
		if scan == nil || (sole != nil && scan != sole) {
			return nil, nil
		}
		sole, fields[column] = scan, field
	}
	return sole, fields
}

func trace(column *plan.Column, from plan.Relation) (*plan.Scan, *plan.Column) {
	switch r := from.(type) {
	case *plan.Scan:
		if slices.Contains(r.Fields, column) {
			return r, column
		}
	case *plan.Join:
		if r.Kind == plan.InnerJoin || r.Kind == plan.LeftJoin {
			if scan, field := trace(column, r.Left); scan != nil {
				return scan, field
			}
		}
		if r.Kind == plan.InnerJoin || r.Kind == plan.RightJoin {
			return trace(column, r.Right)
		}
	case *plan.Select:
		if !rowByRow(r) || r.Limit != nil || r.Offset != nil {
			return nil, nil
		}
		for _, output := range r.Outputs {
			if inner, plain := output.Expr.(*plan.Column); plain && output.Column == column {
				return trace(inner, r.From)
			}
		}
	}
	return nil, nil
}

// substitute copies an expression with its columns replaced. Constants are shared, so that a
// prelude's value reaches the copy. It fails on subqueries and aggregates, which no scan computes.
func substitute(expr plan.Expr, replacements map[*plan.Column]plan.Expr) (plan.Expr, bool) {
	var clone plan.Expr
	switch e := expr.(type) {
	case *plan.Const:
		return e, true
	case *plan.Column:
		replacement, ok := replacements[e]
		return replacement, ok
	case *plan.Cast:
		cast := *e
		clone = &cast
	case *plan.Call:
		clone = &plan.Call{Func: e.Func, Args: slices.Clone(e.Args), Returns: e.Returns}
	case *plan.Case:
		clone = &plan.Case{Whens: slices.Clone(e.Whens), Else: e.Else}
	default:
		return nil, false
	}
	for _, operand := range plan.Operands(clone) {
		replaced, ok := substitute(*operand, replacements)
		if !ok {
			return nil, false
		}
		*operand = replaced
	}
	return clone, true
}
