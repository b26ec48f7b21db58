package parquetfile

import (
	"slices"

	"github.com/apache/iceberg-go"
	"github.com/jackc/pgerrcode"
	"github.com/parquet-go/parquet-go/format"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// node is a field. It splits rows into the levels and values of the leaves below it.
type node struct {
	field iceberg.NestedField
	// definition is the level at which the field is not NULL.
	definition byte
	// repetition is the level of a list's further elements, and 0 for any other field.
	repetition byte
	children   []*node
	leaf       *leaf
}

// append adds rows of v. The first has the repetition level first, and the others rest.
func (n *node) append(v *sqltype.Vector, from, to int, first, rest byte) error {
	for ; from < to; first = rest {
		if v.IsNull(from) {
			if n.field.Required {
				return sqlerr.New(pgerrcode.NotNullViolation, `null value in column "%s" violates not-null constraint`, n.field.Name).
					WithHint("Leave out such rows, or give them a value with COALESCE.")
			}
			n.appendAbsent(n.definition-1, first)
			from++
			continue
		}
		end := nextNull(v, from, to)
		if err := n.appendPresent(v, from, end, first, rest); err != nil {
			return err
		}
		from = end
	}
	return nil
}

func nextNull(v *sqltype.Vector, from, to int) int {
	if from < len(v.Nulls) {
		if i := slices.Index(v.Nulls[from:min(to, len(v.Nulls))], true); i >= 0 {
			return from + i
		}
	}
	return to
}

func (n *node) appendPresent(v *sqltype.Vector, from, to int, first, rest byte) error {
	switch {
	case n.leaf != nil:
		n.leaf.appendLevels(to-from, n.definition, first, rest)
		n.leaf.values.append(v, from, to)
	case n.repetition > 0:
		for row := from; row < to; row, first = row+1, rest {
			if start, end := v.Span(row); start == end {
				n.appendAbsent(n.definition, first)
			} else if err := n.children[0].append(v.Children[0], start, end, first, n.repetition); err != nil {
				return err
			}
		}
	default:
		for i, child := range n.children {
			if err := child.append(v.Children[i], from, to, first, rest); err != nil {
				return err
			}
		}
	}
	return nil
}

// appendAbsent records a NULL or an empty list in every leaf below n.
func (n *node) appendAbsent(definition, repetition byte) {
	if n.leaf != nil {
		n.leaf.appendLevels(1, definition, repetition, repetition)
	}
	for _, child := range n.children {
		child.appendAbsent(definition, repetition)
	}
}

// leaf holds one primitive field's part of the row group under way.
type leaf struct {
	field                        iceberg.NestedField
	physical                     format.Type
	path                         []string
	maxDefinition, maxRepetition byte

	// slots counts values, NULLs and empty lists. Each has its levels, unless their maximum is 0.
	slots                    int
	definitions, repetitions []byte
	values                   values
}

func newLeaf(field iceberg.NestedField, element format.SchemaElement, at place) *leaf {
	return &leaf{
		field: field, physical: element.Type.V, path: at.path,
		maxDefinition: at.definition, maxRepetition: at.repetition, values: newValues(element),
	}
}

func (l *leaf) appendLevels(count int, definition, first, rest byte) {
	l.slots += count
	if l.maxDefinition > 0 {
		l.definitions = appendRun(l.definitions, definition, count)
	}
	if l.maxRepetition > 0 {
		l.repetitions = appendRun(append(l.repetitions, first), rest, count-1)
	}
}

func appendRun(levels []byte, level byte, count int) []byte {
	if count == 0 {
		return levels
	}
	start := len(levels)
	levels = append(levels, level)
	for done := 1; done < count; done *= 2 {
		levels = append(levels, levels[start:start+min(done, count-done)]...)
	}
	return levels
}

func (l *leaf) reset() {
	l.slots, l.definitions, l.repetitions = 0, recycle(l.definitions), recycle(l.repetitions)
	l.values.reset()
}

// recycle empties a buffer. It lets go of one that was mostly unused, or else columns that are
// large in turn would each keep the memory of a whole row group.
func recycle[T any](buffer []T) []T {
	if cap(buffer) > 2*len(buffer) {
		return nil
	}
	return buffer[:0]
}

// batchBytes estimates the memory that rows take once they are held.
func batchBytes(batch *sqltype.Batch, from, to int) int {
	size := 0
	for _, column := range batch.Columns {
		size += vectorBytes(column, from, to)
	}
	return size
}

func vectorBytes(v *sqltype.Vector, from, to int) int {
	if from == to {
		return 0
	}
	const levels, offset = 2, 4
	rows := to - from
	switch v.Type.Layout() {
	case sqltype.LayoutBool:
		return rows * (levels + 1)
	case sqltype.LayoutInt32, sqltype.LayoutFloat32:
		return rows * (levels + 4)
	case sqltype.LayoutInt128:
		return rows * (levels + 16)
	case sqltype.LayoutBytes:
		start, _ := v.Span(from)
		return rows*(levels+offset) + v.Ends[to-1] - start
	case sqltype.LayoutList:
		start, _ := v.Span(from)
		return rows*levels + vectorBytes(v.Children[0], start, v.Ends[to-1])
	case sqltype.LayoutStruct:
		return batchBytes(&sqltype.Batch{Columns: v.Children}, from, to)
	default:
		return rows * (levels + 8)
	}
}
