package binder_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/planner/internal/binder"
)

// compare checks names, types and rows, or else the SQLSTATE. Order counts after a final ORDER BY.
func compare(t *testing.T, sql string, got, want answer) {
	t.Helper()
	if at := strings.LastIndex(sql, "order by"); at < 0 || strings.Count(sql[at:], ")") > strings.Count(sql[at:], "(") {
		slices.Sort(got.rows)
		slices.Sort(want.rows)
	}
	if got.code != want.code || !slices.Equal(got.columns, want.columns) || !slices.Equal(got.rows, want.rows) {
		t.Errorf("%.400s\n got: %v\nwant: %v", sql, got, want)
	}
}

func TestQueriesAnswerAsPostgresDoes(t *testing.T) {
	g, conn := newPair(t)
	for _, path := range must(filepath.Glob("testdata/queries/*.sql")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			for _, sql := range statementsOf(path) {
				want := askPostgres(t, conn, sql)
				if refused := strings.HasSuffix(path, "errors.sql"); refused != (want.err != nil) {
					t.Errorf("%s\nis in the wrong file: PostgreSQL says %v", sql, want)
				}
				compare(t, sql, g.ask(sql), want)
			}
		})
	}
}

func TestTimesFollowTheSessionsZone(t *testing.T) {
	g, conn := newPair(t)
	for _, zone := range []string{"America/New_York", "Asia/Kathmandu"} {
		g.zone = must(sqltype.LoadZone(zone))
		must(conn.Exec(t.Context(), "SET TimeZone = '"+zone+"'"))
		for _, sql := range statementsOf("testdata/queries/zones.sql") {
			compare(t, sql, g.ask(sql), askPostgres(t, conn, sql))
		}
	}
}

func TestUnsupportedFormsAreRefusedWithAHint(t *testing.T) {
	g, conn := newPair(t)
	for _, sql := range statementsOf("testdata/unsupported.sql") {
		if want := askPostgres(t, conn, sql); want.err != nil {
			t.Errorf("%s\nPostgreSQL refuses it too: %v", sql, want)
		}
		got := g.ask(sql)
		if got.code != pgerrcode.FeatureNotSupported && got.code != pgerrcode.UndefinedFunction {
			t.Errorf("%s\n got: %v", sql, got)
		} else if sqlerr.From(got.err).Hint == "" {
			t.Errorf("%s\nhas no hint: %v", sql, got)
		}
	}
}

func TestErrorsReadAndPointAsPostgresDoes(t *testing.T) {
	g, conn := newPair(t)
	for _, sql := range []string{
		"select id, nmae from people", "select p.nmae from people p", "select 1 from people where id + true",
		"select 1 from people where 1 + id", "select lower(id) from people", "select id from people where id = 'x'",
		"select name from people group by team", "select 1 from people p where people.id = 1", "select born::int from people",
		"select id from people, sales", "select 1 from people where sum(id) > 1", "select 1 from nowhere",
	} {
		got := sqlerr.From(g.ask(sql).err)
		want, _ := errors.AsType[*pgconn.PgError](askPostgres(t, conn, sql).err)
		if got.Message != want.Message || got.Position != int(want.Position) {
			t.Errorf("%s\n got: %s at %d\nwant: %s at %d", sql, got.Message, got.Position, want.Message, want.Position)
		}
	}
	for sql, want := range map[string]string{"select nmae from people": "name", "select lowre('a')": "lower", "select peple.id from people": "people"} {
		if hint := sqlerr.From(g.ask(sql).err).Hint; hint != `Did you mean "`+want+`"?` {
			t.Errorf("%s: got the hint %q", sql, hint)
		}
	}
}

// Each line of the file is a statement, then its parameters, separated by " <- ".
func TestParametersAreInferredAndBoundAsPostgresDoes(t *testing.T) {
	g, conn := newPair(t)
	for _, line := range statementsOf("testdata/parameters.sql") {
		parts := strings.Split(line, " <- ")
		sql := parts[0]
		described, b, err := g.bind(sql, binder.Env{Describing: true})
		var types []sqltype.Type
		if err == nil {
			types, err = b.ParamTypes()
		}
		prepared, refusal := conn.PgConn().Prepare(t.Context(), "", sql, nil)
		if err != nil || refusal != nil {
			if want, _ := errors.AsType[*pgconn.PgError](refusal); err == nil || want == nil || want.Code != sqlerr.From(err).Code {
				t.Errorf("%s\n got: %v\nwant: %v", sql, err, refusal)
			}
			continue
		}
		var params []plan.Const
		var texts [][]byte
		for i, text := range parts[1:] {
			if types[i].OID() != prepared.ParamOIDs[i] {
				t.Errorf("%s: $%d is %s, want OID %d", sql, i+1, types[i], prepared.ParamOIDs[i])
			}
			params, texts = append(params, plan.Const{Value: must(sqltype.ParseText(types[i], text, g.zone)), Of: types[i]}), append(texts, []byte(text))
		}
		for i, column := range described.Columns() {
			if column.Of.OID() != prepared.Fields[i].DataTypeOID {
				t.Errorf("%s: column %d is described as %s", sql, i+1, column.Of)
			}
		}
		compare(t, sql, g.ask(sql, params...), askPostgres(t, conn, sql, texts...))
	}
}
