package e2e

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgproto3/v2"

	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/test/harness"
)

const plainSASL = "SASL[SCRAM-SHA-256]"

func startupMessage(major, minor uint32, pairs ...string) wireMessage {
	message := &pgproto3.StartupMessage{ProtocolVersion: major<<16 | minor, Parameters: map[string]string{}}
	for i := 0; i < len(pairs); i += 2 {
		message.Parameters[pairs[i]] = pairs[i+1]
	}
	return message
}

func TestWireStartupErrors(t *testing.T) {
	gateway := harness.StartGateway(t)
	start := startupMessage(3, 0, "user", harness.Admin)
	sasl := func(mechanism, data string) wireMessage {
		return &pgproto3.SASLInitialResponse{AuthMechanism: mechanism, Data: []byte(data)}
	}
	for name, e := range map[string]exchange{
		"HTTP":                  answers("FATAL 08P01", rawBytes("GET ")),
		"old protocol":          answers("FATAL 0A000", startupMessage(2, 0, "user", "a")),
		"no user":               answers("FATAL 28000", startupMessage(3, 0, "database", "main")),
		"invalid text":          answers("FATAL 08P01", startupMessage(3, 0, "user", "\xff")),
		"bad options":           answers("FATAL 42601", startupMessage(3, 0, "user", "a", "options", "-c")),
		"replication":           answers("FATAL 0A000", startupMessage(3, 0, "user", "a", "replication", "database")),
		"query before password": answers(plainSASL+", FATAL 08P01", start, queryMessage("SELECT 1")),
		"long answer":           answers(plainSASL+", FATAL 08P01", start, rawBytes("p\x00\x10\x00\x00")),
		"other mechanism":       answers(plainSASL+", FATAL 08P01", start, sasl("SCRAM-SHA-256-PLUS", "n,,n=,r=abc")),
		"malformed SCRAM":       answers(plainSASL+", FATAL 08P01", start, sasl("SCRAM-SHA-256", "n,")),
		"wrong proof": answers(plainSASL+", AuthenticationSASLContinue, FATAL 28P01",
			start, sasl("SCRAM-SHA-256", "n,,n=,r=abc"), &pgproto3.SASLResponse{Data: []byte("c=biws,r=abc,p=AAAA")}),
	} {
		t.Run(name, func(t *testing.T) {
			client := dialRaw(t, gateway.Address)
			client.send(e.send...)
			client.expect(e.want + ", closed")
		})
	}
	harness.Check(t, gateway.Login(harness.Admin, harness.AdminPassword))
}

func TestWireNegotiation(t *testing.T) {
	gateway := harness.StartGateway(t)
	client := dialRaw(t, gateway.Address)
	client.send(&pgproto3.GSSEncRequest{})
	client.expectByte('N')
	client.send(&pgproto3.SSLRequest{})
	client.expectByte('N')

	client.send(startupMessage(3, 9, "user", harness.Admin, "_pq_.x", "1"))
	want := rawMessage('v', "\x00\x03\x00\x02\x00\x00\x00\x01_pq_.x\x00")
	got := make([]byte, len(want))
	if _, err := io.ReadFull(client.socket, got); err != nil || string(got) != string(want) {
		t.Fatalf("got %q, %v; want %q", got, err, want)
	}
	client.expect(plainSASL)

	for version, keyBytes := range map[string]int{"3.0": 4, "3.2": 32} {
		session := harness.Connect(t, adminURL(gateway)+"&max_protocol_version="+version)
		if got := len(session.Conn.PgConn().SecretKey()); got != keyBytes {
			t.Errorf("protocol %s has a cancel key of %d bytes, want %d", version, got, keyBytes)
		}
	}
}

