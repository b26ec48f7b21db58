package e2e

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgproto3/v2"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/headgatedb/headgate/test/harness"
)

// A rawClient scripts protocol messages through a codec that the server does not share.
type rawClient struct {
	t        *testing.T
	socket   net.Conn
	frontend *pgproto3.Frontend
}

type wireMessage interface{ Encode([]byte) ([]byte, error) }

// rawBytes is sent as it is.
type rawBytes []byte

func (b rawBytes) Encode(dst []byte) ([]byte, error) { return append(dst, b...), nil }

func rawMessage(kind byte, body string) rawBytes {
	return append(binary.BigEndian.AppendUint32([]byte{kind}, uint32(4+len(body))), body...)
}

func newRawClient(t *testing.T, socket net.Conn) *rawClient {
	t.Helper()
	t.Cleanup(func() { _ = socket.Close() })
	harness.Check(t, socket.SetDeadline(time.Now().Add(3*time.Minute)))
	return &rawClient{t: t, socket: socket, frontend: pgproto3.NewFrontend(pgproto3.NewChunkReader(socket), socket)}
}

func dialRaw(t *testing.T, address string) *rawClient {
	t.Helper()
	socket, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	harness.Check(t, err)
	return newRawClient(t, socket)
}

func loginRaw(t *testing.T, connString string) *rawClient {
	t.Helper()
	conn, err := pgconn.Connect(t.Context(), connString)
	harness.Check(t, err)
	hijacked, err := conn.Hijack()
	harness.Check(t, err)
	return newRawClient(t, hijacked.Conn)
}

func (c *rawClient) send(messages ...wireMessage) {
	c.t.Helper()
	var data []byte
	for _, message := range messages {
		var err error
		data, err = message.Encode(data)
		harness.Check(c.t, err)
	}
	_, err := c.socket.Write(data)
	harness.Check(c.t, err)
}

// expect reads as many messages as want lists, separated by commas, and compares their summaries.
func (c *rawClient) expect(want string) {
	c.t.Helper()
	var got []string
	for summary := range strings.SplitSeq(want, ", ") {
		if got = append(got, c.receive()); got[len(got)-1] != summary {
			c.t.Fatalf("\n got: %s\nwant: %s", strings.Join(got, ", "), want)
		}
	}
}

// expectByte reads the answer to a request for encryption.
func (c *rawClient) expectByte(want byte) {
	c.t.Helper()
	var answer [1]byte
	if _, err := io.ReadFull(c.socket, answer[:]); err != nil || answer[0] != want {
		c.t.Fatalf("got %q, %v; want %q", answer, err, want)
	}
}

func (c *rawClient) receive() string {
	c.t.Helper()
	message, err := c.frontend.Receive()
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) {
		return "closed"
	}
	harness.Check(c.t, err)
	switch m := message.(type) {
	case *pgproto3.ErrorResponse:
		if m.Position > 0 {
			return fmt.Sprintf("%s %s at %d", m.Severity, m.Code, m.Position)
		}
		return m.Severity + " " + m.Code
	case *pgproto3.NoticeResponse:
		return m.Severity + " " + m.Code
	case *pgproto3.ReadyForQuery:
		return "Ready " + string(m.TxStatus)
	case *pgproto3.CommandComplete:
		return string(m.CommandTag)
	case *pgproto3.ParameterStatus:
		return m.Name + "=" + m.Value
	case *pgproto3.ParameterDescription:
		return fmt.Sprint("Params", m.ParameterOIDs)
	case *pgproto3.AuthenticationSASL:
		return fmt.Sprint("SASL", m.AuthMechanisms)
	case *pgproto3.RowDescription:
		var columns []string
		for _, field := range m.Fields {
			columns = append(columns, fmt.Sprintf("%s:%d:%d", field.Name, field.DataTypeOID, field.Format))
		}
		return fmt.Sprint("Columns", columns)
	case *pgproto3.DataRow:
		return summarizeRow(m.Values)
	}
	return strings.TrimPrefix(fmt.Sprintf("%T", message), "*pgproto3.")
}

func summarizeRow(values [][]byte) string {
	texts := make([]string, len(values))
	for i, value := range values {
		if texts[i] = fmt.Sprintf("%q", value); value == nil {
			texts[i] = "NULL"
		}
	}
	return fmt.Sprint(texts)
}
