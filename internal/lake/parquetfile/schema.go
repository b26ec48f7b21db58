package parquetfile

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/iceberg-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// maxDepth keeps definition levels within a byte.
const maxDepth = 64

// schema is a file's fields three ways: as a tree, as its leaves, and as the footer lists them.
type schema struct {
	columns  []*node
	leaves   []*leaf
	elements []format.SchemaElement
}

// place is where in the tree a field stands.
type place struct {
	path                   []string
	definition, repetition byte
}

func newSchema(fields []iceberg.NestedField) (*schema, error) {
	s := &schema{elements: []format.SchemaElement{{Name: "table", NumChildren: thrift.New(int32(len(fields)))}}}
	var err error
	s.columns, err = s.addFields(fields, place{})
	return s, err
}

func (s *schema) addFields(fields []iceberg.NestedField, parent place) ([]*node, error) {
	if len(parent.path) > maxDepth {
		return nil, sqlerr.Unsupported("a type nested this deeply")
	}
	nodes := make([]*node, len(fields))
	for i, name := range physicalNames(fields) {
		var err error
		if nodes[i], err = s.addField(fields[i], name, parent); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

func (s *schema) addField(field iceberg.NestedField, name string, at place) (*node, error) {
	element := format.SchemaElement{Name: name, FieldID: int32(field.ID), RepetitionType: thrift.New(format.Required)}
	at.path = append(slices.Clip(at.path), name)
	if !field.Required {
		element.RepetitionType.Set(format.Optional)
		at.definition++
	}
	n := &node{field: field, definition: at.definition}
	var err error
	switch t := field.Type.(type) {
	case *iceberg.StructType:
		element.NumChildren.Set(int32(len(t.FieldList)))
		s.elements = append(s.elements, element)
		n.children, err = s.addFields(t.FieldList, at)
	case *iceberg.ListType:
		element.NumChildren.Set(1)
		annotate(&element, &format.ListType{}, deprecated.List)
		s.elements = append(s.elements, element,
			format.SchemaElement{Name: "list", NumChildren: thrift.New[int32](1), RepetitionType: thrift.New(format.Repeated)})
		n.repetition = at.repetition + 1
		inside := place{append(slices.Clip(at.path), "list"), at.definition + 1, n.repetition}
		n.children, err = s.addFields([]iceberg.NestedField{t.ElementField()}, inside)
	default:
		err = describePrimitive(&element, t)
		n.leaf = newLeaf(field, element, at)
		s.elements, s.leaves = append(s.elements, element), append(s.leaves, n.leaf)
	}
	return n, err
}

func describePrimitive(element *format.SchemaElement, t iceberg.Type) error {
	micros := format.TimeUnit{Value: &format.MicroSeconds{}}
	switch t := t.(type) {
	case iceberg.BooleanType:
		element.Type.Set(format.Boolean)
	case iceberg.Int32Type:
		element.Type.Set(format.Int32)
	case iceberg.Int64Type:
		element.Type.Set(format.Int64)
	case iceberg.Float32Type:
		element.Type.Set(format.Float)
	case iceberg.Float64Type:
		element.Type.Set(format.Double)
	case iceberg.BinaryType:
		element.Type.Set(format.ByteArray)
	case iceberg.StringType:
		element.Type.Set(format.ByteArray)
		annotate(element, &format.StringType{}, deprecated.UTF8)
	case iceberg.DateType:
		element.Type.Set(format.Int32)
		annotate(element, &format.DateType{}, deprecated.Date)
	case iceberg.TimeType:
		element.Type.Set(format.Int64)
		annotate(element, &format.TimeType{Unit: micros}, deprecated.TimeMicros)
	case iceberg.TimestampType:
		element.Type.Set(format.Int64)
		annotate(element, &format.TimestampType{Unit: micros}, deprecated.TimestampMicros)
	case iceberg.TimestampTzType:
		element.Type.Set(format.Int64)
		annotate(element, &format.TimestampType{IsAdjustedToUTC: true, Unit: micros}, deprecated.TimestampMicros)
	case iceberg.UUIDType:
		element.Type.Set(format.FixedLenByteArray)
		element.TypeLength.Set(16)
		element.LogicalType.Value = &format.UUIDType{}
	case iceberg.DecimalType:
		describeDecimal(element, int32(t.Precision()), int32(t.Scale()))
	default:
		return sqlerr.Unsupported("writing the Iceberg type %s", t)
	}
	return nil
}

func describeDecimal(element *format.SchemaElement, precision, scale int32) {
	annotate(element, &format.DecimalType{Precision: precision, Scale: scale}, deprecated.Decimal)
	element.Precision.Set(precision)
	element.Scale.Set(scale)
	switch {
	case precision <= 9:
		element.Type.Set(format.Int32)
	case precision <= 18:
		element.Type.Set(format.Int64)
	default:
		// Iceberg asks for the fewest bytes that hold every value and a sign.
		element.Type.Set(format.FixedLenByteArray)
		element.TypeLength.Set(int32(math.Ceil((float64(precision)*math.Log2(10) + 1) / 8)))
	}
}

func annotate(element *format.SchemaElement, logical format.LogicalTypeValue, converted deprecated.ConvertedType) {
	element.LogicalType.Value = logical
	element.ConvertedType.Set(converted)
}

// physicalNames names sibling fields inside a file. Readers find fields by id, but trip over names
// that hold punctuation, differ only in case, or are those of DuckDB's or Arrow's virtual columns.
func physicalNames(fields []iceberg.NestedField) []string {
	taken := map[string]bool{"": true, "filename": true, "file_row_number": true, "file_index": true}
	names := make([]string, len(fields))
	for i, field := range fields {
		name := strings.Map(func(r rune) rune {
			if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
				return r
			}
			return '_'
		}, field.Name)
		if strings.HasPrefix(name, "__") || name != "" && name[0] <= '9' {
			name = "c" + name
		}
		for taken[strings.ToLower(name)] {
			name += "_" + strconv.Itoa(field.ID)
		}
		names[i], taken[strings.ToLower(name)] = name, true
	}
	return names
}
