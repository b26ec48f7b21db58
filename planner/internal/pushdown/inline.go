package pushdown

import (
	"slices"

	"github.com/headgatedb/headgate/internal/plan"
)

// maxInlined keeps a long flat list of WITH queries from becoming a tree too deep for the engine.
const maxInlined = 64

// inlineCTEs turns each WITH query that is read at most once into a subquery, as PostgreSQL does,
// so that columns, filters and limits reach the tables behind it.
func inlineCTEs(root plan.Relation) plan.Relation {
	readers := map[*plan.CTE]int{}
	var ctes []*plan.CTE
	plan.Walk(root, func(relation plan.Relation) {
		switch r := relation.(type) {
		case *plan.CTERef:
			readers[r.CTE]++
		case *plan.With:
			ctes = append(ctes, r.CTEs...)
		}
	})
	inlined := inliner{}
	for _, cte := range ctes {
		if len(inlined) < maxInlined && readers[cte] <= 1 && !cte.Recursive && !isVolatile(cte.Query) {
			inlined[cte] = true
		}
	}
	if len(inlined) == 0 {
		return root
	}
	inlined.replace(&root)
	plan.Walk(root, func(relation plan.Relation) {
		for _, place := range placesBelow(relation) {
			inlined.replace(place)
		}
	})
	return root
}

// inliner is the set of WITH queries to inline.
type inliner map[*plan.CTE]bool

func (inlined inliner) replace(place *plan.Relation) {
	switch r := (*place).(type) {
	case *plan.With:
		if r.CTEs = slices.DeleteFunc(r.CTEs, func(cte *plan.CTE) bool { return inlined[cte] }); len(r.CTEs) == 0 {
			*place = r.Body
			inlined.replace(place)
		}
	case *plan.CTERef:
		if inlined[r.CTE] {
			renamed := &plan.Select{From: r.CTE.Query}
			for i, column := range r.CTE.Query.Columns() {
				renamed.Outputs = append(renamed.Outputs, plan.Projection{Column: r.Outputs[i], Expr: column})
			}
			*place = renamed
		}
	}
}

// placesBelow returns where a relation holds its inputs and the queries of its subqueries.
func placesBelow(relation plan.Relation) (places []*plan.Relation) {
	switch r := relation.(type) {
	case *plan.Select:
		places = append(places, &r.From)
	case *plan.Join:
		places = append(places, &r.Left, &r.Right)
	case *plan.SetOp:
		places = append(places, &r.Left, &r.Right)
	case *plan.With:
		places = append(places, &r.Body)
		for _, cte := range r.CTEs {
			places = append(places, &cte.Query)
		}
	}
	for _, clause := range plan.Clauses(relation) {
		plan.WalkExpr(*clause, func(expr plan.Expr) bool {
			if subquery, ok := expr.(*plan.Subquery); ok {
				places = append(places, &subquery.Query)
			}
			return true
		})
	}
	return places
}

func isVolatile(query plan.Relation) bool {
	found := false
	plan.Walk(query, func(relation plan.Relation) {
		found = found || slices.ContainsFunc(plan.Clauses(relation), func(clause *plan.Expr) bool { return contains(*clause, volatile) })
	})
	return found
}
