package sqltype

import (
	"bytes"
	"encoding/hex"
	"strconv"
	"time"

	"github.com/headgatedb/headgate/internal/sqltype/datetime"
	"github.com/headgatedb/headgate/internal/sqltype/numeric"
)

// FormatText is a type's output function. NULL gives the empty string, and a nil zone is UTC.
func FormatText(t Type, v Value, zone *time.Location) string {
	if text, ok := v.(string); ok && t.Kind != Bytea && t.Kind != UUID && t.Form != Padded {
		return text
	}
	return string(appendValue(nil, t, v, zone))
}

func appendValue(dst []byte, t Type, v Value, zone *time.Location) []byte {
	switch v := v.(type) {
	case bool:
		return appendBool(dst, v)
	case int64:
		return appendInteger(dst, t.Kind, v, zone)
	case float64:
		return appendFloat(dst, t.Kind, v)
	case string:
		if t.Form == Padded {
			return trimPadding(append(dst, v...), len(dst))
		}
		return appendBytes(dst, t.Kind, []byte(v))
	case []Value:
		if t.Kind == Array {
			return appendArray(dst, len(v), func(dst []byte, i int) ([]byte, bool) {
				return appendValue(dst, *t.Elem, v[i], zone), v[i] == nil
			})
		}
		return appendRecord(dst, len(v), func(dst []byte, i int) ([]byte, bool) {
			return appendValue(dst, t.Fields[i].Type, v[i], zone), v[i] == nil
		})
	}
	return dst
}

// AppendText appends a row in the wire's text format. NULL appends nothing.
func (v *Vector) AppendText(dst []byte, row int, zone *time.Location) []byte {
	if v.IsNull(row) {
		return dst
	}
	switch v.layout {
	case LayoutBool:
		return appendBool(dst, v.Bools[row])
	case LayoutFloat32:
		return appendFloat(dst, Float4, float64(v.Float32s[row]))
	case LayoutFloat64:
		return appendFloat(dst, Float8, v.Float64s[row])
	case LayoutBytes:
		return appendBytes(dst, v.Type.Kind, v.Bytes(row))
	case LayoutList:
		start, end := v.Span(row)
		return appendArray(dst, end-start, func(dst []byte, i int) ([]byte, bool) {
			return v.Children[0].AppendText(dst, start+i, zone), v.Children[0].IsNull(start + i)
		})
	case LayoutStruct:
		return appendRecord(dst, len(v.Children), func(dst []byte, i int) ([]byte, bool) {
			return v.Children[i].AppendText(dst, row, zone), v.Children[i].IsNull(row)
		})
	}
	if v.Type.Kind == Numeric {
		return v.appendDecimal(dst, row)
	}
	return appendInteger(dst, v.Type.Kind, v.integer(row), zone)
}

func (v *Vector) appendDecimal(dst []byte, row int) []byte {
	var unscaled numeric.Fixed
	if v.layout == LayoutInt128 {
		unscaled = numeric.Fixed(v.Int128s[row])
	} else {
		unscaled = numeric.Fixed{Lo: uint64(v.Int64s[row]), Hi: v.Int64s[row] >> 63}
	}
	start := len(dst)
	if dst = unscaled.AppendText(dst, v.Type.Scale); v.Type.Form == Padded {
		return trimPadding(dst, start)
	}
	return dst
}

// trimPadding drops the zeros that end the decimals of the number in dst[start:].
func trimPadding(dst []byte, start int) []byte {
	if bytes.IndexByte(dst[start:], '.') < 0 {
		return dst
	}
	return bytes.TrimSuffix(bytes.TrimRight(dst, "0"), []byte("."))
}

func appendBool(dst []byte, value bool) []byte {
	if value {
		return append(dst, 't')
	}
	return append(dst, 'f')
}

// appendInteger prints any kind whose Value is an int64.
func appendInteger(dst []byte, kind Kind, value int64, zone *time.Location) []byte {
	switch kind {
	case Date:
		return datetime.AppendDate(dst, value)
	case Time:
		return datetime.AppendTime(dst, value)
	case Timestamp:
		return datetime.AppendTimestamp(dst, value)
	case TimestampTZ:
		return datetime.AppendTimestampTZ(dst, value, zone)
	}
	return strconv.AppendInt(dst, value, 10)
}

// appendBytes prints any kind whose Value is a string.
func appendBytes(dst []byte, kind Kind, value []byte) []byte {
	switch {
	case kind == Bytea:
		return hex.AppendEncode(append(dst, `\x`...), value)
	case kind == UUID && len(value) == uuidSize:
		dst = hex.AppendEncode(dst, value[:4])
		for start := 4; start < 10; start += 2 {
			dst = hex.AppendEncode(append(dst, '-'), value[start:start+2])
		}
		return hex.AppendEncode(append(dst, '-'), value[10:])
	}
	return append(dst, value...)
}
