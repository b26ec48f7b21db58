package sqltype

import (
	"math"
	"slices"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype/numeric"
)

// Append adds a value of the vector's type. A decimal that does not fit is 22003, never rounded.
// After an error the vector is as it was.
func (v *Vector) Append(value Value) error {
	switch value := value.(type) {
	case nil:
		v.AppendNull()
		return nil
	case bool:
		if v.layout == LayoutBool {
			v.Bools = append(v.Bools, value)
			return nil
		}
	case int64:
		if v.Type.Kind != Numeric && (v.layout == LayoutInt32 || v.layout == LayoutInt64) {
			return v.appendInt(value)
		}
	case float64:
		if v.layout == LayoutFloat32 {
			v.Float32s = append(v.Float32s, float32(value))
			return nil
		}
		if v.layout == LayoutFloat64 {
			v.Float64s = append(v.Float64s, value)
			return nil
		}
	case string:
		if v.Type.IsDecimal() {
			return v.appendDecimalText(value)
		}
		if v.layout == LayoutBytes && (v.Type.Kind != UUID || len(value) == uuidSize) {
			v.Data = append(v.Data, value...)
			v.Ends = append(v.Ends, len(v.Data))
			return nil
		}
	case []Value:
		if v.layout == LayoutList || v.layout == LayoutStruct && len(value) == len(v.Children) {
			return v.appendMembers(value)
		}
	}
	return sqlerr.New(pgerrcode.InternalError, "a Go %T is not a value of type %s", value, v.Type)
}

func (v *Vector) appendInt(value int64) error {
	switch {
	case !v.Type.Kind.holds(value):
		return errRange(v.Type.Kind)
	case v.layout == LayoutInt32:
		v.Int32s = append(v.Int32s, int32(value))
	default:
		v.Int64s = append(v.Int64s, value)
	}
	return nil
}

// holds reports whether an integer fits the width of a kind.
func (k Kind) holds(value int64) bool {
	switch k {
	case Int2:
		return value == int64(int16(value))
	case Int4, Date:
		return value == int64(int32(value))
	case OID:
		return value >= 0 && value <= math.MaxUint32
	}
	return true
}

func (v *Vector) appendDecimalText(text string) error {
	unscaled, ok := numeric.ParseFixed(text, v.Type.Precision, v.Type.Scale)
	if !ok {
		return errInexact(v.Type, text)
	}
	v.appendUnscaled(unscaled)
	return nil
}

func (v *Vector) appendUnscaled(unscaled numeric.Fixed) {
	if v.layout == LayoutInt128 {
		v.Int128s = append(v.Int128s, Int128(unscaled))
	} else {
		v.Int64s = append(v.Int64s, int64(unscaled.Lo))
	}
}

// AppendNumericBinary adds a numeric in PostgreSQL's binary form to any numeric vector. What a decimal cannot
// hold exactly, NaN and the infinities included, is 22003. After an error the vector is as it was.
func (v *Vector) AppendNumericBinary(data []byte) error {
	var wire numeric.Wire
	if err := wire.Read(data); err != nil {
		return err
	}
	if v.layout == LayoutBytes {
		v.Data = wire.AppendText(v.Data)
		v.Ends = append(v.Ends, len(v.Data))
		return nil
	}
	unscaled, ok := wire.Fixed(v.Type.Precision, v.Type.Scale)
	if !ok {
		return errInexact(v.Type, string(wire.AppendText(nil)))
	}
	v.appendUnscaled(unscaled)
	return nil
}

// member returns the vector that holds the i-th element or field of a row.
func (v *Vector) member(i int) *Vector {
	if v.layout == LayoutList {
		return v.Children[0]
	}
	return v.Children[i]
}

func (v *Vector) appendMembers(members []Value) error {
	rows := v.Len()
	for i, member := range members {
		if err := v.member(i).Append(member); err != nil {
			v.Truncate(rows)
			return err
		}
	}
	if v.layout == LayoutList {
		v.Ends = append(v.Ends, v.Children[0].Len())
	}
	return nil
}

// Truncate keeps the first rows of v, and drops whatever part of a further row was appended.
func (v *Vector) Truncate(rows int) {
	for v.Nulls = head(v.Nulls, rows); len(v.Nulls) > 0 && !v.Nulls[len(v.Nulls)-1]; {
		v.Nulls = v.Nulls[:len(v.Nulls)-1]
	}
	v.Bools, v.Int32s, v.Int64s, v.Int128s = head(v.Bools, rows), head(v.Int32s, rows), head(v.Int64s, rows), head(v.Int128s, rows)
	v.Float32s, v.Float64s, v.Ends = head(v.Float32s, rows), head(v.Float64s, rows), head(v.Ends, rows)
	end := 0
	if len(v.Ends) > 0 {
		end = v.Ends[len(v.Ends)-1]
	}
	if v.Data = head(v.Data, end); v.layout == LayoutList {
		rows = end
	}
	for _, child := range v.Children {
		child.Truncate(rows)
	}
}

func head[T any](values []T, n int) []T { return values[:min(n, len(values))] }

// integer returns a row of a LayoutInt32 or LayoutInt64 vector.
func (v *Vector) integer(row int) int64 {
	if v.layout == LayoutInt32 {
		return int64(v.Int32s[row])
	}
	return v.Int64s[row]
}

// Value returns a copy of a row.
func (v *Vector) Value(row int) Value {
	if v.IsNull(row) {
		return nil
	}
	switch v.layout {
	case LayoutBool:
		return v.Bools[row]
	case LayoutFloat32:
		return float64(v.Float32s[row])
	case LayoutFloat64:
		return v.Float64s[row]
	case LayoutBytes:
		return string(v.Bytes(row))
	case LayoutList:
		start, end := v.Span(row)
		elements := make([]Value, end-start)
		for i := range elements {
			elements[i] = v.Children[0].Value(start + i)
		}
		return elements
	case LayoutStruct:
		fields := make([]Value, len(v.Children))
		for i, child := range v.Children {
			fields[i] = child.Value(row)
		}
		return fields
	}
	if v.Type.Kind == Numeric {
		return string(v.appendDecimal(nil, row))
	}
	return v.integer(row)
}

// FirstUnstorable finds the first row that holds, at any depth, a value that Iceberg has no room for:
// an infinite date or timestamp, or the time 24:00.
func (v *Vector) FirstUnstorable() (row int, found bool) {
	row = -1
	switch v.Type.Kind {
	case Date:
		row = slices.IndexFunc(v.Int32s, func(days int32) bool { return days == DateInfinity || days <= -DateInfinity })
	case Timestamp, TimestampTZ:
		row = slices.IndexFunc(v.Int64s, func(micros int64) bool { return micros == TimestampInfinity || micros <= -TimestampInfinity })
	case Time:
		row = slices.Index(v.Int64s, EndOfDay)
	case Array:
		if element, found := v.Children[0].FirstUnstorable(); found {
			row, _ = slices.BinarySearch(v.Ends, element+1)
		}
	case Struct:
		for _, child := range v.Children {
			if first, found := child.FirstUnstorable(); found && (row < 0 || first < row) {
				row = first
			}
		}
	}
	return max(row, 0), row >= 0
}
