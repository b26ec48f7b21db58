package duckdb

import (
	capi "github.com/duckdb/duckdb-go-bindings"
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

var typeIDs = map[sqltype.Kind]capi.Type{
	sqltype.Bool:        capi.TypeBoolean,
	sqltype.Int2:        capi.TypeSmallInt,
	sqltype.Int4:        capi.TypeInteger,
	sqltype.Int8:        capi.TypeBigInt,
	sqltype.OID:         capi.TypeBigInt,
	sqltype.Float4:      capi.TypeFloat,
	sqltype.Float8:      capi.TypeDouble,
	sqltype.Bytea:       capi.TypeBlob,
	sqltype.Date:        capi.TypeDate,
	sqltype.Time:        capi.TypeTime,
	sqltype.Timestamp:   capi.TypeTimestamp,
	sqltype.TimestampTZ: capi.TypeTimestampTZ,
	sqltype.Interval:    capi.TypeInterval,
	sqltype.UUID:        capi.TypeUUID,
	sqltype.Array:       capi.TypeList,
	sqltype.Struct:      capi.TypeStruct,
}

// typeID returns the engine's type for t. Whatever has none of its own is text.
func typeID(t sqltype.Type) capi.Type {
	if id, ok := typeIDs[t.Kind]; ok {
		return id
	}
	if t.IsDecimal() {
		return capi.TypeDecimal
	}
	return capi.TypeVarchar
}

// checkColumns makes sure that a result's memory is laid out as readChunk will read it.
func checkColumns(result *capi.Result, types []sqltype.Type) error {
	if count := int(capi.ColumnCount(result)); len(types) > 0 && count != len(types) {
		return sqlerr.New(pgerrcode.InternalError, "the query engine returned %d columns instead of %d", count, len(types))
	}
	for i, t := range types {
		if !matches(capi.ColumnLogicalType(result, capi.IdxT(i)), t) {
			return sqlerr.New(pgerrcode.InternalError, "the query engine did not return column %d as %s", i+1, t)
		}
	}
	return nil
}

// matches reports whether actual is the engine's type for t, and frees it.
func matches(actual capi.LogicalType, t sqltype.Type) bool {
	defer capi.DestroyLogicalType(&actual)
	switch id := capi.GetTypeId(actual); {
	case id != typeID(t):
		return false
	case id == capi.TypeDecimal:
		return int(capi.DecimalWidth(actual)) == t.Precision && int(capi.DecimalScale(actual)) == t.Scale
	case id == capi.TypeList:
		return matches(capi.ListTypeChildType(actual), *t.Elem)
	case id == capi.TypeStruct && int(capi.StructTypeChildCount(actual)) != len(t.Fields):
		return false
	}
	for i, field := range t.Fields {
		if !matches(capi.StructTypeChildType(actual, capi.IdxT(i)), field.Type) {
			return false
		}
	}
	return true
}
