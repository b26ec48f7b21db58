// Package conformance tests a kind of source against the contract of connections.Source, and gives
// each kind's own tests the means to build and run scans.
package conformance

import (
	"maps"
	"strings"
	"testing"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Fixture is a real database and a connection to it.
type Fixture struct {
	Registry *connections.Registry
	Use      connections.Use
	// Schema is where unqualified tables are made.
	Schema string
	// Exec changes the database behind the gateway's back.
	Exec func(sql string)
}

// With returns the fixture with one option changed.
func (f Fixture) With(option, value string) Fixture {
	f.Use.Definition.Options = maps.Clone(f.Use.Definition.Options)
	f.Use.Definition.Options[option] = value
	return f
}

// Open returns a source that is closed with the test.
func (f Fixture) Open(t testing.TB) Source {
	t.Helper()
	source, err := f.Registry.Open(f.Use)
	Must(t, err)
	t.Cleanup(source.Close)
	return Source{Source: source, t: t, schema: f.Schema}
}

// Source is a connections.Source within a test.
type Source struct {
	connections.Source
	t      testing.TB
	schema string
}

// Table describes a table and returns a scan of some reads, each "column" or "column::text", or of all columns.
func (s Source) Table(name string, reads ...string) Scan {
	s.t.Helper()
	table := &plan.Table{Kind: plan.SourceTable, Name: plan.Name{Catalog: "shop", Schema: s.schema, Table: name}}
	shape, err := s.Describe(s.t.Context(), table.Name)
	Must(s.t, err)
	table.Shape = shape
	return s.scan(table, reads)
}

// Query describes a remote query and returns a scan of all its columns.
func (s Source) Query(query string) (Scan, error) {
	shape, err := s.DescribeQuery(s.t.Context(), query)
	return s.scan(&plan.Table{Kind: plan.RemoteQuery, Query: query, Shape: shape}, nil), err
}

// QueryRows describes and reads a remote query.
func (s Source) QueryRows(query string) (Result, error) {
	scan, err := s.Query(query)
	if err != nil {
		return Result{}, err
	}
	return scan.Read()
}

func (s Source) scan(table *plan.Table, reads []string) Scan {
	scan := Scan{Scan: &plan.Scan{Table: table}, source: s}
	for i, column := range table.Columns {
		scan.Fields = append(scan.Fields, &plan.Column{ID: i + 1, Name: column.Name, Of: column.Type})
		if reads == nil {
			scan.Add(scan.Fields[i])
		}
	}
	for _, read := range reads {
		if name, cast := strings.CutSuffix(read, "::text"); cast {
			scan.Add(&plan.Cast{Arg: scan.Field(name), To: sqltype.Of(sqltype.Text)})
		} else {
			scan.Add(scan.Field(name))
		}
	}
	return scan
}

// Constant returns a constant of a kind.
func Constant(kind sqltype.Kind, value sqltype.Value) *plan.Const {
	return &plan.Const{Of: sqltype.Of(kind), Value: value}
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(describe(err))
	}
}

// WantError checks an error's SQLSTATE, and that its message, detail and hint hold some phrases.
func WantError(t testing.TB, err error, code string, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("got no error, want %s %q", code, phrases)
		return
	}
	text := describe(err)
	for _, phrase := range append(phrases, code+": ") {
		if !strings.Contains(text, phrase) {
			t.Errorf("error lacks %q:\n%s", phrase, text)
		}
	}
}

func describe(err error) string {
	e := sqlerr.From(err)
	return e.Code + ": " + e.Message + "\n" + e.Detail + "\n" + e.Hint
}
