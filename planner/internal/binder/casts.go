package binder

import (
	"slices"

	"github.com/headgatedb/headgate/internal/sqltype"
)

// castContext says how plainly a statement must ask for a cast.
type castContext uint8

const (
	implicitCast castContext = iota
	assignmentCast
	explicitCast
	noCast
)

type kinds = []sqltype.Kind

// numberLadder is in the order in which one number becomes another unasked. The way down takes an assignment.
var numberLadder = kinds{sqltype.Int2, sqltype.Int4, sqltype.Int8, sqltype.Numeric, sqltype.Float4, sqltype.Float8}

// casts lists the casts other than those among numbers, and those that any type has to and from a string.
var casts = []struct {
	context  castContext
	from, to kinds
}{
	{implicitCast, kinds{sqltype.Int2, sqltype.Int4, sqltype.Int8}, kinds{sqltype.OID}},
	{implicitCast, kinds{sqltype.Text, sqltype.Varchar, sqltype.Char}, kinds{sqltype.Text, sqltype.Varchar, sqltype.Char, sqltype.Name}},
	{implicitCast, kinds{sqltype.Name}, kinds{sqltype.Text}},
	{implicitCast, kinds{sqltype.Date, sqltype.Timestamp}, kinds{sqltype.Timestamp, sqltype.TimestampTZ}},
	{implicitCast, kinds{sqltype.Time}, kinds{sqltype.Interval}},
	{assignmentCast, kinds{sqltype.OID}, kinds{sqltype.Int4, sqltype.Int8}},
	{assignmentCast, kinds{sqltype.Timestamp, sqltype.TimestampTZ}, kinds{sqltype.Date, sqltype.Time, sqltype.Timestamp}},
	{assignmentCast, kinds{sqltype.Interval}, kinds{sqltype.Time}},
	{assignmentCast, kinds{sqltype.JSON, sqltype.JSONB}, kinds{sqltype.JSON, sqltype.JSONB}},
	{explicitCast, kinds{sqltype.Int4, sqltype.Bool}, kinds{sqltype.Int4, sqltype.Bool}},
	{explicitCast, kinds{sqltype.JSONB}, append(kinds{sqltype.Bool}, numberLadder...)},
}

// castBetween returns the weakest context in which one type becomes another.
func castBetween(from, to sqltype.Type) castContext {
	switch {
	case from.Kind == sqltype.Array && to.Kind == sqltype.Array:
		return castBetween(*from.Elem, *to.Elem)
	case from.Kind == sqltype.Struct && to.Kind == sqltype.Struct:
		return castBetweenFields(from.Fields, to.Fields)
	case from.Kind == to.Kind, from.Kind == sqltype.Unknown:
		return implicitCast
	}
	if low, high := slices.Index(numberLadder, from.Kind), slices.Index(numberLadder, to.Kind); low >= 0 && high >= 0 {
		if low < high {
			return implicitCast
		}
		return assignmentCast
	}
	for _, cast := range casts {
		if slices.Contains(cast.from, from.Kind) && slices.Contains(cast.to, to.Kind) {
			return cast.context
		}
	}
	switch {
	case to.IsString():
		return assignmentCast
	case from.IsString():
		return explicitCast
	}
	return noCast
}

func castBetweenFields(from, to []sqltype.Field) castContext {
	if len(from) != len(to) {
		return noCast
	}
	context := implicitCast
	for i := range from {
		context = max(context, castBetween(from[i].Type, to[i].Type))
	}
	return context
}

func isImplicit(from, to sqltype.Type) bool { return castBetween(from, to) == implicitCast }
