package binder

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// checkArbiter requires that ON CONFLICT names the primary key, the only unique constraint there is.
func (w *writer) checkArbiter(clause *pg.OnConflictClause) error {
	infer := clause.Infer
	switch {
	case infer == nil && clause.Action == pg.OnConflictAction_ONCONFLICT_UPDATE:
		return errorAt(clause.Location, pgerrcode.SyntaxError, "ON CONFLICT DO UPDATE requires inference specification or constraint name").
			WithHint("For example, ON CONFLICT (column_name).")
	case infer == nil:
		return nil
	case infer.WhereClause != nil:
		return sqlerr.Unsupported("a WHERE clause in the target of ON CONFLICT").At(infer.Location)
	case infer.Conname != "" && (infer.Conname != w.Target.KeyName() || len(w.Target.Key) == 0):
		return sqlerr.New(pgerrcode.UndefinedObject, `constraint "%s" for table "%s" does not exist`, infer.Conname, w.Target.Name.Table).
			WithHint("Name the primary key's columns instead, as in ON CONFLICT (id).")
	case infer.Conname != "":
		return nil
	}
	var named []int
	for _, node := range infer.IndexElems {
		name := node.GetIndexElem().Name
		index := slices.Index(w.Target.ColumnNames(), name)
		if index < 0 && name != "" {
			return errorAt(infer.Location, pgerrcode.UndefinedColumn, `column "%s" does not exist`, name).Suggest(name, w.Target.ColumnNames())
		}
		named = append(named, index)
	}
	slices.Sort(named)
	if !slices.Equal(slices.Compact(named), slices.Sorted(slices.Values(w.Target.Key))) {
		return sqlerr.New(pgerrcode.InvalidColumnReference, "there is no unique or exclusion constraint matching the ON CONFLICT specification").
			WithHint("Name exactly the columns of the table's PRIMARY KEY, or use MERGE, which needs no key.")
	}
	return nil
}

// onConflict joins the proposed rows to the table by its key. PostgreSQL takes them one by one, so a
// row also conflicts with an earlier one of the same statement: the first of a key to be written wins.
func (w *writer) onConflict(clause *pg.OnConflictClause, rows plan.Relation, returning []*pg.Node, outer *scope) (plan.Relation, error) {
	target, err := w.scanTarget()
	if err != nil {
		return nil, err
	}
	proposed := rows.Columns()
	position := w.project("position", &plan.Aggregate{Func: "row_number", Over: &plan.Window{}, Returns: sqltype.Of(sqltype.Int8)})
	join := &plan.Join{Kind: plan.RightJoin, Left: w.Scan, Right: &plan.Select{From: rows, Outputs: append(plan.Through(proposed...), position)}}
	var key, equal []plan.Expr
	for _, index := range w.Target.Key {
		same, err := w.equality(w.Scan.Fields[index], proposed[index])
		if err != nil {
			return nil, err
		}
		key, equal = append(key, proposed[index]), append(equal, same)
	}
	join.On, w.InsertsNewKeys = plan.AllOf(equal), true

	insert := branch{when: plan.Predicate(plan.IsNull, w.Scan.RowID), action: plan.InsertRow}
	for _, column := range proposed {
		insert.values = append(insert.values, column)
	}
	update, repeat := branch{}, branch{values: insert.values}
	if clause.Action == pg.OnConflictAction_ONCONFLICT_UPDATE {
		if update, err = w.updateBranch(clause.TargetList, clause.WhereClause, outer.nest(target, newItem("excluded", proposed))); err != nil {
			return nil, err
		}
		repeat.action = plan.RepeatRow
	}
	first := &plan.Aggregate{Func: "min", Args: []plan.Expr{position.Column}, Over: &plan.Window{PartitionBy: key}, Returns: position.Column.Of}
	firstWritten := w.project("first written", first)
	repeat.when = plan.Predicate(plan.Greater, position.Column, firstWritten.Column)

	var ranked plan.Relation = join
	if update.when == nil {
		// Which row is first does not depend on the table, so the joined rows need not wait for each other.
		join.Right = &plan.Select{From: join.Right, Outputs: append(plan.Through(join.Right.Columns()...), firstWritten)}
	} else {
		first.Filter = &plan.Case{Whens: []plan.When{{Condition: insert.when, Result: constant(sqltype.Bool, true)}}, Else: update.when}
		ranked = &plan.Select{From: join, Outputs: append(w.carry(join), firstWritten)}
	}
	changes, err := w.applyBranches(&plan.Select{From: ranked}, append(w.nullBranch(insert), repeat, insert, update), returning, nil, outer)
	if _, listed := rows.(*plan.Values); err == nil && (listed || len(returning) > 0) {
		// Drivers pair returned rows with the rows that they sent by position.
		changes.OrderBy = []plan.SortKey{{Expr: position.Column}}
	}
	return changes, err
}

// nullBranch inserts a row that breaks NOT NULL, so that it fails: PostgreSQL checks that before any conflict.
func (w *writer) nullBranch(insert branch) []branch {
	var nulls []plan.Expr
	for i, column := range w.Target.Columns {
		if column.NotNull {
			nulls = append(nulls, plan.Predicate(plan.IsNull, insert.values[i]))
		}
	}
	if len(nulls) == 0 {
		return nil
	}
	insert.when = connect(plan.Or, nulls)
	return []branch{insert}
}
