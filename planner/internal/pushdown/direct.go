package pushdown

import (
	"slices"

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
		// A source takes no assignment that can fail without naming the value itself.
		expr := withoutPadding(plan.WithoutStore(definitions[column]))
		if _, field := expr.(*plan.Column); !field && !o.sourceEvaluates(scan, expr) {
			return nil
		}
		// A direct load reads plain numerics twice, and a second read of these may bring other rows.
		if (scan.Table.Kind == plan.RemoteQuery || scan.Limit != nil) && holdsPlainNumeric(column.Of) {
			return nil
		}
		reads = append(reads, plan.Projection{Column: column, Expr: expr})
	}
	scan.Reads = reads
	return scan
}

func holdsPlainNumeric(t sqltype.Type) bool {
	return t.Equal(sqltype.Of(sqltype.Numeric)) || (t.Elem != nil && holdsPlainNumeric(*t.Elem)) ||
		slices.ContainsFunc(t.Fields, func(field sqltype.Field) bool { return holdsPlainNumeric(field.Type) })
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
		if scan == nil || !keepsEveryRow(r) || r.Offset != nil {
			return nil, nil
		}
		if limit, known := constantCount(r.Limit); r.Limit != nil && (!known || scan.Limit == nil || *scan.Limit > limit) {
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
