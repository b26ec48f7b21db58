package duckdb

import (
	"strings"
	"testing"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func TestGoFunctions(t *testing.T) {
	e := startEngine(t, Config{})
	const zoned, text = `'{"kind":"timestamptz"}'`, `'{"kind":"text"}'`
	for query, want := range map[string]string{
		`hg_numeric('div', '1', '3')`:                                                                  "0.33333333333333333333",
		`hg_numeric('div', '1', '0')`:                                                                  "22012",
		`hg_numeric('round', '1.255', 2)`:                                                              "1.26",
		`hg_numeric('trunc', '1255', '-2')`:                                                            "1200",
		`hg_numeric('scale', v) FROM (VALUES ('NaN'), ('1.50')) t(v)`:                                  "NULL|2",
		`hg_numeric('neg', v) FROM (VALUES (NULL), ('1'), (NULL)) t(v)`:                                "NULL|-1|NULL",
		`hg_numeric('abs', v) FROM (VALUES ('-1'), ('1')) t(v) GROUP BY hg_numeric('abs', v)`:          "1",
		`DISTINCT hg_numeric('abs', v) FROM (VALUES ('-1'), ('1')) t(v) ORDER BY hg_numeric('abs', v)`: "1",
		`v FROM (SELECT hg_numeric('abs', v) FROM (VALUES ('-1'), ('2')) t(v) UNION ALL SELECT '3') u(v) WHERE hg_numeric('neg', v) = '-1'`: "1",
		`hg_numeric('cube', '1')`: "XX000",
		`v FROM (VALUES ('NaN'), ('10'), ('-1.5'), ('9.99'), ('-1')) t(v) ORDER BY hg_numeric_key(v)`:                    "-1.5|-1|9.99|10|NaN",
		`(hg_numeric_key('1.0') = hg_numeric_key('1.00'))::VARCHAR`:                                                      "true",
		`hg_interval_text(hg_interval('P1Y2DT3H') * 2)`:                                                                  "2 years 4 days 06:00:00",
		`hg_interval_text(hg_interval('infinity'))`:                                                                      "0A000",
		`hg_float_text(0.1::FLOAT) || ' ' || hg_float_text(0.1::FLOAT::DOUBLE)`:                                          "0.1 0.10000000149011612",
		`hg_convert('2024-07-01 12:00', ` + text + `, ` + zoned + `, false, 'Europe/Madrid')`:                            "2024-07-01 10:00:00+00",
		`hg_convert('infinity', ` + zoned + `, '{"kind":"time"}', false, 'UTC')`:                                         "NULL",
		`hg_convert('abc', ` + text + `, '{"kind":"varchar","length":2}', true, 'UTC')`:                                  "22001",
		`hg_convert('2024-07-01 10:00:00+00', ` + zoned + `, ` + text + `, false, z) FROM (VALUES ('UTC'), ('-3')) t(z)`: "2024-07-01 10:00:00+00|2024-07-01 07:00:00-03",
		`CASE WHEN range > 5 THEN hg_error('22012', 'unreached') ELSE 'ok' END FROM range(2)`:                            "ok|ok",
		`CASE WHEN range > 5 THEN hg_numeric('div', '1', '0') ELSE 'ok' END FROM range(2)`:                               "ok|ok",
		`sum(hg_numeric('mul', range::VARCHAR, '2')::BIGINT)::VARCHAR FROM range(10000)`:                                 "99990000",
	} {
		texts, err := runTexts(t.Context(), e, "SELECT "+query, sqltype.Of(sqltype.Text))
		got := strings.Join(texts, "|")
		if err != nil {
			got = sqlerr.From(err).Code
		}
		if got != want {
			t.Errorf("%s: got %s (%v), want %s", query, got, err, want)
		}
	}
}

func BenchmarkNumericDivision(b *testing.B) {
	e := startEngine(b, Config{Threads: 1})
	for b.Loop() {
		if _, err := runTexts(b.Context(), e, `SELECT max(hg_numeric('div', range::VARCHAR, '7.5')) FROM range(100000)`); err != nil {
			b.Fatal(err)
		}
	}
}
