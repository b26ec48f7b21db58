package sqlite_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/internal/conformance"
	"github.com/headgatedb/headgate/connections/sqlite"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func TestConformance(t *testing.T) {
	conformance.Run(t, func(t *testing.T, script string) conformance.Fixture {
		return newFixture(t, "PRAGMA journal_mode = wal;"+script)
	})
}

func newFixture(t *testing.T, script string) conformance.Fixture {
	dir := t.TempDir()
	path := filepath.Join(dir, "shop.db")
	db, err := sql.Open("sqlite3", path+"?_sync=off")
	conformance.Must(t, err)
	t.Cleanup(func() { conformance.Must(t, db.Close()) })
	f := conformance.Fixture{
		Registry: connections.NewRegistry(sqlite.Kind([]string{dir}, []string{filepath.Join(dir, "data")})),
		Use:      connections.Use{ID: "1", Name: "shop_db", Definition: connections.Definition{Type: "SQLITE", Options: map[string]string{"path": path}}},
		Schema:   "main",
		Exec: func(script string) {
			_, err := db.Exec(script)
			conformance.Must(t, err)
		},
	}
	f.Exec(script)
	return f
}

func TestValues(t *testing.T) {
	// A case without want does not fit, and text is then what its cast gives.
	for _, c := range []struct{ declared, stored, want, text string }{
		{"integer", "9223372036854775807", "9223372036854775807", ""},
		{"integer", "'n/a'", "", "n/a"},
		{"integer", "2.5", "", "2.5"},
		{"integer", "x'00ff'", "", `\x00ff`},
		{"real", "0.1 + 0.2", "0.30000000000000004", ""},
		{"real", "9e999", "Infinity", ""},
		{"boolean", "1", "t", "true"},
		{"boolean", "5", "", "5"},
		{"decimal(10, 2)", "1.1", "1.10", ""},
		{"decimal(10,2)", "1.005", "", "1.005"},
		{"numeric", "1e20", "100000000000000000000", ""},
		{"date", "'2031-01-01'", "2031-01-01", ""},
		{"date", "'1969-12-31 00:00:00'", "1969-12-31", ""},
		{"date", "'2031-02-31'", "", "2031-02-31"},
		{"date", "'2031-01-01 10:00'", "", "2031-01-01 10:00"},
		{"datetime", "'2031-01-01 10:00'", "2031-01-01 10:00:00", ""},
		{"datetime", "'2031-01-01T10:00:00.250Z'", "2031-01-01 10:00:00.25", ""},
		{"datetime", "1925028000", "", "1925028000"},
		{"datetime", "'2031-01-01 10:00:00+02:00'", "", "2031-01-01 10:00:00+02:00"},
		{"timestamp", "'2031-01-01 10:00:00.000000007'", "", "2031-01-01 10:00:00.000000007"},
		{"timestamptz", "'2031-01-01 10:00:00-05:30'", "2031-01-01 15:30:00+00", ""},
		{"time", "'23:59:59.999999'", "23:59:59.999999", ""},
		{"time", "'24:00'", "", "24:00"},
		{"varchar(2)", "'größe'", "größe", ""},
		{"text", "CAST(x'ff' AS text)", "", `\xff`},
		{"text", "CAST(x'610062' AS text)", "", `\x610062`},
		{"blob", "x''", `\x`, ""},
		{"", "7", "7", ""},
		{"json", `'{"a": 1.10}'`, `{"a": 1.10}`, ""},
	} {
		t.Run(c.declared+" "+c.stored, func(t *testing.T) {
			f := newFixture(t, "CREATE TABLE t (v "+c.declared+"); INSERT INTO t VALUES (NULL), ("+c.stored+")")
			source := f.Open(t)
			if c.text == "" {
				c.text = c.want
			}
			source.Table("t", "v::text").Want("NULL", c.text)
			if c.want != "" {
				source.Table("t").Want("NULL", c.want)
				return
			}
			code := map[string]string{"integer": "22P02", "boolean": "22P02", "decimal(10,2)": "22003", "text": "22021"}[c.declared]
			if code == "" {
				code = pgerrcode.InvalidDatetimeFormat
			}
			source.Table("t").WantError(code, "shop.main.t.v = ", c.text, "rowid = 2")
			if got := f.With("on_unrepresentable", "null").Open(t).Table("t").Want("NULL", "NULL"); got.Replaced["v"] != 1 {
				t.Errorf("replaced %v", got.Replaced)
			}
		})
	}
}

