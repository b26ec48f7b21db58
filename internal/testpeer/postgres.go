package testpeer

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// Postgres is a running PostgreSQL 17 with locale C, encoding UTF8, time zone UTC and SCRAM logins.
// User is a superuser. CAPEM is set when the server offers TLS.
type Postgres struct {
	Host                  string
	Port                  int
	User, Password, CAPEM string

	bin, dir string
	owner    *syscall.Credential
	lifeline io.Closer
	exited   chan struct{}
}

// PostgresOptions configures a private server.
type PostgresOptions struct {
	// Settings override postgresql.conf.
	Settings map[string]string
	// TLS makes the server offer a certificate for 127.0.0.1 and localhost, signed by a private CA.
	TLS bool
}

// supervisor runs the server until its own input closes, which happens at the latest when the test
// process dies. SIGQUIT is PostgreSQL's immediate shutdown.
const supervisor = `exec 3<&0; "$@" & server=$!; (read -r _ <&3; kill -QUIT $server) & wait $server && rm -rf data`

var (
	postgresBin    = sync.OnceValues(func() (string, error) { return provision("postgres") })
	sharedPostgres = sync.OnceValues(func() (*Postgres, error) {
		p, err := startPostgres(PostgresOptions{})
		if err == nil {
			stopAtExit(p.Stop)
		}
		return p, err
	})
)

// SharedPostgres returns the server that all tests of this binary share. Use a database of your own in it.
func SharedPostgres(t testing.TB) *Postgres {
	t.Helper()
	p, err := sharedPostgres()
	check(t, err)
	return p
}

// StartPostgres starts a server for this test alone, and stops it when the test ends.
func StartPostgres(t testing.TB, o PostgresOptions) *Postgres {
	t.Helper()
	p, err := startPostgres(o)
	check(t, err)
	t.Cleanup(p.Stop)
	return p
}

// PsqlPath returns the path of PostgreSQL 17's psql.
func PsqlPath(t testing.TB) string {
	t.Helper()
	bin, err := postgresBin()
	check(t, err)
	return filepath.Join(bin, "psql")
}

// Stop ends the server at once, as a crash would, and removes its files. It may be called again.
func (p *Postgres) Stop() {
	if p.lifeline != nil {
		_ = p.lifeline.Close()
		<-p.exited
	}
	_ = os.RemoveAll(p.dir)
}

// Address returns the server's host:port.
func (p *Postgres) Address() string {
	return net.JoinHostPort(p.Host, strconv.Itoa(p.Port))
}

func startPostgres(o PostgresOptions) (_ *Postgres, err error) {
	p := &Postgres{Host: "127.0.0.1", User: "postgres", Password: rand.Text()}
	if p.bin, err = postgresBin(); err != nil {
		return nil, err
	}
	if p.owner, err = unprivilegedUser(); err != nil {
		return nil, err
	}
	// TMPDIR may be closed to the unprivileged user; the cache is not.
	if p.dir, err = os.MkdirTemp(filepath.Join(p.bin, "..", ".."), "cluster-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.Stop()
		}
	}()
	settings, err := p.initialize(o)
	if err != nil {
		return nil, err
	}
	// Another process can take the port between its choice and the server's bind.
	for range 3 {
		if err = p.launch(settings); !errors.Is(err, errExited) {
			break
		}
	}
	return p, err
}

// unprivilegedUser returns who runs the server in root's place, or nil when we are not root.
func unprivilegedUser() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL will not run as root: %w", err)
	}
	uid, uidErr := strconv.ParseInt(nobody.Uid, 10, 64)
	gid, gidErr := strconv.ParseInt(nobody.Gid, 10, 64)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}

// initialize creates the cluster and returns the settings to run it with.
func (p *Postgres) initialize(o PostgresOptions) (map[string]string, error) {
	settings := map[string]string{
		"listen_addresses": p.Host, "unix_socket_directories": "", "timezone": "UTC", "max_connections": "200",
		"fsync": "off", "full_page_writes": "off",
	}
	files := map[string][]byte{"password": []byte(p.Password)}
	if o.TLS {
		ca, cert, key, err := issueCertificate()
		if err != nil {
			return nil, err
		}
		p.CAPEM, files["server.crt"], files["server.key"] = string(ca), cert, key
		settings["ssl"], settings["ssl_cert_file"], settings["ssl_key_file"] = "on", "../server.crt", "../server.key"
	}
	maps.Copy(settings, o.Settings)
	if err := p.writeFiles(files); err != nil {
		return nil, err
	}
	out, err := p.command(filepath.Join(p.bin, "initdb"), "--pgdata=data", "--username="+p.User, "--pwfile=password",
		"--auth=scram-sha-256", "--locale=C", "--encoding=UTF8", "--no-sync").CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("initdb: %w\n%s", err, out)
	}
	return settings, nil
}

// writeFiles fills the server's directory and hands it to the server's user.
func (p *Postgres) writeFiles(files map[string][]byte) error {
	paths := []string{p.dir}
	for name, content := range files {
		path := filepath.Join(p.dir, name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
		paths = append(paths, path)
	}
	if p.owner == nil {
		return nil
	}
	for _, path := range paths {
		if err := os.Chown(path, int(p.owner.Uid), int(p.owner.Gid)); err != nil {
			return err
		}
	}
	return nil
}

func (p *Postgres) command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir = p.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "TZ=UTC"}
	// A process group of its own keeps a terminal's interrupt from killing the supervisor first.
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.owner, Setpgid: true}
	return cmd
}

var errExited = errors.New("PostgreSQL exited")

func (p *Postgres) launch(settings map[string]string) (err error) {
	if p.Port, err = freePort(); err != nil {
		return err
	}
	args := []string{"-c", supervisor, "sh", filepath.Join(p.bin, "postgres"), "-D", "data", "-p", strconv.Itoa(p.Port)}
	for name, value := range settings {
		args = append(args, "-c", name+"="+value)
	}
	log, err := os.Create(filepath.Join(p.dir, "server.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := p.command("sh", args...)
	cmd.Stderr = log
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	p.lifeline, p.exited = lifeline, exited
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	if err := p.awaitLogin(); err != nil {
		text, _ := os.ReadFile(log.Name())
		return fmt.Errorf("%w\n%s", err, strings.TrimSpace(string(text)))
	}
	return nil
}

func (p *Postgres) awaitLogin() error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	for {
		conn, err := pgconn.Connect(ctx, p.url("postgres"))
		if err == nil {
			return conn.Close(ctx)
		}
		select {
		case <-p.exited:
			return errExited
		case <-ctx.Done():
			return fmt.Errorf("PostgreSQL did not start: %w", err)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func freePort() (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}
