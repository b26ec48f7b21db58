package parser

import (
	"strings"
	"testing"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// refused holds statements with ^ where the error points, and text that its message or hint must hold.
var refused = []struct{ sql, code, says string }{
	{`^SELEC 1`, "42601", `Did you mean "SELECT"?`},
	{`SELECT 'é'; SELECT 'é', * ^FORM t`, "42601", `Did you mean "FROM"?`},
	{`SELECT a FORM ^t`, "42601", `Did you mean "FROM"?`},
	{`SELECT (1^; SELECT 2`, "42601", `at or near ";"`},
	{`SELECT 1 +^`, "42601", "at end of input"},
	{`SELECT 'é', ^'open`, "42601", "unterminated quoted string"},
	{`SELECT 1 ^'text'`, "42601", "a string literal"},
	{`CREATE ^SECRT s AS 'x'`, "42601", `Did you mean "SECRET"?`},
	{`CREATE SECRET s^`, "42601", "Write CREATE SECRET name AS"},
	{`CREATE CONNECTION c TYPE sqlite ^OPTION (path 'x')`, "42601", `Did you mean "OPTIONS"?`},
	{`CREATE CONNECTION c TYPE sqlite OPTIONS (path 'x', ^PATH 'y')`, "42601", "more than once"},
	{`CREATE TABLE t (a int) WITH (a = 1) WITH (^b = 2)`, "42601", "redundant"},
	{`CREATE OR REPLACE TABLE ^IF NOT EXISTS t (a int)`, "42601", "cannot be used together"},
	{`CREATE OR REPLACE TABLE t WITH (a.b = 'é') AS SELECT 1 FROM ^)`, "42601", `at or near ")"`},
	{`CREATE USER a LOGIN ^NOLOGIN`, "42601", "redundant"},
	{`DROP TABLE IF ^EXIST t`, "42601", `Did you mean "EXISTS"?`},
	{`GRANT ^SELCT ON t TO a`, "42601", `Did you mean "SELECT"?`},
	{`MERGE INTO t USING s ON true WHEN MATCHED THEN ^INSERT *`, "42601", `"INSERT"`},
	{`EXPLAIN ^EXPLAIN SELECT 1`, "42601", "Write EXPLAIN"},
	{`CREATE SECRET s FROM ENV ^''`, "22023", "empty"},
	{`ALTER TABLE t SET (tokenizer = 1, ^s3.secret-access-key = 'k')`, "22023", "cannot hold a credential"},
	{`SELECT ^$70000`, "42P02", "65535"},
	{"SELECT '^\x00'", "22021", "UTF8"},
	{"SELECT '^\xff'", "22021", "UTF8"},
	{`SELECT ^` + strings.Repeat("é", 32), "42622", "64 bytes"},
	{`DROP TABLE ^"` + strings.Repeat("a", 64) + `"`, "42622", "63 bytes"},
	{`SELECT ^U&"` + strings.Repeat(`\00e9`, 32) + `"`, "42622", "64 bytes"},

	{`^CREATE TEMP TABLE t (a int)`, "0A000", "CREATE TEMP TABLE"},
	{`^CREATE OR REPLACE VIEW v AS SELECT 1`, "0A000", "CREATE OR REPLACE VIEW"},
	{`^CREATE OR REFRESH STREAMING TABLE t AS SELECT * FROM STREAM a.b.c`, "0A000", "STREAMING TABLE"},
	{`^CREATE SCHEDULE s EVERY '1 hour' AS BEGIN ATOMIC SELECT 1; END`, "0A000", "CREATE SCHEDULE"},
	{`^CREATE DATABASE d`, "0A000", "CATALOG"},
	{`^CREATE OR REPLACE SCHEMA s`, "0A000", "OR REPLACE"},
	{`CREATE TABLE t ^PARTITIONED BY (month(a)) AS SELECT 1`, "0A000", "PARTITIONED BY"},
	{`CREATE TABLE t (a int) ^INHERITS (p)`, "0A000", "INHERITS"},
	{`CREATE TABLE t (a int) ^USING delta`, "0A000", "iceberg"},
	{`CREATE TABLE ^t AS EXECUTE p`, "0A000", "EXECUTE"},
	{`CREATE SCHEMA s ^CREATE TABLE t (a int)`, "0A000", "CREATE SCHEMA ... CREATE TABLE"},
	{`CREATE CATALOG c ^USING CONNECTION x`, "0A000", "USING CONNECTION"},
	{`CREATE USER a PASSWORD 'x' ^SUPERUSER`, "0A000", "SUPERUSER"},
	{`ALTER TABLE t ^ADD COLUMN a int`, "0A000", "ADD COLUMN"},
	{`ALTER TABLE t ^RENAME COLUMN a TO b`, "0A000", "RENAME COLUMN"},
	{`ALTER TABLE t SET (a = 1)^, OWNER TO b`, "0A000", "ALTER TABLE"},
	{`COMMENT ON ^COLUMN t.a IS 'x'`, "0A000", "COLUMN"},
	{`MERGE ^WITH SCHEMA EVOLUTION INTO t USING s ON true WHEN MATCHED THEN DELETE`, "0A000", "SCHEMA EVOLUTION"},
	{`WITH m AS (MERGE INTO t USING s ON true WHEN MATCHED THEN UPDATE SET ^*) SELECT 1`, "0A000", "MERGE inside"},
	{`SELECT 1 INTO ^t UNION SELECT 2`, "0A000", "SELECT INTO"},
	{`SELECT * FROM t FOR ^VERSION AS OF 1`, "0A000", "time travel"},
	{`GRANT SELECT ON t TO a ^WITH GRANT OPTION`, "0A000", "WITH GRANT OPTION"},
	{`GRANT SELECT ^(a) ON t TO a`, "0A000", "columns"},
	{`GRANT ^CONNECT ON DATABASE d TO a`, "0A000", "CONNECT"},
	{`BEGIN ^ISOLATION LEVEL SERIALIZABLE`, "0A000", "SERIALIZABLE"},
	{`^SAVEPOINT a`, "0A000", "SAVEPOINT"},
	{`^ROLLBACK TO a`, "0A000", "SAVEPOINT"},
	{`^COMMIT AND CHAIN`, "0A000", "AND CHAIN"},
	{`^SET ROLE a`, "0A000", "role"},
	{`^SET CONSTRAINTS ALL DEFERRED`, "0A000", "SET CONSTRAINTS"},
	{`EXPLAIN (^FORMAT json) SELECT 1`, "0A000", "format"},
	{`VALIDATE CONNECTION c ^FOR STREAM`, "0A000", "FOR STREAM"},
	{`^VERIFY TABLE t`, "0A000", "VERIFY TABLE"},
	{`^SYNC SCHEMA a FROM b.c`, "0A000", "SYNC SCHEMA"},
	{`^OPTIMIZE t`, "0A000", "OPTIMIZE"},
	{`^COPY t FROM STDIN`, "0A000", "COPY"},
}

func mustFail(t *testing.T, sql string) *sqlerr.Error {
	t.Helper()
	_, err := Parse(sql)
	if err == nil {
		t.Fatalf("%.200s: accepted", sql)
	}
	return sqlerr.From(err)
}

func TestRefusedStatements(t *testing.T) {
	for _, test := range refused {
		t.Run(test.sql, func(t *testing.T) {
			err := mustFail(t, strings.Replace(test.sql, "^", "", 1))
			position := strings.Index(test.sql, "^") + 1
			if err.Code != test.code || err.Position != position || err.Hint == "" ||
				!strings.Contains(err.Message+" "+err.Hint, test.says) {
				t.Errorf("got %#v\nwant %s at %d saying %s", *err, test.code, position, test.says)
			}
		})
	}
}

func TestErrorsDoNotQuoteCredentials(t *testing.T) {
	for _, shape := range []string{
		`CRATE SECRET s AS %`, `CREATE SECRT s AS %`, `CREATE SECRET s %`, `CREATE SECRET s AS % %`,
		`CREATE SECRET s AS 'a'% x`, `CREATE SECRET s AS 'a'; % x`, `ALTER SECRET s TO %`,
		`CREATE USER a %`, `CREATE USER a PASWORD %`, `CREATE USER a PASSWORD = %`, `CREATE USR a PASSWORD %`,
		`ALTER ROLE a WITH %`, `ALTER USER a IDENTIFIED BY %`, `SET PASSWORD %`, `EXPLAIN CREATE USER a %`,
		`CREATE CONNECTION c TYPE x OPTIONS (password: %)`, `CREATE CONNECTION c TYPE x OPTIONS (password 'a' %)`,
		`CREATE CONNECTION c TYPE x OPTIONS (password %, password %)`, `CREATE CONNECTION c %`,
		`CREATE USER MAPPING FOR a SERVER s OPTIONS (password %)`, `CREATE WORKSPACE w ADMIN b PASSWORD %`,
	} {
		for _, credential := range []string{
			`'hunter2'`, `'hunter2`, `"hunter2"`, `"hunter2`, `hunter2`, `2hunter2`, `$$hunter2`, `E'hunter2\u12'`,
			`U&'hunter2\x'`, `x'hunter2'`, strings.Repeat("hunter2", 10),
		} {
			sql := strings.ReplaceAll(shape, "%", credential)
			statements, err := Parse(sql)
			var shown string
			if err != nil {
				failure := sqlerr.From(err)
				shown = failure.Message + failure.Detail + failure.Hint
			} else {
				shown = statements[0].Redacted
			}
			if strings.Contains(strings.ToLower(shown), "hunter") {
				t.Errorf("%s shows %s", sql, shown)
			}
		}
	}
}

func TestRedaction(t *testing.T) {
	for sql, want := range map[string]string{
		"CREATE SECRET s /* was 'old' */ AS 'a'\n'b' FOR HOSTS ('db')": `CREATE SECRET s AS '[redacted]' FOR HOSTS ('db')`,
		`ALTER SECRET s AS U&'!0061' UESCAPE '!' -- old`:               `ALTER SECRET s AS '[redacted]'`,
		`CREATE USER a PASSWORD $$p$$ LOGIN`:                           `CREATE USER a PASSWORD '[redacted]' LOGIN`,
		`ALTER USER a PASSWORD E'p'`:                                   `ALTER USER a PASSWORD '[redacted]'`,
		`CREATE CONNECTION c TYPE x OPTIONS (host 'db', port 1, pasword P, pin -12, token secret('t'))`: `CREATE CONNECTION c TYPE x ` +
			`OPTIONS (host 'db', port 1, pasword '[redacted]', pin '[redacted]', token secret('[redacted]'))`,
		`ALTER CONNECTION c OPTIONS (host 'u:p@db')`:                         `ALTER CONNECTION c OPTIONS (host '[redacted]')`,
		`CREATE FOREIGN CATALOG f USING CONNECTION c OPTIONS (password "p")`: `CREATE FOREIGN CATALOG f USING CONNECTION c OPTIONS (password '[redacted]')`,
	} {
		if got := mustParse(t, sql)[0].Redacted; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, test := range accepted {
		f.Add(test.sql)
	}
	for _, test := range refused {
		f.Add(strings.Replace(test.sql, "^", "", 1))
	}
	f.Fuzz(func(t *testing.T, sql string) {
		statements, err := Parse(sql)
		if err != nil {
			if failure := sqlerr.From(err); failure.Code == "XX000" || failure.Hint == "" || failure.Position > len(sql)+1 {
				t.Fatalf("bad error %#v", *failure)
			}
		}
		for _, statement := range statements {
			if statement.Node == nil || len(mustParse(t, statement.Redacted)) != 1 {
				t.Fatalf("bad statement %#v", *statement)
			}
		}
	})
}
