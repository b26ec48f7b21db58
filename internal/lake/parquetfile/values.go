package parquetfile

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/headgatedb/headgate/internal/sqltype"
)

// values holds the values of a leaf, without its NULLs, in one physical type.
type values interface {
	// append adds rows of which none is NULL.
	append(v *sqltype.Vector, from, to int)
	count() int
	plainBytes() int
	appendPlain(dst []byte, from, to int) []byte
	// bounds returns the least and greatest value other than NaN as statistics spell them, or nil.
	// They are valid until reset.
	bounds() (lower, upper []byte, nans int)
	// less orders what bounds returns.
	less(a, b []byte) bool
	// index fills d and returns the distinct values, or returns nil if they are too many to pay.
	index(d *dictionary) values
	reset()
}

func newValues(element format.SchemaElement) values {
	switch element.Type.V {
	case format.Boolean:
		return &booleans{}
	case format.Int32:
		return &numbers[int32]{width: 4, from: appendInt32s}
	case format.Int64:
		return &numbers[int64]{width: 8, from: appendInt64s}
	case format.Float:
		return &numbers[int32]{width: 4, from: appendFloat32s, float: true}
	case format.Double:
		return &numbers[int64]{width: 8, from: appendFloat64s, float: true}
	case format.FixedLenByteArray:
		return &fixed{width: int(element.TypeLength.V), decimal: element.Precision.Valid}
	default:
		return &texts{}
	}
}

type booleans struct {
	held []bool
}

func (b *booleans) append(v *sqltype.Vector, from, to int) {
	b.held = append(b.held, v.Bools[from:to]...)
}
func (b *booleans) count() int               { return len(b.held) }
func (b *booleans) plainBytes() int          { return len(b.held) / 8 }
func (b *booleans) less(x, y []byte) bool    { return x[0] < y[0] }
func (b *booleans) index(*dictionary) values { return nil }
func (b *booleans) reset()                   { b.held = recycle(b.held) }

func (b *booleans) appendPlain(dst []byte, from, to int) []byte {
	for eight := range slices.Chunk(b.held[from:to], 8) {
		var packed byte
		for i, value := range eight {
			if value {
				packed |= 1 << i
			}
		}
		dst = append(dst, packed)
	}
	return dst
}

func (b *booleans) bounds() (lower, upper []byte, nans int) {
	lower, upper = []byte{1}, []byte{0}
	if slices.Contains(b.held, false) {
		lower[0] = 0
	}
	if slices.Contains(b.held, true) {
		upper[0] = 1
	}
	return lower, upper, 0
}

// numbers holds integers, or floats as their bits, so that a dictionary tells 0 from -0.
type numbers[T int32 | int64] struct {
	held  []T
	width int
	float bool
	from  func(held []T, v *sqltype.Vector, from, to int) []T
}

func appendInt32s(held []int32, v *sqltype.Vector, from, to int) []int32 {
	if !v.Type.IsDecimal() {
		return append(held, v.Int32s[from:to]...)
	}
	for _, unscaled := range v.Int64s[from:to] {
		held = append(held, int32(unscaled))
	}
	return held
}

func appendInt64s(held []int64, v *sqltype.Vector, from, to int) []int64 {
	return append(held, v.Int64s[from:to]...)
}

func appendFloat32s(held []int32, v *sqltype.Vector, from, to int) []int32 {
	for _, value := range v.Float32s[from:to] {
		held = append(held, int32(math.Float32bits(value)))
	}
	return held
}

func appendFloat64s(held []int64, v *sqltype.Vector, from, to int) []int64 {
	for _, value := range v.Float64s[from:to] {
		held = append(held, int64(math.Float64bits(value)))
	}
	return held
}

func (n *numbers[T]) append(v *sqltype.Vector, from, to int) { n.held = n.from(n.held, v, from, to) }
func (n *numbers[T]) count() int                             { return len(n.held) }
func (n *numbers[T]) plainBytes() int                        { return len(n.held) * n.width }
func (n *numbers[T]) reset()                                 { n.held = recycle(n.held) }

func (n *numbers[T]) appendPlain(dst []byte, from, to int) []byte {
	dst = slices.Grow(dst, (to-from)*n.width)
	if n.width == 4 {
		for _, value := range n.held[from:to] {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(value))
		}
		return dst
	}
	for _, value := range n.held[from:to] {
		dst = binary.LittleEndian.AppendUint64(dst, uint64(value))
	}
	return dst
}

