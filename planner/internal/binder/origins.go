package binder

import (
	"slices"

	"github.com/headgatedb/headgate/internal/plan"
)

// originsOf returns the table columns that an expression is computed from.
func originsOf(expr plan.Expr) []plan.Origin {
	var origins []plan.Origin
	plan.WalkExpr(expr, func(part plan.Expr) bool {
		switch e := part.(type) {
		case *plan.Column:
			origins = mergeOrigins(origins, e.Origins)
		case *plan.Subquery:
			if e.Kind != plan.ExistsSubquery {
				for _, column := range e.Query.Columns() {
					origins = mergeOrigins(origins, column.Origins)
				}
			}
		}
		return true
	})
	return origins
}

func mergeOrigins(origins, more []plan.Origin) []plan.Origin {
	for _, origin := range more {
		if !slices.Contains(origins, origin) {
			origins = append(slices.Clip(origins), origin)
		}
	}
	return origins
}
