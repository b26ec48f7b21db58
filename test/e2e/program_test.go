package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/test/harness"
)

func get(t *testing.T, client *http.Client, url string) (status int, body string) {
	t.Helper()
	response, err := client.Get(url)
	harness.Check(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	harness.Check(t, err)
	return response.StatusCode, string(content)
}

// busyAddress returns a loopback address that this test holds.
func busyAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String()
}

func TestVersion(t *testing.T) {
	t.Parallel()
	process := harness.Launch(t, nil, "version")
	process.AwaitLog(t, `^headgate \S+ \(go1\.`)
	if code := process.Wait(t); code != 0 {
		t.Errorf("exit code %d", code)
	}
}

func TestGeneratedPasswordIsShownOnce(t *testing.T) {
	t.Parallel()
	gateway := harness.NewGateway(t, "--http", busyAddress(t))
	gateway.Env = []string{"HEADGATE_ADMIN_PASSWORD="}
	expectContains(t, gateway.FailToStart(t), "choose another address with --http")

	gateway.Args = nil
	gateway.Start(t)
	password := gateway.AwaitLog(t, `shown only this once: (\S+)\n`)[1]
	gateway.Stop(t)

	gateway.Start(t)
	harness.Check(t, gateway.Login(harness.Admin, password))
	gateway.Stop(t)
	if strings.Contains(gateway.Log(), "password") {
		t.Error("the second start spoke of a password")
	}
}

func TestVariablesStandInForFlags(t *testing.T) {
	t.Parallel()
	warehouse, first, second := t.TempDir(), t.TempDir(), t.TempDir()
	gateway := harness.NewGateway(t)
	gateway.Env = []string{
		"HEADGATE_WAREHOUSE=" + warehouse, "HEADGATE_ALLOW_PATH=" + first + ":" + second, "HEADGATE_MAX_CONNECTIONS=1",
		"HEADGATE_LISTEN=the command line wins",
	}
	gateway.Start(t)
	execSQLite(t, filepath.Join(second, "lite.db"), "CREATE TABLE t (v integer); INSERT INTO t VALUES (1)")
	admin := gateway.Admin(t)
	admin.Exec(t, attachLite(filepath.Join(second, "lite.db"))+"; CREATE TABLE t AS SELECT * FROM lite.main.t")
	if len(filesUnder(t, warehouse, ".parquet")) == 0 {
		t.Error("the table is not in the warehouse")
	}
	if err := gateway.Login(harness.Admin, harness.AdminPassword); harness.SQLState(err) != pgerrcode.TooManyConnections {
		t.Errorf("a second session got %v", err)
	}
}

func TestBadOptionsStopTheStart(t *testing.T) {
	t.Parallel()
	dataDir, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	harness.Check(t, os.Mkdir(filepath.Join(dataDir, "inner"), 0o700))
	harness.Check(t, os.Symlink(dataDir, link))
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"--listen", "0.0.0.0:0"}, "--insecure-listen"},
		{[]string{"--http", ":0"}, "--insecure-listen"},
		{[]string{"--listen", "5433"}, "--listen 5433"},
		{[]string{"--tls-cert", filepath.Join(dataDir, "cert")}, "must be given together"},
		{[]string{"--tls-cert", filepath.Join(dataDir, "cert"), "--tls-key", filepath.Join(dataDir, "key")}, "no such file"},
		{[]string{"--memory-limit", "plenty"}, "such as 512MB"},
		{[]string{"--max-connections", "0"}, "at least 1"},
		{[]string{"--allow-path", filepath.Join(t.TempDir(), "absent")}, "no such file"},
		{[]string{"--data-dir", dataDir, "--allow-path", dataDir}, "--allow-path"},
		{[]string{"--data-dir", dataDir, "--allow-path", filepath.Join(link, "inner")}, "--allow-path"},
	} {
		expectContains(t, harness.NewGateway(t, c.args...).FailToStart(t), c.want)
	}
}

func TestSecondGatewayOnADataDirectoryIsRefused(t *testing.T) {
	t.Parallel()
	first := harness.StartGateway(t)
	expectContains(t, harness.NewGateway(t, "--data-dir", first.DataDir).FailToStart(t), first.DataDir)
	first.Admin(t).Exec(t, "CREATE TABLE t AS SELECT 1 AS v")
}

func TestProbesAndMetricsOverTLS(t *testing.T) {
	t.Parallel()
	certificates := testpeer.NewCertificates(t)
	gateway := harness.StartGateway(t, "--tls-cert", certificates.CertFile, "--tls-key", certificates.KeyFile)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(certificates.CAPEM))
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	for path, want := range map[string]string{"/healthz": "ok", "/readyz": "ok", "/metrics": "go_memstats_heap_inuse_bytes"} {
		if status, body := get(t, client, "https://"+gateway.HTTPAddress+path); status != http.StatusOK || !strings.Contains(body, want) {
			t.Errorf("%s: %d %.200s", path, status, body)
		}
	}
}

func TestShutdownLetsALoadFinish(t *testing.T) {
	t.Parallel()
	s := openShop(t, manyOrders, "--shutdown-timeout", "1h")
	done := s.stallHalfway(t, "CREATE TABLE orders AS SELECT * FROM shop.public.orders")
	s.gateway.Terminate(t)
	s.gateway.AwaitLog(t, "shutting down")
	if status, _ := get(t, http.DefaultClient, "http://"+s.gateway.HTTPAddress+"/readyz"); status != http.StatusServiceUnavailable {
		t.Errorf("/readyz gave %d during the shutdown", status)
	}

	s.proxy.resume()
	harness.Check(t, <-done)
	if code := s.gateway.Wait(t); code != 0 {
		t.Errorf("exit code %d", code)
	}
	s.gateway.Start(t)
	s.admin = s.gateway.Admin(t)
	s.expectSameAnswer(t, manyOrdersDigest)
}

func TestShutdownCancelsALoadThatTakesTooLong(t *testing.T) {
	t.Parallel()
	s := openShop(t, manyOrders, "--shutdown-timeout", "50ms")
	done := s.stallHalfway(t, "CREATE TABLE orders AS SELECT * FROM shop.public.orders")
	s.gateway.Stop(t)
	if err := <-done; harness.SQLState(err) != pgerrcode.AdminShutdown {
		t.Errorf("the load got %s", harness.DescribeError(err))
	}
	s.gateway.Start(t)
	s.admin = s.gateway.Admin(t)
	s.expectNoOrders(t)
	s.expectNoParquet(t)
}

func TestDemoWorksOnBusyPortsAndKeepsServing(t *testing.T) {
	t.Parallel()
	temp := t.TempDir()
	demo := harness.Launch(t, []string{"TMPDIR=" + temp}, "demo", "--listen", busyAddress(t), "--http", busyAddress(t))
	admin := harness.Connect(t, demo.AwaitLog(t, `psql (postgresql://\S+)\n`)[1])
	expectContains(t, demo.Log(), "SELECT 10000", "MERGE 10001", "permission denied", "| denied")
	expectSameRows(t, "PyIceberg", admin.ReadIceberg(t, "orders").Rows, admin.Exec(t, "SELECT * FROM shop.main.orders").Rows)

	demo.Stop(t)
	if left := filesUnder(t, temp, ""); len(left) > 0 {
		t.Errorf("the demo left %q", left)
	}
}

func TestDemoCanExit(t *testing.T) {
	t.Parallel()
	demo := harness.Launch(t, nil, "demo", "--exit", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")
	if code := demo.Wait(t); code != 0 || !strings.Contains(demo.Log(), ".metadata.json") {
		t.Errorf("exit code %d", code)
	}
}
