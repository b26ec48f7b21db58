package sqltype

import (
	"encoding/binary"
	"math"

	"github.com/headgatedb/headgate/internal/sqltype/datetime"
	"github.com/headgatedb/headgate/internal/sqltype/numeric"
)

const (
	jsonbVersion = 1
	// The binary forms count from the year 2000, and have the extreme integers as their infinities.
	epochDays   = datetime.PostgresEpoch
	epochMicros = epochDays * datetime.Day
)

// AppendBinary appends a row in the wire's binary format, without its length. NULL appends nothing.
func (v *Vector) AppendBinary(dst []byte, row int) []byte {
	if v.IsNull(row) {
		return dst
	}
	switch v.Type.Kind {
	case Bool:
		if v.Bools[row] {
			return append(dst, 1)
		}
		return append(dst, 0)
	case Int2:
		return binary.BigEndian.AppendUint16(dst, uint16(v.Int32s[row]))
	case Int4, OID:
		return appendInt32(dst, int(v.integer(row)))
	case Int8, Time:
		return binary.BigEndian.AppendUint64(dst, uint64(v.Int64s[row]))
	case Float4:
		return binary.BigEndian.AppendUint32(dst, math.Float32bits(v.Float32s[row]))
	case Float8:
		return binary.BigEndian.AppendUint64(dst, math.Float64bits(v.Float64s[row]))
	case Date:
		return appendInt32(dst, int(toWireEpoch(v.integer(row), epochDays, DateInfinity)))
	case Timestamp, TimestampTZ:
		return binary.BigEndian.AppendUint64(dst, uint64(toWireEpoch(v.Int64s[row], epochMicros, TimestampInfinity)))
	case Numeric:
		if v.layout == LayoutBytes {
			return numeric.AppendWire(dst, v.Bytes(row))
		}
		var text [MaxPrecision + len("-0.")]byte
		return numeric.AppendWire(dst, v.appendDecimal(text[:0], row))
	case Interval:
		return appendIntervalBinary(dst, string(v.Bytes(row)))
	case JSONB:
		dst = append(dst, jsonbVersion)
	case Array:
		return v.appendArrayBinary(dst, row)
	case Struct:
		dst = appendInt32(dst, len(v.Children))
		for _, field := range v.Children {
			dst = field.appendSized(appendInt32(dst, int(field.Type.OID())), row)
		}
		return dst
	}
	return append(dst, v.Bytes(row)...)
}

func appendInt32(dst []byte, value int) []byte {
	return binary.BigEndian.AppendUint32(dst, uint32(value))
}

func toWireEpoch(value, epoch, infinity int64) int64 {
	switch {
	case value == infinity:
		return infinity
	case value <= -infinity:
		return -infinity - 1
	}
	return value - epoch
}

// appendIntervalBinary appends nothing for text that is no interval, which a client then refuses.
func appendIntervalBinary(dst []byte, text string) []byte {
	interval, err := datetime.ParseInterval(text)
	if err != nil {
		return dst
	}
	dst = binary.BigEndian.AppendUint64(dst, uint64(interval.Micros))
	return appendInt32(appendInt32(dst, int(interval.Days)), int(interval.Months))
}

func (v *Vector) appendArrayBinary(dst []byte, row int) []byte {
	elements := v.Children[0]
	start, end := v.Span(row)
	hasNull := 0
	for i := start; i < end; i++ {
		if elements.IsNull(i) {
			hasNull = 1
		}
	}
	dst = appendInt32(appendInt32(appendInt32(dst, min(end-start, 1)), hasNull), int(elements.Type.OID()))
	if start < end {
		dst = appendInt32(appendInt32(dst, end-start), 1)
	}
	for i := start; i < end; i++ {
		dst = elements.appendSized(dst, i)
	}
	return dst
}

// appendSized appends a row after its length, which is -1 for NULL.
func (v *Vector) appendSized(dst []byte, row int) []byte {
	if dst = appendInt32(dst, -1); v.IsNull(row) {
		return dst
	}
	start := len(dst)
	dst = v.AppendBinary(dst, row)
	binary.BigEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
	return dst
}
