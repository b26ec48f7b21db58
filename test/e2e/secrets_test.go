package e2e

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/headgatedb/headgate/test/harness"
)

func TestPlantedPasswordComesOutNowhere(t *testing.T) {
	t.Parallel()
	const planted = "planted_kq7vx2m9zt"
	s := openShop(t, fewOrders+`;
		CREATE ROLE planted_reader LOGIN PASSWORD '`+planted+`';
		GRANT SELECT ON orders TO planted_reader`)
	t.Cleanup(func() { s.db.Exec(t, "DROP OWNED BY planted_reader; DROP ROLE planted_reader") })
	fill := strings.NewReplacer("PLANTED", planted,
		"SERVER", fmt.Sprintf("host '127.0.0.1', port %d, database '%s'", s.proxy.port, s.db.Name))

	var seen strings.Builder
	run := func(session *harness.Session, succeeds bool, statements ...string) {
		for _, sql := range statements {
			result, err := session.Try(fill.Replace(sql))
			if (err == nil) != succeeds {
				t.Errorf("%s\ngave %s", sql, harness.DescribeError(err))
			}
			fmt.Fprintln(&seen, result.Columns, harness.Lines(result.Rows), harness.DescribeError(err))
			for _, notice := range session.TakeNotices() {
				fmt.Fprintln(&seen, harness.DescribeError((*pgconn.PgError)(notice)))
			}
		}
	}
	run(s.admin, true,
		"CREATE SECRET planted AS 'PLANTED'",
		"ALTER SECRET planted AS $$PLANTED$$",
		"CREATE CONNECTION by_reference TYPE POSTGRESQL OPTIONS (SERVER, user 'planted_reader', password secret('planted'))",
		"CREATE CONNECTION by_literal TYPE POSTGRESQL OPTIONS (SERVER, user 'planted_reader', password 'PLANTED')",
		"CREATE CONNECTION refused TYPE POSTGRESQL OPTIONS (SERVER, user 'nobody_here', password 'PLANTED')",
		"ALTER CONNECTION by_literal OPTIONS (password 'PLANTED')",
		"CREATE FOREIGN CATALOG a USING CONNECTION by_reference; CREATE FOREIGN CATALOG b USING CONNECTION by_literal",
		"CREATE FOREIGN CATALOG c USING CONNECTION refused",
		"VALIDATE CONNECTION by_literal",
		"VALIDATE CONNECTION refused",
		"EXPLAIN CREATE TABLE orders AS SELECT * FROM a.public.orders",
		"CREATE SECRET batched AS 'PLANTED'; CREATE TABLE orders AS SELECT * FROM a.public.orders",
		"MERGE INTO orders t USING b.public.orders s ON t.id = s.id WHEN MATCHED THEN UPDATE SET total = 1",
		"CREATE USER ana PASSWORD 'PLANTED'",
		"ALTER USER ana PASSWORD 'PLANTED'",
	)
	run(s.admin, false,
		"SELECT * FROM c.public.orders",
		"SELECT secret('planted')",
		"CREATE SECRET planted AS 'PLANTED'",
		"CREATE SECRET typo 'PLANTED'",
		"CREATE SECRET typo AS 'PLANTED",
		"CREATE SECRT typo AS 'PLANTED'",
		"CREATE USER typo PASWORD 'PLANTED'",
		"CREATE CONNECTION typo TYPE POSTGRESQL OPTIONS (SERVER, user 'u', pasword 'PLANTED')",
		"CREATE CONNECTION typo TYPE POSTGRESQL OPTIONS (SERVER, user secret('planted'))",
	)
	run(s.gateway.Connect(t, "ana", planted), false, "CREATE SECRET denied AS 'PLANTED'")
	for _, view := range []string{"access_events", "activity", "connections", "grants", "secrets", "snapshots", "tables"} {
		run(s.admin, true, "SELECT * FROM system."+view)
	}
	expectContains(t, seen.String(), "CREATE SECRET")

	// A kill leaves the metastore's write-ahead log for us to read.
	s.gateway.Kill()
	places := map[string]string{"the client's output": seen.String(), "the log": s.gateway.Log()}
	for _, path := range filesUnder(t, s.gateway.DataDir, "") {
		content, err := os.ReadFile(path)
		harness.Check(t, err)
		places[path] = string(content)
	}
	for place, content := range places {
		for _, form := range []string{
			planted, hex.EncodeToString([]byte(planted)), base64.StdEncoding.EncodeToString([]byte(planted)), harness.AdminPassword,
		} {
			if at := strings.Index(content, form); at >= 0 {
				t.Errorf("%s holds a password: %q", place, content[max(at-120, 0):at+len(form)])
			}
		}
	}
}

func TestMasterKeyMustBeTheFirstOne(t *testing.T) {
	t.Parallel()
	s := openShop(t, fewOrders)
	s.gateway.Stop(t)
	keyFiles := filesUnder(t, s.gateway.DataDir, ".key")
	if len(keyFiles) != 1 {
		t.Fatalf("key files: %q", keyFiles)
	}
	if info, err := os.Stat(keyFiles[0]); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the key file is %v (%v), want mode 0600", info, err)
	}
	key, err := os.ReadFile(keyFiles[0])
	harness.Check(t, err)

	s.gateway.Env = []string{"HEADGATE_MASTER_KEY=another-key-entirely"}
	expectContains(t, s.gateway.FailToStart(t), "wrong master key")

	harness.Check(t, os.Remove(keyFiles[0]))
	s.gateway.Env = nil
	expectContains(t, s.gateway.FailToStart(t), "master key is missing")

	s.gateway.Env = []string{"HEADGATE_MASTER_KEY=" + string(key)}
	s.gateway.Start(t)
	s.gateway.Admin(t).Expect(t, "SELECT count(*) FROM shop.public.orders", "3")
}

func TestSecretsFromTheOperatorsEnvironmentAndFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := openShop(t, fewOrders, "--secret-dir", dir, "--secret-env-prefix", "SHOP_")
	s.gateway.Stop(t)
	s.gateway.Env = []string{"SHOP_PASSWORD=" + s.db.Server.Password}
	s.gateway.Start(t)
	harness.Check(t, os.WriteFile(filepath.Join(dir, "shop"), []byte(s.db.Server.Password+"\n"), 0o600))

	admin := s.gateway.Admin(t)
	for name, origin := range map[string]string{"from_env": "ENV 'SHOP_PASSWORD'", "from_file": "FILE 'shop'"} {
		admin.Exec(t, fmt.Sprintf("CREATE SECRET %[1]s FROM %[2]s; ALTER CONNECTION shop_db OPTIONS (password secret('%[1]s'))", name, origin))
		admin.Expect(t, "SELECT count(*) FROM shop.public.orders", "3")
	}
}
