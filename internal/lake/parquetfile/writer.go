// Package parquetfile writes column buffers as Parquet files in Iceberg's physical types.
//
// It builds its own pages, which takes less CPU than the libraries' column writers and lets it see
// a whole column chunk before it chooses an encoding. It uses only what every reader has: version 1
// data pages, either plain or dictionary-encoded.
package parquetfile

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/apache/iceberg-go"
	"github.com/jackc/pgerrcode"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const (
	magic = "PAR1"
	// rowGroupRows is DuckDB's own unit of parallel work.
	rowGroupRows = 122_880
	// rowGroupBytes bounds the rows held in memory, except that a single row may exceed it.
	rowGroupBytes = 32 << 20
	// maxRowGroups bounds the footer, which stays in memory until its file ends.
	maxRowGroups = 1024
	// maxRowBytes keeps a page within the 32 bits that its header has for sizes.
	maxRowBytes = 1 << 30
)

// Options says what a Writer writes, and where.
type Options struct {
	Fields []iceberg.NestedField
	Codec  Codec
	// FileBytes is the size after which the next row group starts a new file.
	FileBytes int64
	// Create opens the next file. The Writer closes it.
	Create func() (io.WriteCloser, error)
}

// File describes a finished file.
type File struct {
	Rows, Bytes     int64
	RowGroupOffsets []int64
	Columns         []Statistics
}

// Writer turns batches into files. It is for one goroutine. After an error only Abort is of use.
type Writer struct {
	options Options
	schema  *schema
	pages   pageWriter

	heldRows, heldBytes int

	out       io.WriteCloser // nil between files
	buffered  *bufio.Writer
	file      File
	rowGroups []format.RowGroup
	finished  []File
}

// NewWriter returns a writer that creates no file until it has rows for one.
func NewWriter(options Options) (*Writer, error) {
	schema, err := newSchema(options.Fields)
	if err != nil {
		return nil, err
	}
	return &Writer{options: options, schema: schema, pages: pageWriter{codec: options.Codec}}, nil
}

// Write copies a batch, whose columns must be laid out as the fields' types ask.
func (w *Writer) Write(batch *sqltype.Batch) error {
	limit := int(min(rowGroupBytes, w.options.FileBytes))
	for from := 0; from < batch.Rows; {
		rows := min(batch.Rows-from, rowGroupRows-w.heldRows)
		size := batchBytes(batch, from, from+rows)
		for rows > 1 && w.heldBytes+size > limit {
			rows /= 2
			size = batchBytes(batch, from, from+rows)
		}
		if size > maxRowBytes {
			return sqlerr.New(pgerrcode.ProgramLimitExceeded, "row is too big: size %d, maximum size %d", size, maxRowBytes).
				WithHint("Leave out or shorten the row's largest values.")
		}
		for i, column := range w.schema.columns {
			if err := column.append(batch.Columns[i], from, from+rows, 0, 0); err != nil {
				return err
			}
		}
		from, w.heldRows, w.heldBytes = from+rows, w.heldRows+rows, w.heldBytes+size
		if w.heldRows == rowGroupRows || w.heldBytes >= limit {
			if err := w.writeRowGroup(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Close writes the rows still held, and describes the files in the order of their creation.
func (w *Writer) Close() ([]File, error) {
	if w.heldRows > 0 {
		if err := w.writeRowGroup(); err != nil {
			return nil, err
		}
	}
	if w.out != nil {
		if err := w.finishFile(); err != nil {
			return nil, err
		}
	}
	return w.finished, nil
}

// Abort closes a file that is still open, and leaves its removal to the caller.
func (w *Writer) Abort() {
	if w.out != nil {
		_ = w.out.Close() // its contents no longer matter
		w.out = nil
	}
}

func (w *Writer) startFile() error {
	out, err := w.options.Create()
	if err != nil {
		return err
	}
	w.out, w.buffered, w.rowGroups = out, bufio.NewWriterSize(out, 64<<10), nil
	w.file = File{Bytes: int64(len(magic))}
	for _, leaf := range w.schema.leaves {
		w.file.Columns = append(w.file.Columns, Statistics{Field: leaf.field, InList: leaf.maxRepetition > 0})
	}
	_, err = w.buffered.WriteString(magic)
	return err
}

func (w *Writer) writeRowGroup() error {
	if w.out == nil {
		if err := w.startFile(); err != nil {
			return err
		}
	}
	group := format.RowGroup{NumRows: int64(w.heldRows), FileOffset: w.file.Bytes, Ordinal: int16(len(w.rowGroups))}
	for i, leaf := range w.schema.leaves {
		chunk, err := w.pages.writeChunk(w.buffered, w.file.Bytes, leaf, &w.file.Columns[i])
		if err != nil {
			return err
		}
		leaf.reset()
		group.Columns = append(group.Columns, format.ColumnChunk{MetaData: chunk})
		group.TotalByteSize += chunk.TotalUncompressedSize
		group.TotalCompressedSize += chunk.TotalCompressedSize
		w.file.Bytes += chunk.TotalCompressedSize
	}
	w.rowGroups = append(w.rowGroups, group)
	w.file.Rows += group.NumRows
	w.file.RowGroupOffsets = append(w.file.RowGroupOffsets, group.FileOffset)
	w.heldRows, w.heldBytes = 0, 0
	if w.file.Bytes >= w.options.FileBytes || len(w.rowGroups) == maxRowGroups {
		return w.finishFile()
	}
	return nil
}

func (w *Writer) finishFile() error {
	metadata := format.FileMetaData{
		Version: 1, Schema: w.schema.elements, NumRows: w.file.Rows, RowGroups: w.rowGroups,
		// parquet-mr distrusts the text statistics of a writer that it cannot parse in this form.
		CreatedBy: "headgate version 1.0.0 (build parquetfile)",
	}
	for range w.schema.leaves {
		metadata.ColumnOrders = append(metadata.ColumnOrders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &metadata)
	if err != nil {
		return fmt.Errorf("encode Parquet footer: %w", err)
	}
	footer = append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...)
	if _, err := w.buffered.Write(footer); err != nil {
		return err
	}
	if err := w.buffered.Flush(); err != nil {
		return err
	}
	w.file.Bytes += int64(len(footer))
	w.finished = append(w.finished, w.file)
	out := w.out
	w.out = nil
	return out.Close()
}
