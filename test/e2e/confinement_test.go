package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/test/harness"
)

const private = "private-content"

// expectRefusal fails unless a statement is refused on purpose and gives nothing away.
func expectRefusal(t *testing.T, s *harness.Session, sql string) {
	t.Helper()
	result, err := s.Try(sql)
	code, answer := harness.SQLState(err), harness.DescribeError(err)
	if code == "" || code == pgerrcode.InternalError || len(result.Rows) > 0 || strings.Contains(answer, private) {
		t.Errorf("%s\ngave %q and %s", sql, harness.Lines(result.Rows), answer)
	}
}

func findMetastore(t *testing.T, dataDir string) string {
	t.Helper()
	for _, path := range filesUnder(t, dataDir, "") {
		if content, err := os.ReadFile(path); err == nil && bytes.HasPrefix(content, []byte("SQLite format 3")) {
			return path
		}
	}
	t.Fatal("the data directory holds no SQLite file")
	return ""
}

func TestEngineReachesOnlyGrantedTables(t *testing.T) {
	t.Parallel()
	gateway := harness.StartGateway(t)
	admin := gateway.Admin(t)
	admin.Exec(t, `CREATE TABLE hidden AS SELECT '`+private+`'::text AS v;
		CREATE TABLE shown AS SELECT 'public'::text AS v;
		CREATE USER ana PASSWORD 'ana-password';
		GRANT SELECT ON TABLE shown TO ana`)
	ana := gateway.Connect(t, "ana", "ana-password")

	hostFile, written := filepath.Join(t.TempDir(), "host.csv"), filepath.Join(gateway.DataDir, "written.csv")
	harness.Check(t, os.WriteFile(hostFile, []byte("v\n"+private+"\n"), 0o600))
	dataFile := strings.TrimPrefix(admin.ReadIceberg(t, "hidden").DataFiles[0], "file://")

	for _, session := range []*harness.Session{ana, admin} {
		for _, path := range []string{hostFile, dataFile, findMetastore(t, gateway.DataDir)} {
			for _, form := range []string{
				`SELECT * FROM "%s"`,
				`SELECT * FROM '%s'`,
				`SELECT * FROM read_csv('%s')`,
				`SELECT * FROM read_parquet('%s')`,
				`SELECT * FROM read_blob('%s')`,
				`SELECT * FROM glob('%s')`,
				`SELECT * FROM query_table('%s')`,
				`SELECT * FROM query('SELECT * FROM "%s"')`,
				`SELECT (SELECT content FROM read_text('%s')) FROM shown`,
				`SELECT * FROM (WITH "%[1]s" AS (SELECT 1) SELECT 1) a, "%[1]s"`,
				`SELECT pg_read_file('%s')`,
				`COPY shown FROM '%s'`,
				`ATTACH '%s' AS other`,
			} {
				expectRefusal(t, session, fmt.Sprintf(form, path))
			}
		}
		expectRefusal(t, session, "COPY shown TO "+harness.Literal(written))
		expectRefusal(t, session, "SELECT * FROM duckdb_settings()")
		expectRefusal(t, session, "SET enable_external_access = true")
	}
	if _, err := os.Stat(written); err == nil {
		t.Error("COPY wrote a file on the host")
	}

	for _, sql := range []string{
		"SELECT * FROM hidden",
		"SELECT (SELECT v FROM hidden) FROM shown",
		"SELECT * FROM shown WHERE EXISTS (SELECT 1 FROM hidden)",
		"SELECT * FROM shown UNION ALL SELECT * FROM hidden",
		"SELECT * FROM shown, LATERAL (SELECT * FROM hidden) h",
		"SELECT * FROM shown LIMIT (SELECT length(v) FROM hidden)",
		"WITH hidden AS (SELECT * FROM hidden) SELECT * FROM hidden",
		"WITH hidden AS (SELECT 1) SELECT * FROM public.hidden",
		"SELECT * FROM (WITH hidden AS (SELECT 1) SELECT 1) a, hidden",
		"EXPLAIN SELECT * FROM hidden",
	} {
		ana.Refuse(t, sql, pgerrcode.InsufficientPrivilege)
	}
	ana.Expect(t, "SELECT table_name FROM system.tables", "shown")

	// Quotes in names and values stay text on their way to the engine.
	text := "' || (SELECT v FROM read_parquet('" + dataFile + "')) || '"
	ana.Expect(t, `SELECT v || `+harness.Literal(text)+` AS "a"" FROM hidden --" FROM shown`, "public"+text)
}

func TestFileSourcesStayInsideAllowedPaths(t *testing.T) {
	t.Parallel()
	allowed, elsewhere := t.TempDir(), filepath.Join(t.TempDir(), "elsewhere.db")
	gateway := harness.StartGateway(t, "--allow-path", allowed)
	admin := gateway.Admin(t)
	execSQLite(t, elsewhere, "CREATE TABLE t (v text); INSERT INTO t VALUES ('"+private+"')")
	execSQLite(t, filepath.Join(allowed, "lite.db"), "CREATE TABLE t (v text); INSERT INTO t VALUES ('public')")
	admin.Exec(t, attachLite(filepath.Join(allowed, "lite.db")))
	admin.Expect(t, "SELECT v FROM lite.main.t", "public")

	for _, target := range []string{elsewhere, findMetastore(t, gateway.DataDir)} {
		link := filepath.Join(allowed, "link-to-"+filepath.Base(target))
		harness.Check(t, os.Symlink(target, link))
		relative, err := filepath.Rel(allowed, target)
		harness.Check(t, err)
		for _, path := range []string{target, link, allowed + "/" + relative, "file:" + target} {
			expectRefusal(t, admin, "CREATE CONNECTION other TYPE SQLITE OPTIONS (path "+harness.Literal(path)+");"+
				"SELECT * FROM remote_query('other', query => 'select name from sqlite_schema')")
			admin.Exec(t, "DROP CONNECTION IF EXISTS other")
		}
		attach := "ATTACH " + harness.Literal(target) + " AS other"
		expectRefusal(t, admin, "SELECT * FROM remote_query('lite_db', query => "+harness.Literal(attach)+")")
	}
}
