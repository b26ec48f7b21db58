package execute

import (
	"context"
	"slices"
	"sync"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/pgcatalog"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const batchRows = 2048

// spool is rows put aside in scratch files, which last until the statement ends.
type spool struct {
	dir     string
	columns []*plan.Column

	mu      sync.Mutex
	writers []*lake.SpoolWriter
	input   engine.Input
}

func (r *Run) newSpool(columns []*plan.Column) (*spool, error) {
	dir, remove, err := r.Spool.NewDir()
	if err != nil {
		return nil, err
	}
	s := &spool{dir: dir, columns: columns}
	r.cleanups = append(r.cleanups, func() {
		for _, writer := range s.writers {
			writer.Abort()
		}
		remove()
	})
	return s, nil
}

func (s *spool) newSink() (connections.Sink, error) {
	writer, err := lake.NewSpoolWriter(s.dir, s.columns)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writers = append(s.writers, writer)
	return spoolSink{writer, s}, nil
}

type spoolSink struct {
	*lake.SpoolWriter
	spool *spool
}

func (s spoolSink) Close() error {
	input, err := s.SpoolWriter.Close()
	s.spool.mu.Lock()
	defer s.spool.mu.Unlock()
	input.Files, input.Rows = append(s.spool.input.Files, input.Files...), s.spool.input.Rows+input.Rows
	s.spool.input = input
	return err
}

// spoolBatches puts aside what produce writes.
func (r *Run) spoolBatches(columns []*plan.Column, produce func(write func(*sqltype.Batch) error) error) (engine.Input, error) {
	spool, err := r.newSpool(columns)
	if err != nil {
		return engine.Input{}, err
	}
	sink, err := spool.newSink()
	if err != nil {
		return engine.Input{}, err
	}
	if err := produce(sink.Write); err != nil {
		return engine.Input{}, err
	}
	err = sink.Close()
	return spool.input, err
}

// spoolRows puts aside the rows that produce emits one at a time.
func (r *Run) spoolRows(columns []*plan.Column, produce func(emit func([]sqltype.Value) error) error) (engine.Input, error) {
	return r.spoolBatches(columns, func(write func(*sqltype.Batch) error) error {
		batch := sqltype.NewBatch(plan.Types(columns))
		err := produce(func(row []sqltype.Value) error {
			if err := appendValues(batch, row); err != nil || batch.Rows < batchRows {
				return err
			}
			defer batch.Reset()
			return write(batch)
		})
		if err != nil || batch.Rows == 0 {
			return err
		}
		return write(batch)
	})
}

// replay reads back rows that were put aside under some columns.
func (r *Run) replay(ctx context.Context, columns []*plan.Column, input engine.Input) (engine.Rows, error) {
	values := &plan.Values{Outputs: columns}
	return r.Engine.Query(ctx, engine.Query{
		Root:   &plan.Select{From: values, Outputs: plan.Through(columns...)},
		Inputs: map[plan.Relation]engine.Input{values: input},
		Zone:   r.Zone,
	})
}

func (r *Run) spoolSource(ctx context.Context, scan *plan.Scan) (engine.Input, error) {
	columns := scan.ReadColumns()
	spool, err := r.newSpool(columns)
	if err != nil {
		return engine.Input{}, err
	}
	r.Progress.begin("reading %s", scan.Table.Name)
	defer r.Progress.begin("")
	err = r.scanSource(ctx, connections.ScanRequest{Scan: scan, Types: plan.Types(columns), NewSink: spool.newSink})
	if err != nil || len(spool.writers) > 0 {
		return spool.input, err
	}
	// A source with no rows may open no sink, but the input must still list its columns.
	return r.spoolBatches(columns, func(func(*sqltype.Batch) error) error { return nil })
}

func (r *Run) spoolView(ctx context.Context, scan *plan.Scan) (engine.Input, error) {
	columns := scan.ReadColumns()
	positions := make([]int, len(columns))
	for i, column := range columns {
		positions[i] = slices.Index(scan.Fields, column)
	}
	return r.spoolRows(columns, func(emit func([]sqltype.Value) error) error {
		projected := make([]sqltype.Value, len(columns))
		return pgcatalog.Read(ctx, scan.Table.Name.Table, r.Viewer, func(row ...sqltype.Value) error {
			for i, position := range positions {
				projected[i] = row[position]
			}
			return emit(projected)
		})
	})
}
