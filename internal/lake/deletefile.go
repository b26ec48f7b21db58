package lake

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/iceberg-go"
	"github.com/parquet-go/parquet-go"

	"github.com/headgatedb/headgate/internal/lake/parquetfile"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/storage"
)

// The field ids that Iceberg gives the columns of a position delete file.
const (
	pathFieldID     = 2147483546
	positionFieldID = 2147483545
)

const deleteBatchRows = 4096

// deleteTarget returns the one data file that a position delete file names, and otherwise "".
func deleteTarget(file iceberg.DataFile) string {
	if file.ContentType() != iceberg.EntryContentPosDeletes {
		return ""
	}
	if target := file.ReferencedDataFile(); target != nil {
		return *target
	}
	if lower := file.LowerBoundValues()[pathFieldID]; bytes.Equal(lower, file.UpperBoundValues()[pathFieldID]) {
		return string(lower)
	}
	return ""
}

// writePositions writes the delete files, nearly always one, for some rows of the data file at target.
func writePositions(fs *storage.FS, target string, positions *roaring64.Bitmap) (_ []iceberg.DataFile, err error) {
	types := []sqltype.Type{sqltype.Of(sqltype.Text), sqltype.Of(sqltype.Int8)}
	options := parquetfile.Options{Fields: iceberg.PositionalDeleteSchema.Fields(), Codec: parquetfile.Zstd(defaultZstdLevel), FileBytes: math.MaxInt64}
	w, err := newWriter(fs, types, options, "-deletes")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, w.Abort())
		}
	}()
	batch, path := sqltype.NewBatch(types), []byte(target)
	for next := positions.Iterator(); next.HasNext(); batch.Reset() {
		for ; next.HasNext() && batch.Rows < deleteBatchRows; batch.Rows++ {
			batch.Columns[0].AppendBytes(path)
			batch.Columns[1].Int64s = append(batch.Columns[1].Int64s, int64(next.Next()))
		}
		if err := w.Write(batch); err != nil {
			return nil, err
		}
	}
	written, err := w.parquet.Close()
	if err != nil {
		return nil, err
	}
	files := make([]iceberg.DataFile, len(written))
	for i, file := range written {
		builder, err := describeFile(iceberg.EntryContentPosDeletes, w.locations[i], file)
		if err != nil {
			return nil, err
		}
		// Readers match a delete file to its data file by these bounds, so the path is never cut.
		files[i] = builder.ReferencedDataFile(target).
			LowerBoundValues(map[int][]byte{pathFieldID: path, positionFieldID: file.Columns[1].Lower}).
			UpperBoundValues(map[int][]byte{pathFieldID: path, positionFieldID: file.Columns[1].Upper}).Build()
	}
	return files, nil
}

type deleteRow struct {
	Path     string `parquet:"file_path"`
	Position int64  `parquet:"pos"`
}

// readPositions adds the rows that a delete file deletes from the data file at target.
func readPositions(fs *storage.FS, deletes iceberg.DataFile, target string, into *roaring64.Bitmap) (err error) {
	in, err := fs.Open(deletes.FilePath())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, in.Close()) }()
	file, err := parquet.OpenFile(in, deletes.FileSizeBytes())
	if err != nil {
		return fmt.Errorf("read delete file %s: %w", deletes.FilePath(), err)
	}
	reader := parquet.NewGenericReader[deleteRow](file)
	defer func() { err = errors.Join(err, reader.Close()) }()
	rows := make([]deleteRow, min(deleteBatchRows, deletes.Count()+1))
	for {
		count, err := reader.Read(rows)
		for _, row := range rows[:count] {
			if row.Path == target {
				into.Add(uint64(row.Position))
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("read delete file %s: %w", deletes.FilePath(), err)
		}
	}
}