func TestFiltersNeverJudgeAMisfit(t *testing.T) {
	f := newFixture(t, `CREATE TABLE t (id integer PRIMARY KEY, qty integer, name text COLLATE NOCASE);
		INSERT INTO t VALUES (1, 4, 'a'), (2, 'n/a', 'A')`)
	scan := f.Open(t).Table("t", "id")
	few := plan.Predicate(plan.Less, scan.Field("qty"), conformance.Constant(sqltype.Int8, int64(5)))
	lower := plan.Predicate(plan.Equal, scan.Field("name"), conformance.Constant(sqltype.Text, "a"))
	scan.Where(few).WantError(pgerrcode.InvalidTextRepresentation, "qty = 'n/a'", "id = 2", "qty::text")
	scan.Where(plan.Predicate(plan.And, few, lower)).Want("1")
	nulling := f.With("on_unrepresentable", "null").Open(t)
	if nulling.Evaluates(nulling.Table("t").Scan, few) {
		t.Error("a filter would see the value before its replacement")
	}
}

func TestKindsOfTable(t *testing.T) {
	source := newFixture(t, `CREATE TABLE keyed (a text, b int, n int, twice int AS (n * 2), PRIMARY KEY (b, a)) WITHOUT ROWID;
		INSERT INTO keyed VALUES ('k', 1, 'x'); CREATE VIEW v AS SELECT b, n, b + 1 AS next FROM keyed;
		CREATE TABLE loose (k text PRIMARY KEY, rowid int); INSERT INTO loose VALUES (NULL, 'x');
		CREATE VIRTUAL TABLE words USING fts4(body); INSERT INTO words VALUES ('hello')`).Open(t)
	keyed := source.Table("keyed", "twice")
	if keyed.Want("0"); !slices.Equal(keyed.Table.Key, []int{1, 0}) || source.Table("loose").Table.Key != nil {
		t.Errorf("key is %v, or a key that may be NULL is reported", keyed.Table.Key)
	}
	source.Table("keyed", "n").WantError("22P02", "Row with b = 1, a = 'k'.")
	source.Table("loose").WantError("22P02", "_rowid_ = 1")
	source.Table("v", "b", "next").Want("1|2")
	source.Table("v").WantError("22P02", "Row 1 of the result")
	source.Table("words").Want("hello")
}

func TestPathIsConfined(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (v int)")
	path := f.Use.Definition.Options["path"]
	outside := newFixture(t, "CREATE TABLE t (v int)").Use.Definition.Options["path"]
	in := func(name string) string { return filepath.Dir(path) + "/" + name }
	conformance.Must(t, os.Mkdir(in("data"), 0o700))
	conformance.Must(t, os.Link(outside, in("data/meta.db")))
	conformance.Must(t, os.Link(path, in("odd?mode=rwc&%41#.db")))
	conformance.Must(t, os.WriteFile(in("notes.txt"), []byte("This is long enough to be taken for a header."), 0o600))
	for name, target := range map[string]string{"out": outside, "dir": filepath.Dir(outside), "meta": in("data/meta.db"), "same": path} {
		conformance.Must(t, os.Symlink(target, in(name)))
	}
	tables := func(path string) error {
		_, err := f.With("path", path).Open(t).Tables(t.Context())
		return err
	}
	for _, denied := range []string{outside, in("out"), in("dir/shop.db"), in("dir/absent.db"), in("meta"), in("data/meta.db"), in("../x.db"), "file:" + path, ":memory:"} {
		conformance.WantError(t, f.Registry.Check(f.With("path", denied).Use.Definition), pgerrcode.InsufficientPrivilege, "--allow-path")
		conformance.WantError(t, tables(denied), pgerrcode.InsufficientPrivilege)
	}
	conformance.Must(t, tables(in("same")))
	conformance.Must(t, tables(in("odd?mode=rwc&%41#.db")))
	for _, unreadable := range []string{in("absent.db"), in("notes.txt"), in(".")} {
		conformance.WantError(t, tables(unreadable), "08001", "shop_db")
	}
	if _, err := os.Stat(in("absent.db")); err == nil {
		t.Error("a file was created")
	}
}

func TestRemoteQueryReachesNothingElse(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (at datetime); INSERT INTO t VALUES (5)")
	source, other := f.Open(t), filepath.Join(t.TempDir(), "other.db")
	for query, code := range map[string]string{
		"ATTACH '" + other + "' AS other": "42501", "VACUUM INTO '" + other + "'": "25006", "PRAGMA query_only = off": "42501",
		"SELECT load_extension('" + other + "')": "42501", "SELECT * FROM pragma_database_list": "42501", "SELECT at FROM t": "22007",
	} {
		_, err := source.QueryRows(query)
		conformance.WantError(t, err, code)
	}
	if _, err := os.Stat(other); err == nil {
		t.Error("a file was created")
	}
}
