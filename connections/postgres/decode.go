package postgres

import (
	"bytes"
	"encoding/binary"
	"math"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// decoder appends values in the server's binary form to a vector.
type decoder struct {
	kind sqltype.Kind
	// size is the length of every value, or 0 if it varies.
	size    int
	vector  *sqltype.Vector
	members []*decoder
	decoding
}

// decoding is what the decoders of one read share.
type decoding struct {
	column *fill.Column
	// passUnstorable lets through the dates and times that the engine holds and Iceberg does not.
	passUnstorable bool
	// checkText says that the server has not checked the encoding of text.
	checkText bool
	nested    bool
}

var fixedSizes = map[sqltype.Kind]int{
	sqltype.Bool: 1, sqltype.Int2: 2, sqltype.Int4: 4, sqltype.Int8: 8, sqltype.OID: 4, sqltype.Float4: 4, sqltype.Float8: 8,
	sqltype.Date: 4, sqltype.Time: 8, sqltype.Timestamp: 8, sqltype.TimestampTZ: 8, sqltype.UUID: 16,
}

func newDecoder(vector *sqltype.Vector, how decoding) *decoder {
	d := &decoder{kind: vector.Type.Kind, size: fixedSizes[vector.Type.Kind], vector: vector, decoding: how}
	how.nested = true
	for _, child := range vector.Children {
		d.members = append(d.members, newDecoder(child, how))
	}
	return d
}

// cutValue splits off a value that follows its length. NULL is nil.
func cutValue(data []byte) (value, rest []byte, ok bool) {
	if len(data) < 4 {
		return nil, nil, false
	}
	size, data := int(int32(binary.BigEndian.Uint32(data))), data[4:]
	switch {
	case size < 0:
		return nil, data, true
	case size > len(data):
		return nil, nil, false
	}
	return data[:size], data[size:], true
}

// append is the hot path of every load: one switch, and no allocation.
func (d *decoder) append(data []byte) error {
	v := d.vector
	if data == nil {
		v.AppendNull()
		return nil
	}
	if d.size != 0 && len(data) != d.size {
		return errMalformed
	}
	switch d.kind {
	case sqltype.Bool:
		v.Bools = append(v.Bools, data[0] != 0)
	case sqltype.Int2:
		v.Int32s = append(v.Int32s, int32(int16(binary.BigEndian.Uint16(data))))
	case sqltype.Int4:
		v.Int32s = append(v.Int32s, int32(binary.BigEndian.Uint32(data)))
	case sqltype.Int8:
		v.Int64s = append(v.Int64s, int64(binary.BigEndian.Uint64(data)))
	case sqltype.OID:
		v.Int64s = append(v.Int64s, int64(binary.BigEndian.Uint32(data)))
	case sqltype.Float4:
		v.Float32s = append(v.Float32s, math.Float32frombits(binary.BigEndian.Uint32(data)))
	case sqltype.Float8:
		v.Float64s = append(v.Float64s, math.Float64frombits(binary.BigEndian.Uint64(data)))
	case sqltype.Numeric:
		if v.AppendNumericBinary(data) != nil {
			return d.settleNumeric(data)
		}
	case sqltype.Date:
		days := int32(binary.BigEndian.Uint32(data))
		if days == math.MaxInt32 || days == math.MinInt32 {
			return d.appendUnstorable(int64(max(days, -sqltype.DateInfinity)))
		}
		v.Int32s = append(v.Int32s, days+epochDays)
	case sqltype.Time:
		micros := int64(binary.BigEndian.Uint64(data))
		if micros == sqltype.EndOfDay {
			return d.appendUnstorable(micros)
		}
		v.Int64s = append(v.Int64s, micros)
	case sqltype.Timestamp, sqltype.TimestampTZ:
		micros := int64(binary.BigEndian.Uint64(data))
		if micros > lastTimestamp || micros == math.MinInt64 {
			return d.appendFarTimestamp(micros)
		}
		v.Int64s = append(v.Int64s, micros+epochMicros)
	case sqltype.JSONB:
		if len(data) == 0 || data[0] != jsonbVersion {
			return errMalformed
		}
		return d.appendText(data[1:])
	case sqltype.Interval:
		if bytes.HasSuffix(data, []byte("infinity")) {
			return d.settleInterval(data)
		}
		v.AppendBytes(data)
	case sqltype.Bytea, sqltype.UUID:
		v.AppendBytes(data)
	case sqltype.Array:
		return d.appendArray(data)
	case sqltype.Struct:
		return d.appendStruct(data)
	default:
		return d.appendText(data)
	}
	return nil
}

func (d *decoder) appendText(data []byte) error {
	if d.checkText && !utf8.Valid(data) {
		return d.settleText(data)
	}
	d.vector.AppendBytes(data)
	return nil
}

const jsonbVersion = 1

func (d *decoder) settleNumeric(data []byte) error {
	plain := sqltype.Of(sqltype.Numeric)
	value, err := sqltype.ParseBinary(plain, data)
	if err != nil || !d.vector.Type.IsDecimal() {
		return errMalformed
	}
	misfit := fill.NumericMisfit(sqltype.FormatText(plain, value, time.UTC), d.vector.Type)
	if value == "NaN" && !d.nested {
		misfit.Remedy = func(column string) string { return "NULLIF(" + column + ", 'NaN') or " + column + "::text" }
	}
	return d.column.Settle(d.vector, misfit)
}

func (d *decoder) settleText(data []byte) error {
	return d.column.Settle(d.vector, &fill.Misfit{
		Code: pgerrcode.CharacterNotInRepertoire, Value: fill.Quote(fill.Hex(string(data))), As: "UTF-8 text",
		Remedy: func(column string) string { return "convert_to(" + column + ", 'SQL_ASCII') in a remote_query" },
	})
}

// A record starts with its number of fields, and each field with its type. An array starts with its
// dimensions, flags and element type, then a length and a lower bound for each dimension.
const (
	wordSize         = 4
	emptyArrayHeader = 3 * wordSize
	listHeader       = 5 * wordSize
)

func skip(data []byte, size int) []byte { return data[min(size, len(data)):] }

func (d *decoder) appendStruct(data []byte) error {
	rest := skip(data, wordSize)
	for _, member := range d.members {
		value, after, ok := cutValue(skip(rest, wordSize))
		if !ok {
			return errMalformed
		}
		if err := member.append(value); err != nil {
			return err
		}
		rest = after
	}
	return nil
}

// appendArray takes the record that sourceType.wire makes of an array.
func (d *decoder) appendArray(data []byte) error {
	misshapen, rest, _ := cutValue(skip(data, 2*wordSize))
	array, _, ok := cutValue(skip(rest, wordSize))
	if !ok || len(array) < emptyArrayHeader {
		return errMalformed
	}
	if misshapen != nil {
		return d.column.Settle(d.vector, &fill.Misfit{
			Code: pgerrcode.ArraySubscriptError, Value: fill.Quote(string(misshapen)),
			As: "an Iceberg list, which has one dimension and counts from 1",
		})
	}
	for elements := skip(array, listHeader); len(elements) > 0; {
		var element []byte
		if element, elements, ok = cutValue(elements); !ok {
			return errMalformed
		}
		if err := d.members[0].append(element); err != nil {
			return err
		}
	}
	d.vector.Ends = append(d.vector.Ends, d.members[0].vector.Len())
	return nil
}
