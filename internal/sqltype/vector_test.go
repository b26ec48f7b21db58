package sqltype

import (
	"reflect"
	"testing"
)

func vectorOf(t *testing.T, typ Type, values ...Value) *Vector {
	t.Helper()
	vector := NewVector(typ)
	for _, value := range values {
		if err := vector.Append(value); err != nil {
			t.Fatal(err)
		}
	}
	return vector
}

func TestARefusedValueLeavesNoTrace(t *testing.T) {
	typ := ArrayOf(Type{Kind: Struct, Fields: []Field{{"s", Of(Text)}, {"n", Decimal(3, 1)}}})
	first, last := []Value{[]Value{"a", "1.5"}}, []Value{[]Value{"c", "2.0"}, nil}
	vector := vectorOf(t, typ, first)
	for _, bad := range []Value{[]Value{nil, []Value{"b", "1.55"}}, []Value{[]Value{"b", int64(1)}}, []Value{[]Value{"b"}}, "text"} {
		if vector.Append(bad) == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
	vector.AppendRow(vectorOf(t, typ, last), 0)
	if got := []Value{vector.Value(0), vector.Value(1)}; vector.Len() != 2 || !reflect.DeepEqual(got, []Value{first, last}) {
		t.Errorf("got %v", got)
	}
}

func TestFirstUnstorable(t *testing.T) {
	zero, record := int64(0), Type{Kind: Struct, Fields: []Field{{"d", Of(Date)}, {"t", Of(Time)}}}
	for vector, want := range map[*Vector]int{
		vectorOf(t, Of(Int8), int64(TimestampInfinity)):                                                        -1,
		vectorOf(t, Of(Date), nil, zero):                                                                       -1,
		vectorOf(t, Of(TimestampTZ), zero, int64(-TimestampInfinity)):                                          1,
		vectorOf(t, ArrayOf(Of(Date)), []Value{zero}, nil, []Value{}, []Value{int64(DateInfinity)}, []Value{}): 3,
		vectorOf(t, record, nil, []Value{zero, int64(EndOfDay)}, []Value{int64(DateInfinity), zero}):           1,
	} {
		if row, found := vector.FirstUnstorable(); found != (want >= 0) || found && row != want {
			t.Errorf("%s: got row %d, %t; want %d", vector.Type, row, found, want)
		}
	}
}

func TestHotPathsDoNotAllocate(t *testing.T) {
	buffer := make([]byte, 0, 256)
	for name, text := range map[string]string{
		"int8": "5", "float8": "1e23", "numeric(15,2)": "1.5", "numeric(38,9)": "-1e25", "numeric": "1.5", "date": "2024-01-05",
		"timestamptz": "2024-01-05 04:05:06.7", "uuid": "a0eebc999c0b4ef8bb6d6bb9bd380a11", "_text": `{"a b",NULL}`, "record": "(1,a,{b})",
	} {
		typ := typeNamed(t, name)
		value, _ := ParseText(typ, text, nil)
		vector := vectorOf(t, typ, value)
		allocations := testing.AllocsPerRun(100, func() {
			wire := vector.AppendBinary(vector.AppendText(buffer, 0, nil)[:0], 0)
			if vector.Truncate(1); typ.Kind == Numeric && vector.AppendNumericBinary(wire) != nil {
				t.Fatal("refused")
			}
		})
		if allocations > 0 {
			t.Errorf("%s: %v allocations a value", name, allocations)
		}
	}
}
