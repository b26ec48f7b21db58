package binder

import (
	"fmt"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// query binds a query. Outputs that nothing has typed become text.
func (b *Binder) query(stmt *pg.SelectStmt, outer *scope) (plan.Relation, error) {
	relation, err := b.untypedQuery(stmt, outer)
	if err != nil {
		return nil, err
	}
	if level := topSelect(relation); level != nil {
		for i := range level.Outputs {
			if err := b.typeOutput(&level.Outputs[i]); err != nil {
				return nil, err
			}
		}
	}
	return relation, nil
}

func (b *Binder) typeOutput(output *plan.Projection) (err error) {
	if output.Expr, err = b.typed(output.Expr); err == nil {
		output.Column.Of = output.Expr.Type()
	}
	return err
}

// untypedQuery binds a query whose literals and parameters may still be Unknown in its select list.
// The caller must give them types, through mapOutputs.
func (b *Binder) untypedQuery(stmt *pg.SelectStmt, outer *scope) (plan.Relation, error) {
	defer b.ascend()
	switch err := b.descend(); {
	case err != nil:
		return nil, err
	case stmt.IntoClause != nil:
		return nil, sqlerr.Unsupported("SELECT INTO").WithHint("Use CREATE TABLE ... AS SELECT.")
	case len(stmt.LockingClause) > 0:
		return nil, sqlerr.Unsupported("FOR UPDATE or FOR SHARE")
	}
	return b.with(stmt.WithClause, outer, func(s *scope) (plan.Relation, error) {
		var relation plan.Relation
		var err error
		switch {
		case len(stmt.ValuesLists) > 0:
			relation, err = b.values(stmt.ValuesLists, s)
		case stmt.Larg != nil:
			relation, err = b.setOperation(stmt, s)
		default:
			return b.selectLevel(stmt, s)
		}
		if err != nil || !hasOrderOrLimit(stmt) {
			return relation, err
		}
		return b.orderAndLimit(stmt, relation, s)
	})
}

func hasOrderOrLimit(stmt *pg.SelectStmt) bool {
	return len(stmt.SortClause) > 0 || stmt.LimitCount != nil || stmt.LimitOffset != nil
}

// topSelect returns the Select that computes a relation's outputs, or nil.
func topSelect(relation plan.Relation) *plan.Select {
	if with, ok := relation.(*plan.With); ok {
		return topSelect(with.Body)
	}
	level, _ := relation.(*plan.Select)
	return level
}

// outputValues returns what stands for each output of a query: its column, or its Unknown constant.
func outputValues(relation plan.Relation) []plan.Expr {
	var values []plan.Expr
	for i, column := range relation.Columns() {
		if column.Of.Kind == sqltype.Unknown {
			values = append(values, topSelect(relation).Outputs[i].Expr)
		} else {
			values = append(values, column)
		}
	}
	return values
}

// mapOutputs returns a relation whose outputs are those of a query, each passed through change.
func (b *Binder) mapOutputs(relation plan.Relation, change func(i int, value plan.Expr) (plan.Expr, error)) (plan.Relation, error) {
	columns := relation.Columns()
	mapped, changed := &plan.Select{From: relation}, false
	for i, value := range outputValues(relation) {
		result, err := change(i, value)
		if err != nil {
			return nil, err
		}
		if columns[i].Of.Kind == sqltype.Unknown {
			columns[i].Of = result.Type()
			topSelect(relation).Outputs[i].Expr, result = result, columns[i]
		}
		changed = changed || result != columns[i]
		mapped.Outputs = append(mapped.Outputs, b.project(columns[i].Name, result))
	}
	if !changed {
		return relation, nil
	}
	return mapped, nil
}

func (b *Binder) values(lists []*pg.Node, s *scope) (plan.Relation, error) {
	values := &plan.Values{Rows: make([][]plan.Expr, len(lists))}
	for i, list := range lists {
		items := list.GetList().GetItems()
		row, err := b.bindAll(items, place{scope: s, clause: "VALUES"})
		if err != nil {
			return nil, err
		}
		if values.Rows[i] = row; len(row) != len(values.Rows[0]) {
			return nil, errorAt(locationOf(items[0]), pgerrcode.SyntaxError, "VALUES lists must all be the same length")
		}
	}
	cells := make([]plan.Expr, len(lists))
	for j := range values.Rows[0] {
		for i, row := range values.Rows {
			cells[i] = row[j]
		}
		unified, err := b.unify("VALUES", cells)
		if err != nil {
			return nil, err
		}
		column := b.newColumn(fmt.Sprintf("column%d", j+1), unified[0].Type())
		for i, cell := range unified {
			values.Rows[i][j], column.Origins = cell, mergeOrigins(column.Origins, originsOf(cell))
		}
		values.Outputs = append(values.Outputs, column)
	}
	return values, nil
}

func (b *Binder) setOperation(stmt *pg.SelectStmt, s *scope) (plan.Relation, error) {
	left, err := b.untypedQuery(stmt.Larg, s)
	if err != nil {
		return nil, err
	}
	right, err := b.untypedQuery(stmt.Rarg, s)
	if err != nil {
		return nil, err
	}
	return b.combine(stmt, left, right)
}

// combine applies a statement's set operation to its two bound sides.
func (b *Binder) combine(stmt *pg.SelectStmt, left, right plan.Relation) (_ plan.Relation, err error) {
	op := &plan.SetOp{Op: strings.TrimPrefix(stmt.Op.String(), "SETOP_"), All: stmt.All}
	leftValues, rightValues := outputValues(left), outputValues(right)
	if len(leftValues) != len(rightValues) {
		return nil, sqlerr.New(pgerrcode.SyntaxError, "each %s query must have the same number of columns", op.Op)
	}
	for i, column := range left.Columns() {
		t, err := b.commonType(op.Op, []plan.Expr{outputShape(left, leftValues, i), outputShape(right, rightValues, i)})
		if err == nil && (op.Op != "UNION" || !op.All) {
			err = checkEquality(t)
		}
		if err != nil {
			return nil, err
		}
		output := b.newColumn(column.Name, t)
		output.Origins = mergeOrigins(column.Origins, originsOf(rightValues[i]))
		op.Outputs = append(op.Outputs, output)
	}
	fit := func(i int, value plan.Expr) (plan.Expr, error) { return b.convert(value, op.Outputs[i].Of, false) }
	if op.Left, err = b.mapOutputs(left, fit); err != nil {
		return nil, err
	}
	op.Right, err = b.mapOutputs(right, fit)
	return op, err
}

// outputShape returns an output's constant where it is one, since that needs less room than its type.
func outputShape(relation plan.Relation, values []plan.Expr, i int) plan.Expr {
	if level := topSelect(relation); level != nil {
		if constant, ok := level.Outputs[i].Expr.(*plan.Const); ok {
			return constant
		}
	}
	return values[i]
}

// orderAndLimit applies ORDER BY and LIMIT to VALUES or a set operation.
func (b *Binder) orderAndLimit(stmt *pg.SelectStmt, relation plan.Relation, outer *scope) (_ plan.Relation, err error) {
	level := &plan.Select{From: relation}
	for _, column := range relation.Columns() {
		level.Outputs = append(level.Outputs, b.project(column.Name, column))
	}
	p := place{scope: outer.nest(newItem("", relation.Columns())), clause: "ORDER BY"}
	if level.OrderBy, err = b.orderBy(stmt.SortClause, level, p); err != nil {
		return nil, err
	}
	for _, key := range level.OrderBy {
		if stmt.Larg != nil && !isOutput(level, key.Expr) {
			return nil, sqlerr.New(pgerrcode.FeatureNotSupported, "invalid UNION/INTERSECT/EXCEPT ORDER BY clause").
				WithDetail("Only result column names can be used, not expressions or functions.").
				WithHint("Add the expression/function to every SELECT, or move the UNION into a FROM clause.")
		}
	}
	return level, b.limits(stmt, level, p.scope)
}
