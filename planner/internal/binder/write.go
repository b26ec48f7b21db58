package binder

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// writer binds one statement that changes a table.
type writer struct {
	*Binder
	*plan.Write
	alias    *pg.Alias
	defaults map[int]plan.Expr
}

// branch is one thing that a statement may do with a row, such as a WHEN clause of a MERGE.
type branch struct {
	// when is nil for a branch that takes every row.
	when plan.Expr
	// action is zero for DO NOTHING.
	action plan.Action
	// values has an entry for each of the table's columns; nil leaves it as it is.
	values []plan.Expr
	// unchanged says that no value may be rounded or cut.
	unchanged bool
}

// bindWrite binds a statement on a table, whose rows body defines within the WITH clause.
func (b *Binder) bindWrite(target *pg.RangeVar, with *pg.WithClause, body func(*writer, *scope) (plan.Relation, error)) (_ *plan.Write, err error) {
	w := &writer{Binder: b, Write: &plan.Write{Target: b.env.Tables[target]}, alias: target.Alias, defaults: map[int]plan.Expr{}}
	w.Rows, err = b.with(with, nil, func(s *scope) (plan.Relation, error) { return body(w, s) })
	return w.Write, err
}

// scanTarget starts reading the table's own rows.
func (w *writer) scanTarget() (*rangeItem, error) {
	w.Scan = w.scan(w.Target)
	w.Scan.RowID = w.newColumn("row id", sqltype.Of(sqltype.Int8))
	return tableItem(w.Scan, w.alias)
}

// returning binds a RETURNING list, in which the table's name stands for the rows as written.
func (w *writer) returning(nodes []*pg.Node, written []*plan.Column, others []*rangeItem, outer *scope) ([]plan.Projection, error) {
	target, err := tableItem(&plan.Scan{Table: w.Target, Fields: written}, w.alias)
	if err != nil {
		return nil, err
	}
	items := append([]*rangeItem{target}, others...)
	if w.IsMerge {
		items = append(slices.Clone(others), target)
	}
	outputs, err := w.targets(nodes, outer.nest(items...), "RETURNING")
	for _, output := range outputs {
		w.Returning = append(w.Returning, output.Column)
	}
	return outputs, err
}

// applyBranches gives each row to the first branch that takes it. The rows must hold the target's scan.
func (w *writer) applyBranches(rows *plan.Select, branches []branch, returning []*pg.Node, others []*rangeItem, outer *scope) (*plan.Select, error) {
	choice := &plan.Case{Else: integer(0)}
	for i, branch := range branches {
		number := integer(i + 1)
		if branch.action == 0 {
			number = integer(0)
		}
		if branch.when == nil {
			branch.when = constant(sqltype.Bool, true)
		}
		choice.Whens = append(choice.Whens, plan.When{Condition: branch.when, Result: number})
	}
	chosen := w.project("branch", choice)
	rows.Outputs = append(w.carry(rows.From), chosen)

	computed := &plan.Select{From: rows, Where: plan.Predicate(plan.NotEqual, chosen.Column, integer(0)), Outputs: w.carry(rows)}
	written, guarded := make([]*plan.Column, len(w.Target.Columns)), w.guardBranches(branches)
	for i, column := range w.Target.Columns {
		// A deleted row's other values are not read unless they are returned.
		wanted := len(returning) > 0 || slices.Contains(w.Target.Key, i)
		give := func(taken branch) plan.Expr {
			switch {
			case taken.values != nil && taken.values[i] != nil:
				return taken.values[i]
			case taken.values != nil || wanted:
				return w.Scan.Fields[i]
			}
			return &plan.Const{Of: column.Type}
		}
		// The key that a guard names is not among the value's origins.
		value := w.project(column.Name, byBranch(chosen.Column, branches, give))
		value.Expr = byBranch(chosen.Column, guarded, give)
		computed.Outputs, written[i] = append(computed.Outputs, value), value.Column
	}

	if w.IsMerge {
		outer = outer.nest(mergeActionItem(returning, chosen.Column, branches))
	}
	returned, err := w.returning(returning, written, others, outer)
	same, compared := w.compareColumns(branches, written)
	action := w.project("action", byBranch(chosen.Column, branches, func(taken branch) plan.Expr { return w.actionOf(taken, same) }))
	outputs := slices.Concat(plan.Through(written...), returned, compared, []plan.Projection{action}, plan.Through(w.Scan.RowID))
	return &plan.Select{From: computed, Outputs: outputs}, err
}

