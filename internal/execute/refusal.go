package execute

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// shownValueBytes is how much of each value an error quotes, as in PostgreSQL.
const shownValueBytes = 64

// refuseUnstorable returns an error for the first value that the table cannot take.
func (l *load) refuseUnstorable(batch *sqltype.Batch) error {
	for i, column := range batch.Columns {
		if row := slices.Index(column.Nulls, true); row >= 0 && l.target.Columns[i].NotNull {
			name := l.target.Columns[i].Name
			return sqlerr.New(pgerrcode.NotNullViolation, `null value in column "%s" of relation "%s" violates not-null constraint`, name, l.target.Name.Table).
				WithDetail("Failing row contains (%s).", l.run.showValues(batch.Columns, row)).
				WithHint("Give %s a value, for example with COALESCE, or leave the row out.", sqltype.QuoteIdent(name))
		}
		if row, found := column.FirstUnstorable(); found {
			return l.unstorable(batch, i, row)
		}
	}
	return nil
}

func (l *load) unstorable(batch *sqltype.Batch, index, row int) error {
	column := batch.Columns[index]
	table, name, option := l.target.Name, l.target.Columns[index].Name, ""
	for _, origin := range l.columns[index].Origins {
		if origin.Table.ConnectionID != "" && origin.Table.Columns[origin.Index].Type.Kind == column.Type.Kind {
			table, name = origin.Table.Name, origin.Table.Columns[origin.Index].Name
			option = fmt.Sprintf(", or ALTER CONNECTION %s OPTIONS (on_unrepresentable 'clamp')", l.run.Txn.FullName(origin.Table.ConnectionID))
		}
	}
	name = sqltype.QuoteIdent(name)
	value := sqltype.QuoteLiteral(l.run.showValues(batch.Columns[index:index+1], row))
	remedy := fmt.Sprintf("NULLIF(%s, %s) or %s::text", name, value, name)
	if column.Children != nil {
		remedy = name + "::text"
	}
	return sqlerr.New(pgerrcode.DatetimeFieldOverflow, "cannot store %s.%s = %s as an Iceberg %s", table, name, value, lake.IcebergType(column.Type)).
		WithDetail("%s. Nothing was committed.", l.nameRow(batch, row)).
		WithHint("Use %s%s.", remedy, option)
}

// nameRow tells a row by the table's key, or else by all its values.
func (l *load) nameRow(batch *sqltype.Batch, row int) string {
	var parts []string
	for _, index := range l.target.Key {
		parts = append(parts, sqltype.QuoteIdent(l.target.Columns[index].Name)+" = "+l.run.showValues(batch.Columns[index:index+1], row))
	}
	if len(parts) == 0 {
		return "Row (" + l.run.showValues(batch.Columns, row) + ")"
	}
	return "Row with " + strings.Join(parts, ", ")
}

func (r *Run) showValues(columns []*sqltype.Vector, row int) string {
	values := make([]string, len(columns))
	for i, column := range columns {
		if values[i] = "null"; !column.IsNull(row) {
			values[i] = string(column.AppendText(nil, row, r.Zone))
		}
		if len(values[i]) > shownValueBytes {
			values[i] = strings.ToValidUTF8(values[i][:shownValueBytes], "") + "..."
		}
	}
	return strings.Join(values, ", ")
}

func keyNames(table *plan.Table) string {
	names := make([]string, len(table.Key))
	for i, index := range table.Key {
		names[i] = sqltype.QuoteIdent(table.Columns[index].Name)
	}
	return strings.Join(names, ", ")
}

// nameOutgrown has the engine name the value, the row and the remedy when a plain numeric does not fit the decimal that
// was chosen for its column. The casts are found where a write builds its rows, under the table's column names.
func nameOutgrown(target *plan.Table, root plan.Relation) {
	if !slices.ContainsFunc(target.Types(), holdsPadded) {
		return
	}
	plan.Walk(root, func(relation plan.Relation) {
		switch r := relation.(type) {
		case *plan.Select:
			row := newRow{}
			for i, output := range r.Outputs {
				row[output.Column.Name] = &r.Outputs[i].Expr
			}
			row.nameOutgrown(target)
		case *plan.Values:
			for _, cells := range r.Rows {
				row := newRow{}
				for i, column := range r.Outputs {
					row[column.Name] = &cells[i]
				}
				row.nameOutgrown(target)
			}
		}
	})
}

func holdsPadded(t sqltype.Type) bool {
	return holdsNumeric(t, func(number sqltype.Type) bool { return number.Form == sqltype.Padded })
}

// newRow holds the place of each column's value.
type newRow map[string]*plan.Expr

func (row newRow) nameOutgrown(target *plan.Table) {
	var name plan.Expr
	for _, column := range target.Columns {
		place := row[column.Name]
		if place == nil || !holdsPadded(column.Type) {
			continue
		}
		*place = mapResults(*place, func(value plan.Expr) plan.Expr {
			if !isPadding(value) {
				return value
			}
			if name == nil {
				name = row.name(target)
			}
			args := []plan.Expr{value, text(sqltype.QuoteIdent(column.Name)), name}
			return &plan.Call{Func: engine.StoreExactly, Args: args, Returns: value.Type()}
		})
	}
}

// name tells a row by the table's key, or else by its first column.
func (row newRow) name(target *plan.Table) plan.Expr {
	key := target.Key
	if len(key) == 0 {
		key = []int{0}
	}
	name, lead := &plan.Call{Func: "concat", Returns: sqltype.Of(sqltype.Text)}, "Row with "
	for _, index := range key {
		column := target.Columns[index].Name
		if row[column] == nil {
			return text("A row of VALUES")
		}
		shown := mapResults(*row[column], func(value plan.Expr) plan.Expr {
			if isPadding(value) {
				value = value.(*plan.Cast).Arg
			}
			return &plan.Cast{Arg: value, To: name.Returns}
		})
		name.Args, lead = append(name.Args, text(lead+sqltype.QuoteIdent(column)+" = "), shown), ", "
	}
	return name
}

func isPadding(expr plan.Expr) bool {
	cast, ok := expr.(*plan.Cast)
	return ok && cast.Assignment && holdsPadded(cast.To)
}

// mapResults changes each result of the CASE that chooses among a write's branches, or else the value itself.
func mapResults(expr plan.Expr, change func(plan.Expr) plan.Expr) plan.Expr {
	choice, ok := expr.(*plan.Case)
	if !ok {
		return change(expr)
	}
	changed := &plan.Case{Whens: slices.Clone(choice.Whens), Else: change(choice.Else)}
	for i, when := range choice.Whens {
		changed.Whens[i].Result = change(when.Result)
	}
	return changed
}

func text(value string) *plan.Const { return &plan.Const{Value: value, Of: sqltype.Of(sqltype.Text)} }
