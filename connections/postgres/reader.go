package postgres

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// copyHeader is the signature, the flags and the empty extension that start binary COPY data.
var copyHeader = []byte("PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00")

const copyTrailer = 0xffff

// reader decodes one session's COPY data into one sink.
type reader struct {
	job      *job
	writer   *fill.Writer
	decoders []*decoder
	atHeader bool
	rows     int64
}

func (j *job) newReader() (*reader, error) {
	writer, err := fill.NewWriter(j.request)
	if err != nil {
		return nil, err
	}
	r := &reader{job: j, writer: writer}
	for i, vector := range writer.Batch.Columns {
		r.decoders = append(r.decoders, newDecoder(vector, decoding{
			column:         j.columns[i],
			passUnstorable: !j.request.Storable && j.source.config.OnUnrepresentable == connections.Refuse,
			// A remote query can change the client encoding as it runs.
			checkText: j.source.hasUncheckedText(vector.Type) || j.request.Scan.Table.Kind == plan.RemoteQuery,
		}))
	}
	return r, nil
}

func (r *reader) read(ctx context.Context, from *session, part piece) error {
	r.atHeader = true
	_, err := from.conn.CopyTo(ctx, r, "COPY ("+r.job.query.sql(part)+") TO STDOUT (FORMAT binary)")
	return queryError(from.config, err)
}

// Write takes one CopyData message, which by the protocol is one row.
func (r *reader) Write(message []byte) (int, error) {
	row := message
	if r.atHeader {
		if row, r.atHeader = bytes.TrimPrefix(message, copyHeader), false; len(row) == len(message) {
			return 0, errMalformed
		}
	}
	if len(row) < 2 {
		return 0, errMalformed
	}
	switch int(binary.BigEndian.Uint16(row)) {
	case copyTrailer:
		return len(message), nil
	case len(r.job.query.outputs):
		if err := r.appendRow(row[2:]); err != nil {
			return 0, sqlerr.From(err)
		}
		return len(message), nil
	}
	return 0, errMalformed
}

func (r *reader) appendRow(row []byte) error {
	r.rows++
	rest := row
	for _, d := range r.decoders {
		value, after, ok := cutValue(rest)
		if !ok {
			return errMalformed
		}
		if err := d.append(value); err != nil {
			return d.column.Refusal(err, r.nameRow(row), r.rows)
		}
		rest = after
	}
	return r.writer.EndRow(len(row))
}

func (r *reader) nameRow(row []byte) []string {
	values := make([][]byte, len(r.job.query.outputs))
	for i := range values {
		values[i], row, _ = cutValue(row)
	}
	var terms []string
	for _, name := range r.job.query.rowNames {
		terms = append(terms, name.name+" = "+r.constant(name, values[name.output]))
	}
	return terms
}

// constant shows a key's value, which may itself be the one that does not fit.
func (r *reader) constant(name rowName, data []byte) string {
	if name.name == ctid && len(data) == 6 {
		return fmt.Sprintf("'(%d,%d)'", binary.BigEndian.Uint32(data), binary.BigEndian.Uint16(data[4:]))
	}
	vector := sqltype.NewVector(name.typ)
	refusing := fill.NewColumn(&connections.Config{}, r.job.request.Scan, nil)
	err := newDecoder(vector, decoding{column: refusing, checkText: name.typ.IsString()}).append(data)
	if misfit, ok := errors.AsType[*fill.Misfit](err); ok {
		return misfit.Value
	}
	if err != nil || data == nil {
		return "NULL"
	}
	text := string(vector.AppendText(nil, 0, time.UTC))
	if _, integer := integerDigits[name.typ.Kind]; integer || name.typ.Kind == sqltype.OID {
		return text
	}
	return fill.Quote(text)
}
