package execute

import (
	"context"
	"slices"
	"sync"

	"github.com/apache/iceberg-go"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// load turns rows into new data files of a table, from any number of goroutines.
type load struct {
	run    *Run
	target *storedTable
	// columns are the query's columns that feed the table's, for naming a refused value's origin.
	columns []*plan.Column

	mu    sync.Mutex
	files []iceberg.DataFile
	rows  int64
}

func (r *Run) newLoad(target *storedTable, reads *plan.Reads) *load {
	return &load{run: r, target: target, columns: reads.Root.Columns()}
}

func (l *load) newSink() (*loadSink, error) {
	writer, err := lake.NewWriter(l.target.metadata, l.target.fs)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.run.discardOnAbort(writer.Abort)
	types := l.target.Types()
	return &loadSink{load: l, writer: writer, converted: sqltype.NewBatch(types)}, nil
}

// fromSource is the direct load: the source's readers write Parquet themselves, with no engine between.
func (l *load) fromSource(ctx context.Context, scan *plan.Scan) error {
	types := make([]sqltype.Type, len(scan.Reads))
	for i, read := range scan.Reads {
		if types[i] = read.Expr.Type(); holdsNumeric(types[i], isPlainNumeric) {
			types[i] = l.target.Columns[i].Type
		}
	}
	l.run.Progress.begin("loading %s", l.target.Name)
	newSink := func() (connections.Sink, error) { return l.newSink() }
	return l.run.scanSource(ctx, connections.ScanRequest{Scan: scan, Types: types, Storable: true, NewSink: newSink})
}

func (l *load) fromRows(rows engine.Rows) error {
	defer rows.Close()
	sink, err := l.newSink()
	if err != nil {
		return err
	}
	l.run.Progress.begin("loading %s", l.target.Name)
	if err := drain(rows, countingSink{sink, l.run.Progress}.Write); err != nil {
		return err
	}
	return sink.Close()
}

type loadSink struct {
	*load
	writer    *lake.Writer
	converted *sqltype.Batch
	written   int64
}

func (s *loadSink) Write(batch *sqltype.Batch) error {
	batch, err := s.inStoredTypes(batch)
	if err != nil {
		return err
	}
	if err := s.refuseUnstorable(batch); err != nil {
		return err
	}
	s.written += int64(batch.Rows)
	return s.writer.Write(batch)
}

func (s *loadSink) Close() error {
	files, err := s.writer.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files, s.rows = append(s.files, files...), s.rows+s.written
	return err
}

// inStoredTypes rescales the numerics whose stored type was chosen after the query was planned.
func (s *loadSink) inStoredTypes(batch *sqltype.Batch) (*sqltype.Batch, error) {
	stored := &sqltype.Batch{Columns: slices.Clone(batch.Columns), Rows: batch.Rows}
	for i, column := range batch.Columns {
		converted := s.converted.Columns[i]
		if laidOutAlike(column.Type, converted.Type) {
			continue
		}
		converted.Reset()
		for row := range batch.Rows {
			if err := converted.Append(column.Value(row)); err != nil {
				return nil, err
			}
		}
		stored.Columns[i] = converted
	}
	return stored, nil
}

func laidOutAlike(a, b sqltype.Type) bool {
	switch {
	case a.Layout() != b.Layout():
		return false
	case a.Kind == sqltype.Array:
		return laidOutAlike(*a.Elem, *b.Elem)
	case a.IsDecimal():
		return a.Scale == b.Scale
	}
	return slices.EqualFunc(a.Fields, b.Fields, func(x, y sqltype.Field) bool { return laidOutAlike(x.Type, y.Type) })
}
