package binder_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/engine/duckdb"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/planner/internal/binder"
)

func TestMain(m *testing.M) { os.Exit(testpeer.Main(m)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// answer is a result or a failure, in a form that both systems can be reduced to.
type answer struct {
	columns []string
	rows    []string
	code    string
	err     error
}

func (a answer) String() string {
	if a.err != nil {
		return fmt.Sprintf("%s %.300v (%.300v)", a.code, a.err, errors.Unwrap(a.err))
	}
	return fmt.Sprintf("%v %.600s", a.columns, strings.Join(a.rows, " / "))
}

func describeColumn(name string, oid uint32, modifier int32) string {
	const regtype, text = 2206, 25
	if oid == regtype {
		oid = text
	}
	return fmt.Sprintf("%s:%d:%d", name, oid, modifier)
}

// gateway binds and runs queries over tables held in Parquet files.
type gateway struct {
	t      *testing.T
	dir    string
	engine *duckdb.Engine
	zone   *time.Location
	tables map[string]*plan.Table
	inputs map[*plan.Table]engine.Input
}

func newGateway(t *testing.T) *gateway {
	g := &gateway{t: t, dir: t.TempDir(), zone: time.UTC, tables: map[string]*plan.Table{}, inputs: map[*plan.Table]engine.Input{}}
	g.engine = must(duckdb.Open(duckdb.Config{AllowedDirs: []string{g.dir}, Threads: 1}))
	t.Cleanup(g.engine.Close)
	return g
}

// spool writes rows to Parquet, with field ids counted from 1.
func (g *gateway) spool(columns []plan.TableColumn, rows ...[]sqltype.Value) engine.Input {
	var fields []*plan.Column
	for _, column := range columns {
		fields = append(fields, &plan.Column{Name: column.Name, Of: column.Type})
	}
	batch := sqltype.NewBatch(plan.Shape{Columns: columns}.Types())
	for _, row := range rows {
		for i, value := range row {
			if err := batch.Columns[i].Append(value); err != nil {
				g.t.Fatal(err)
			}
		}
		batch.Rows++
	}
	writer := must(lake.NewSpoolWriter(must(os.MkdirTemp(g.dir, "a=[1]*")), fields))
	if err := writer.Write(batch); err != nil {
		g.t.Fatal(err)
	}
	return must(writer.Close())
}

func (g *gateway) addTable(name string, columns []plan.TableColumn, rows ...[]sqltype.Value) *plan.Table {
	table := &plan.Table{Name: plan.Name{Catalog: "main", Schema: "public", Table: name}, Shape: plan.Shape{Columns: columns}}
	if columns[0].Name == "id" {
		table.Key = []int{0}
	}
	g.tables[name], g.inputs[table] = table, g.spool(columns, rows...)
	return table
}

// copyTable takes a table from PostgreSQL.
func (g *gateway) copyTable(conn *pgx.Conn, name string) {
	result := conn.PgConn().ExecParams(g.t.Context(), "TABLE "+name, nil, nil, nil, nil)
	var columns []plan.TableColumn
	for _, field := range result.FieldDescriptions() {
		t, ok := sqltype.FromOID(field.DataTypeOID, field.TypeModifier)
		if !ok {
			g.t.Fatalf("%s.%s has an unknown type", name, field.Name)
		}
		columns = append(columns, plan.TableColumn{Name: field.Name, Type: t})
	}
	var rows [][]sqltype.Value
	for result.NextRow() {
		row := make([]sqltype.Value, len(columns))
		for i, text := range result.Values() {
			if text != nil {
				row[i] = must(sqltype.ParseText(columns[i].Type, string(text), time.UTC))
			}
		}
		rows = append(rows, row)
	}
	must(result.Close())
	g.addTable(name, columns, rows...)
}

// resolve finds the names that are tables. No test gives a common table expression a table's name.
func (g *gateway) resolve(message protoreflect.Message, found map[*pg.RangeVar]*plan.Table) {
	if name, ok := message.Interface().(*pg.RangeVar); ok {
		found[name] = g.tables[name.Relname]
	}
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := range value.List().Len() {
				g.resolve(value.List().Get(i).Message(), found)
			}
		default:
			g.resolve(value.Message(), found)
		}
		return true
	})
}

func (g *gateway) bind(sql string, env binder.Env) (plan.Relation, *binder.Binder, error) {
	stmt := must(pg.Parse(sql)).Stmts[0].Stmt.GetSelectStmt()
	env.Tables, env.Zone, env.Schema, env.Now = map[*pg.RangeVar]*plan.Table{}, g.zone, "public", time.Now()
	g.resolve(stmt.ProtoReflect(), env.Tables)
	b := binder.New(env)
	root, err := b.Query(stmt)
	return root, b, err
}

func (g *gateway) ask(sql string, params ...plan.Const) answer {
	root, _, err := g.bind(sql, binder.Env{Params: params})
	if err != nil {
		return failure(err)
	}
	return g.run(g.t.Context(), root)
}

func failure(err error) answer { return answer{code: sqlerr.From(err).Code, err: err} }

func (g *gateway) run(ctx context.Context, root plan.Relation) (a answer) {
	query := engine.Query{Root: root, Inputs: map[plan.Relation]engine.Input{}, Zone: g.zone}
	for _, scan := range plan.Scans(root) {
		input := g.inputs[scan.Table]
		input.Columns = append([]engine.InputColumn(nil), input.Columns...)
		for i := range input.Columns {
			input.Columns[i].Column = scan.Fields[i]
		}
		query.Inputs[scan] = input
	}
	for _, column := range root.Columns() {
		a.columns = append(a.columns, describeColumn(column.Name, column.Of.OID(), column.Of.Modifier()))
	}
	rows, err := g.engine.Query(ctx, query)
	if err != nil {
		return failure(err)
	}
	defer rows.Close()
	for {
		batch, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return a
		} else if err != nil {
			return failure(err)
		}
		for row := range batch.Rows {
			cells := make([][]byte, len(batch.Columns))
			for i, column := range batch.Columns {
				if !column.IsNull(row) {
					cells[i] = column.AppendText([]byte{}, row, g.zone)
				}
			}
			a.rows = append(a.rows, rowText(cells))
		}
	}
}

func rowText(cells [][]byte) string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if texts[i] = string(cell); cell == nil {
			texts[i] = "∅"
		}
	}
	return strings.Join(texts, "|")
}

func askPostgres(t *testing.T, conn *pgx.Conn, sql string, params ...[]byte) (a answer) {
	result := conn.PgConn().ExecParams(t.Context(), sql, params, nil, nil, nil)
	for _, field := range result.FieldDescriptions() {
		a.columns = append(a.columns, describeColumn(field.Name, field.DataTypeOID, field.TypeModifier))
	}
	for result.NextRow() {
		a.rows = append(a.rows, rowText(result.Values()))
	}
	_, err := result.Close()
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return answer{code: refusal.Code, err: err}
	} else if err != nil {
		t.Fatal(err)
	}
	return a
}

// newPair returns a gateway and a PostgreSQL that hold the same tables.
func newPair(t *testing.T) (*gateway, *pgx.Conn) {
	database := testpeer.SharedPostgres(t).NewDatabase(t)
	database.Exec(t, string(must(os.ReadFile("testdata/tables.sql"))))
	g, conn := newGateway(t), database.Connect(t)
	for _, name := range askPostgres(t, conn, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'").rows {
		g.copyTable(conn, name)
	}
	return g, conn
}

// statementsOf reads a file that has one statement on each line.
func statementsOf(path string) []string {
	var statements []string
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "--") {
			statements = append(statements, line)
		}
	}
	return statements
}
