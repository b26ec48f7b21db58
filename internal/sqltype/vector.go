package sqltype

// Layout says which buffers of a Vector a type uses.
type Layout uint8

// The layouts.
const (
	LayoutBool    Layout = iota // Bools
	LayoutInt32                 // Int32s: Int2, Int4, Date
	LayoutInt64                 // Int64s: Int8, OID, Time, the timestamps, decimals of up to 18 digits unscaled
	LayoutInt128                // Int128s: wider decimals unscaled
	LayoutFloat32               // Float32s
	LayoutFloat64               // Float64s
	LayoutBytes                 // Ends into Data: whatever else is a string as a Value
	LayoutList                  // Ends into Children[0]
	LayoutStruct                // Children, each with a slot for every row
)

const maxInt64Precision = 18

// Layout returns how a Vector holds t.
func (t Type) Layout() Layout {
	switch t.Kind {
	case Bool:
		return LayoutBool
	case Int2, Int4, Date:
		return LayoutInt32
	case Int8, OID, Time, Timestamp, TimestampTZ:
		return LayoutInt64
	case Float4:
		return LayoutFloat32
	case Float8:
		return LayoutFloat64
	case Array:
		return LayoutList
	case Struct:
		return LayoutStruct
	}
	switch {
	case !t.IsDecimal():
		return LayoutBytes
	case t.Precision <= maxInt64Precision:
		return LayoutInt64
	}
	return LayoutInt128
}

// Int128 is a two's complement integer, laid out as the engine's.
type Int128 struct {
	Lo uint64
	Hi int64
}

// Vector is a reusable buffer for one column. Hot paths append to its slices directly.
// Every row has a slot; a NULL's is zero or empty.
type Vector struct {
	Type Type
	// Nulls marks NULL rows. It ends at the last one, so it is empty when there are none.
	Nulls []bool

	Bools    []bool
	Int32s   []int32
	Int64s   []int64
	Int128s  []Int128
	Float32s []float32
	Float64s []float64
	// Ends holds where each row ends in Data or in Children[0]; a row starts where the one before ends.
	Ends     []int
	Data     []byte
	Children []*Vector

	layout Layout
}

// NewVector returns an empty vector.
func NewVector(t Type) *Vector {
	v := &Vector{Type: t, layout: t.Layout()}
	if t.Kind == Array {
		v.Children = []*Vector{NewVector(*t.Elem)}
	}
	for _, field := range t.Fields {
		v.Children = append(v.Children, NewVector(field.Type))
	}
	return v
}

// Len returns the number of rows.
func (v *Vector) Len() int {
	if v.layout == LayoutStruct {
		return v.Children[0].Len()
	}
	// Only one of these buffers is in use.
	return len(v.Bools) + len(v.Int32s) + len(v.Int64s) + len(v.Int128s) + len(v.Float32s) + len(v.Float64s) + len(v.Ends)
}

// Reset empties v and keeps its memory.
func (v *Vector) Reset() {
	v.Nulls, v.Bools, v.Int32s, v.Int64s, v.Int128s = v.Nulls[:0], v.Bools[:0], v.Int32s[:0], v.Int64s[:0], v.Int128s[:0]
	v.Float32s, v.Float64s, v.Ends, v.Data = v.Float32s[:0], v.Float64s[:0], v.Ends[:0], v.Data[:0]
	for _, child := range v.Children {
		child.Reset()
	}
}

// IsNull reports whether a row is NULL.
func (v *Vector) IsNull(row int) bool { return row < len(v.Nulls) && v.Nulls[row] }

// MarkNull marks a row as NULL and leaves its slot alone.
func (v *Vector) MarkNull(row int) {
	if missing := row + 1 - len(v.Nulls); missing > 0 {
		v.Nulls = append(v.Nulls, make([]bool, missing)...)
	}
	v.Nulls[row] = true
}

// Span returns where a row starts and ends in Data or in Children[0].
func (v *Vector) Span(row int) (start, end int) {
	if row > 0 {
		start = v.Ends[row-1]
	}
	return start, v.Ends[row]
}

// Bytes returns a row of a LayoutBytes vector, valid until the next Reset.
func (v *Vector) Bytes(row int) []byte {
	start, end := v.Span(row)
	return v.Data[start:end]
}

// AppendBytes copies a value into a LayoutBytes vector.
func (v *Vector) AppendBytes(value []byte) {
	v.Data = append(v.Data, value...)
	v.Ends = append(v.Ends, len(v.Data))
}

// AppendNull adds a NULL row.
func (v *Vector) AppendNull() {
	v.MarkNull(v.Len())
	switch v.layout {
	case LayoutBool:
		v.Bools = append(v.Bools, false)
	case LayoutInt32:
		v.Int32s = append(v.Int32s, 0)
	case LayoutInt64:
		v.Int64s = append(v.Int64s, 0)
	case LayoutInt128:
		v.Int128s = append(v.Int128s, Int128{})
	case LayoutFloat32:
		v.Float32s = append(v.Float32s, 0)
	case LayoutFloat64:
		v.Float64s = append(v.Float64s, 0)
	case LayoutBytes:
		v.Ends = append(v.Ends, len(v.Data))
	case LayoutList:
		v.Ends = append(v.Ends, v.Children[0].Len())
	case LayoutStruct:
		for _, child := range v.Children {
			child.AppendNull()
		}
	}
}

// AppendRow copies a row of another vector that is laid out as v is.
func (v *Vector) AppendRow(from *Vector, row int) {
	if from.IsNull(row) {
		v.AppendNull()
		return
	}
	switch v.layout {
	case LayoutBool:
		v.Bools = append(v.Bools, from.Bools[row])
	case LayoutInt32:
		v.Int32s = append(v.Int32s, from.Int32s[row])
	case LayoutInt64:
		v.Int64s = append(v.Int64s, from.Int64s[row])
	case LayoutInt128:
		v.Int128s = append(v.Int128s, from.Int128s[row])
	case LayoutFloat32:
		v.Float32s = append(v.Float32s, from.Float32s[row])
	case LayoutFloat64:
		v.Float64s = append(v.Float64s, from.Float64s[row])
	case LayoutBytes:
		v.AppendBytes(from.Bytes(row))
	case LayoutList:
		start, end := from.Span(row)
		for element := start; element < end; element++ {
			v.Children[0].AppendRow(from.Children[0], element)
		}
		v.Ends = append(v.Ends, v.Children[0].Len())
	case LayoutStruct:
		for i, child := range v.Children {
			child.AppendRow(from.Children[i], row)
		}
	}
}

// Batch is a run of rows held by column. Rows stands alone because a batch may have no columns.
type Batch struct {
	Columns []*Vector
	Rows    int
}

// NewBatch returns an empty batch with a column of each type.
func NewBatch(types []Type) *Batch {
	batch := &Batch{Columns: make([]*Vector, len(types))}
	for i, t := range types {
		batch.Columns[i] = NewVector(t)
	}
	return batch
}

// Reset empties b and keeps its memory.
func (b *Batch) Reset() {
	b.Rows = 0
	for _, column := range b.Columns {
		column.Reset()
	}
}
