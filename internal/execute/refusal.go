package execute

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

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
