package lake

import (
	"slices"
	"strings"

	"github.com/apache/iceberg-go"

	"github.com/headgatedb/headgate/internal/sqltype"
)

// IcebergType spells the Iceberg type that stores t, such as "decimal(10, 2)" or "list<string>".
func IcebergType(t sqltype.Type) string {
	switch t.Kind {
	case sqltype.Array:
		return "list<" + IcebergType(*t.Elem) + ">"
	case sqltype.Struct:
		members := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			members[i] = sqltype.QuoteIdent(field.Name) + ": " + IcebergType(field.Type)
		}
		return "struct<" + strings.Join(members, ", ") + ">"
	default:
		return primitiveType(t).String()
	}
}

// primitives pairs each Iceberg type with the kinds that it stores. The first is the kind that it
// has where no other was declared. Kinds that are not listed are stored as text.
var primitives = []struct {
	stored iceberg.Type
	kinds  []sqltype.Kind
}{
	{iceberg.BooleanType{}, []sqltype.Kind{sqltype.Bool}},
	{iceberg.Int32Type{}, []sqltype.Kind{sqltype.Int4, sqltype.Int2}},
	{iceberg.Int64Type{}, []sqltype.Kind{sqltype.Int8, sqltype.OID}},
	{iceberg.Float32Type{}, []sqltype.Kind{sqltype.Float4}},
	{iceberg.Float64Type{}, []sqltype.Kind{sqltype.Float8}},
	{iceberg.StringType{}, []sqltype.Kind{sqltype.Text}},
	{iceberg.BinaryType{}, []sqltype.Kind{sqltype.Bytea}},
	{iceberg.DateType{}, []sqltype.Kind{sqltype.Date}},
	{iceberg.TimeType{}, []sqltype.Kind{sqltype.Time}},
	{iceberg.TimestampType{}, []sqltype.Kind{sqltype.Timestamp}},
	{iceberg.TimestampTzType{}, []sqltype.Kind{sqltype.TimestampTZ}},
	{iceberg.UUIDType{}, []sqltype.Kind{sqltype.UUID}},
}

func primitiveType(t sqltype.Type) iceberg.Type {
	if t.IsDecimal() {
		return iceberg.DecimalTypeOf(t.Precision, t.Scale)
	}
	for _, primitive := range primitives {
		if slices.Contains(primitive.kinds, t.Kind) {
			return primitive.stored
		}
	}
	return iceberg.StringType{}
}

// fieldIDs hands out the ids after the one that it holds.
type fieldIDs int

func (ids *fieldIDs) next() int {
	*ids++
	return int(*ids)
}

// storedType returns the Iceberg type of t, with new ids for the fields inside it.
func storedType(t sqltype.Type, ids *fieldIDs) iceberg.Type {
	switch t.Kind {
	case sqltype.Array:
		return &iceberg.ListType{ElementID: ids.next(), Element: storedType(*t.Elem, ids)}
	case sqltype.Struct:
		return &iceberg.StructType{FieldList: storedFields(t.Fields, ids)}
	default:
		return primitiveType(t)
	}
}

// storedFields numbers the fields themselves first, and then those inside them.
func storedFields(fields []sqltype.Field, ids *fieldIDs) []iceberg.NestedField {
	stored := make([]iceberg.NestedField, len(fields))
	for i, field := range fields {
		stored[i] = iceberg.NestedField{ID: ids.next(), Name: field.Name}
	}
	for i, field := range fields {
		stored[i].Type = storedType(field.Type, ids)
	}
	return stored
}

// naturalType returns the SQL type of an Iceberg type for which none was declared, or Unknown.
func naturalType(stored iceberg.Type) sqltype.Type {
	switch stored := stored.(type) {
	case iceberg.DecimalType:
		return sqltype.Decimal(stored.Precision(), stored.Scale())
	case *iceberg.ListType:
		return sqltype.ArrayOf(naturalType(stored.Element))
	case *iceberg.StructType:
		t := sqltype.Of(sqltype.Struct)
		for _, field := range stored.FieldList {
			t.Fields = append(t.Fields, sqltype.Field{Name: field.Name, Type: naturalType(field.Type)})
		}
		return t
	}
	for _, primitive := range primitives {
		if primitive.stored.Equals(stored) {
			return sqltype.Of(primitive.kinds[0])
		}
	}
	return sqltype.Of(sqltype.Unknown)
}

// storedAlike reports whether values of two types are stored in the same way, whatever their fields' names.
func storedAlike(a, b sqltype.Type) bool {
	switch {
	case a.Kind == sqltype.Array || b.Kind == sqltype.Array:
		return a.Kind == b.Kind && storedAlike(*a.Elem, *b.Elem)
	case a.Kind == sqltype.Struct || b.Kind == sqltype.Struct:
		return a.Kind == b.Kind && slices.EqualFunc(a.Fields, b.Fields, func(x, y sqltype.Field) bool { return storedAlike(x.Type, y.Type) })
	default:
		return primitiveType(a).Equals(primitiveType(b))
	}
}
