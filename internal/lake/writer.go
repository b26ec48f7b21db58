package lake

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"
	"github.com/google/uuid"

	"github.com/headgatedb/headgate/internal/lake/parquetfile"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/storage"
)

// Writer writes rows as data files of a table, in bounded memory. Use one for each goroutine.
type Writer struct {
	fs        *storage.FS
	types     []sqltype.Type
	parquet   *parquetfile.Writer
	locations []string
}

// NewWriter returns a writer for the table's current columns. It creates no file until it has rows.
func NewWriter(metadata table.Metadata, fs *storage.FS) (*Writer, error) {
	if spec := metadata.PartitionSpec(); !spec.IsUnpartitioned() {
		return nil, sqlerr.Unsupported("writing a partitioned table")
	}
	settings, err := readSettings(metadata.Properties())
	if err != nil {
		return nil, err
	}
	options := parquetfile.Options{Fields: metadata.CurrentSchema().Fields(), Codec: settings.codec, FileBytes: settings.fileBytes}
	return newWriter(fs, ShapeOf(metadata).Types(), options, "")
}

func newWriter(fs *storage.FS, types []sqltype.Type, options parquetfile.Options, suffix string) (w *Writer, err error) {
	w = &Writer{fs: fs, types: types}
	options.Create = func() (io.WriteCloser, error) {
		location := fmt.Sprintf("%s/data/%s%s.parquet", fs.Location(), newID(), suffix)
		w.locations = append(w.locations, location)
		return fs.Create(location)
	}
	w.parquet, err = parquetfile.NewWriter(options)
	return w, err
}

// newID returns a unique id that sorts after those made before it, so files list in writing order.
func newID() uuid.UUID { return uuid.Must(uuid.NewV7()) }

// Write copies a batch that has all the table's columns, in order and of their types.
// A NULL in a NOT NULL column is 23502. After an error, call Abort.
func (w *Writer) Write(batch *sqltype.Batch) error {
	if err := checkBatch(batch, w.types); err != nil {
		return err
	}
	return w.parquet.Write(batch)
}

// checkBatch keeps a caller's mistake, such as a decimal of another scale, from becoming wrong data.
func checkBatch(batch *sqltype.Batch, types []sqltype.Type) error {
	if len(batch.Columns) != len(types) {
		return fmt.Errorf("batch has %d columns, want %d", len(batch.Columns), len(types))
	}
	for i, column := range batch.Columns {
		if !storedAlike(column.Type, types[i]) {
			return fmt.Errorf("column %d of the batch is %s, want %s", i+1, IcebergType(column.Type), IcebergType(types[i]))
		}
		if column.Len() != batch.Rows {
			return fmt.Errorf("column %d of the batch has %d rows, want %d", i+1, column.Len(), batch.Rows)
		}
	}
	return nil
}

// Close returns the files, safely on disk, or none if there were no rows. It fails if they hold
// an infinite date or timestamp or the time 24:00. After an error, call Abort.
func (w *Writer) Close() ([]iceberg.DataFile, error) {
	written, err := w.parquet.Close()
	if err != nil {
		return nil, err
	}
	var files []iceberg.DataFile
	for i, file := range written {
		described, err := describeDataFile(w.locations[i], file)
		if err != nil {
			return nil, err
		}
		files = append(files, described)
	}
	return files, nil
}

// Abort deletes every file that the writer made, also after Close.
func (w *Writer) Abort() error {
	w.parquet.Abort()
	return removeFiles(w.fs, w.locations)
}

// removeFiles takes a file that is already gone as removed.
func removeFiles(fs *storage.FS, locations []string) error {
	var failures []error
	for _, location := range locations {
		if err := fs.Remove(location); !errors.Is(err, os.ErrNotExist) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}
