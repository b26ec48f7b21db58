package postgres_test

import (
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/internal/conformance"
	"github.com/headgatedb/headgate/connections/postgres"
	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/secrets"
)

func TestMain(m *testing.M) { os.Exit(testpeer.Main(m)) }

func TestConformance(t *testing.T) { conformance.Run(t, newFixture) }

func newFixture(t *testing.T, script string) conformance.Fixture {
	return fixtureOn(t, testpeer.SharedPostgres(t).NewDatabase(t), script)
}

func fixtureOn(t testing.TB, db *testpeer.Database, script string) conformance.Fixture {
	db.Exec(t, script)
	return conformance.Fixture{
		Registry: connections.NewRegistry(postgres.Kind()),
		Schema:   "public",
		Exec:     func(sql string) { db.Exec(t, sql) },
		Use: connections.Use{
			ID: "1", Name: "shop_db",
			Definition: connections.Definition{Type: "POSTGRESQL", Options: map[string]string{
				"host": db.Server.Host, "port": strconv.Itoa(db.Server.Port), "database": db.Name, "user": db.Server.User,
			}},
			Credentials: map[string]secrets.Value{"password": secrets.NewValue(db.Server.Password)},
		},
	}
}

// asNewRole makes a role without privileges and returns a connection as it.
func asNewRole(f conformance.Fixture) (conformance.Fixture, string) {
	role := "reader_" + f.Use.Definition.Options["database"]
	f.Exec("CREATE ROLE " + role + " LOGIN PASSWORD 'planted-password'")
	f.Use.Credentials = map[string]secrets.Value{"password": secrets.NewValue("planted-password")}
	return f.With("user", role), role
}

// sibling returns a database that a test made on the shared server.
func sibling(t *testing.T, name string) *testpeer.Database {
	return &testpeer.Database{Name: name, Server: testpeer.SharedPostgres(t)}
}

// await returns once a query yields true. The test binary's timeout ends a wait in vain.
func await(t *testing.T, f conformance.Fixture, query string) {
	conn := sibling(t, f.Use.Definition.Options["database"]).Connect(t)
	for done := false; !done; time.Sleep(5 * time.Millisecond) {
		conformance.Must(t, conn.QueryRow(t.Context(), query).Scan(&done))
	}
}
