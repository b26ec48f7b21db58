package parser

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/secrets"
)

// accepted pairs statements with their nodes, as render prints them.
var accepted = []struct{ sql, want string }{
	{`SELECT 1`, `Query{Select:pg}`},
	{`(VALUES (1))`, `Query{Select:pg}`},
	{`WITH a AS (SELECT 1) INSERT INTO t TABLE a ON CONFLICT DO NOTHING`, `Insert{Stmt:pg}`},
	{`UPDATE t SET a = CASE WHEN b THEN insert * 2 END`, `Update{Stmt:pg}`},
	{`DELETE FROM t`, `Delete{Stmt:pg}`},
	{`MERGE INTO t USING s ON true WHEN MATCHED AND CASE WHEN matched THEN true END THEN DELETE
		WHEN MATCHED THEN UPDATE SET* WHEN NOT MATCHED THEN INSERT*`, `Merge{Stmt:pg Star:map[1:true 2:true]}`},
	{`MERGE INTO t USING s ON true WHEN NOT MATCHED THEN INSERT VALUES (1)`, `Merge{Stmt:pg Star:map[]}`},
	{`CREATE TABLE IF NOT EXISTS a."B" (id int, PRIMARY KEY (id))`, `CreateTable{Name:a.B Existing:1 Elements:[pg pg]}`},
	{`CREATE OR /* é */ REPLACE TABLE t (x) USING iceberg WITH (write.Merge.mode = 'copy-on-write', 'format-version' 3,
		"A b" = TRUE, gc.max-age -1.5) AS SELECT 1 WITH NO DATA`,
		`CreateTable{Name:t Existing:2 Properties:[{Name:write.merge.mode Value:copy-on-write} {Name:format-version Value:3} ` +
			`{Name:a b Value:true} {Name:gc.max-age Value:-1.5}] Query:pg ColumnNames:[x] NoData:true}`},
	{`ALTER TABLE t SET TBLPROPERTIES (a = b)`, `SetTableProperties{Name:t Properties:[{Name:a Value:b}]}`},
	{`ALTER TABLE t RESET (a.b)`, `SetTableProperties{Name:t Properties:[{Name:a.b Drop:true}]}`},
	{`TRUNCATE a, c.s.b`, `Truncate{Names:[a c.s.b]}`},
	{`CREATE SCHEMA IF NOT EXISTS main.raw`, `CreateNamespace{Kind:schema Name:main.raw Existing:1}`},
	{`CREATE CATALOG U&"d!0061ta" UESCAPE '!'`, `CreateNamespace{Kind:catalog Name:data}`},
	{`CREATE CATALOG U&"it's ""\00e9""" -- note`, `CreateNamespace{Kind:catalog Name:it's "é"}`},
	{`CREATE SECRET s AS 'it''s' FOR HOSTS ('a', 'b')`, `CreateSecret{Name:s Source:{Literal:it's} Hosts:[a b]}`},
	{`CREATE OR REPLACE SECRET s AS $x$a;'b$x$`, `CreateSecret{Name:s Existing:2 Source:{Literal:a;'b}}`},
	{"CREATE SECRET s AS E'\\x41\\''\n'b'", `CreateSecret{Name:s Source:{Literal:A'b}}`},
	{`CREATE SECRET s AS U&'\00e9' FOR HOSTS ('a')`, `CreateSecret{Name:s Source:{Literal:é} Hosts:[a]}`},
	{`CREATE SECRET s FROM ENV 'X'`, `CreateSecret{Name:s Source:{Env:X}}`},
	{`ALTER SECRET s FROM FILE 'f'`, `AlterSecret{Name:s Source:{File:f}}`},
	{`ALTER SECRET s FOR HOSTS ('h')`, `AlterSecret{Name:s Hosts:[h]}`},
	{`CREATE CONNECTION c TYPE postgresql OPTIONS (HOST 'db', port = 5432, user 'u', password secret('p'))`,
		`CreateConnection{Name:c Type:POSTGRESQL Options:[{Name:host Value:db} {Name:port Value:5432} {Name:user Value:u} {Name:password Secret:p}]}`},
	{`ALTER CONNECTION c OPTIONS (SET sslmode require, DROP port)`,
		`AlterConnection{Name:c Options:[{Name:sslmode Value:require} {Name:port Drop:true}]}`},
	{`VALIDATE CONNECTION c`, `ValidateConnection{Name:c}`},
	{`CREATE FOREIGN CATALOG f USING CONNECTION c OPTIONS (database 'd')`,
		`CreateForeignCatalog{Name:f Connection:c Options:[{Name:database Value:d}]}`},
	{`DESCRIBE connection`, `Describe{Kind:table Name:connection}`},
	{`DESC CONNECTION c`, `Describe{Kind:connection Name:c}`},
	{`DESCRIBE TABLE a.b.order`, `Describe{Kind:table Name:a.b.order}`},
	{`SHOW TABLES FROM a.b`, `List{Kind:table In:a.b}`},
	{`SHOW secrets`, `List{Kind:secret}`},
	{`SHOW TIME ZONE`, `Show{Name:timezone}`},
	{`SHOW ALL`, `Show{Name:all}`},
	{`CREATE USER ana WITH NOSUPERUSER PASSWORD 'p' IN ROLE a, b`, `CreatePrincipal{Name:ana Login:true Password:p InRoles:[a b]}`},
	{`CREATE ROLE IF NOT EXISTS r`, `CreatePrincipal{Name:r Existing:1}`},
	{`ALTER USER CURRENT_USER ENCRYPTED PASSWORD 'p'`, `AlterPassword{Name: Password:p}`},
	{`ALTER ROLE ana PASSWORD NULL`, `AlterPassword{Name:ana}`},
	{`GRANT USE CONNECTION, CREATE FOREIGN CATALOG ON CONNECTION c TO a, PUBLIC`,
		`Grant{Privileges:[USE CONNECTION CREATE FOREIGN CATALOG] Kind:connection Objects:[c] Grantees:[a public]}`},
	{`GRANT USAGE ON SCHEMA a.b TO ROLE r`, `Grant{Privileges:[USAGE] Kind:schema Objects:[a.b] Grantees:[r]}`},
	{`GRANT CREATE SECRET, AUDIT TO a`, `Grant{Privileges:[CREATE SECRET AUDIT] Kind:workspace Objects:[] Grantees:[a]}`},
	{`GRANT AUDIT ON WORKSPACE TO a`, `Grant{Privileges:[AUDIT] Kind:workspace Objects:[] Grantees:[a]}`},
	{`GRANT SELECT ON catalog TO a`, `Grant{Privileges:[SELECT] Kind:table Objects:[catalog] Grantees:[a]}`},
	{`REVOKE ALL PRIVILEGES ON ALL TABLES IN SCHEMA s FROM a CASCADE`,
		`Grant{Revoke:true Kind:schema Objects:[s] AllTables:true Grantees:[a]}`},
	{`GRANT a, b TO c`, `GrantRole{Roles:[a b] Members:[c]}`},
	{`REASSIGN OWNED BY a TO b`, `ReassignOwned{From:[a] To:b}`},
	{`DROP FOREIGN CATALOG IF EXISTS a, b CASCADE`, `Drop{Kind:foreign catalog Names:[a b] IfExists:true Cascade:true}`},
	{`ALTER TABLE IF EXISTS a.b RENAME TO c`, `Rename{Kind:table Name:a.b IfExists:true To:c}`},
	{`ALTER SECRET s OWNER TO r`, `SetOwner{Kind:secret Name:s Owner:r}`},
	{`COMMENT ON CONNECTION c IS 'x'`, `Comment{Kind:connection Name:c Text:x}`},
	{`EXPLAIN ANALYZE CREATE OR REPLACE TABLE t AS SELECT 1`, `Explain{Analyze:true Node:CreateTable{Name:t Existing:2 Query:pg}}`},
	{`EXPLAIN (VERBOSE, ANALYZE off, COSTS false, FORMAT TEXT) SELECT 1`, `Explain{Node:Query{Select:pg}}`},
	{`EXPLAIN (SELECT 1)`, `Explain{Node:Query{Select:pg}}`},
	{`START TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY`, `Begin{Tag:START TRANSACTION Mode:{Name:transaction_read_only Values:[on] Local:true}}`},
	{`END`, `Commit{}`},
	{`ABORT`, `Rollback{}`},
	{`SET LOCAL headgate.Tags = a, 'B', -1, 1.5`, `Set{Name:headgate.tags Values:[a B -1 1.5] Local:true}`},
	{`SET TIME ZONE LOCAL`, `Set{Name:timezone}`},
	{`SET NAMES 'utf8'`, `Set{Name:client_encoding Values:[utf8]}`},
	{`SET TRANSACTION READ ONLY`, `Set{Name:transaction_read_only Values:[on] Local:true}`},
	{`SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ COMMITTED`,
		`Set{Name:default_transaction_isolation Values:[read committed]}`},
	{`RESET ALL`, `Set{Reset:true}`},
	{`DEALLOCATE PREPARE a`, `Deallocate{Name:a}`},
	{`DEALLOCATE ALL`, `Deallocate{}`},
}