// carry hands on every column of a relation that holds the target's scan, and the row id.
func (w *writer) carry(from plan.Relation) []plan.Projection {
	columns := from.Columns()
	if !slices.Contains(columns, w.Scan.RowID) {
		columns = append(slices.Clone(columns), w.Scan.RowID)
	}
	return plan.Through(columns...)
}

// byBranch computes for each row what its branch gives.
func byBranch(number *plan.Column, branches []branch, give func(branch) plan.Expr) plan.Expr {
	var whens []plan.When
	for i, branch := range branches {
		if branch.action != 0 {
			whens = append(whens, plan.When{Condition: plan.Predicate(plan.Equal, number, integer(i+1)), Result: give(branch)})
		}
	}
	if len(whens) == 0 {
		return give(branch{})
	}
	last := whens[len(whens)-1].Result
	if whens = slices.DeleteFunc(whens, func(when plan.When) bool { return when.Result == last }); len(whens) == 0 {
		return last
	}
	return &plan.Case{Whens: whens, Else: last}
}

// compareColumns returns, for each column that an update sets, the test that it keeps its value,
// and an output for each test that can be skipped.
func (w *writer) compareColumns(branches []branch, written []*plan.Column) (same []plan.Expr, outputs []plan.Projection) {
	same = make([]plan.Expr, len(written))
	for i, column := range written {
		if !slices.ContainsFunc(branches, func(b branch) bool { return b.action == plan.UpdateRow && b.values[i] != nil }) {
			continue
		}
		if same[i] = plan.Predicate(plan.Identical, column, w.Scan.Fields[i]); !slices.Contains(w.Target.Key, i) {
			comparison := plan.Comparison{Type: column.Of, Skipped: constant(sqltype.Bool, false)}
			same[i] = plan.Predicate(plan.Or, comparison.Skipped, same[i])
			w.Comparisons, outputs = append(w.Comparisons, comparison), append(outputs, w.project("same", same[i]))
		}
	}
	return same, outputs
}

// actionOf tells apart the updates that change nothing, which are not written, and those that change the key.
func (w *writer) actionOf(taken branch, tests []plan.Expr) plan.Expr {
	if taken.action != plan.UpdateRow {
		return integer(taken.action)
	}
	var same, sameKey []plan.Expr
	for i, value := range taken.values {
		if value == nil {
			continue
		}
		same = append(same, tests[i])
		if slices.Contains(w.Target.Key, i) {
			sameKey = append(sameKey, tests[i])
		}
	}
	action := &plan.Case{Whens: []plan.When{{Condition: plan.AllOf(same), Result: integer(plan.KeepRow)}}, Else: integer(plan.UpdateRow)}
	if len(sameKey) > 0 {
		action.Whens = append(action.Whens, plan.When{Condition: not(plan.AllOf(sameKey)), Result: integer(plan.UpdateKey)})
	}
	return action
}

// columnIndex finds the column that an INSERT or a SET names.
func (w *writer) columnIndex(target *pg.ResTarget) (int, error) {
	names := w.Target.ColumnNames()
	index := slices.Index(names, target.Name)
	switch {
	case index < 0:
		missing := errorAt(target.Location, pgerrcode.UndefinedColumn, `column "%s" of relation "%s" does not exist`, target.Name, w.Target.Name.Table)
		if len(target.Indirection) > 0 {
			return 0, missing.WithHint("SET target columns cannot be qualified with the relation name.")
		}
		return 0, missing.Suggest(target.Name, names)
	case len(target.Indirection) > 0:
		return 0, sqlerr.Unsupported("assigning to an element or a field").At(target.Location).WithHint("Assign the whole value.")
	}
	return index, nil
}

// value binds what is stored in a column: an expression, or DEFAULT.
func (w *writer) value(node *pg.Node, index int, s *scope, clause string) (plan.Expr, error) {
	if node.GetSetToDefault() != nil {
		return w.defaultValue(index)
	}
	expr, err := w.expr(node, s, clause)
	if err != nil {
		return nil, err
	}
	stored, err := w.store(expr, index)
	if err != nil {
		return nil, positioned(err, locationOf(node))
	}
	return stored, nil
}

// store converts a value to a column's type. A constant that does not fit is refused at once, any other value by its guard.
func (w *writer) store(value plan.Expr, index int) (plan.Expr, error) {
	column := w.Target.Columns[index]
	stored, err := w.assign(value, column, nowhere)
	if !isMisfit(err) {
		return stored, err
	}
	named := *sqlerr.From(err)
	named.Message += fmt.Sprintf(" in column %s.%s", w.Target.Name, sqltype.QuoteIdent(column.Name))
	if column.Type.Form != sqltype.Padded {
		named.Hint = plan.MisfitHint(column.Type)
	}
	return nil, &named
}

