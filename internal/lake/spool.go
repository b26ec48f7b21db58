package lake

import (
	"io"
	"os"
	"slices"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/lake/parquetfile"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// SpoolWriter writes rows to scratch files for the engine to read. Unlike a table's, they may hold
// infinities. Use one for each goroutine; writers of the same columns may share a directory, and
// their inputs' Files and Rows may be joined.
type SpoolWriter struct {
	types   []sqltype.Type
	parquet *parquetfile.Writer
	input   engine.Input
	// filler stands in for the columns where there are none, since Parquet needs one.
	filler *sqltype.Batch
}

// NewSpoolWriter returns a writer into dir, which the caller removes when the engine is done.
func NewSpoolWriter(dir string, columns []*plan.Column) (w *SpoolWriter, err error) {
	w = &SpoolWriter{}
	var fields []sqltype.Field
	for i, column := range columns {
		w.types = append(w.types, column.Of)
		w.input.Columns = append(w.input.Columns, engine.InputColumn{Column: column, FieldID: i + 1})
		fields = append(fields, sqltype.Field{Type: column.Of})
	}
	if len(columns) == 0 {
		fields = []sqltype.Field{{Type: sqltype.Of(sqltype.Bool)}}
		w.filler = sqltype.NewBatch([]sqltype.Type{fields[0].Type})
	}
	w.parquet, err = parquetfile.NewWriter(parquetfile.Options{
		Fields: storedFields(fields, new(fieldIDs)), Codec: parquetfile.Snappy(), FileBytes: defaultFileBytes,
		Create: func() (io.WriteCloser, error) {
			file, err := os.CreateTemp(dir, "*.parquet")
			if err != nil {
				return nil, err
			}
			w.input.Files = append(w.input.Files, engine.DataFile{Path: file.Name(), Location: file.Name()})
			return file, nil
		},
	})
	return w, err
}

// Write copies a batch of the writer's columns. After an error, call Abort.
func (w *SpoolWriter) Write(batch *sqltype.Batch) error {
	if err := checkBatch(batch, w.types); err != nil {
		return err
	}
	w.input.Rows += int64(batch.Rows)
	if w.filler == nil {
		return w.parquet.Write(batch)
	}
	column := w.filler.Columns[0]
	w.filler.Rows, column.Bools = batch.Rows, slices.Grow(column.Bools[:0], batch.Rows)[:batch.Rows]
	return w.parquet.Write(w.filler)
}

// Close returns the rows as an input. After an error, call Abort.
func (w *SpoolWriter) Close() (engine.Input, error) {
	if _, err := w.parquet.Close(); err != nil {
		return engine.Input{}, err
	}
	return w.input, nil
}

// Abort closes the file under way. After a Close that succeeded it does nothing, so it can be deferred.
func (w *SpoolWriter) Abort() { w.parquet.Abort() }
