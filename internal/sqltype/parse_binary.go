package sqltype

import (
	"encoding/binary"
	"math"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype/datetime"
	"github.com/headgatedb/headgate/internal/sqltype/numeric"
)

var (
	errShortData    = sqlerr.New(pgerrcode.ProtocolViolation, "insufficient data left in message")
	errTrailingData = errBinary("incorrect binary data format")
)

func errBinary(format string, args ...any) error {
	return sqlerr.New(pgerrcode.InvalidBinaryRepresentation, format, args...)
}

// ParseBinary is a type's receive function. Modifiers apply as on assignment.
func ParseBinary(t Type, data []byte) (Value, error) {
	switch t.Kind {
	case Unknown, Text, Varchar, Char, JSON:
		return ParseText(t, string(data), nil)
	case Name:
		if len(data) > MaxNameBytes {
			return nil, sqlerr.New(pgerrcode.NameTooLong, "identifier too long")
		}
		return ParseText(t, string(data), nil)
	case JSONB:
		if len(data) == 0 {
			return nil, errShortData
		}
		if data[0] != jsonbVersion {
			return nil, errBinary("unsupported jsonb version number %d", data[0])
		}
		return ParseText(t, string(data[1:]), nil)
	case Bytea:
		return string(data), nil
	case Numeric:
		var wire numeric.Wire
		if err := wire.Read(data); err != nil {
			return nil, err
		}
		return parseText(t, string(wire.AppendText(nil)), true, nil)
	case Array:
		return boxed(parseArrayBinary(*t.Elem, &binaryReader{rest: data}))
	case Struct:
		return boxed(parseRecordBinary(t.Fields, &binaryReader{rest: data}))
	}
	value, err := parseFixedSize(t, data)
	if err != nil {
		return nil, err
	}
	return applyModifiers(t, value, true)
}

func parseFixedSize(t Type, data []byte) (Value, error) {
	switch size := int(t.Size()); {
	case len(data) < size:
		return nil, errShortData
	case len(data) > size:
		return nil, errTrailingData
	}
	// integer is the first eight bytes at most, with their sign.
	integer := int64(int8(data[0]))
	for _, next := range data[1:min(len(data), 8)] {
		integer = integer<<8 | int64(next)
	}
	switch t.Kind {
	case Bool:
		return integer != 0, nil
	case OID:
		return int64(uint32(integer)), nil
	case Float4:
		return float64(math.Float32frombits(uint32(integer))), nil
	case Float8:
		return math.Float64frombits(uint64(integer)), nil
	case Date:
		return fromWireEpoch(integer, epochDays, DateInfinity, datetime.IsFiniteDate, errDateRange)
	case Timestamp, TimestampTZ:
		return fromWireEpoch(integer, epochMicros, TimestampInfinity, datetime.IsFiniteTimestamp, datetime.ErrTimestampRange)
	case Time:
		if integer < 0 || integer > EndOfDay {
			return nil, sqlerr.New(pgerrcode.DatetimeFieldOverflow, "time out of range")
		}
	case Interval:
		days, months := binary.BigEndian.Uint32(data[8:]), binary.BigEndian.Uint32(data[12:])
		return datetime.Interval{Months: int32(months), Days: int32(days), Micros: integer}.String(), nil
	case UUID:
		return string(data), nil
	}
	return integer, nil
}

var errDateRange = sqlerr.New(pgerrcode.DatetimeFieldOverflow, "date out of range")

func fromWireEpoch(value, epoch, infinity int64, isFinite func(int64) bool, outOfRange error) (int64, error) {
	switch {
	case value == infinity:
		return infinity, nil
	case value == -infinity-1:
		return -infinity, nil
	case value > infinity-epoch || !isFinite(value+epoch):
		return 0, outOfRange
	}
	return value + epoch, nil
}

// binaryReader takes apart an array or a record. After data runs out it reads zeros and sets short.
type binaryReader struct {
	rest  []byte
	short bool
}

func (r *binaryReader) int32() int {
	if len(r.rest) < 4 {
		r.short = true
		return 0
	}
	value := int32(binary.BigEndian.Uint32(r.rest))
	r.rest = r.rest[4:]
	return int(value)
}

// value reads a length and so many bytes.
func (r *binaryReader) value(t Type) (Value, error) {
	length := r.int32()
	switch {
	case r.short:
		return nil, errShortData
	case length == -1:
		return nil, nil
	case length < 0 || length > len(r.rest):
		return nil, errBinary("insufficient data left in message")
	}
	data := r.rest[:length]
	r.rest = r.rest[length:]
	return ParseBinary(t, data)
}

// checkOID refuses another built-in type. Other OIDs differ between servers, so they prove nothing.
func checkOID(oid int, t Type) error {
	const firstGeneratedOID = 10000
	if sent := uint32(oid); sent < firstGeneratedOID && sent != t.OID() {
		return sqlerr.New(pgerrcode.DatatypeMismatch, "binary data has type %d instead of expected %d (%s)", sent, t.OID(), t)
	}
	return nil
}

func (r *binaryReader) arrayLength(elem Type) (int, error) {
	const maxDimensions, maxElements = 6, 1<<27 - 1
	dimensions, flags, oid := r.int32(), r.int32(), r.int32()
	length, lowerBound := 0, 1
	if dimensions == 1 {
		length, lowerBound = r.int32(), r.int32()
	}
	switch {
	case r.short:
		return 0, errShortData
	case dimensions < 0:
		return 0, errBinary("invalid number of dimensions: %d", dimensions)
	case dimensions > maxDimensions, length < 0, length > maxElements:
		return 0, sqlerr.New(pgerrcode.ProgramLimitExceeded, "array size exceeds the maximum allowed (%d)", maxElements)
	case flags != 0 && flags != 1:
		return 0, errBinary("invalid array flags")
	case dimensions > 1:
		return 0, errDimensions
	case lowerBound != 1 && length > 0:
		return 0, errLowerBound
	}
	return length, checkOID(oid, elem)
}

func parseArrayBinary(elem Type, r *binaryReader) ([]Value, error) {
	var array arrayBuilder
	length, err := r.arrayLength(elem)
	for i := 0; i < length && err == nil; i++ {
		err = array.add(r.value(elem))
	}
	if err == nil && len(r.rest) > 0 {
		err = errTrailingData
	}
	return array.value(), err
}

func parseRecordBinary(fields []Field, r *binaryReader) ([]Value, error) {
	if count := r.int32(); r.short {
		return nil, errShortData
	} else if count != len(fields) {
		return nil, sqlerr.New(pgerrcode.DatatypeMismatch, "wrong number of columns: %d, expected %d", count, len(fields))
	}
	values := make([]Value, len(fields))
	for i, field := range fields {
		err := checkOID(r.int32(), field.Type)
		if err == nil {
			values[i], err = r.value(field.Type)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(r.rest) > 0 {
		return nil, errTrailingData
	}
	return values, nil
}
