package dialect

import (
	"encoding/hex"
	"strings"
	"time"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func (p *printer) values(values *plan.Values) string {
	names := each(values.Outputs, columnName)
	if len(values.Rows) == 0 || len(names) == 0 {
		return emptyRows(values.Outputs, len(values.Rows))
	}
	if len(values.Rows) > longList {
		if columns, ok := p.packedColumns(values); ok {
			return "(SELECT " + commas(columns) + ")"
		}
	}
	rows := each(values.Rows, func(row []plan.Expr) string { return "(" + commas(p.exprs(row)) + ")" })
	return "(VALUES " + commas(rows) + ") AS " + call(p.newName(), names...)
}

// packedColumns prints a table of constants by column. The engine zips the unnests of one select list.
func (p *printer) packedColumns(values *plan.Values) ([]string, bool) {
	columns, cells := make([]string, len(values.Outputs)), make([]plan.Expr, len(values.Rows))
	for j, column := range values.Outputs {
		for i, row := range values.Rows {
			cells[i] = row[j]
		}
		list, ok := p.packed(cells, column.Of)
		if !ok {
			return nil, false
		}
		columns[j] = list + " AS " + columnName(column)
	}
	return columns, true
}

// packed prints scalar constants as an expression that yields a row for each. They travel in
// hexadecimal, so that none can be taken for the separator or for the mark of NULL.
func (p *printer) packed(constants []plan.Expr, t sqltype.Type) (string, bool) {
	items := make([]string, len(constants))
	for i, expr := range constants {
		c, ok := expr.(*plan.Const)
		switch {
		case !ok || isNested(t):
			return "", false
		case c.Value == nil:
			items[i] = "-"
		default:
			items[i] = hex.EncodeToString([]byte(sqltype.FormatText(c.Of, c.Value, time.UTC)))
		}
	}
	list := p.transform(call("string_split", quote(strings.Join(items, ",")), "','"), func(item string) string {
		return p.fromText("decode(unhex(nullif("+item+", '-')))", t)
	})
	return call("unnest", list), true
}
