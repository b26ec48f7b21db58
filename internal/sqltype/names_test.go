package sqltype

import (
	"encoding/json"
	"fmt"
	"testing"
)

func TestTypesAreDescribedAsInPostgres(t *testing.T) {
	o := newOracle(t)
	types := []Type{Decimal(10, 2), {Kind: Varchar, Length: 5}, {Kind: Char, Length: 1}, {Kind: Time, Fraction: new(0)}, {Kind: TimestampTZ, Fraction: new(3)}}
	for _, kind := range scalarKinds {
		types = append(types, Of(kind))
	}
	for _, scalar := range types {
		for _, typ := range []Type{scalar, ArrayOf(scalar)} {
			want := o.ask(`SELECT format_type(oid, nullif($2::int, -1)) || typlen FROM pg_type WHERE oid = $1`, fmt.Sprint(typ.OID()), fmt.Sprint(typ.Modifier()))
			if got := fmt.Sprintf("%s%d", typ, typ.Size()); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			if back, ok := FromOID(typ.OID(), typ.Modifier()); !ok || !back.Equal(typ) {
				t.Errorf("%s came back as %s", typ, back)
			}
		}
	}
	for modifier, want := range map[int32]Type{5<<16 | 0x7fe + 4: Decimal(7, 0), 3<<16 | 5 + 4: Decimal(5, 5)} {
		if got, _ := FromOID(1700, modifier); !got.Equal(want) {
			t.Errorf("modifier %x: got %s, want %s", modifier, got, want)
		}
	}
}

func TestLookupRefusals(t *testing.T) {
	for _, c := range []struct {
		name      string
		modifiers []int
		code      string
	}{
		{"txet", nil, "42704"}, {"inet", nil, "0A000"}, {"int4", []int{1}, "42601"}, {"varchar", []int{0}, "22023"},
		{"numeric", []int{1001}, "22023"}, {"numeric", []int{5, -2}, "0A000"}, {"time", []int{-1}, "22023"}, {"interval", []int{8}, "0A000"},
	} {
		if _, err := Lookup(c.name, c.modifiers); answer("", false, err) != "ERROR "+c.code {
			t.Errorf("%s%v: got %v, want %s", c.name, c.modifiers, err, c.code)
		}
	}
}

func TestStoredFormOfATypeIsStable(t *testing.T) {
	const stored = `{"kind":"record","fields":[{"name":"a","type":{"kind":"array","element":{"kind":"numeric","precision":38,"scale":9,"form":"padded"}}},` +
		`{"name":"b","type":{"kind":"time","fraction":0}},{"name":"c","type":{"kind":"bpchar","length":2}}]}`
	typ := Type{Kind: Struct, Fields: []Field{
		{"a", ArrayOf(NumericExtent{}.StoredType())}, {"b", Type{Kind: Time, Fraction: new(0)}}, {"c", Type{Kind: Char, Length: 2}},
	}}
	if data, err := json.Marshal(typ); err != nil || string(data) != stored {
		t.Errorf("got %s, %v", data, err)
	}
	var read Type
	if err := json.Unmarshal([]byte(stored), &read); err != nil || !read.Equal(typ) {
		t.Errorf("got %v, %v", read, err)
	}
	for _, bad := range []string{`{}`, `{"kind":"array"}`, `{"kind":"numeric","scale":1}`, `{"kind":"numeric","form":"x"}`, `{"kind":"time","fraction":7}`} {
		if json.Unmarshal([]byte(bad), &read) == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}

func TestQuotingAsInPostgres(t *testing.T) {
	o := newOracle(t)
	for _, text := range []string{"plain_1", "Upper", "1st", "select", "between", "name", `a"b'c`, `back\slash`, "é", "a$", ""} {
		if got, want := QuoteIdent(text)+QuoteLiteral(text), o.ask(`SELECT quote_ident($1) || quote_literal($1)`, text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
