package sqltype

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// kinds holds what pg_type says of each kind but Array.
var kinds = [...]struct {
	name, display string
	oid, arrayOID uint32
	size          int16
}{
	Unknown:     {"unknown", "unknown", 25, 1009, -1},
	Bool:        {"bool", "boolean", 16, 1000, 1},
	Int2:        {"int2", "smallint", 21, 1005, 2},
	Int4:        {"int4", "integer", 23, 1007, 4},
	Int8:        {"int8", "bigint", 20, 1016, 8},
	OID:         {"oid", "oid", 26, 1028, 4},
	Float4:      {"float4", "real", 700, 1021, 4},
	Float8:      {"float8", "double precision", 701, 1022, 8},
	Numeric:     {"numeric", "numeric", 1700, 1231, -1},
	Text:        {"text", "text", 25, 1009, -1},
	Varchar:     {"varchar", "character varying", 1043, 1015, -1},
	Char:        {"bpchar", "character", 1042, 1014, -1},
	Name:        {"name", "name", 19, 1003, 64},
	Bytea:       {"bytea", "bytea", 17, 1001, -1},
	Date:        {"date", "date", 1082, 1182, 4},
	Time:        {"time", "time without time zone", 1083, 1183, 8},
	Timestamp:   {"timestamp", "timestamp without time zone", 1114, 1115, 8},
	TimestampTZ: {"timestamptz", "timestamp with time zone", 1184, 1185, 8},
	Interval:    {"interval", "interval", 1186, 1187, 16},
	UUID:        {"uuid", "uuid", 2950, 2951, 16},
	JSON:        {"json", "json", 114, 199, -1},
	JSONB:       {"jsonb", "jsonb", 3802, 3807, -1},
	Array:       {name: "array", size: -1},
	Struct:      {"record", "record", 2249, 2287, -1},
}

// scalarKinds finds the kinds that a column may have by their pg_type names.
var scalarKinds = func() map[string]Kind {
	byName := map[string]Kind{}
	for kind := Bool; kind < Array; kind++ {
		byName[kinds[kind].name] = kind
	}
	return byName
}()

// unsupportedTypes are PostgreSQL's other built-in types.
var unsupportedTypes = strings.Fields(`aclitem bit box char cid cidr circle datemultirange daterange inet int2vector
	int4multirange int4range int8multirange int8range jsonpath line lseg macaddr macaddr8 money nummultirange numrange
	oidvector path pg_lsn pg_snapshot point polygon record refcursor regclass regcollation regconfig regdictionary
	regnamespace regoper regoperator regproc regprocedure regrole regtype tid timetz tsmultirange tsquery tsrange
	tstzmultirange tstzrange tsvector txid_snapshot unknown varbit void xid xid8 xml`)

const (
	// modifierBias is added to lengths and numeric modifiers in pg_attribute.
	modifierBias         = 4
	maxDeclaredPrecision = 1000
	maxLength            = 10 << 20
	maxFraction          = 6
)

// String returns the type as format_type does.
func (t Type) String() string {
	display := kinds[t.Kind].display
	switch {
	case t.Kind == Array:
		return t.Elem.String() + "[]"
	case t.isDeclaredNumeric():
		return fmt.Sprintf("numeric(%d,%d)", t.Precision, t.Scale)
	case t.Length > 0:
		return fmt.Sprintf("%s(%d)", display, t.Length)
	case t.Fraction != nil:
		first, rest, _ := strings.Cut(display, " ")
		return fmt.Sprintf("%s(%d) %s", first, *t.Fraction, rest)
	}
	return display
}

func (t Type) isDeclaredNumeric() bool {
	return t.Kind == Numeric && t.Precision > 0 && t.Form == Declared
}

// OID returns the type's pg_type OID. Struct is record, and Unknown is text.
func (t Type) OID() uint32 {
	switch {
	case t.Kind != Array:
		return kinds[t.Kind].oid
	case t.Elem.Kind == Array:
		return t.Elem.OID()
	}
	return kinds[t.Elem.Kind].arrayOID
}

// Modifier returns the type's atttypmod, or -1.
func (t Type) Modifier() int32 {
	switch {
	case t.Kind == Array:
		return t.Elem.Modifier()
	case t.isDeclaredNumeric():
		return int32(t.Precision<<16|t.Scale) + modifierBias
	case t.Length > 0:
		return int32(t.Length) + modifierBias
	case t.Fraction != nil:
		return int32(*t.Fraction)
	}
	return -1
}

// Size returns the type's typlen, which is -1 where it varies.
func (t Type) Size() int16 { return kinds[t.Kind].size }

