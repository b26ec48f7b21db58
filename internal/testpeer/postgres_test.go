package testpeer

import (
	"crypto/tls"
	"crypto/x509"
	"net"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestMain(m *testing.M) { os.Exit(Main(m)) }

func TestPrivateServerOffersTLSAndStops(t *testing.T) {
	server := StartPostgres(t, PostgresOptions{TLS: true, Settings: map[string]string{"work_mem": "7MB"}})
	config, err := pgx.ParseConfig(server.NewDatabase(t).URL())
	check(t, err)
	config.TLSConfig = &tls.Config{RootCAs: x509.NewCertPool(), ServerName: server.Host}
	config.TLSConfig.RootCAs.AppendCertsFromPEM([]byte(server.CAPEM))
	conn, err := pgx.ConnectConfig(t.Context(), config)
	check(t, err)
	defer conn.Close(t.Context())

	var got string
	check(t, conn.QueryRow(t.Context(), "SELECT current_setting('work_mem') || ' ' || current_setting('TimeZone')").Scan(&got))
	if got != "7MB UTC" {
		t.Errorf("settings = %q", got)
	}

	server.Stop()
	if err := conn.Ping(t.Context()); err == nil {
		t.Error("the session outlived the server")
	}
	if late, err := net.Dial("tcp", server.Address()); err == nil {
		_ = late.Close()
		t.Error("the server still listens")
	}
}