func TestWireStartupSettings(t *testing.T) {
	options := url.PathEscape(`-c application_name=night\ load --statement-timeout=90s -cTimeZone=Asia/Tokyo`)
	session := harness.Connect(t, adminURL(harness.StartGateway(t))+"&options="+strings.ReplaceAll(options, "=", "%3D"))
	session.Expect(t, "SHOW application_name", "night load")
	session.Expect(t, "SHOW statement_timeout", "90s")
	if got := session.Conn.PgConn().ParameterStatus("TimeZone"); got != "Asia/Tokyo" {
		t.Errorf("TimeZone is reported as %q", got)
	}
}

func TestWireUnknownUserLooksLikeWrongPassword(t *testing.T) {
	gateway := harness.StartGateway(t)
	known, unknown := gateway.Login(harness.Admin, "wrong"), gateway.Login("nobody", "wrong")
	if harness.SQLState(known) != pgerrcode.InvalidPassword ||
		strings.ReplaceAll(harness.DescribeError(unknown), `"nobody"`, `"admin"`) != harness.DescribeError(known) {
		t.Errorf("wrong password: %v\nunknown user: %v", known, unknown)
	}
	saltOf := func(user string) string {
		client := dialRaw(t, gateway.Address)
		client.send(startupMessage(3, 0, "user", user),
			&pgproto3.SASLInitialResponse{AuthMechanism: "SCRAM-SHA-256", Data: []byte("n,,n=,r=abc")})
		client.expect(plainSASL)
		message, err := client.frontend.Receive()
		harness.Check(t, err)
		_, salt, _ := strings.Cut(string(message.(*pgproto3.AuthenticationSASLContinue).Data), ",s=")
		return salt
	}
	if first, again, genuine := saltOf("nobody"), saltOf("nobody"), saltOf(harness.Admin); first != again || len(first) != len(genuine) {
		t.Errorf("decoy salts %q and %q differ from each other, or in form from %q", first, again, genuine)
	}
}

func TestWireTLS(t *testing.T) {
	certificates := testpeer.NewCertificates(t)
	gateway := harness.StartGateway(t, "--tls-cert", certificates.CertFile, "--tls-key", certificates.KeyFile)
	authority := filepath.Join(t.TempDir(), "ca.pem")
	harness.Check(t, os.WriteFile(authority, []byte(certificates.CAPEM), 0o600))

	for _, binding := range []string{"require", "disable"} {
		secure := strings.Replace(adminURL(gateway), "sslmode=disable",
			fmt.Sprintf("sslmode=verify-full&sslrootcert=%s&channel_binding=%s", authority, binding), 1)
		harness.Connect(t, secure).Expect(t, "SELECT 1", "1")
		output, err := gateway.Psql(t, harness.Admin, harness.AdminPassword, "--dbname", secure, "-Atc", "SELECT 1").CombinedOutput()
		if err != nil || string(output) != "1\n" {
			t.Errorf("psql with channel_binding=%s: %v: %s", binding, err, output)
		}
	}

	// A startup message sent along with the request must never be taken as having come through TLS.
	client := dialRaw(t, gateway.Address)
	client.send(&pgproto3.SSLRequest{}, startupMessage(3, 0, "user", harness.Admin))
	client.expectByte('S')
	const tlsAlert = 21
	if rest, _ := io.ReadAll(client.socket); len(rest) > 0 && rest[0] != tlsAlert {
		t.Errorf("plain text after SSLRequest was answered with %q", rest)
	}
}

func TestWireConnectionLimit(t *testing.T) {
	gateway := harness.StartGateway(t, "--max-connections", "2")
	gateway.Admin(t)
	last := gateway.Admin(t)
	if err := gateway.Login(harness.Admin, harness.AdminPassword); harness.SQLState(err) != pgerrcode.TooManyConnections {
		t.Fatalf("got %v", err)
	}
	harness.Check(t, last.Conn.Close(t.Context()))
	harness.Eventually(t, "the slot is free", func() bool { return gateway.Login(harness.Admin, harness.AdminPassword) == nil })
}