func isMisfit(err error) bool {
	known, ok := errors.AsType[*sqlerr.Error](err)
	return ok && (known.Code == pgerrcode.StringDataRightTruncationDataException || known.Code == pgerrcode.NumericValueOutOfRange)
}

// guardBranches guards the values of each branch. An updated row is named by the key that it had.
func (w *writer) guardBranches(branches []branch) []branch {
	old := make([]plan.Expr, len(w.Scan.Fields))
	for i, field := range w.Scan.Fields {
		old[i] = field
	}
	branches = slices.Clone(branches)
	for i, taken := range branches {
		named := taken.values
		if taken.action == plan.UpdateRow {
			named = old
		}
		branches[i].values = slices.Clone(taken.values)
		for index, value := range taken.values {
			branches[i].values[index] = w.guard(value, index, taken.unchanged, func() []plan.Expr { return w.rowName(named, "A new row") })
		}
	}
	return branches
}

// guard has the assignment in a stored value name its table, column and row if it fails.
func (w *writer) guard(value plan.Expr, index int, unchanged bool, rowName func() []plan.Expr) plan.Expr {
	if row, ok := value.(*plan.Call); ok && row.Func == plan.Row {
		guarded := &plan.Call{Func: plan.Row, Returns: row.Returns}
		for _, field := range row.Args {
			guarded.Args = append(guarded.Args, w.guard(field, index, unchanged, rowName))
		}
		return guarded
	}
	if cast, ok := value.(*plan.Cast); !ok || !cast.Assignment {
		return value
	}
	table, column := constant(sqltype.Text, w.Target.Name.String()), constant(sqltype.Text, sqltype.QuoteIdent(w.Target.Columns[index].Name))
	guarded := &plan.Call{Func: plan.Store, Args: append([]plan.Expr{value, table, column}, rowName()...), Returns: value.Type()}
	if unchanged {
		guarded.Func = plan.StoreUnchanged
	}
	return guarded
}

// rowName tells a row by the table's key, or else by its first column, in words and values by turns.
// If those values are missing or cannot be computed again, it is the other name alone.
func (w *writer) rowName(row []plan.Expr, other string) (pieces []plan.Expr) {
	key, lead := w.Target.Key, "Row with "
	if len(key) == 0 {
		key = []int{0}
	}
	for _, index := range key {
		value := row[index]
		if value == nil || !isRepeatable(value) {
			return []plan.Expr{constant(sqltype.Text, other)}
		}
		// The key may be the very value that does not fit.
		if cast, ok := value.(*plan.Cast); ok && cast.Assignment {
			if value = cast.Arg; cast.To.IsString() {
				value = &plan.Cast{Arg: value, To: sqltype.Of(sqltype.Text)}
			}
		}
		pieces, lead = append(pieces, constant(sqltype.Text, lead+sqltype.QuoteIdent(w.Target.Columns[index].Name)+" = "), value), ", "
	}
	return pieces
}

func isRepeatable(value plan.Expr) bool {
	repeatable := true
	plan.WalkExpr(value, func(part plan.Expr) bool {
		_, subquery := part.(*plan.Subquery)
		call, ok := part.(*plan.Call)
		repeatable = repeatable && !subquery && (!ok || !call.Volatile())
		return repeatable
	})
	return repeatable
}

func (w *writer) defaultValue(index int) (plan.Expr, error) {
	if value, ok := w.defaults[index]; ok {
		return value, nil
	}
	column := w.Target.Columns[index]
	var value plan.Expr = &plan.Const{Of: column.Type}
	if column.Default != "" {
		_, target, err := parseDefault(column.Default)
		if err != nil {
			return nil, err
		}
		if value, err = w.bindDefault(target.Val, column); err != nil {
			// The position would be in the stored text, not in the statement.
			return nil, sqlerr.From(err).At(nowhere)
		}
	}
	w.defaults[index] = value
	return value, nil
}

// fillDefaults completes a new row.
func (w *writer) fillDefaults(row []plan.Expr) (_ []plan.Expr, err error) {
	for i := 0; i < len(row) && err == nil; i++ {
		if row[i] == nil {
			row[i], err = w.defaultValue(i)
		}
	}
	return row, err
}

func integer[T int | plan.Action](value T) *plan.Const { return constant(sqltype.Int4, int64(value)) }
