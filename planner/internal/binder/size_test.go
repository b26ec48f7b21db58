package binder_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/planner/internal/binder"
)

func listOf(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

func TestLongListsWork(t *testing.T) {
	g := newGateway(t)
	wantRows(t, g.ask("select count(*), sum(a), max(b) from (values "+listOf(100_000, "(%d, 'x,%[1]d')")+", (null, null)) t(a, b)"),
		"100001|4999950000|x,99999")
	wantRows(t, g.ask("select g in ("+listOf(100_000, "%d")+") from generate_series(99999, 100000) g order by g"), "t", "f")
	wantRows(t, g.ask("select g / 2.0 in ("+listOf(300, "%d.00")+", null) from generate_series(2, 3) g order by g"), "t", "∅")
}

func TestLongChainsAnswerOrAreTooComplex(t *testing.T) {
	g := newGateway(t)
	g.addTable("t", []plan.TableColumn{{Name: "n", Type: sqltype.Of(sqltype.Int4)}}, row{int64(1)})
	for _, length := range []int{40, 140, 1000} {
		for sql, want := range map[string]string{
			"select n" + strings.Repeat(" * n", length) + " from t":                                                                    "1",
			"select n" + strings.Repeat(" / n", length) + " from t":                                                                    "1",
			"select n::float8" + strings.Repeat(" * n", length) + " from t":                                                            "1",
			"select n" + strings.Repeat("::text::int", length/2) + " from t":                                                           "1",
			"select n::text" + strings.Repeat(" || ''", length) + " from t":                                                            "1",
			"select n = 1" + strings.Repeat(" or n = 2", length) + " from t":                                                           "t",
			"select " + strings.Repeat("(", length) + "(n = 1)" + strings.Repeat(" in (true, n = 2))", length) + " from t":             "t",
			"select " + strings.Repeat("coalesce(n + 0, ", length) + "n" + strings.Repeat(")", length) + " from t":                     "1",
			"select 1" + strings.Repeat(" union select 1", length):                                                                     "1",
			"select " + strings.Repeat("nullif(", length) + "n" + strings.Repeat(", 2)", length) + " from t":                           "1",
			strings.Repeat("select * from (", length) + "select 1" + strings.Repeat(") t", length):                                     "1",
			"select " + strings.Repeat("case ", length) + "n" + strings.Repeat(" when 1 then 1 when 2 then 2 end", length) + " from t": "1",
		} {
			got := g.ask(sql)
			if tooComplex := got.code == "54001" && length > 40; !tooComplex && strings.Join(got.rows, " ") != want {
				t.Errorf("%.60s of length %d: got %v", sql, length, got)
			}
		}
	}
}

func TestStatementsCostlyToPlanAreTooComplex(t *testing.T) {
	g := newGateway(t)
	for _, sql := range []string{
		"select n = 0" + strings.Repeat(" or n = 1", 15_000) + " from (select 1) t(n)",
		"select from " + listOf(5001, "now() t%d"),
		"select " + strings.Repeat("case n + n + n when 0 then 0 else ", 13) + "n" + strings.Repeat(" end", 13) + " from (select 1) t(n)",
	} {
		if got := g.ask(sql); got.code != "54001" {
			t.Errorf("%.60s: got %v", sql, got)
		}
	}
}

func TestSleepEndsWithItsContext(t *testing.T) {
	g := newGateway(t)
	root, _, err := g.bind("select pg_sleep(100000)", binder.Env{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if got := g.run(ctx, root); got.code != "57014" {
		t.Errorf("got %v", got)
	}
}
