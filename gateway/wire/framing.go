package wire

import (
	"encoding/binary"
	"io"
	"slices"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

const (
	maxLoginMessageBytes = 10_000
	maxMessageBytes      = 64 << 20
	firstReadBytes       = 64 << 10
	// discardTimeout is how long a client may go on sending a message that is too large.
	discardTimeout = 5 * time.Second
)

// readMessage reads one message and nothing beyond it. pgproto3 decodes the body, but its own reader
// cannot say which message was malformed, and that decides how the protocol recovers.
func readMessage(reader io.Reader, limit int) (kind byte, body []byte, err error) {
	var header [5]byte
	if _, err := io.ReadFull(reader, header[:]); err != nil {
		return 0, nil, err
	}
	length := bodyLength(header[1:])
	if length < 0 {
		return 0, nil, protocolViolation("invalid message length")
	}
	if length > limit {
		return 0, nil, sqlerr.New(pgerrcode.ProgramLimitExceeded, "message of %d bytes exceeds the limit of %d", length, limit).
			WithHint("Send fewer rows in each statement, or load them from a source with CREATE TABLE ... AS.")
	}
	body, err = readBody(reader, length)
	return header[0], body, err
}

// readStartupPacket reads a message of the kind that has no type byte. Its body starts with a code.
func readStartupPacket(reader io.Reader) ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(reader, header[:]); err != nil {
		return nil, err
	}
	length := bodyLength(header[:])
	if length < 4 || length > maxLoginMessageBytes {
		return nil, protocolViolation("invalid length of startup packet")
	}
	return readBody(reader, length)
}

func bodyLength(prefix []byte) int { return int(int32(binary.BigEndian.Uint32(prefix))) - len(prefix) }

// readBody allocates as bytes arrive, so that a length alone costs nothing.
func readBody(reader io.Reader, length int) ([]byte, error) {
	var body []byte
	for len(body) < length {
		have := len(body)
		want := min(length-have, max(have, firstReadBytes))
		body = slices.Grow(body, want)[:have+want]
		if _, err := io.ReadFull(reader, body[have:]); err != nil {
			return nil, err
		}
	}
	return body, nil
}

// decoded turns a handler of one type of message into a handler of its bytes.
func decoded[M any, P interface {
	*M
	Decode([]byte) error
}](handle func(*conn, P) error) func(*conn, []byte) error {
	return func(c *conn, body []byte) error {
		message := P(new(M))
		if message.Decode(body) != nil {
			return protocolViolation("invalid message format")
		}
		return handle(c, message)
	}
}

func protocolViolation(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(pgerrcode.ProtocolViolation, format, args...).
		WithHint("This port speaks version 3 of PostgreSQL's protocol. Check the client and its driver.")
}
