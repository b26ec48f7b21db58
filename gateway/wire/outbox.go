package wire

import (
	"encoding/binary"
	"io"
	"sync"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const (
	flushBytes = 64 << 10
	// maxRowBytes is the largest message that PostgreSQL sends, and so that clients expect.
	maxRowBytes = 1<<30 - 1
)

// outbox buffers whole messages for the client. Any goroutine may use it. After a failed write
// it drops everything, and failure says why.
type outbox struct {
	mutex  sync.Mutex
	writer io.Writer
	buffer []byte
	err    error
}

func (o *outbox) send(message pgproto3.BackendMessage) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	extended, err := message.Encode(o.buffer)
	if err != nil {
		o.err = err
		return
	}
	o.extend(extended)
}

func (o *outbox) sendNow(message pgproto3.BackendMessage) {
	o.send(message)
	o.flush()
}

// sendByte answers a request for encryption, the one reply that is not a message.
func (o *outbox) sendByte(answer byte) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.buffer = append(o.buffer, answer)
	o.write()
}

func (o *outbox) flush() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.write()
}

func (o *outbox) failure() error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.err
}

// extend takes the buffer with one more message in it.
func (o *outbox) extend(buffer []byte) {
	if o.buffer = buffer; len(buffer) >= flushBytes {
		o.write()
	}
}

func (o *outbox) write() {
	if o.err == nil && len(o.buffer) > 0 {
		_, o.err = o.writer.Write(o.buffer)
	}
	if o.buffer = o.buffer[:0]; cap(o.buffer) > 16*flushBytes {
		o.buffer = nil // one huge row should not cost memory for the rest of the session
	}
}

// sendRows encodes a batch's rows from first up to end, each column in its format.
func (o *outbox) sendRows(batch *sqltype.Batch, first, end int, formats formatCodes, zone *time.Location) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for row := first; row < end && o.err == nil; row++ {
		extended := appendRow(o.buffer, batch, row, formats, zone)
		if size := len(extended) - len(o.buffer); size > maxRowBytes {
			return sqlerr.New(pgerrcode.ProgramLimitExceeded, "row of %d bytes is too large to send", size).
				WithHint("Select fewer columns, or a part of the largest value.")
		}
		o.extend(extended)
	}
	if o.err != nil {
		return errClientGone
	}
	return nil
}

// appendRow appends a DataRow. Lengths are filled in afterwards, so that values are written only once.
func appendRow(buffer []byte, batch *sqltype.Batch, row int, formats formatCodes, zone *time.Location) []byte {
	lengthAt := len(buffer) + 1
	buffer = append(buffer, 'D', 0, 0, 0, 0)
	buffer = binary.BigEndian.AppendUint16(buffer, uint16(len(batch.Columns)))
	for i, column := range batch.Columns {
		buffer = append(buffer, 0xff, 0xff, 0xff, 0xff) // the length of NULL
		if column.IsNull(row) {
			continue
		}
		valueAt := len(buffer)
		if formats.of(i) == pgproto3.BinaryFormat {
			buffer = column.AppendBinary(buffer, row)
		} else {
			buffer = column.AppendText(buffer, row, zone)
		}
		binary.BigEndian.PutUint32(buffer[valueAt-4:], uint32(len(buffer)-valueAt))
	}
	binary.BigEndian.PutUint32(buffer[lengthAt:], uint32(len(buffer)-lengthAt))
	return buffer
}
