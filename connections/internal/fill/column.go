package fill

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Column applies on_unrepresentable to one read of a scan. All of the scan's readers share it.
type Column struct {
	config   *connections.Config
	table    *plan.Table
	name     string
	replaced atomic.Int64
}

// NewColumn returns the Column of a read, named after the first field in it.
func NewColumn(config *connections.Config, scan *plan.Scan, read plan.Expr) *Column {
	column := &Column{config: config, table: scan.Table, name: "?column?"}
	if fields := FieldsIn(scan, read); len(fields) > 0 {
		column.name = scan.Table.Columns[fields[0]].Name
	}
	return column
}

// FieldIndex returns which of its table's columns an expression is, or -1.
func FieldIndex(scan *plan.Scan, expr plan.Expr) int {
	column, ok := expr.(*plan.Column)
	if !ok {
		return -1
	}
	return slices.IndexFunc(scan.Fields, func(field *plan.Column) bool { return field.ID == column.ID })
}

// FieldCastToText returns which column an expression casts to text, or -1.
func FieldCastToText(scan *plan.Scan, expr plan.Expr) int {
	if cast, ok := expr.(*plan.Cast); ok && cast.To.Kind == sqltype.Text {
		return FieldIndex(scan, cast.Arg)
	}
	return -1
}

// FieldsIn returns the columns that an expression mentions, each once.
func FieldsIn(scan *plan.Scan, expr plan.Expr) []int {
	var fields []int
	plan.WalkExpr(expr, func(part plan.Expr) bool {
		if i := FieldIndex(scan, part); i >= 0 && !slices.Contains(fields, i) {
			fields = append(fields, i)
		}
		return true
	})
	return fields
}

// Settle appends the misfit's replacement to a vector and counts it, or returns the misfit.
func (c *Column) Settle(vector *sqltype.Vector, misfit *Misfit) error {
	switch mode := c.config.OnUnrepresentable; {
	case misfit.Outgrown != nil:
	case mode == connections.Null:
		c.replaced.Add(1)
		vector.AppendNull()
		return nil
	case mode == connections.Clamp && misfit.Nearest != nil:
		c.replaced.Add(1)
		return vector.Append(misfit.Nearest)
	}
	return misfit
}

// Report tells the request how many values were replaced, if any were.
func (c *Column) Report(request connections.ScanRequest) {
	if count := c.replaced.Load(); count > 0 && request.Replaced != nil {
		request.Replaced(c.name, count)
	}
}

// Refusal words a misfit for the user, and returns any other error unchanged. The row is named by
// terms such as "id = 7" or, if there are none, by its number.
func (c *Column) Refusal(err error, terms []string, rowNumber int64) error {
	misfit, ok := errors.AsType[*Misfit](err)
	if !ok {
		return err
	}
	column := sqltype.QuoteIdent(c.name)
	subject := c.table.Name.String() + "." + column
	if c.table.Kind == plan.RemoteQuery {
		subject = "remote_query column " + column
	}
	row := "Row with " + strings.Join(terms, ", ")
	if len(terms) == 0 {
		row = fmt.Sprintf("Row %d of the result", rowNumber)
	}
	refusal := sqlerr.New(misfit.Code, "cannot store %s = %s as %s", subject, misfit.Value, misfit.As).WithDetail("%s. Nothing was committed.", row)
	if misfit.Outgrown != nil {
		return refusal.WithHint("%s", sqltype.OutgrownHint(column, *misfit.Outgrown))
	}
	remedy, mode := column+"::text", connections.Null
	if misfit.Remedy != nil {
		remedy = misfit.Remedy(column)
	}
	if misfit.Nearest != nil {
		mode = connections.Clamp
	}
	return refusal.WithHint("Use %s, or ALTER CONNECTION %s OPTIONS (on_unrepresentable '%s').", remedy, sqltype.QuoteIdent(c.config.Name), mode)
}
