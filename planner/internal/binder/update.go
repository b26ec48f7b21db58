package binder

import (
	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

// Update binds UPDATE.
func (b *Binder) Update(stmt *pg.UpdateStmt) (*plan.Write, error) {
	return b.bindWrite(stmt.Relation, stmt.WithClause, func(w *writer, outer *scope) (plan.Relation, error) {
		rows, s, err := w.matchingRows(stmt.FromClause, stmt.WhereClause, outer)
		if err != nil {
			return nil, err
		}
		update, err := w.updateBranch(stmt.TargetList, nil, s)
		if err != nil {
			return nil, err
		}
		return w.applyBranches(rows, []branch{update}, stmt.ReturningList, s.items[1:], outer)
	})
}

// Delete binds DELETE.
func (b *Binder) Delete(stmt *pg.DeleteStmt) (*plan.Write, error) {
	return b.bindWrite(stmt.Relation, stmt.WithClause, func(w *writer, outer *scope) (plan.Relation, error) {
		rows, s, err := w.matchingRows(stmt.UsingClause, stmt.WhereClause, outer)
		if err != nil {
			return nil, err
		}
		return w.applyBranches(rows, []branch{{action: plan.DeleteRow}}, stmt.ReturningList, s.items[1:], outer)
	})
}

// matchingRows joins the table to the statement's other tables. The table is the scope's first item.
func (w *writer) matchingRows(from []*pg.Node, where *pg.Node, outer *scope) (*plan.Select, *scope, error) {
	target, err := w.scanTarget()
	if err != nil {
		return nil, nil, err
	}
	others, items, err := w.fromList(from, outer)
	if err != nil {
		return nil, nil, err
	}
	if err := checkAliases([]*rangeItem{target}, items); err != nil {
		return nil, nil, err
	}
	rows, s := &plan.Select{From: w.Scan}, outer.nest(append([]*rangeItem{target}, items...)...)
	if others != nil {
		rows.From = &plan.Join{Left: w.Scan, Right: others}
	}
	w.FirstMatchWins = true
	rows.Where, err = w.condition(where, s, "WHERE")
	return rows, s, err
}

// updateBranch binds a SET list and its condition, which may be nil.
func (w *writer) updateBranch(assignments []*pg.Node, condition *pg.Node, s *scope) (branch, error) {
	update := branch{action: plan.UpdateRow, values: make([]plan.Expr, len(w.Target.Columns))}
	for _, node := range assignments {
		target := node.GetResTarget()
		index, err := w.columnIndex(target)
		if err != nil {
			return update, err
		}
		if update.values[index] != nil {
			return update, errorAt(target.Location, pgerrcode.SyntaxError, `multiple assignments to same column "%s"`, target.Name)
		}
		if update.values[index], err = w.assigned(target, index, s); err != nil {
			return update, err
		}
	}
	var err error
	update.when, err = w.condition(condition, s, "WHERE")
	return update, err
}

// assigned binds a column's own part of SET (a, b) = (x, y) or ROW(t.*), and otherwise its whole value.
func (w *writer) assigned(target *pg.ResTarget, index int, s *scope) (plan.Expr, error) {
	several := target.Val.GetMultiAssignRef()
	if several == nil {
		return w.value(target.Val, index, s, "UPDATE")
	}
	row := several.Source.GetRowExpr()
	if row == nil {
		return nil, sqlerr.Unsupported("assigning several columns from one subquery").At(target.Location).WithHint("Use UPDATE ... FROM, or MERGE.")
	}
	var parts []func() (plan.Expr, error)
	for _, node := range row.Args {
		ref := node.GetColumnRef()
		if ref == nil || !endsInStar(ref.Fields) {
			parts = append(parts, func() (plan.Expr, error) { return w.value(node, index, s, "UPDATE") })
			continue
		}
		columns, err := w.star(ref, s)
		if err != nil {
			return nil, err
		}
		for _, column := range columns {
			parts = append(parts, func() (plan.Expr, error) { return w.store(column.expr, index) })
		}
	}
	if len(parts) != int(several.Ncolumns) {
		return nil, errorAt(row.Location, pgerrcode.SyntaxError, "number of columns does not match number of values")
	}
	return parts[several.Colno-1]()
}
