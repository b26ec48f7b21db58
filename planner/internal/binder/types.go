package binder

import (
	"strconv"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// category is a family of types among which PostgreSQL looks for a common one.
type category uint8

const (
	others category = iota
	booleans
	numbers
	texts
	dateTimes
	timespans
	arrays
	records
	pseudoTypes
)

var categories = map[sqltype.Kind]category{
	sqltype.Bool: booleans,
	sqltype.Int2: numbers, sqltype.Int4: numbers, sqltype.Int8: numbers, sqltype.OID: numbers,
	sqltype.Float4: numbers, sqltype.Float8: numbers, sqltype.Numeric: numbers,
	sqltype.Text: texts, sqltype.Varchar: texts, sqltype.Char: texts, sqltype.Name: texts,
	sqltype.Date: dateTimes, sqltype.Time: dateTimes, sqltype.Timestamp: dateTimes, sqltype.TimestampTZ: dateTimes,
	sqltype.Interval: timespans, sqltype.Array: arrays, sqltype.Struct: records,
}

// preferred are the types that win a tie within their category.
var preferred = map[sqltype.Kind]bool{
	sqltype.Bool: true, sqltype.Float8: true, sqltype.OID: true, sqltype.Text: true, sqltype.TimestampTZ: true, sqltype.Interval: true,
}

func categoryOf(t sqltype.Type) category { return categories[t.Kind] }

// baseType returns a type without its modifiers. A numeric becomes one that is held as text.
func baseType(t sqltype.Type) sqltype.Type {
	switch t.Kind {
	case sqltype.Array:
		return sqltype.ArrayOf(baseType(*t.Elem))
	case sqltype.Struct:
		return t
	}
	return sqltype.Of(t.Kind)
}

// resultType returns a type as a function returns it: held as before, but with no modifiers to show.
func resultType(t sqltype.Type) sqltype.Type {
	switch {
	case t.Kind == sqltype.Array:
		return sqltype.ArrayOf(resultType(*t.Elem))
	case !t.IsDecimal():
		return baseType(t)
	case t.Form == sqltype.Declared:
		t.Form = sqltype.Computed
	}
	return t
}

// typeLabel names a type in an error.
func typeLabel(t sqltype.Type) string {
	switch t.Kind {
	case sqltype.Unknown:
		return "unknown"
	case sqltype.Char:
		return "character"
	}
	return baseType(t).String()
}

func checkEquality(t sqltype.Type) error {
	if t.HoldsKind(sqltype.JSON) {
		return sqlerr.New(pgerrcode.UndefinedFunction, "could not identify an equality operator for type %s", typeLabel(t)).
			WithHint("Cast it to jsonb or text.")
	}
	return nil
}

func checkOrdering(t sqltype.Type) error {
	switch {
	case t.HoldsKind(sqltype.JSON):
		return sqlerr.New(pgerrcode.UndefinedFunction, "could not identify an ordering operator for type %s", typeLabel(t)).
			WithHint("Cast it to text.")
	case t.HoldsKind(sqltype.JSONB):
		return sqlerr.Unsupported("ordering by jsonb").WithHint("Cast it to text, or extract a value with ->>.")
	}
	return nil
}

// typeName resolves the name of a type.
func typeName(name *pg.TypeName) (sqltype.Type, error) {
	if name.Setof || name.PctType {
		return sqltype.Type{}, sqlerr.Unsupported("SETOF or %%TYPE").At(name.Location)
	}
	modifiers, err := mapAll(name.Typmods, func(node *pg.Node) (int, error) {
		if integer := node.GetAConst().GetIval(); integer != nil {
			return int(integer.Ival), nil
		}
		if n, err := strconv.Atoi(node.GetAConst().GetSval().GetSval()); err == nil {
			return n, nil
		}
		return 0, errorAt(name.Location, pgerrcode.SyntaxError, "type modifiers must be integer constants")
	})
	if err != nil {
		return sqltype.Type{}, err
	}
	t, err := sqltype.Lookup(builtinName(name.Names), modifiers)
	if err != nil {
		return t, positioned(err, name.Location)
	}
	if len(name.ArrayBounds) > 0 && t.Kind != sqltype.Array {
		t = sqltype.ArrayOf(t)
	}
	return t, nil
}
