package dialect

import (
	"slices"

	"github.com/headgatedb/headgate/internal/plan"
)

func anyNeedsKey(columns []*plan.Column) bool {
	return slices.ContainsFunc(columns, func(column *plan.Column) bool { return needsKey(column.Of) })
}

func (p *printer) setOperation(op *plan.SetOp) string {
	keyed := anyNeedsKey(op.Outputs)
	switch {
	case op.Op == "UNION" && (op.All || !keyed):
		return balanced(p.unionTerms(op), " "+setKeyword(op)+" ")
	case op.Op == "UNION":
		all := p.renamed(balanced(p.unionTerms(op), " UNION ALL "), op.Outputs)
		return "SELECT DISTINCT ON (" + commas(each(op.Outputs, p.columnKey)) + ") * FROM " + all
	case keyed:
		return p.keyedDifference(op)
	}
	return p.plainSetOperation(op)
}

func setKeyword(op *plan.SetOp) string {
	if op.All {
		return op.Op + " ALL"
	}
	return op.Op
}

func (p *printer) plainSetOperation(op *plan.SetOp) string {
	return "(" + p.query(op.Left) + ") " + setKeyword(op) + " (" + p.query(op.Right) + ")"
}

// unionTerms prints the terms of a chain of unions of one sort.
func (p *printer) unionTerms(op *plan.SetOp) []string {
	var terms []string
	for _, side := range []plan.Relation{op.Left, op.Right} {
		if inner, ok := side.(*plan.SetOp); ok && inner.Op == "UNION" && inner.All == op.All {
			terms = append(terms, p.unionTerms(inner)...)
		} else {
			terms = append(terms, "("+p.query(side)+")")
		}
	}
	return terms
}

// keyedDifference prints INTERSECT or EXCEPT as a join that pairs the nth copy of a row on each side.
func (p *printer) keyedDifference(op *plan.SetOp) string {
	numbered := func(side plan.Relation) (rows, copyNumber string) {
		copyNumber = p.newName()
		keys := commas(each(side.Columns(), p.columnKey))
		return "(SELECT *, row_number() OVER (PARTITION BY " + keys + ") AS " + copyNumber + " FROM " + p.from(side) + ")", copyNumber
	}
	left, leftCopy := numbered(op.Left)
	right, rightCopy := numbered(op.Right)
	matches := []string{leftCopy + " = " + rightCopy}
	rightColumns := op.Right.Columns()
	for i, column := range op.Left.Columns() {
		matches = append(matches, "("+p.columnKey(column)+" IS NOT DISTINCT FROM "+p.columnKey(rightColumns[i])+")")
	}
	join := map[string]string{"INTERSECT": " SEMI JOIN ", "EXCEPT": " ANTI JOIN "}[op.Op]
	sql := "SELECT " + namesOf(op.Left) + " FROM " + left + join + right + " ON " + balanced(matches, " AND ")
	if !op.All {
		sql += " WHERE " + leftCopy + " = 1"
	}
	return sql
}
