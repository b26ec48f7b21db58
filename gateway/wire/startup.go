package wire

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/headgatedb/headgate/internal/session"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

// loginTimeout is how long a client has from connecting to proving who it is.
const loginTimeout = time.Minute

// The codes that stand where a startup message has its protocol version.
const (
	cancelRequestCode = 80877102
	sslRequestCode    = 80877103
	gssRequestCode    = 80877104
)

// protocolOptionPrefix marks a startup parameter that asks for an extension of the protocol.
const protocolOptionPrefix = "_pq_."

// login is an authenticated client and the protocol version agreed with it.
type login struct {
	client  session.Client
	version uint32
}

func (c *conn) login() (login, error) {
	socket := c.socket
	if err := socket.SetDeadline(time.Now().Add(loginTimeout)); err != nil {
		return login{}, err
	}
	stop := context.AfterFunc(c.server.draining, func() { _ = socket.SetDeadline(time.Now()) })
	defer stop()

	packet, err := c.negotiateEncryption()
	if err != nil {
		return login{}, err
	}
	version, parameters, err := c.negotiateVersion(packet)
	if err != nil {
		return login{}, err
	}
	client, err := c.describeClient(parameters)
	if err != nil {
		return login{}, err
	}
	if c.server.config.RequireTLS && !c.encrypted() {
		return login{}, c.refuse(client, sqlerr.New(pgerrcode.InvalidAuthorizationSpecification, "this gateway requires TLS").
			WithHint("Connect with sslmode=verify-full or sslmode=require."))
	}
	if err := c.authenticate(client); err != nil {
		return login{}, err
	}
	if !stop() {
		return login{}, errShutdown
	}
	return login{client: client, version: version}, socket.SetDeadline(time.Time{})
}

func (c *conn) encrypted() bool {
	_, ok := c.socket.(*tls.Conn)
	return ok
}

// negotiateEncryption answers what may come before the startup message, and returns that.
func (c *conn) negotiateEncryption() ([]byte, error) {
	asked := map[uint32]bool{}
	for {
		packet, err := readStartupPacket(c.socket)
		if err != nil {
			return nil, err
		}
		code := binary.BigEndian.Uint32(packet)
		switch {
		case code == cancelRequestCode:
			c.server.cancels.request(packet)
			return nil, io.EOF
		case code != sslRequestCode && code != gssRequestCode:
			return packet, nil
		case asked[code] || c.encrypted():
			return nil, protocolViolation("encryption was already negotiated")
		case code == sslRequestCode && c.server.config.TLS != nil:
			if err := c.startTLS(); err != nil {
				return nil, err
			}
		default:
			c.out.sendByte('N')
		}
		asked[code] = true
	}
}

// startTLS relies on nothing having been read ahead: plain text sent early fails the handshake.
func (c *conn) startTLS() error {
	c.out.sendByte('S')
	secured := tls.Server(c.socket, c.server.config.TLS)
	if err := secured.HandshakeContext(c.ctx); err != nil {
		c.server.config.Logger.Info("TLS handshake failed", "client", c.socket.RemoteAddr().String(), "error", err)
		return err
	}
	c.socket, c.out = secured, &outbox{writer: secured}
	return nil
}

// negotiateVersion reads a startup message, and tells the client if it asked for more than we speak.
func (c *conn) negotiateVersion(packet []byte) (version uint32, parameters map[string]string, err error) {
	requested := binary.BigEndian.Uint32(packet)
	if major, minor := requested>>16, requested&0xffff; major != 3 {
		return 0, nil, sqlerr.New(pgerrcode.FeatureNotSupported,
			"unsupported frontend protocol %d.%d: server supports 3.0 to 3.2", major, minor).WithHint("Use a newer driver.")
	}
	version = pgproto3.ProtocolVersion30
	if requested >= pgproto3.ProtocolVersion32 {
		version = pgproto3.ProtocolVersion32
	}
	binary.BigEndian.PutUint32(packet, version) // the decoder takes only the versions that it knows
	var startup pgproto3.StartupMessage
	if startup.Decode(packet) != nil || !utf8.Valid(packet[4:]) {
		return 0, nil, protocolViolation("invalid startup packet layout")
	}
	var unrecognized []string
	for name := range startup.Parameters {
		if strings.HasPrefix(name, protocolOptionPrefix) {
			unrecognized = append(unrecognized, name)
			delete(startup.Parameters, name)
		}
	}
	if version != requested || len(unrecognized) > 0 {
		slices.Sort(unrecognized)
		// Despite the field's name, libpq expects the major version in it too.
		c.out.send(&pgproto3.NegotiateProtocolVersion{NewestMinorProtocol: version, UnrecognizedOptions: unrecognized})
	}
	return version, startup.Parameters, nil
}

func (c *conn) describeClient(parameters map[string]string) (session.Client, error) {
	user := parameters["user"]
	if user == "" {
		return session.Client{}, sqlerr.New(pgerrcode.InvalidAuthorizationSpecification,
			"no PostgreSQL user name specified in startup packet").WithHint("Name a user in the connection string.")
	}
	settings, err := startupSettings(parameters)
	return session.Client{
		User:     user,
		Database: cmp.Or(parameters["database"], user),
		Address:  c.socket.RemoteAddr().String(),
		Settings: settings,
		Notify:   c.notify,
	}, err
}

// refuse records a denied login and returns the error for the client.
func (c *conn) refuse(client session.Client, reason *sqlerr.Error) error {
	if err := c.server.config.Gate.RefuseLogin(c.ctx, client, reason.Message); err != nil {
		c.server.config.Logger.Error("cannot record a denied login", "client", client.Address, "error", err)
	}
	return reason
}
