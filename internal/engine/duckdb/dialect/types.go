package dialect

import (
	"fmt"
	"strconv"

	"github.com/headgatedb/headgate/internal/sqltype"
)

var (
	textType     = sqltype.Of(sqltype.Text)
	plainNumeric = sqltype.Of(sqltype.Numeric)
)

var engineTypes = map[sqltype.Kind]string{
	sqltype.Bool: "BOOLEAN", sqltype.Int2: "SMALLINT", sqltype.Int4: "INTEGER", sqltype.Int8: "BIGINT", sqltype.OID: "BIGINT",
	sqltype.Float4: "FLOAT", sqltype.Float8: "DOUBLE", sqltype.Bytea: "BLOB", sqltype.UUID: "UUID",
	sqltype.Date: "DATE", sqltype.Time: "TIME", sqltype.Timestamp: "TIMESTAMP", sqltype.TimestampTZ: "TIMESTAMPTZ",
	sqltype.Interval: "INTERVAL",
}

// engineType returns the type in which the engine holds t.
func engineType(t sqltype.Type) string {
	switch {
	case t.IsDecimal():
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case t.Kind == sqltype.Array:
		return engineType(*t.Elem) + "[]"
	case t.Kind == sqltype.Struct:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = fieldName(i) + " " + engineType(field.Type)
		}
		return call("STRUCT", fields...)
	case engineTypes[t.Kind] != "":
		return engineTypes[t.Kind]
	}
	return "VARCHAR"
}

func fieldName(i int) string { return "f" + strconv.Itoa(i+1) }

func fieldOf(row string, i int) string { return call("struct_extract", row, quote(fieldName(i))) }

func structOf(fields []string) string {
	named := make([]string, len(fields))
	for i, field := range fields {
		named[i] = fieldName(i) + " := " + field
	}
	return call("struct_pack", named...)
}

// as prints the engine's own cast, which is right only where the value is known to fit.
func as(sql string, t sqltype.Type) string { return "CAST(" + sql + " AS " + engineType(t) + ")" }

func isTextNumeric(t sqltype.Type) bool { return t.Kind == sqltype.Numeric && !t.IsDecimal() }

func isNested(t sqltype.Type) bool { return t.Kind == sqltype.Array || t.Kind == sqltype.Struct }

// memberType returns the type of an array's elements, or of a struct's field.
func memberType(t sqltype.Type, i int) sqltype.Type {
	if t.Kind == sqltype.Array {
		return *t.Elem
	}
	return t.Fields[i].Type
}

// mapMembers rebuilds an array or a struct from its changed members. Every element has the index 0.
func (p *printer) mapMembers(sql string, t sqltype.Type, change func(member string, i int) string) string {
	if t.Kind == sqltype.Array {
		return p.transform(sql, func(element string) string { return change(element, 0) })
	}
	return p.let(sql, func(row string) string {
		fields := make([]string, len(t.Fields))
		for i := range fields {
			fields[i] = change(fieldOf(row, i), i)
		}
		return "CASE WHEN " + row + " IS NOT NULL THEN " + structOf(fields) + " END"
	})
}
