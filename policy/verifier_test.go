package policy

import (
	"os"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/secrets"
)

func TestMain(m *testing.M) { os.Exit(testpeer.Main(m)) }

func TestPostgresAcceptsOurVerifiers(t *testing.T) {
	database := testpeer.SharedPostgres(t).NewDatabase(t)
	database.Exec(t, "CREATE USER hashed")
	config, err := pgx.ParseConfig(database.URL())
	if err != nil {
		t.Fatal(err)
	}
	config.User = "hashed"
	for password, presented := range map[string]string{
		"plain":                   "plain",
		"soft\u00ADhyphen \u2168": "softhyphen IX",
		"bell\a":                  "bell\a",
		"SCRAM-SHA-256$1:a$b:c":   "SCRAM-SHA-256$1:a$b:c",
	} {
		verifier, err := NewVerifier(secrets.NewValue(password))
		if err != nil {
			t.Fatal(err)
		}
		database.Exec(t, "ALTER USER hashed PASSWORD '"+verifier+"'")
		config.Password = presented
		conn, err := pgx.ConnectConfig(t.Context(), config)
		if err != nil {
			t.Errorf("%q: %v", password, err)
			continue
		}
		_ = conn.Close(t.Context())
	}
}

func TestPostgresVerifierIsKept(t *testing.T) {
	database := testpeer.SharedPostgres(t).NewDatabase(t)
	database.Exec(t, "CREATE USER theirs PASSWORD 'pencil'")
	var theirs string
	if err := database.Connect(t).QueryRow(t.Context(), "SELECT rolpassword FROM pg_authid WHERE rolname = 'theirs'").Scan(&theirs); err != nil {
		t.Fatal(err)
	}
	if got, err := NewVerifier(secrets.NewValue(theirs)); err != nil || got != theirs {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestUnusablePasswordsAreRefused(t *testing.T) {
	for _, password := range []string{"", "md50123456789abcdef0123456789abcdef"} {
		if verifier, err := NewVerifier(secrets.NewValue(password)); err == nil {
			t.Errorf("%q gave %q", password, verifier)
		}
	}
}

func TestDecoysAreStableAndDistinct(t *testing.T) {
	decoy := func(seed, user string) string {
		verifier, err := DecoyVerifier(seed, user)
		if err != nil || !isVerifier(verifier) {
			t.Fatalf("got %q, %v", verifier, err)
		}
		return verifier
	}
	if first := decoy("seed", "ana"); first != decoy("seed", "ana") || first == decoy("seed", "bo") || first == decoy("other", "ana") {
		t.Error("a decoy must depend on its seed and user, and on nothing else")
	}
}
