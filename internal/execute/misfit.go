package execute

import (
	"context"
	"slices"
	"sort"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// nameMisfitAmong names the table's column if some cells of VALUES that failed are assigned to one.
func (c *rowChanges) nameMisfitAmong(cells []*plan.Expr, failure error) error {
	parts := map[plan.Expr]bool{}
	for _, cell := range cells {
		plan.WalkExpr(*cell, func(part plan.Expr) bool { parts[part] = true; return true })
	}
	index := slices.IndexFunc(c.write.Assignments, func(assignment plan.Assignment) bool { return parts[assignment.Cast] })
	if index < 0 || !plan.IsMisfit(failure) {
		return failure
	}
	return c.write.Misfit(c.write.Assignments[index].Column, failure)
}

// nameMisfit finds the column that a value did not fit, which the engine cannot tell. It runs the
// query again with fewer and fewer of its assignments, and blames the first one that makes it fail.
func (c *rowChanges) nameMisfit(ctx context.Context, query engine.Query, failure error) error {
	assignments := c.write.Assignments
	c.load.run.Progress.begin("finding the column that a value does not fit")
	needed := sort.Search(len(assignments), func(kept int) bool {
		for _, assignment := range assignments[kept:] {
			cast, value := assignment.Cast, assignment.Cast.Arg
			cast.Arg = &plan.Const{Of: value.Type()}
			defer func() { cast.Arg = value }()
		}
		rows, err := c.load.run.Engine.Query(ctx, query)
		if err == nil {
			err = drain(rows, func(*sqltype.Batch) error { return nil })
		}
		if err != nil {
			failure = err
		}
		return err != nil
	})
	if needed == 0 || !plan.IsMisfit(failure) {
		return failure
	}
	return c.write.Misfit(assignments[needed-1].Column, failure)
}
