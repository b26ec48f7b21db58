package lake

import (
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// maxColumns is PostgreSQL's limit.
const maxColumns = 1600

// checkShape refuses columns that an Iceberg table could not hold or tell apart.
func checkShape(shape plan.Shape) error {
	if len(shape.Columns) == 0 {
		return sqlerr.Unsupported("a table without columns").WithHint("Give the table at least one column.")
	}
	if len(shape.Columns) > maxColumns {
		return sqlerr.New(pgerrcode.TooManyColumns, "tables can have at most %d columns", maxColumns).
			WithHint("Split the columns over several tables.")
	}
	names := dottedNames{}
	for _, column := range shape.Columns {
		if err := names.add(column.Name, sqltype.QuoteIdent(column.Name), column.Type); err != nil {
			return err
		}
	}
	return nil
}

// dottedNames maps the name by which Iceberg knows each field, nested ones too, to its SQL spelling.
type dottedNames map[string]string

func (names dottedNames) add(dotted, spelt string, t sqltype.Type) error {
	switch other, taken := names[dotted]; {
	case dotted == "":
		return sqlerr.New(pgerrcode.InvalidName, "a column of an Iceberg table must have a name").WithHint("Name it with AS.")
	case taken && other == spelt:
		return sqlerr.New(pgerrcode.DuplicateColumn, `column "%s" specified more than once`, dotted).WithHint("Rename one of them with AS.")
	case taken:
		return sqlerr.New(pgerrcode.DuplicateColumn, "columns %s and %s cannot be in one Iceberg table", other, spelt).
			WithDetail(`Iceberg knows both as "%s".`, dotted).WithHint("Rename one of them with AS.")
	case t.Kind == sqltype.Struct && len(t.Fields) == 0:
		return sqlerr.Unsupported("column %s of a composite type without fields", spelt).WithHint("Leave it out, or cast it to text.")
	}
	names[dotted] = spelt
	if t.Kind == sqltype.Array {
		return names.add(dotted+".element", spelt+"[]", *t.Elem)
	}
	for _, field := range t.Fields {
		if err := names.add(dotted+"."+field.Name, spelt+"."+sqltype.QuoteIdent(field.Name), field.Type); err != nil {
			return err
		}
	}
	return nil
}
