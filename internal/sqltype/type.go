// Package sqltype holds PostgreSQL's types as the gateway knows them: their names, their values
// singly and in column buffers, and their text and binary forms.
package sqltype

import "slices"

// Kind is a type without its modifiers.
type Kind uint8

// The kinds. Unknown is the type of a quoted literal, NULL or parameter that no context has typed yet.
const (
	Unknown Kind = iota
	Bool
	Int2
	Int4
	Int8
	OID
	Float4
	Float8
	Numeric
	Text
	Varchar
	Char
	Name
	Bytea
	Date
	Time
	Timestamp
	TimestampTZ
	Interval
	UUID
	JSON
	JSONB
	Array
	Struct
)

// MaxPrecision is the most digits that a fixed-point decimal holds, in Iceberg and in the engine.
const MaxPrecision = 38

// NumericForm says what a numeric's Precision and Scale mean.
type NumericForm uint8

const (
	// Declared is numeric(p,s) as a user wrote it: assignment rounds to Scale.
	Declared NumericForm = iota
	// Computed is plain numeric whose every value has exactly Scale decimals, such as a literal or a sum.
	Computed
	// Padded is plain numeric kept at Scale decimals. Trailing zeros are padding and are not shown,
	// and a value that does not fit is refused, never rounded.
	Padded
)

// Type is a SQL type. Compare with Equal.
type Type struct {
	Kind Kind

	// Precision and Scale belong to Numeric, with 0 <= Scale <= Precision. A Precision of 0 is plain
	// numeric with a scale for each value; it and any beyond MaxPrecision are held as exact text.
	Precision, Scale int
	Form             NumericForm

	// Length is the n of varchar(n) and char(n), or 0.
	Length int
	// Fraction is the n of time(n), timestamp(n) and timestamptz(n), where one was given.
	Fraction *int

	Elem   *Type   // Array: one dimension, counted from 1
	Fields []Field // Struct
}

// Field is a named member of a struct or a row.
type Field struct {
	Name string
	Type Type
}

// Of returns the type of a kind with no modifiers.
func Of(kind Kind) Type { return Type{Kind: kind} }

// Decimal returns numeric(precision, scale).
func Decimal(precision, scale int) Type {
	return Type{Kind: Numeric, Precision: precision, Scale: scale}
}

// ArrayOf returns elem[].
func ArrayOf(elem Type) Type { return Type{Kind: Array, Elem: &elem} }

// IsDecimal reports whether t is a numeric held as a scaled integer.
func (t Type) IsDecimal() bool {
	return t.Kind == Numeric && t.Precision > 0 && t.Precision <= MaxPrecision
}

// IsInteger reports whether t is smallint, integer or bigint.
func (t Type) IsInteger() bool { return t.Kind == Int2 || t.Kind == Int4 || t.Kind == Int8 }

// IsFloat reports whether t is real or double precision.
func (t Type) IsFloat() bool { return t.Kind.isFloat() }

// Holds reports whether t, or an element or field of it at any depth, passes a test.
func (t Type) Holds(test func(Type) bool) bool {
	return test(t) || (t.Elem != nil && t.Elem.Holds(test)) ||
		slices.ContainsFunc(t.Fields, func(field Field) bool { return field.Type.Holds(test) })
}

// HoldsKind reports whether t is or contains one of some kinds.
func (t Type) HoldsKind(kinds ...Kind) bool {
	return t.Holds(func(part Type) bool { return slices.Contains(kinds, part.Kind) })
}

// IsString reports whether t is one of the character types.
func (t Type) IsString() bool {
	return t.Kind == Text || t.Kind == Varchar || t.Kind == Char || t.Kind == Name
}

// Equal reports whether two types agree in kind and in every modifier.
func (t Type) Equal(other Type) bool {
	if t.Kind != other.Kind || t.Precision != other.Precision || t.Scale != other.Scale ||
		t.Form != other.Form || t.Length != other.Length || (t.Fraction == nil) != (other.Fraction == nil) {
		return false
	}
	if t.Fraction != nil && *t.Fraction != *other.Fraction {
		return false
	}
	if t.Kind == Array {
		return t.Elem.Equal(*other.Elem)
	}
	return slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool {
		return a.Name == b.Name && a.Type.Equal(b.Type)
	})
}
