package postgres_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections/internal/conformance"
	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/secrets"
)

func withSecret(f conformance.Fixture, option, value string) conformance.Fixture {
	f.Use.Credentials = maps.Clone(f.Use.Credentials)
	f.Use.Credentials[option] = secrets.NewValue(value)
	return f
}

func connect(t *testing.T, f conformance.Fixture) error {
	source := f.Open(t)
	defer source.Close()
	_, err := source.Tables(t.Context())
	return err
}

func TestTLS(t *testing.T) {
	server := testpeer.StartPostgres(t, testpeer.PostgresOptions{TLS: true})
	f := fixtureOn(t, server.NewDatabase(t), "SELECT")
	stranger := testpeer.NewCertificates(t).CAPEM
	for _, mode := range []string{"require", "verify-ca", "verify-full"} {
		conformance.Must(t, connect(t, withSecret(f, "sslrootcert", server.CAPEM).With("sslmode", mode)))
		conformance.WantError(t, connect(t, withSecret(f, "sslrootcert", stranger).With("sslmode", mode)), "08001", "sslrootcert")
	}
	conformance.WantError(t, connect(t, f.With("sslmode", "verify-full")), "08001", "certificate")
	conformance.WantError(t, connect(t, withSecret(f, "sslrootcert", "/a/file.pem")), pgerrcode.InvalidParameterValue, "PEM")
	for mode, want := range map[string]string{"prefer": "t", "require": "t", "disable": "f"} {
		scan, err := f.With("sslmode", mode).Open(t).Query("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
		conformance.Must(t, err)
		scan.Want(want)
	}
	server.Stop()
	conformance.WantError(t, connect(t, f), "08001", `connection "shop_db"`)
}

func TestLoginFailures(t *testing.T) {
	f := newFixture(t, "SELECT")
	conformance.WantError(t, connect(t, withSecret(f, "password", "wrong")), pgerrcode.InvalidPassword, "ALTER CONNECTION shop_db")
	conformance.WantError(t, connect(t, f.With("sslmode", "require")), "08001")
	f.Use.CatalogOptions = map[string]string{"database": "absent"}
	conformance.WantError(t, connect(t, f), pgerrcode.InvalidCatalogName, "absent")
}

func TestErrorsHoldNoPassword(t *testing.T) {
	reader, _ := asNewRole(newFixture(t, "SELECT"))
	_, err := reader.Open(t).QueryRows("SELECT ('planted-' || 'password')::int")
	conformance.WantError(t, err, pgerrcode.InvalidTextRepresentation, secrets.Redacted)
	reader.Use.CatalogOptions = map[string]string{"database": "planted-password"}
	if check := reader.Open(t).Validate(t.Context())[0]; check.OK || strings.Contains(check.Detail, "planted") {
		t.Errorf("check is %+v", check)
	}
}

func TestEnvironmentIsIgnored(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t AS SELECT 1")
	password, home := f.Use.Credentials["password"].Reveal(), t.TempDir()
	conformance.Must(t, os.WriteFile(filepath.Join(home, ".pgpass"), []byte("*:*:*:*:"+password+"\n"), 0o600))
	t.Setenv("HOME", home)
	t.Setenv("PGPASSWORD", password)
	for name := range strings.FieldsSeq(`PGPORT PGDATABASE PGUSER PGAPPNAME PGCONNECT_TIMEOUT PGSSLMODE PGSSLKEY PGSSLCERT PGSSLCERTMODE
		PGSSLROOTCERT PGSSLNEGOTIATION PGTARGETSESSIONATTRS PGSERVICE PGSERVICEFILE PGTZ PGOPTIONS PGMINPROTOCOLVERSION
		PGMAXPROTOCOLVERSION PGCHANNELBINDING PGREQUIREAUTH`) {
		t.Setenv(name, "nonsense")
	}
	f.Open(t).Table("t").Want("1")
	f.Use.Credentials = nil
	conformance.WantError(t, connect(t, f), pgerrcode.InvalidPassword)
}

func TestHostIsOneName(t *testing.T) {
	f := newFixture(t, "SELECT")
	for _, host := range []string{"/a/socket", "@abstract", "a,b", "a:5432", "a sslmode=disable", "postgres://a"} {
		conformance.WantError(t, f.Registry.Check(f.With("host", host).Use.Definition), pgerrcode.InvalidParameterValue)
	}
	conformance.Must(t, f.Registry.Check(f.With("host", "::1").Use.Definition))
	conformance.WantError(t, f.Registry.Check(f.With("sslmode", "verify-ca").Use.Definition), pgerrcode.FDWOptionNameNotFound, "sslrootcert")
}
