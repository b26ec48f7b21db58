package execute

import (
	"context"
	"slices"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// spooledValuesRows is where a file becomes cheaper for the engine than SQL text.
const spooledValuesRows = 200

// foldValues computes the cells of long VALUES lists a few at a time, so that the lists can be spooled.
// The engine takes tens of kilobytes for each expression that it is given.
func (r *Run) foldValues(ctx context.Context, reads *plan.Reads) error {
	var columns [][]*plan.Expr
	plan.Walk(reads.Root, func(relation plan.Relation) {
		if values, ok := relation.(*plan.Values); ok && len(values.Rows) >= spooledValuesRows {
			cells := make([][]*plan.Expr, len(values.Outputs))
			for _, row := range values.Rows {
				for i := range row {
					if isFoldable(row[i]) {
						cells[i] = append(cells[i], &row[i])
					}
				}
			}
			columns = append(columns, cells...)
		}
	})
	for _, column := range columns {
		for cells := range slices.Chunk(column, spooledValuesRows) {
			// The words of a refusal cost far more than a cell, so the engine gets them only for cells that fail.
			if r.foldCells(ctx, cells, plan.WithoutStore) == nil {
				continue
			}
			if err := r.foldCells(ctx, cells, func(cell plan.Expr) plan.Expr { return cell }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Run) foldCells(ctx context.Context, cells []*plan.Expr, form func(plan.Expr) plan.Expr) error {
	column := &plan.Column{Of: (*cells[0]).Type()}
	values := &plan.Values{Outputs: []*plan.Column{column}}
	for _, cell := range cells {
		values.Rows = append(values.Rows, []plan.Expr{form(*cell)})
	}
	rows, err := r.Engine.Query(ctx, engine.Query{Root: &plan.Select{From: values, Outputs: plan.Through(column)}, Zone: r.Zone})
	if err != nil {
		return err
	}
	return drain(rows, func(batch *sqltype.Batch) error {
		for row := range batch.Rows {
			*cells[row] = &plan.Const{Value: batch.Columns[0].Value(row), Of: column.Of}
		}
		cells = cells[batch.Rows:]
		return nil
	})
}

// isFoldable reports whether an expression is not yet a constant, and reads no table.
func isFoldable(cell plan.Expr) bool {
	if _, constant := cell.(*plan.Const); constant {
		return false
	}
	foldable := true
	var names []*plan.Column
	plan.WalkExpr(cell, func(part plan.Expr) bool {
		switch e := part.(type) {
		case *plan.Let:
			names = append(names, e.Name)
		case *plan.Column:
			foldable = foldable && slices.Contains(names, e)
		case *plan.Subquery:
			foldable = false
		}
		return foldable
	})
	return foldable
}

func worthSpooling(values *plan.Values) bool {
	if len(values.Rows) < spooledValuesRows {
		return false
	}
	return !slices.ContainsFunc(plan.Clauses(values), func(cell *plan.Expr) bool {
		_, constant := (*cell).(*plan.Const)
		return !constant
	})
}

func (r *Run) spoolValues(values *plan.Values) (engine.Input, error) {
	return r.spoolRows(values.Outputs, func(emit func([]sqltype.Value) error) error {
		row := make([]sqltype.Value, len(values.Outputs))
		for _, cells := range values.Rows {
			for i, cell := range cells {
				row[i] = cell.(*plan.Const).Value
			}
			if err := emit(row); err != nil {
				return err
			}
		}
		return nil
	})
}
