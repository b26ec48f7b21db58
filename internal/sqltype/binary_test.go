package sqltype

import (
	"math/rand/v2"
	"testing"
)

// Whatever we accept of a damaged binary value, PostgreSQL reads the same; nothing panics or allocates by a claimed length.
func TestDamagedBinaryInputs(t *testing.T) {
	o, random := newOracle(t), rand.New(rand.NewPCG(6, 6))
	for _, c := range [][2]string{
		{"bool", "t"}, {"int2", "5"}, {"oid", "5"}, {"numeric", "-12345.678"}, {"numeric(10,2)", "12.5"}, {"text", "é"}, {"jsonb", "[1]"},
		{"date", "2024-01-05"}, {"time", "04:05"}, {"timestamp", "2024-01-05"}, {"interval", "1 mon -2 days 3 s"},
		{"_int4", "{1,NULL}"}, {"_text", "{}"}, {"record", "(1,a,{b})"},
	} {
		typ := typeNamed(t, c[0])
		sql := `SELECT $1::` + sqlName(typ)
		wire := o.exchange(sql, [][]byte{[]byte(c[1])}, 0, 1)
		for range 150 {
			data := []byte(wire)
			switch at := random.IntN(len(data)); random.IntN(6) {
			case 0:
				data = data[:at]
			case 1:
				data = append(data, 0)
			default:
				data[at] = []byte{0, 1, 2, 0x7f, 0x80, 0xff}[random.IntN(6)]
			}
			value, err := ParseBinary(typ, data)
			got, want := o.answer(typ, value, err), o.exchange(sql, [][]byte{data}, 1, 0)
			if got != want && got != "ERROR 0A000" && (!failed(got) || !failed(want)) {
				t.Errorf("%s %x: got %.80q, want %.80q", typ, data, got, want)
			}
		}
	}
}