// render prints a node without its offsets, its zero fields and PostgreSQL's own trees.
func render(value reflect.Value) string {
	switch v := value.Interface().(type) {
	case ast.Name:
		return strings.Join(v.Parts, ".")
	case secrets.Value:
		return v.Reveal()
	case interface{ ProtoMessage() }:
		return "pg"
	}
	var parts []string
	switch value.Kind() {
	case reflect.Interface:
		return value.Elem().Elem().Type().Name() + render(value.Elem())
	case reflect.Pointer:
		return render(value.Elem())
	case reflect.Slice:
		for i := range value.Len() {
			parts = append(parts, render(value.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for field, member := range value.Fields() {
			if field.Name != "Offset" && !member.IsZero() {
				parts = append(parts, field.Name+":"+render(member))
			}
		}
		return "{" + strings.Join(parts, " ") + "}"
	default:
		return fmt.Sprint(value.Interface())
	}
}

func mustParse(t *testing.T, sql string) []*ast.Statement {
	t.Helper()
	statements, err := Parse(sql)
	if err != nil {
		t.Fatalf("%.200s: %v", sql, err)
	}
	return statements
}

func TestAcceptedStatements(t *testing.T) {
	for _, test := range accepted {
		t.Run(test.sql, func(t *testing.T) {
			if got := render(reflect.ValueOf(&mustParse(t, test.sql)[0].Node).Elem()); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestSplitting(t *testing.T) {
	var got []string
	for _, statement := range mustParse(t, `; SELECT ';' /* ; */, $2 ;; -- ;`+"\n"+`SELECT ";"; /* end */`) {
		got = append(got, fmt.Sprint(statement.Redacted, "|", statement.Params))
	}
	if want := []string{`SELECT ';' /* ; */, $2|2`, `SELECT ";"|0`}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if statements := mustParse(t, " -- nothing"); len(statements) != 0 {
		t.Errorf("a comment gave %d statements", len(statements))
	}
}

func TestOffsetsAreBytesOfTheWholeQuery(t *testing.T) {
	sql := `SELECT 'é'; CREATE OR REPLACE TABLE made WITH (prop = 'é') AS SELECT picked;
		MERGE INTO t USING s ON true WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED AND guard THEN INSERT *;
		TRUNCATE emptied`
	statements := mustParse(t, sql)
	table := statements[1].Node.(*ast.CreateTable)
	column := func(node *pg.Node) int32 { return node.GetColumnRef().GetLocation() }
	for word, got := range map[string]int32{
		"made":    table.Name.Offset,
		"prop":    table.Properties[0].Offset,
		"picked":  column(table.Query.TargetList[0].GetResTarget().Val),
		"guard":   column(statements[2].Node.(*ast.Merge).Stmt.MergeWhenClauses[1].GetMergeWhenClause().Condition),
		"emptied": statements[3].Node.(*ast.Truncate).Names[0].Offset,
	} {
		if want := strings.Index(sql, word); int(got) != want {
			t.Errorf("%s is at %d, want %d", word, got, want)
		}
	}
}
