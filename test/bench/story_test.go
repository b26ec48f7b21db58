package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/headgatedb/headgate/test/harness"
)

// psql runs a script through PostgreSQL's own client and returns all that it printed.
func psql(t *testing.T, gateway *harness.Gateway, user, password, script string) (string, error) {
	t.Helper()
	cmd := gateway.Psql(t, user, password, "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=verbose")
	cmd.Stdin = strings.NewReader("\\timing on\n" + script)
	out, err := cmd.CombinedOutput()
	t.Logf("psql as %s:\n%s", user, out)
	return string(out), err
}

func TestLoadChangeAndMergeFromPsql(t *testing.T) {
	source := loadLineitem(t)
	gateway := harness.StartGateway(t)
	admin := gateway.Admin(t)
	expect := func(user, password, script, want string) {
		t.Helper()
		if out, err := psql(t, gateway, user, password, script); err != nil || !strings.Contains(out, want+"\n") {
			t.Fatalf("psql: %v; want %q in its output", err, want)
		}
	}
	const count = "SELECT count(*) FROM lineitem"

	expect(harness.Admin, harness.AdminPassword, harness.AttachShop(source.db, source.db.Server.Port)+`
		CREATE USER loader PASSWORD 'loader-password';
		CREATE USER ana PASSWORD 'ana-password';
		CREATE TABLE lineitem AS SELECT * FROM shop.public.lineitem;
		GRANT USE CONNECTION ON CONNECTION shop_db TO loader;
		GRANT READ ON SECRET shop_password TO loader;
		GRANT SELECT ON CATALOG shop TO loader;
		GRANT SELECT, INSERT, UPDATE, DELETE ON TABLE lineitem TO loader;`,
		"SELECT "+source.Text(t, count))

	source.Exec(t, `
		UPDATE lineitem SET l_quantity = l_quantity + 0.01, l_comment = 'changed' WHERE l_orderkey % 101 = 0;
		INSERT INTO lineitem SELECT -l_orderkey, l_partkey, l_suppkey, l_linenumber, l_quantity, l_extendedprice, l_discount, l_tax,
			l_returnflag, l_linestatus, l_shipdate, l_commitdate, l_receiptdate, l_shipinstruct, l_shipmode, 'new, "quoted"'
			FROM lineitem WHERE l_orderkey % 499 = 1`)
	merged := source.Text(t, count)
	source.Exec(t, "DELETE FROM lineitem WHERE l_orderkey > 0 AND l_orderkey % 499 = 2")

	expect("loader", "loader-password", `MERGE INTO lineitem t USING shop.public.lineitem s ON `+sameKey+`
		WHEN MATCHED THEN UPDATE SET *
		WHEN NOT MATCHED THEN INSERT *
		WHEN NOT MATCHED BY SOURCE THEN DELETE;`, "MERGE "+merged)
	current := admin.MetadataLocation(t, "lineitem")
	source.expectSameRows(t, current, "TABLE lineitem")

	const totals = `SELECT l_returnflag, l_linestatus, count(*), sum(l_quantity), sum(l_extendedprice * (1 - l_discount)), max(l_shipdate)
		FROM lineitem GROUP BY 1, 2 ORDER BY 1, 2`
	admin.Expect(t, totals, harness.Lines(source.Exec(t, totals).Rows)...)

	if out, err := psql(t, gateway, "ana", "ana-password", "SELECT count(*) FROM shop.public.lineitem;"); err == nil || !strings.Contains(out, "42501") {
		t.Errorf("ana was not denied: %v", err)
	}

	admin.Expect(t, `SELECT DISTINCT s.principal, e.principal, e.outcome
		FROM system.snapshots s JOIN system.access_events e ON e.statement_id = s.statement_id AND e.snapshot_id = s.snapshot_id
		ORDER BY 1`, "admin | admin | allowed", "loader | loader | allowed")
	for _, event := range []struct{ principal, statement, object, outcome string }{
		{"admin", "CREATE SECRET", "shop_password", "allowed"},
		{"admin", "CREATE CONNECTION", "shop_db", "allowed"},
		{"admin", "CREATE FOREIGN CATALOG", "shop", "allowed"},
		{"admin", "CREATE TABLE", "main.public.lineitem", "allowed"},
		{"admin", "CREATE TABLE", "shop.public.lineitem", "allowed"},
		{"loader", "MERGE", "main.public.lineitem", "allowed"},
		{"loader", "MERGE", "shop_db", "allowed"},
		{"loader", "MERGE", "shop_password", "allowed"},
		{"ana", "SELECT", "shop.public.lineitem", "denied"},
	} {
		admin.Expect(t, fmt.Sprintf(`SELECT DISTINCT outcome FROM system.access_events
			WHERE principal = '%s' AND statement LIKE '%s%%' AND object_name = '%s' AND application_name = 'psql'`,
			event.principal, event.statement, event.object), event.outcome)
	}

	// The comparison itself must be able to fail, on values alone.
	source.Exec(t, "UPDATE lineitem SET l_tax = l_tax + 0.01 WHERE l_orderkey = 3 AND l_linenumber = 1")
	if difference := source.compare(t, current, "TABLE lineitem").Difference; !strings.Contains(difference, "l_tax") {
		t.Errorf("one changed value gave the difference %q", difference)
	}
}
