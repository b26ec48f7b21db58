package duckdb

import (
	"encoding/binary"
	"unsafe"

	capi "github.com/duckdb/duckdb-go-bindings"
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/sqltype/datetime"
)

// The engine keeps a decimal in the narrowest integer that holds its precision.
const (
	maxInt16Precision = 4
	maxInt32Precision = 9
)

// uuidSignBit is flipped in the engine's UUIDs, so that they sort as signed integers.
const uuidSignBit = 1 << 63

// stringSlot is duckdb_string_t. A short string fills prefix and rest; for a longer one rest is a pointer.
// It is not declared as one, because the garbage collector must never take text for an address.
type stringSlot struct {
	length uint32
	prefix [4]byte
	rest   uint64
}

const maxInlineLength = 12

func (s *stringSlot) inline() []byte { return unsafe.Slice(&s.prefix[0], maxInlineLength) }

func (s *stringSlot) bytes() []byte {
	if s.length <= maxInlineLength {
		return s.inline()[:s.length]
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&s.rest)), s.length)
}

// listSlot is duckdb_list_entry.
type listSlot struct{ offset, length uint64 }

// column is the memory of one of the engine's vectors.
type column struct {
	data, validity unsafe.Pointer
	children       []column
}

func slots[T any](c *column, start, end int) []T { return unsafe.Slice((*T)(c.data), end)[start:] }

// readChunk copies a chunk into an empty batch of its types.
func readChunk(chunk capi.DataChunk, batch *sqltype.Batch) error {
	batch.Rows = int(capi.DataChunkGetSize(chunk))
	for i, to := range batch.Columns {
		from := columnOf(capi.DataChunkGetVector(chunk, capi.IdxT(i)), to)
		if err := from.copyRows(to, 0, batch.Rows); err != nil {
			return err
		}
	}
	return nil
}

func columnOf(vector capi.Vector, shape *sqltype.Vector) column {
	c := column{validity: capi.VectorGetValidity(vector)}
	if shape.Type.Kind == sqltype.Struct {
		for i, field := range shape.Children {
			c.children = append(c.children, columnOf(capi.StructVectorGetChild(vector, capi.IdxT(i)), field))
		}
		return c
	}
	if c.data = capi.VectorGetData(vector); shape.Type.Kind == sqltype.Array {
		c.children = []column{columnOf(capi.ListVectorGetChild(vector), shape.Children[0])}
	}
	return c
}

// nextNull returns the first NULL row from start, or end.
func (c *column) nextNull(start, end int) int {
	if c.validity == nil {
		return end
	}
	words := unsafe.Slice((*uint64)(c.validity), (end+63)/64)
	for start < end && words[start/64]>>(start%64)&1 == 1 {
		start++
	}
	return start
}

// copyRows copies the runs between NULLs, whose slots hold garbage.
func (c *column) copyRows(to *sqltype.Vector, start, end int) error {
	for start < end {
		null := c.nextNull(start, end)
		if null > start {
			if err := c.copyValues(to, start, null); err != nil {
				return err
			}
		}
		if null < end {
			to.AppendNull()
		}
		start = null + 1
	}
	return nil
}

func (c *column) copyValues(to *sqltype.Vector, start, end int) error {
	switch to.Type.Layout() {
	case sqltype.LayoutBool:
		to.Bools = append(to.Bools, slots[bool](c, start, end)...)
	case sqltype.LayoutInt32:
		return c.copyInt32s(to, start, end)
	case sqltype.LayoutInt64:
		return c.copyInt64s(to, start, end)
	case sqltype.LayoutInt128:
		to.Int128s = append(to.Int128s, slots[sqltype.Int128](c, start, end)...)
	case sqltype.LayoutFloat32:
		to.Float32s = append(to.Float32s, slots[float32](c, start, end)...)
	case sqltype.LayoutFloat64:
		to.Float64s = append(to.Float64s, slots[float64](c, start, end)...)
	case sqltype.LayoutBytes:
		c.copyBytes(to, start, end)
	case sqltype.LayoutList:
		for _, list := range slots[listSlot](c, start, end) {
			if err := c.children[0].copyRows(to.Children[0], int(list.offset), int(list.offset+list.length)); err != nil {
				return err
			}
			to.Ends = append(to.Ends, to.Children[0].Len())
		}
	case sqltype.LayoutStruct:
		for i, field := range to.Children {
			if err := c.children[i].copyRows(field, start, end); err != nil {
				return err
			}
		}
	}
	return nil
}

func widen[Narrow int16 | int32, Wide int32 | int64](dst []Wide, values []Narrow) []Wide {
	for _, value := range values {
		dst = append(dst, Wide(value))
	}
	return dst
}

// copyInt32s refuses the dates that the engine holds and PostgreSQL does not.
func (c *column) copyInt32s(to *sqltype.Vector, start, end int) error {
	if to.Type.Kind == sqltype.Int2 {
		to.Int32s = widen(to.Int32s, slots[int16](c, start, end))
		return nil
	}
	values := slots[int32](c, start, end)
	if to.Int32s = append(to.Int32s, values...); to.Type.Kind != sqltype.Date {
		return nil
	}
	for _, days := range values {
		if !datetime.IsFiniteDate(int64(days)) && days != sqltype.DateInfinity && days != -sqltype.DateInfinity {
			return sqlerr.New(pgerrcode.DatetimeFieldOverflow, "date out of range")
		}
	}
	return nil
}

// copyInt64s refuses the timestamps that the engine holds and PostgreSQL does not.
func (c *column) copyInt64s(to *sqltype.Vector, start, end int) error {
	switch kind := to.Type.Kind; {
	case kind == sqltype.Numeric && to.Type.Precision <= maxInt16Precision:
		to.Int64s = widen(to.Int64s, slots[int16](c, start, end))
		return nil
	case kind == sqltype.Numeric && to.Type.Precision <= maxInt32Precision:
		to.Int64s = widen(to.Int64s, slots[int32](c, start, end))
		return nil
	case kind == sqltype.Timestamp || kind == sqltype.TimestampTZ:
		for _, micros := range slots[int64](c, start, end) {
			if !datetime.IsFiniteTimestamp(micros) && micros != sqltype.TimestampInfinity && micros != -sqltype.TimestampInfinity {
				return datetime.ErrTimestampRange
			}
		}
	}
	to.Int64s = append(to.Int64s, slots[int64](c, start, end)...)
	return nil
}

func (c *column) copyBytes(to *sqltype.Vector, start, end int) {
	switch to.Type.Kind {
	case sqltype.Interval:
		for _, interval := range slots[datetime.Interval](c, start, end) {
			to.Data = interval.Append(to.Data)
			to.Ends = append(to.Ends, len(to.Data))
		}
	case sqltype.UUID:
		for _, id := range slots[sqltype.Int128](c, start, end) {
			to.Data = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(to.Data, uint64(id.Hi)^uuidSignBit), id.Lo)
			to.Ends = append(to.Ends, len(to.Data))
		}
	default:
		texts := slots[stringSlot](c, start, end)
		for i := range texts {
			to.AppendBytes(texts[i].bytes())
		}
	}
}
