package duckdb

import (
	"errors"
	"strings"
	"testing"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func TestEngineErrorsReadAsPostgresErrors(t *testing.T) {
	e := startEngine(t, Config{})
	for expression, want := range map[string]string{
		`2147483647 + 1`:                                      "22003 integer out of range",
		`32767::SMALLINT * 2::SMALLINT`:                       "22003 smallint out of range",
		`9223372036854775807 + 1`:                             "22003 bigint out of range",
		`-i FROM (VALUES ((-2147483648)::INTEGER), (1)) t(i)`: "22003 integer out of range",
		`abs((-2147483648)::INTEGER)`:                         "22003 integer out of range",
		`abs((-9223372036854775808)::BIGINT)`:                 "22003 bigint out of range",
		`(-9223372036854775808)::BIGINT // -1`:                "22003 bigint out of range",
		`3000000000::INTEGER`:                                 "22003 integer out of range",
		`1e30::BIGINT`:                                        "22003 bigint out of range",
		`99999.5::SMALLINT`:                                   "22003 smallint out of range",
		`1e300::FLOAT`:                                        "22003 value out of range: overflow",
		`1234.5::DECIMAL(4,2)`:                                "22003 numeric field overflow",
		`1234::DECIMAL(4,2)`:                                  "22003 numeric field overflow",
		`'1234.5'::DECIMAL(4,2)`:                              "22003 numeric field overflow",
		`'NaN'::DECIMAL(4,2)`:                                 "22003 numeric field overflow",
		`repeat('9', 38)::DECIMAL(38,0) * 10`:                 "22003 numeric field overflow",
		`1 // 0`:                                              "22012 division by zero",
		`1 % 0`:                                               "22012 division by zero",
		`pow(0, -1)`:                                          "2201F zero raised to a negative power is undefined",
		`1e0 / 0`:                                             "22012 division by zero",
		`asin(2)`:                                             "22003 input is out of range",
		`'division by zero'::INTEGER`:                         `22P02 invalid input syntax for type integer: "division by zero"`,
		`'x'::DATE`:                                           `22007 invalid input syntax for type date: "x"`,
		`'2023-02-30'::DATE`:                                  `22008 date/time field value out of range: "2023-02-30"`,
		`DATE '2024-01-01' + 2147483000`:                      "22008 date out of range",
		`DATE '5000000-01-01'::TIMESTAMP`:                     "22008 date out of range for timestamp",
		`TIMESTAMP '294000-01-01' + to_years(1000)`:           "22008 timestamp out of range",
		`(SELECT range FROM range(2))`:                        "21000 more than one row returned by a subquery used as an expression",
		`sqrt(-1)`:                                            "2201F cannot take square root of a negative number",
		`ln(0)`:                                               "2201E cannot take logarithm of zero",
		`regexp_matches('a', '(')`:                            "2201B invalid regular expression: missing ): (",
		`regexp_replace('a', '*', '')`:                        "2201B invalid regular expression: no argument for repetition operator: *",
		`'ab' LIKE 'a\' ESCAPE '\'`:                           "22025 LIKE pattern must not end with escape character",
		`decode('\xFF'::BLOB)`:                                `22021 invalid byte sequence for encoding "UTF8"`,
		"'\x00'":                                              `22021 invalid byte sequence for encoding "UTF8": 0x00`,
		`ntile(0) OVER ()`:                                    "22014 argument of ntile must be greater than zero",
		`1 LIMIT -1`:                                          "2201W LIMIT must not be negative",
		`1` + strings.Repeat("+1", 3000):                      "54001 stack depth limit exceeded",
		`missing + 12345`:                                     "XX000 the query engine could not run the statement",
	} {
		_, err := runTexts(t.Context(), e, "SELECT "+expression)
		if err == nil {
			t.Errorf("%.60s: no error", expression)
		} else if got := sqlerr.From(err); got.Code+" "+got.Message != want || strings.Contains(got.Detail, "12345") {
			t.Errorf("%.60s: got %s %s, from %.200v", expression, got.Code, got.Message, errors.Unwrap(err))
		}
	}
}

func TestAFullDiskIsReportedWithoutItsPath(t *testing.T) {
	err := translate(`IO Error: Could not write file "/spool/block.tmp": No space left on device`)
	if wantCode(t, err, "53100"); strings.Contains(err.Error(), "/spool") {
		t.Errorf("got %v", err)
	}
}

func TestDatesThatPostgresLacksAreRefused(t *testing.T) {
	e := startEngine(t, Config{})
	_, err := runTexts(t.Context(), e, `SELECT DATE '2000-01-01' - 3000000`, sqltype.Of(sqltype.Date))
	wantCode(t, err, "22008")
	_, err = runTexts(t.Context(), e, `SELECT TIMESTAMP '2000-01-01' - to_years(9000)`, sqltype.Of(sqltype.Timestamp))
	wantCode(t, err, "22008")
}

func TestRaisedErrorsComeBackWhole(t *testing.T) {
	e := startEngine(t, Config{})
	_, invalid := sqltype.ParseText(sqltype.Of(sqltype.Interval), "é:\n", nil)
	for sql, want := range map[string]*sqlerr.Error{
		`SELECT hg_error('23505', 'a: "b"', 'c', 'd')`: {Code: "23505", Message: `a: "b"`, Detail: "c", Hint: "d"},
		`SELECT hg_error('23505', 'a', 'c')`:           {Code: "23505", Message: "a", Detail: "c"},
		"SELECT hg_interval('é:\n')":                   sqlerr.From(invalid),
	} {
		if _, err := runTexts(t.Context(), e, sql); err == nil || *sqlerr.From(err) != *want {
			t.Errorf("%s: got %#v", sql, err)
		}
	}
}
