package e2e

import (
	"fmt"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/test/harness"
)

const (
	useConnection = "USE CONNECTION ON CONNECTION shop_db"
	readSecret    = "READ ON SECRET shop_password"
	selectSource  = "SELECT ON CATALOG shop"
)

// userWith creates a user who holds some privileges but for the one at index except, and logs in.
func (s *shop) userWith(t *testing.T, name string, privileges []string, except int) *harness.Session {
	t.Helper()
	s.admin.Exec(t, fmt.Sprintf("CREATE USER %s PASSWORD 'their-password'", name))
	for i, privilege := range privileges {
		if i != except {
			s.admin.Exec(t, fmt.Sprintf("GRANT %s TO %s", privilege, name))
		}
	}
	return s.gateway.Connect(t, name, "their-password")
}

func TestEachMissingPrivilegeDeniesBeforeTheSourceIsContacted(t *testing.T) {
	t.Parallel()
	reading := func(more ...string) []string {
		return append([]string{useConnection, readSecret, selectSource}, more...)
	}
	for name, c := range map[string]struct {
		sql   string
		needs []string
	}{
		"select":   {"SELECT * FROM shop.public.orders", reading()},
		"subquery": {"SELECT 1 FROM mirror WHERE id IN (SELECT id FROM shop.public.orders)", reading("SELECT ON TABLE mirror")},
		"describe": {"DESCRIBE shop.public.orders", reading()},
		"ctas":     {"CREATE TABLE copied AS SELECT * FROM shop.public.orders", reading("CREATE ON SCHEMA main.public")},
		"explain":  {"EXPLAIN CREATE TABLE copied AS SELECT * FROM shop.public.orders", reading("CREATE ON SCHEMA main.public")},
		"insert":   {"INSERT INTO mirror SELECT * FROM shop.public.orders", reading("INSERT ON TABLE mirror")},
		"merge": {
			`MERGE INTO mirror t USING shop.public.orders s ON t.id = s.id
			WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE`,
			reading("SELECT ON TABLE mirror", "INSERT ON TABLE mirror", "UPDATE ON TABLE mirror", "DELETE ON TABLE mirror"),
		},
		"remote query": {
			"SELECT * FROM remote_query('shop_db', query => 'select 1')",
			[]string{useConnection, readSecret, "REMOTE QUERY ON CONNECTION shop_db"},
		},
		"validate": {"VALIDATE CONNECTION shop_db", []string{useConnection, readSecret}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := openShop(t, fewOrders)
			s.admin.Exec(t, "CREATE TABLE mirror (id int PRIMARY KEY, status text, total numeric(10,2))")
			for i, missing := range c.needs {
				user := fmt.Sprintf("lacking_%d", i)
				session := s.userWith(t, user, c.needs, i)
				expectContains(t, session.Refuse(t, c.sql, pgerrcode.InsufficientPrivilege).Hint, "GRANT ", "TO "+user)
				if _, err := extendedProtocol(session, c.sql); harness.SQLState(err) != pgerrcode.InsufficientPrivilege {
					t.Errorf("prepared without %s: %s", missing, harness.DescribeError(err))
				}
				if s.proxy.connections.Load() > 0 {
					t.Fatalf("the source was contacted without %s", missing)
				}
				s.admin.Expect(t, "SELECT count(*) > 0 FROM system.access_events WHERE outcome = 'denied' AND principal = '"+user+"'", "t")
			}
			s.userWith(t, "entitled", c.needs, -1).Exec(t, c.sql)
			if s.proxy.connections.Load() == 0 {
				t.Error("the allowed statement did not pass through the proxy")
			}
		})
	}
}

func TestRevokingStopsAPreparedStatement(t *testing.T) {
	t.Parallel()
	s := openShop(t, fewOrders)
	needs := []string{useConnection, readSecret, selectSource}
	conn := s.userWith(t, "ana", needs, -1).Conn.PgConn()
	_, err := conn.Prepare(t.Context(), "orders", "SELECT * FROM shop.public.orders", nil)
	harness.Check(t, err)
	execute := func() error { return conn.ExecPrepared(t.Context(), "orders", nil, nil, nil).Read().Err }

	for _, privilege := range needs {
		harness.Check(t, execute())
		s.admin.Exec(t, "REVOKE "+privilege+" FROM ana")
		before := s.proxy.connections.Load()
		if err := execute(); harness.SQLState(err) != pgerrcode.InsufficientPrivilege || s.proxy.connections.Load() != before {
			t.Errorf("without %s: %v, after %d connections", privilege, err, s.proxy.connections.Load()-before)
		}
		s.admin.Exec(t, "GRANT "+privilege+" TO ana")
	}
}
