package dialect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// The field ids that Iceberg reserves for the columns of a position delete file.
const (
	deletedPathField     = 2147483546
	deletedPositionField = 2147483545
	// absentField is read where no column is, since the engine wants at least one.
	absentField = 2147483000
)

// hintedRows is the size from which an input's size matters to the order of joins.
const hintedRows = 1000

// unglobbed makes the engine take a path for one file, whatever characters it has.
var unglobbed = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

// input prints the rows of a relation that are held in files.
func (p *printer) input(relation plan.Relation, input engine.Input) string {
	var rowID *plan.Column
	if scan, ok := relation.(*plan.Scan); ok {
		rowID = scan.RowID
	}
	var columns []*plan.Column
	for _, column := range input.Columns {
		columns = append(columns, column.Column)
	}
	if rowID != nil {
		columns = append(columns, rowID)
	}
	if len(input.Files) == 0 {
		return emptyRows(columns, 0)
	}
	var whole, thinned []int
	for i, file := range input.Files {
		if file.HasDeletes && len(input.Deletes) > 0 {
			thinned = append(thinned, i)
		} else {
			whole = append(whole, i)
		}
	}
	var parts []string
	if len(whole) > 0 {
		parts = append(parts, p.readFiles(input, whole, rowID))
	}
	if len(thinned) > 0 {
		parts = append(parts, p.readFiles(input, thinned, rowID)+withoutDeleted(input, thinned))
	}
	if input.Rows >= hintedRows {
		parts = append(parts, sizeHint(columns, input.Rows))
	}
	return "(" + strings.Join(parts, " UNION ALL ") + ")"
}

// sizeHint prints a query that yields nothing but is estimated at a number of rows. The engine takes
// files read by field id for one row, whatever it is told, and would hash the larger side of a join.
func sizeHint(columns []*plan.Column, rows int64) string {
	nulls := each(columns, func(column *plan.Column) string { return as("NULL", column.Of) })
	return fmt.Sprintf("(SELECT %s FROM range(%d) LIMIT (SELECT 0))", selectList(nulls), rows)
}

// readFiles selects from some of an input's files, given by their indexes.
func (p *printer) readFiles(input engine.Input, files []int, rowID *plan.Column) string {
	var fields, outputs []string
	var ids []int
	for _, column := range input.Columns {
		name, t := fmt.Sprintf("p%d", column.FieldID), column.Column.Of
		if !slices.Contains(ids, column.FieldID) {
			ids, fields = append(ids, column.FieldID), append(fields, parquetField(column.FieldID, name, storedType(t)))
		}
		outputs = append(outputs, p.fromStored(name, t)+" AS "+columnName(column.Column))
	}
	if len(fields) == 0 {
		fields = []string{parquetField(absentField, "absent", "BOOLEAN")}
	}
	if rowID != nil {
		bases := each(files, func(i int) string { return fmt.Sprint(int64(i) << engine.RowIDShift) })
		outputs = append(outputs, "list_extract(CAST("+quote("["+commas(bases)+"]")+" AS BIGINT[]), CAST(file_index AS BIGINT) + 1)"+
			" + file_row_number AS "+columnName(rowID))
	}
	paths := each(files, func(i int) string { return input.Files[i].Path })
	return "SELECT " + selectList(outputs) + " FROM " + readParquet(paths, fields)
}

// withoutDeleted drops the rows that the position delete files name from a read of files.
func withoutDeleted(input engine.Input, files []int) string {
	locations := each(files, func(i int) string { return quote(input.Files[i].Location) })
	deletes := readParquet(input.Deletes, []string{
		parquetField(deletedPathField, "deleted_path", "VARCHAR"),
		parquetField(deletedPositionField, "deleted_row", "BIGINT"),
	})
	return " ANTI JOIN (SELECT deleted_file, deleted_row FROM " + deletes +
		" JOIN (SELECT unnest([" + commas(locations) + "]) AS data_path, CAST(unnest(range(" + fmt.Sprint(len(files)) + ")) AS UBIGINT) AS deleted_file)" +
		" ON deleted_path = data_path) ON file_index = deleted_file AND file_row_number = deleted_row"
}

// readParquet reads files by field id. Statistics leave NaN out, which the engine must be told.
func readParquet(paths, fields []string) string {
	quoted := each(paths, func(path string) string { return quote(unglobbed.Replace(path)) })
	return "read_parquet([" + commas(quoted) + "], schema = MAP {" + commas(fields) + "}, hive_partitioning = false, can_have_nan = true)"
}

func parquetField(id int, name, storedType string) string {
	return fmt.Sprintf("%d: {name: %s, type: %s, default_value: NULL}", id, quote(name), quote(storedType))
}

// storedType is the engine type that a column is read as. A TUPLE takes a struct's fields by position.
func storedType(t sqltype.Type) string {
	switch t.Kind {
	case sqltype.Interval:
		return "VARCHAR"
	case sqltype.Array:
		return storedType(*t.Elem) + "[]"
	case sqltype.Struct:
		return call("TUPLE", each(t.Fields, func(field sqltype.Field) string { return storedType(field.Type) })...)
	}
	return engineType(t)
}

// fromStored turns what was read as storedType into the column's engine type.
func (p *printer) fromStored(sql string, t sqltype.Type) string {
	if t.HoldsKind(sqltype.Struct) {
		sql = as(sql, withIntervalsAsText(t))
	}
	return p.parseIntervals(sql, t)
}

func withIntervalsAsText(t sqltype.Type) sqltype.Type {
	switch t.Kind {
	case sqltype.Interval:
		return textType
	case sqltype.Array:
		return sqltype.ArrayOf(withIntervalsAsText(*t.Elem))
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		t.Fields[i].Type = withIntervalsAsText(field.Type)
	}
	return t
}

func (p *printer) parseIntervals(sql string, t sqltype.Type) string {
	switch {
	case !t.HoldsKind(sqltype.Interval):
		return sql
	case isNested(t):
		return p.mapMembers(sql, t, func(member string, i int) string { return p.parseIntervals(member, memberType(t, i)) })
	}
	return p.fromText(sql, t)
}
