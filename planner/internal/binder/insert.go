package binder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Insert binds INSERT, with or without ON CONFLICT.
func (b *Binder) Insert(stmt *pg.InsertStmt) (*plan.Write, error) {
	return b.bindWrite(stmt.Relation, stmt.WithClause, func(w *writer, outer *scope) (plan.Relation, error) {
		rows, err := w.newRows(stmt, outer)
		if err != nil {
			return nil, err
		}
		if conflict := stmt.OnConflictClause; conflict != nil {
			if err := w.checkArbiter(conflict); err != nil {
				return nil, err
			}
			if len(w.Target.Key) > 0 {
				return w.onConflict(conflict, rows, stmt.ReturningList, outer)
			}
		}
		returned, err := w.returning(stmt.ReturningList, rows.Columns(), nil, outer)
		return &plan.Select{From: rows, Outputs: append(plan.Through(rows.Columns()...), returned...)}, err
	})
}

// newRows returns the proposed rows, with a column for each of the table's.
func (w *writer) newRows(stmt *pg.InsertStmt, outer *scope) (plan.Relation, error) {
	query := stmt.SelectStmt.GetSelectStmt()
	switch {
	case query == nil:
		return w.completeRows(nil, make([]plan.Expr, len(w.Target.Columns)))
	case len(query.ValuesLists) > 0 && query.WithClause == nil && !hasOrderOrLimit(query):
		return w.listedRows(stmt.Cols, query.ValuesLists, outer)
	}
	relation, err := w.untypedQuery(query, outer)
	if err != nil {
		return nil, err
	}
	indexes, err := w.insertColumns(stmt.Cols, len(relation.Columns()))
	if err != nil {
		return nil, err
	}
	row := make([]plan.Expr, len(w.Target.Columns))
	outputs := relation.Columns()
	for i, value := range outputValues(relation) {
		if row[indexes[i]], err = w.store(value, indexes[i]); err != nil {
			return nil, err
		}
		if value != plan.Expr(outputs[i]) {
			// An untyped literal has just taken the column's type, and the query must show the same.
			topSelect(relation).Outputs[i].Expr, outputs[i].Of = row[indexes[i]], row[indexes[i]].Type()
		}
	}
	return w.completeRows(relation, row)
}

// completeRows computes a row from each of a relation's, with defaults where row has nil.
func (w *writer) completeRows(from plan.Relation, row []plan.Expr) (_ plan.Relation, err error) {
	if row, err = w.fillDefaults(row); err != nil {
		return nil, err
	}
	rows := &plan.Select{From: from}
	for i, value := range row {
		output := w.project(w.Target.Columns[i].Name, value)
		output.Expr = w.guard(value, i, false, func() []plan.Expr { return w.rowName(row, "A new row") })
		rows.Outputs = append(rows.Outputs, output)
	}
	return rows, nil
}

// listedRows binds VALUES, in which each value takes its column's type on its own. The defaults of the
// other columns stay out of the list, since a long list is quick only if it is all constants.
func (w *writer) listedRows(columns, lists []*pg.Node, outer *scope) (plan.Relation, error) {
	width := len(lists[0].GetList().GetItems())
	indexes, err := w.insertColumns(columns, width)
	if err != nil {
		return nil, err
	}
	values := &plan.Values{}
	for number, list := range lists {
		items := list.GetList().GetItems()
		if len(items) != width {
			return nil, errorAt(locationOf(items[0]), pgerrcode.SyntaxError, "VALUES lists must all be the same length")
		}
		cells, err := w.listedRow(items, indexes, number+1, outer)
		if err != nil {
			return nil, err
		}
		values.Rows = append(values.Rows, cells)
	}
	row := make([]plan.Expr, len(w.Target.Columns))
	for _, index := range indexes {
		column := w.newColumn(w.Target.Columns[index].Name, w.Target.Columns[index].Type)
		values.Outputs, row[index] = append(values.Outputs, column), column
	}
	return w.completeRows(values, row)
}

// listedRow binds one row of VALUES, whose items go to the columns at indexes.
func (w *writer) listedRow(items []*pg.Node, indexes []int, number int, outer *scope) (cells []plan.Expr, err error) {
	row := make([]plan.Expr, len(w.Target.Columns))
	place := func() string { return fmt.Sprintf("Row %d of VALUES", number) }
	name := func() []plan.Expr { return w.rowName(row, place()) }
	for i, item := range items {
		if row[indexes[i]], err = w.value(item, indexes[i], outer.nest(), "VALUES"); isMisfit(err) {
			misfit := sqlerr.From(err)
			return nil, misfit.WithDetail("%s", strings.TrimSpace(w.spell(name(), place())+". "+misfit.Detail))
		} else if err != nil {
			return nil, err
		}
	}
	cells = make([]plan.Expr, len(items))
	for i, index := range indexes {
		cells[i] = w.guard(row[index], index, false, name)
	}
	return cells, nil
}

// spell joins the pieces of a row's name if they are all known already, and otherwise returns the other name.
func (w *writer) spell(pieces []plan.Expr, other string) (name string) {
	for _, piece := range pieces {
		known, ok := piece.(*plan.Const)
		if !ok || known.Value == nil {
			return other
		}
		name += sqltype.FormatText(known.Of, known.Value, w.env.Zone)
	}
	return name
}

// insertColumns returns the table's column for each of a number of values.
func (w *writer) insertColumns(named []*pg.Node, values int) ([]int, error) {
	var indexes []int
	for _, node := range named {
		target := node.GetResTarget()
		index, err := w.columnIndex(target)
		if err != nil {
			return nil, err
		}
		if slices.Contains(indexes, index) {
			return nil, duplicateColumn(target.Name, target.Location)
		}
		indexes = append(indexes, index)
	}
	for i := 0; len(named) == 0 && i < min(values, len(w.Target.Columns)); i++ {
		indexes = append(indexes, i)
	}
	switch {
	case values > len(indexes):
		return nil, sqlerr.New(pgerrcode.SyntaxError, "INSERT has more expressions than target columns").
			WithHint("There are %d values for %d columns.", values, len(indexes))
	case values < len(indexes):
		return nil, sqlerr.New(pgerrcode.SyntaxError, "INSERT has more target columns than expressions").
			WithHint("There are %d values for %d columns.", values, len(indexes))
	}
	return indexes, nil
}

func duplicateColumn(name string, at int32) error {
	return errorAt(at, pgerrcode.DuplicateColumn, `column "%s" specified more than once`, name).WithHint("Give each column its own name.")
}
