package postgres

import (
	"bufio"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

const readBufferSize = 256 << 10

// neutralSettings names every setting that pgconn would otherwise take from a PG* variable or a
// file in the home directory. pgconn accepts no Config that it did not parse itself.
const neutralSettings = `host=unset port=1 user=unset password=unset dbname=unset passfile='' sslmode=disable
	sslcert='' sslkey='' sslrootcert='' sslpassword='' sslcertmode=allow sslsni=1 sslnegotiation=postgres
	target_session_attrs=any min_protocol_version=3.0 max_protocol_version=3.0 channel_binding=prefer require_auth=''`

// dialConfig returns a driver configuration made of the connection's own options alone.
func dialConfig(config *connections.Config) (*pgconn.Config, error) {
	dial, err := parseWithoutService(neutralSettings + " connect_timeout=" + config.Options["connect_timeout"])
	if err != nil {
		return nil, err
	}
	port, err := strconv.Atoi(config.Options["port"])
	if err != nil {
		return nil, err
	}
	dial.Host, dial.Port = config.Options["host"], uint16(port)
	dial.User, dial.Password = config.Options["user"], config.Credentials["password"].Reveal()
	dial.Database = databaseName(config)
	dial.RuntimeParams = map[string]string{"application_name": "headgate", "client_encoding": "UTF8"}
	dial.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		return pgproto3.NewFrontend(bufio.NewReaderSize(r, readBufferSize), w)
	}
	return dial, setTransport(dial, config)
}

func databaseName(config *connections.Config) string {
	return cmp.Or(config.Options["database"], config.Options["user"])
}

// parseWithoutService overrides PGSERVICE, which no setting turns off, with a service that sets nothing.
func parseWithoutService(settings string) (*pgconn.Config, error) {
	if os.Getenv("PGSERVICE") == "" {
		return pgconn.ParseConfig(settings)
	}
	file, err := os.CreateTemp("", "headgate-service-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.WriteString("[none]\n")
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	path := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(file.Name())
	return pgconn.ParseConfig(settings + " service=none servicefile='" + path + "'")
}

func setTransport(dial *pgconn.Config, config *connections.Config) error {
	mode := config.Options["sslmode"]
	if mode == "disable" {
		return nil
	}
	secure, err := tlsConfig(config)
	if err != nil {
		return err
	}
	switch mode {
	case "allow":
		dial.Fallbacks = []*pgconn.FallbackConfig{{Host: dial.Host, Port: dial.Port, TLSConfig: secure}}
	case "prefer":
		dial.TLSConfig, dial.Fallbacks = secure, []*pgconn.FallbackConfig{{Host: dial.Host, Port: dial.Port}}
	default:
		dial.TLSConfig = secure
	}
	return nil
}

// tlsConfig follows libpq: only verify-full checks the name, and require checks the chain if it is given an authority.
func tlsConfig(config *connections.Config) (*tls.Config, error) {
	mode := config.Options["sslmode"]
	secure := &tls.Config{ServerName: config.Options["host"], MinVersion: tls.VersionTLS12, InsecureSkipVerify: mode != "verify-full"}
	if authority, given := config.Credentials["sslrootcert"]; given {
		secure.RootCAs = x509.NewCertPool()
		if !secure.RootCAs.AppendCertsFromPEM([]byte(authority.Reveal())) {
			return nil, badPEM(config, "sslrootcert holds no certificate")
		}
	}
	if mode == "verify-ca" || mode == "require" && secure.RootCAs != nil {
		secure.VerifyConnection = func(state tls.ConnectionState) error { return verifyChain(state.PeerCertificates, secure.RootCAs) }
	}
	if certificate, given := config.Credentials["sslcert"]; given {
		pair, err := tls.X509KeyPair([]byte(certificate.Reveal()), []byte(config.Credentials["sslkey"].Reveal()))
		if err != nil {
			return nil, badPEM(config, "sslcert and sslkey are not a certificate and its unencrypted key")
		}
		secure.Certificates = []tls.Certificate{pair}
	}
	return secure, nil
}

func verifyChain(chain []*x509.Certificate, authorities *x509.CertPool) error {
	options := x509.VerifyOptions{Roots: authorities, Intermediates: x509.NewCertPool()}
	for _, intermediate := range chain[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	if _, err := chain[0].Verify(options); err != nil {
		return &tls.CertificateVerificationError{UnverifiedCertificates: chain, Err: err}
	}
	return nil
}

func badPEM(config *connections.Config, problem string) error {
	return sqlerr.New(pgerrcode.InvalidParameterValue, `connection "%s": %s`, config.Name, problem).
		WithHint("The secret must hold PEM text, not a file name. Change it with ALTER SECRET.")
}
