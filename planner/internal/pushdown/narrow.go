package pushdown

import (
	"slices"

	"github.com/headgatedb/headgate/internal/plan"
)

// narrow drops the outputs that nothing uses and sets each scan's Reads to what is left in use.
// A column that is not read cannot cost time or refuse a value.
func narrow(root plan.Relation) {
	narrower{}.relation(root, true)
}

// narrower is the set of columns in use. A relation is visited after all that can refer to it.
type narrower map[*plan.Column]bool

// relation narrows a tree. Positional says that its parent takes all of its columns, by position.
func (used narrower) relation(relation plan.Relation, positional bool) {
	if positional {
		for _, column := range relation.Columns() {
			used[column] = true
		}
	}
	if query, ok := relation.(*plan.Select); ok && !query.Distinct {
		used.dropOutputs(query)
	}
	for _, clause := range plan.Clauses(relation) {
		used.expression(*clause)
	}
	switch r := relation.(type) {
	case *plan.Scan:
		conversions := slices.DeleteFunc(r.Reads, func(read plan.Projection) bool { return !used[read.Column] })
		r.Reads = nil
		for _, field := range r.Fields {
			if used[field] {
				r.Reads = append(r.Reads, plan.Projection{Column: field, Expr: field})
			}
		}
		r.Reads = append(r.Reads, conversions...)
	case *plan.Select:
		if r.From != nil {
			used.relation(r.From, false)
		}
	case *plan.Join:
		// The right side first, since a lateral one refers to the left.
		used.relation(r.Right, false)
		used.relation(r.Left, false)
	default:
		for _, input := range slices.Backward(plan.Inputs(relation)) {
			used.relation(input, true)
		}
	}
}

func (used narrower) dropOutputs(query *plan.Select) {
	if len(query.Outputs) == 0 {
		return
	}
	first := query.Outputs[0]
	query.Outputs = slices.DeleteFunc(query.Outputs, func(output plan.Projection) bool { return !used[output.Column] })
	if len(query.Outputs) > 0 {
		return
	}
	// Its rows still count. An aggregate must stay, as it may be what makes them one.
	if !query.Grouped {
		first.Expr = &plan.Const{Of: first.Column.Of}
	}
	query.Outputs = append(query.Outputs, first)
}

func (used narrower) expression(expr plan.Expr) {
	plan.WalkExpr(expr, func(node plan.Expr) bool {
		switch e := node.(type) {
		case *plan.Column:
			used[e] = true
		case *plan.Subquery:
			used.relation(e.Query, e.Kind != plan.ExistsSubquery)
		}
		return true
	})
}

// markColumns adds the columns that an expression names outside its subqueries.
func markColumns(expr plan.Expr, columns map[*plan.Column]bool) {
	plan.WalkExpr(expr, func(node plan.Expr) bool {
		if column, ok := node.(*plan.Column); ok {
			columns[column] = true
		}
		return true
	})
}
