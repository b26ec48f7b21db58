// Package fill holds what every kind of source needs to turn rows into batches: bounded buffers,
// the treatment of values that do not fit, and the wording of a refusal.
package fill

import (
	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const (
	maxBatchRows  = 8192
	maxBatchBytes = 4 << 20
)

// Writer is one reader's batch on its way to one sink.
type Writer struct {
	Batch *sqltype.Batch
	sink  connections.Sink
	bytes int
}

// NewWriter asks a request for a sink.
func NewWriter(request connections.ScanRequest) (*Writer, error) {
	sink, err := request.NewSink()
	if err != nil {
		return nil, err
	}
	return &Writer{Batch: sqltype.NewBatch(request.Types), sink: sink}, nil
}

// EndRow follows the values of a row, which took about size bytes, and sends the batch if it is full.
func (w *Writer) EndRow(size int) error {
	w.Batch.Rows++
	w.bytes += size
	if w.Batch.Rows < maxBatchRows && w.bytes < maxBatchBytes {
		return nil
	}
	return w.flush()
}

// Close sends the last batch and closes the sink.
func (w *Writer) Close() error {
	if w.Batch.Rows > 0 {
		if err := w.flush(); err != nil {
			return err
		}
	}
	return w.sink.Close()
}

func (w *Writer) flush() error {
	err := w.sink.Write(w.Batch)
	w.Batch.Reset()
	w.bytes = 0
	return err
}
