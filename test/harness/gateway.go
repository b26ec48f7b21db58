package harness

import (
	"context"
	"net"
	"net/url"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/headgatedb/headgate/internal/testpeer"
)

// The first user of every gateway that the harness starts.
const (
	Admin         = "admin"
	AdminPassword = "admin-password-for-tests"
)

// Gateway is "headgate serve" on free loopback ports with a data directory of its own.
type Gateway struct {
	*Process
	DataDir string
	// Args and Env are added to the defaults, and override them, at every Start.
	Args, Env []string
	// Address and HTTPAddress are host:port. They change at every Start.
	Address, HTTPAddress string
}

// NewGateway prepares a gateway with further flags, without starting it.
func NewGateway(t testing.TB, args ...string) *Gateway {
	t.Helper()
	return &Gateway{DataDir: filepath.Join(t.TempDir(), "data"), Args: args}
}

// StartGateway starts a fresh gateway with further flags.
func StartGateway(t testing.TB, args ...string) *Gateway {
	t.Helper()
	g := NewGateway(t, args...)
	g.Start(t)
	return g
}

// Start runs the gateway and waits until it serves. After Stop or Kill it restarts on the same data.
func (g *Gateway) Start(t testing.TB) {
	t.Helper()
	g.launch(t)
	addresses := g.AwaitLog(t, `msg=listening wire=(\S+) http=(\S+)\s`)
	g.Address, g.HTTPAddress = addresses[1], addresses[2]
}

// FailToStart runs a gateway that must refuse to serve, and returns what it printed.
func (g *Gateway) FailToStart(t testing.TB) string {
	t.Helper()
	g.launch(t)
	if g.AwaitLog(t, `msg=listening|headgate: `)[0] == "msg=listening" || g.Wait(t) != 1 {
		t.Fatal("headgate did not refuse to start")
	}
	return g.Log()
}

func (g *Gateway) launch(t testing.TB) {
	t.Helper()
	args := []string{"serve", "--data-dir", g.DataDir, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"}
	g.Process = Launch(t, append([]string{"HEADGATE_ADMIN_PASSWORD=" + AdminPassword}, g.Env...), append(args, g.Args...)...)
}

// URL returns a user's connection string for the catalog main, without TLS.
func (g *Gateway) URL(user, password string) string {
	u := url.URL{Scheme: "postgres", User: url.UserPassword(user, password), Host: g.Address, Path: "main"}
	return u.String() + "?sslmode=disable"
}

// Admin logs in as the first user.
func (g *Gateway) Admin(t testing.TB) *Session {
	t.Helper()
	return g.Connect(t, Admin, AdminPassword)
}

// Connect logs in as any user.
func (g *Gateway) Connect(t testing.TB, user, password string) *Session {
	t.Helper()
	return Connect(t, g.URL(user, password))
}

// Login tries a user's password, and returns the server's refusal, if any.
func (g *Gateway) Login(user, password string) error {
	conn, err := pgconn.Connect(context.Background(), g.URL(user, password))
	if err != nil {
		return err
	}
	return conn.Close(context.Background())
}

// Psql returns a command that runs PostgreSQL's own psql as a user.
func (g *Gateway) Psql(t testing.TB, user, password string, args ...string) *exec.Cmd {
	t.Helper()
	host, port, err := net.SplitHostPort(g.Address)
	Check(t, err)
	login := []string{"--no-psqlrc", "--host", host, "--port", port, "--username", user, "--dbname", "main"}
	cmd := exec.CommandContext(t.Context(), testpeer.PsqlPath(t), append(login, args...)...)
	cmd.Env = append(environment(), "PGPASSWORD="+password, "LC_ALL=C", "PGCLIENTENCODING=UTF8")
	return cmd
}

// Connect opens a session with a gateway or a PostgreSQL. It is closed when the test ends.
func Connect(t testing.TB, connString string) *Session {
	t.Helper()
	s, err := TryConnect(t, connString)
	Check(t, err)
	return s
}

// TryConnect is Connect for a login that may be refused.
func TryConnect(t testing.TB, connString string) (*Session, error) {
	config, err := pgx.ParseConfig(connString)
	if err != nil {
		return nil, err
	}
	s := &Session{}
	config.OnNotice = s.addNotice
	if s.Conn, err = pgx.ConnectConfig(t.Context(), config); err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = s.Conn.Close(context.Background()) })
	return s, nil
}
