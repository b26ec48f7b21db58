package pushdown

import (
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// directScan returns a source's scan with Reads that are the whole result, if the source can compute it.
func (o Optimiser) directScan(root plan.Relation) *plan.Scan {
	scan, definitions := flatten(root)
	if scan == nil || (scan.Table.Kind != plan.SourceTable && scan.Table.Kind != plan.RemoteQuery) {
		return nil
	}
	var reads []plan.Projection
	for _, column := range root.Columns() {
		expr := withoutPadding(definitions[column])
		if _, field := expr.(*plan.Column); !field && !o.sourceEvaluates(scan, expr) {
			return nil
		}
		reads = append(reads, plan.Projection{Column: column, Expr: expr})
	}
	scan.Reads = reads
	return scan
}

// flatten defines a relation's columns over the fields of one scan, if it only projects that scan.
func flatten(relation plan.Relation) (*plan.Scan, map[*plan.Column]plan.Expr) {
	definitions := map[*plan.Column]plan.Expr{}
	switch r := relation.(type) {
	case *plan.Scan:
		for _, field := range r.Fields {
			definitions[field] = field
		}
		return r, definitions
	case *plan.Select:
		scan, below := flatten(r.From)
		if scan == nil || !rowByRow(r) || r.Where != nil || len(r.OrderBy) > 0 || r.Offset != nil {
			return nil, nil
		}
		if r.Limit != nil && (r.From != scan || scan.Limit == nil) {
			return nil, nil
		}
		for _, output := range r.Outputs {
			definition, ok := substitute(output.Expr, below)
			if !ok {
				return nil, nil
			}
			definitions[output.Column] = definition
		}
		return scan, definitions
	}
	return nil, nil
}

// withoutPadding drops the cast of a plain numeric to a padded decimal, which a source makes as it decodes.
func withoutPadding(expr plan.Expr) plan.Expr {
	cast, ok := expr.(*plan.Cast)
	if ok && cast.To.Form == sqltype.Padded && cast.Arg.Type().Equal(sqltype.Of(sqltype.Numeric)) {
		return cast.Arg
	}
	return expr
}
