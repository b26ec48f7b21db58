package parser

import (
	"strings"
	"testing"
)

func TestNestingIsBounded(t *testing.T) {
	for _, shape := range []struct{ start, open, middle, close string }{
		{"SELECT ", "(", "1", ")"},
		{"SELECT ", "(SELECT ", "1", ")"},
		{"SELECT ", "f(1, ", "1", ")"},
		{"SELECT ", "ARRAY[", "1", "]"},
		{"SELECT ", "CASE WHEN a THEN 1 ELSE ", "1", " END"},
		{"SELECT ", "NOT ", "a", ""},
		{"SELECT ", "- ", "a", ""},
		{"SELECT ", "", "1", "+1"},
		{"SELECT ", "", "1", " || t.and"},
		{"SELECT ", "", "1", "::int"},
		{"SELECT ", "", "a", "[1]"},
		{"SELECT ", "", "a", ` COLLATE "C"`},
		{"SELECT ", "", "a", " AT LOCAL"},
		{"SELECT ", "", "a", " ISNULL"},
		{"SELECT ", "", "a", " IN (1, 2)"},
		{"SELECT ", "", "a", " BETWEEN 1 AND 2 IS TRUE"},
		{"SELECT ", "", "a", " + CASE WHEN a OR b THEN 1 END"},
		{"SELECT ", "", "1, 2", " UNION SELECT 1, 2"},
		{"SELECT 1 FROM ", "", "t", " JOIN t ON a AND b"},
	} {
		repeated := func(times int) string {
			return shape.start + strings.Repeat(shape.open, times) + shape.middle + strings.Repeat(shape.close, times)
		}
		mustParse(t, repeated(450))
		if err := mustFail(t, repeated(5000)); err.Code != "54001" || err.Hint == "" {
			t.Errorf("%s: got %#v", repeated(2), *err)
		}
	}
}

func TestChainsAddUpAcrossBrackets(t *testing.T) {
	sql := "SELECT " + strings.Repeat("(", 100) + "1" + strings.Repeat(strings.Repeat("+1", 640)+")", 100)
	if err := mustFail(t, sql); err.Code != "54001" {
		t.Errorf("got %#v", *err)
	}
}

func TestItemsOfWithAreBounded(t *testing.T) {
	if err := mustFail(t, "WITH "+strings.Repeat("c AS (SELECT), ", maxNamedQueries)+"c AS MATERIALIZED (SELECT) SELECT"); err.Code != "54001" {
		t.Errorf("got %#v", *err)
	}
}

func TestLongFlatStatements(t *testing.T) {
	for _, sql := range []string{
		"VALUES (0)" + strings.Repeat(", (-1)", 100_000),
		"SELECT 1 IN (0" + strings.Repeat(", 1", 100_000) + ")",
		"SELECT a = 0" + strings.Repeat(" OR a BETWEEN 1 AND 2 AND NOT b", 5000),
		"SELECT CASE" + strings.Repeat(" WHEN a = 1 THEN -1", 5000) + " END",
		"SELECT 1 case" + strings.Repeat(", 1 case", 1500),
	} {
		mustParse(t, sql)
	}
	if got := len(mustParse(t, strings.Repeat("SELECT 1;", 20_000))); got != 20_000 {
		t.Errorf("got %d statements", got)
	}
}

func TestSizeIsBounded(t *testing.T) {
	if err := mustFail(t, "SELECT 1"+strings.Repeat(",1", maxLexemes/2)); err.Code != "54000" {
		t.Errorf("got %#v", *err)
	}
}
