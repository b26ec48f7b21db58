package sqltype

import "math"

// Value is one SQL value. Its Go type follows from its SQL type:
//
//	nil      NULL
//	bool     Bool
//	int64    the integers; Date in days and the timestamps in microseconds since 1970; Time since midnight
//	float64  Float4 and Float8
//	string   Bytea and UUID as raw bytes; Numeric, Interval and every other kind as PostgreSQL's text
//	[]Value  the elements of an Array, the fields of a Struct
type Value = any

// Values that PostgreSQL and the engine hold but Iceberg does not. Negated, the first two are -infinity.
const (
	DateInfinity      = math.MaxInt32
	TimestampInfinity = math.MaxInt64
	EndOfDay          = 24 * 60 * 60 * 1_000_000 // time '24:00'
)
