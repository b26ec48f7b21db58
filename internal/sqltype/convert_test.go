package sqltype

import "testing"

func TestCastsAsInPostgres(t *testing.T) {
	o := newOracle(t)
	o.setZone("America/Sao_Paulo")
	samples := map[string][]string{
		"bool":         {"t", "f"},
		"int2":         {"-1", "0"},
		"int4":         {"-1", "32768", "16777217"},
		"int8":         {"-1", "4294967296", "9223372036854775807"},
		"oid":          {"4294967295"},
		"float4":       {"0.1", "2.5", "-0", "1234567", "2147483648", "NaN"},
		"float8":       {"0.1", "-3.5", "1e300", "1e-300", "0.1234567890123456789", "9223372036854775807", "-Infinity"},
		"numeric":      {"2.5", "-2.50", "32767.5", "1e400", "1e-400", "NaN", "Infinity"},
		"numeric(5,2)": {"1.5"},
		"text":         {"12", "abcdé ", "2024-01-05 04:05", "{abcd}", "(1,a,)"},
		"varchar(3)":   {"a  "},
		"char(4)":      {"1", "abcd"},
		"name":         {"a "},
		"bytea":        {`\x61`},
		"date":         {"2018-11-04", "-infinity", "300000-01-01"},
		"time":         {"24:00", "01:02:03.5"},
		"time(0)":      {"01:02:03"},
		"timestamp":    {"1969-12-31 23:59:59.5", "2018-02-17 23:30", "infinity"},
		"timestamp(0)": {"2024-01-05"},
		"timestamptz":  {"2024-01-05 01:00:00.5+00", "-infinity", "4714-11-24 00:00+00 BC"},
		"interval":     {"1 day -01:00", "49:00", "infinity"},
		"uuid":         {"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
		"json":         {`{"b":1, "a":2}`},
		"jsonb":        {"1.5", "true", `"1"`, "null", "[1]"},
		"_int4":        {"{1,NULL,1000}"},
		"_varchar(3)":  {"{1,abc}"},
		"_float8":      {"{1.5}"},
		"record":       {`(1,"a b",{c})`},
	}
	for fromName, texts := range samples {
		for toName := range samples {
			from, to := typeNamed(t, fromName), typeNamed(t, toName)
			for _, text := range texts {
				value, err := ParseText(from, text, o.zone)
				if err != nil {
					t.Fatal(err)
				}
				value, err = Convert(value, from, to, false, o.zone)
				got, want := o.answer(to, value, err), o.ask(`SELECT $1::`+sqlName(from)+`::`+sqlName(to), text)
				// Convert does not decide which casts exist.
				if got != want && want != "ERROR 42846" {
					t.Errorf("%s %q to %s: got %.80q, want %.80q", from, text, to, got, want)
				}
			}
		}
	}
}

func TestAssignmentCutsOnlySpacesAndPaddedNeverRounds(t *testing.T) {
	short, padded := Type{Kind: Varchar, Length: 2}, Type{Kind: Numeric, Precision: 6, Scale: 3, Form: Padded}
	for _, c := range []struct {
		text string
		to   Type
		want string
	}{
		{"éé  ", short, "éé"}, {"abc", short, "ERROR 22001"},
		{"1.50000", padded, "1.5"}, {"100", padded, "100"}, {"0.0005", padded, "ERROR 22003"}, {"1000", padded, "ERROR 22003"}, {"NaN", padded, "ERROR 22003"},
	} {
		value, err := Convert(c.text, Of(Text), c.to, true, nil)
		if got := answer(FormatText(c.to, value, nil), false, err); got != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}