func (n *numbers[T]) bounds() (lower, upper []byte, nans int) {
	if !n.float {
		return n.spell(slices.Min(n.held)), n.spell(slices.Max(n.held)), 0
	}
	least, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	for _, bits := range n.held {
		if n.isNaN(bits) {
			nans++
			continue
		}
		rank := int64(n.rank(bits))
		least, greatest = min(least, rank), max(greatest, rank)
	}
	if nans == len(n.held) {
		return nil, nil, nans
	}
	return n.spell(n.rank(T(least))), n.spell(n.rank(T(greatest))), nans
}

func (n *numbers[T]) isNaN(bits T) bool {
	if n.width == 4 {
		return math.IsNaN(float64(math.Float32frombits(uint32(bits))))
	}
	return math.IsNaN(math.Float64frombits(uint64(bits)))
}

// rank maps a value to an integer that sorts as it does, with -0 before 0. It is its own inverse.
func (n *numbers[T]) rank(value T) T {
	if n.float && value < 0 {
		return value ^ ^(T(-1) << (8*n.width - 1))
	}
	return value
}

func (n *numbers[T]) spell(value T) []byte {
	return binary.LittleEndian.AppendUint64(nil, uint64(value))[:n.width]
}

func (n *numbers[T]) less(a, b []byte) bool {
	read := func(spelt []byte) T {
		var padded [8]byte
		copy(padded[:], spelt)
		return n.rank(T(binary.LittleEndian.Uint64(padded[:])))
	}
	return read(a) < read(b)
}

// fixed holds UUIDs, or wide decimals as big-endian two's complement.
type fixed struct {
	data    []byte
	width   int
	decimal bool
}

func (f *fixed) count() int               { return len(f.data) / f.width }
func (f *fixed) plainBytes() int          { return len(f.data) }
func (f *fixed) index(*dictionary) values { return nil }
func (f *fixed) reset()                   { f.data = recycle(f.data) }

func (f *fixed) append(v *sqltype.Vector, from, to int) {
	if !f.decimal {
		start, _ := v.Span(from)
		f.data = append(f.data, v.Data[start:v.Ends[to-1]]...)
		return
	}
	var full [16]byte
	for _, value := range v.Int128s[from:to] {
		binary.BigEndian.PutUint64(full[:8], uint64(value.Hi))
		binary.BigEndian.PutUint64(full[8:], value.Lo)
		f.data = append(f.data, full[len(full)-f.width:]...)
	}
}

func (f *fixed) appendPlain(dst []byte, from, to int) []byte {
	return append(dst, f.data[from*f.width:to*f.width]...)
}

func (f *fixed) less(a, b []byte) bool {
	if f.decimal && a[0] != b[0] {
		return int8(a[0]) < int8(b[0])
	}
	return bytes.Compare(a, b) < 0
}

func (f *fixed) bounds() (lower, upper []byte, nans int) {
	lower, upper = f.data[:f.width], f.data[:f.width]
	for value := range slices.Chunk(f.data, f.width) {
		if f.less(value, lower) {
			lower = value
		} else if f.less(upper, value) {
			upper = value
		}
	}
	return lower, upper, 0
}

// texts holds strings and binary values.
type texts struct {
	data []byte
	ends []uint32
}

func (t *texts) count() int            { return len(t.ends) }
func (t *texts) plainBytes() int       { return len(t.data) + 4*len(t.ends) }
func (t *texts) less(a, b []byte) bool { return bytes.Compare(a, b) < 0 }
func (t *texts) reset()                { t.data, t.ends = recycle(t.data), recycle(t.ends) }

func (t *texts) at(i int) []byte {
	if i == 0 {
		return t.data[:t.ends[0]]
	}
	return t.data[t.ends[i-1]:t.ends[i]]
}

func (t *texts) append(v *sqltype.Vector, from, to int) {
	start, _ := v.Span(from)
	shift := len(t.data) - start
	ends := t.ends
	for _, end := range v.Ends[from:to] {
		ends = append(ends, uint32(end+shift))
	}
	t.data, t.ends = append(t.data, v.Data[start:v.Ends[to-1]]...), ends
}

func (t *texts) appendPlain(dst []byte, from, to int) []byte {
	for i := from; i < to; i++ {
		value := t.at(i)
		dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(value))), value...)
	}
	return dst
}

func (t *texts) bounds() (lower, upper []byte, nans int) {
	lower, upper = t.at(0), t.at(0)
	for i := range t.ends {
		if value := t.at(i); t.less(value, lower) {
			lower = value
		} else if t.less(upper, value) {
			upper = value
		}
	}
	// Copied, so that an empty value is not nil.
	clip := func(value []byte) []byte { return append([]byte{}, value[:min(len(value), boundBytes)]...) }
	return clip(lower), clip(upper), 0
}