// FromOID returns a built-in scalar type or an array of one. A numeric whose scale is negative or
// above its precision becomes the narrowest decimal that holds its values.
func FromOID(oid uint32, modifier int32) (Type, bool) {
	for kind := Bool; kind < Array; kind++ {
		switch oid {
		case kinds[kind].oid:
			return withModifier(kind, int(modifier)), true
		case kinds[kind].arrayOID:
			return ArrayOf(withModifier(kind, int(modifier))), true
		}
	}
	return Type{}, false
}

func withModifier(kind Kind, modifier int) Type {
	t := Of(kind)
	switch {
	case kind == Numeric && modifier >= modifierBias:
		// The scale is a signed number of 11 bits.
		precision, scale := (modifier-modifierBias)>>16, ((modifier-modifierBias)&0x7ff^0x400)-0x400
		return Decimal(max(precision, precision-scale, scale), max(scale, 0))
	case (kind == Varchar || kind == Char) && modifier > modifierBias:
		t.Length = modifier - modifierBias
	case kind.hasFraction() && modifier >= 0:
		t.Fraction = new(min(modifier, maxFraction))
	}
	return t
}

func (k Kind) hasFraction() bool { return k == Time || k == Timestamp || k == TimestampTZ }

// Lookup returns a type by its pg_type name, such as int4, bpchar or _text, with the modifiers written after it.
func Lookup(name string, modifiers []int) (Type, error) {
	elementName, isArray := strings.CutPrefix(name, "_")
	kind, known := scalarKinds[elementName]
	switch {
	case slices.Contains(unsupportedTypes, elementName):
		return Type{}, sqlerr.Unsupported("type %s", name)
	case !known:
		return Type{}, sqlerr.New(pgerrcode.UndefinedObject, `type "%s" does not exist`, name).
			Suggest(name, append(slices.Sorted(maps.Keys(scalarKinds)), "integer", "bigint", "smallint", "boolean", "decimal"))
	}
	t, err := declare(kind, modifiers)
	if isArray {
		t = ArrayOf(t)
	}
	return t, err
}

func declare(kind Kind, modifiers []int) (Type, error) {
	switch {
	case len(modifiers) == 0:
		return Of(kind), nil
	case kind == Numeric:
		return declareNumeric(modifiers)
	case kind == Interval:
		return Type{}, sqlerr.Unsupported("an interval type with fields or a precision").WithHint("Use plain interval.")
	case kind != Varchar && kind != Char && !kind.hasFraction():
		return Type{}, sqlerr.New(pgerrcode.SyntaxError, `type modifier is not allowed for type "%s"`, kinds[kind].name)
	case len(modifiers) > 1:
		return Type{}, errModifier("invalid type modifier")
	case kind.hasFraction() && modifiers[0] < 0:
		return Type{}, errModifier("%s(%d) precision must not be negative", strings.ToUpper(kinds[kind].name), modifiers[0])
	case kind.hasFraction():
		return withModifier(kind, modifiers[0]), nil
	}
	name := strings.TrimPrefix(kinds[kind].name, "bp")
	switch length := modifiers[0]; {
	case length < 1:
		return Type{}, errModifier("length for type %s must be at least 1", name)
	case length > maxLength:
		return Type{}, errModifier("length for type %s cannot exceed %d", name, maxLength)
	}
	return Type{Kind: kind, Length: modifiers[0]}, nil
}

func declareNumeric(modifiers []int) (Type, error) {
	precision, scale := modifiers[0], 0
	if len(modifiers) > 1 {
		scale = modifiers[1]
	}
	switch {
	case len(modifiers) > 2:
		return Type{}, errModifier("invalid NUMERIC type modifier")
	case precision < 1 || precision > maxDeclaredPrecision:
		return Type{}, errModifier("NUMERIC precision %d must be between 1 and %d", precision, maxDeclaredPrecision)
	case scale < -maxDeclaredPrecision || scale > maxDeclaredPrecision:
		return Type{}, errModifier("NUMERIC scale %d must be between %d and %d", scale, -maxDeclaredPrecision, maxDeclaredPrecision)
	case scale < 0 || scale > precision:
		return Type{}, sqlerr.Unsupported("a numeric scale that is negative or above the precision").
			WithHint("Use numeric(%d,%d), with round() where needed.", max(precision-scale, scale), max(scale, 0))
	}
	return Decimal(precision, scale), nil
}

func errModifier(format string, args ...any) error {
	return sqlerr.New(pgerrcode.InvalidParameterValue, format, args...)
}
