package conformance

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Scan is a plan.Scan with the source that runs it.
type Scan struct {
	*plan.Scan
	source Source
}

// Result is what a scan delivered.
type Result struct {
	// Rows holds each row's values in PostgreSQL's text, joined by "|", sorted.
	Rows     []string
	Sinks    int
	Replaced map[string]int64
}

// Field returns a column by name.
func (s Scan) Field(name string) *plan.Column {
	return s.Fields[slices.Index(s.Table.ColumnNames(), name)]
}

// Add appends a read.
func (s Scan) Add(read plan.Expr) {
	s.Reads = append(s.Reads, plan.Projection{Column: &plan.Column{ID: -len(s.Reads) - 1, Of: read.Type()}, Expr: read})
}

// Where sets a filter, which the source must say that it evaluates.
func (s Scan) Where(filter plan.Expr) Scan {
	s.source.t.Helper()
	if !s.source.Evaluates(s.Scan, filter) {
		s.source.t.Fatal("the source does not evaluate the filter")
	}
	s.Filter = filter
	return s
}

// Request returns a request of a load, to be given its sinks.
func (s Scan) Request() connections.ScanRequest {
	request := connections.ScanRequest{Scan: s.Scan, Storable: true, Parallelism: 4}
	for _, read := range s.Reads {
		request.Types = append(request.Types, read.Expr.Type())
	}
	return request
}

// Read runs the scan as a load, after any changes to its request.
func (s Scan) Read(changes ...func(*connections.ScanRequest)) (Result, error) {
	var mu sync.Mutex
	result := Result{Replaced: map[string]int64{}}
	request := s.Request()
	request.Replaced = func(column string, count int64) { result.Replaced[column] += count }
	request.NewSink = func() (connections.Sink, error) {
		mu.Lock()
		defer mu.Unlock()
		result.Sinks++
		return SinkFunc(func(batch *sqltype.Batch) error {
			mu.Lock()
			defer mu.Unlock()
			result.Rows = append(result.Rows, rowTexts(batch)...)
			return nil
		}), nil
	}
	for _, change := range changes {
		change(&request)
	}
	err := s.source.Scan(s.source.t.Context(), request)
	slices.Sort(result.Rows)
	return result, err
}

// Want runs the scan and compares its rows, in any order.
func (s Scan) Want(rows ...string) Result {
	s.source.t.Helper()
	result, err := s.Read()
	Must(s.source.t, err)
	if slices.Sort(rows); !slices.Equal(result.Rows, rows) {
		s.source.t.Errorf("%s\n got %q\nwant %q", s.source.Explain(s.Scan), result.Rows, rows)
	}
	return result
}

// WantError runs the scan and checks how it fails.
func (s Scan) WantError(code string, phrases ...string) {
	s.source.t.Helper()
	_, err := s.Read()
	WantError(s.source.t, err, code, phrases...)
}

func rowTexts(batch *sqltype.Batch) []string {
	rows := make([]string, batch.Rows)
	for row := range rows {
		values := make([]string, len(batch.Columns))
		for i, column := range batch.Columns {
			values[i] = "NULL"
			if !column.IsNull(row) {
				values[i] = string(column.AppendText(nil, row, time.UTC))
			}
		}
		rows[row] = strings.Join(values, "|")
	}
	return rows
}

// SinkFunc is a sink that has nothing to close.
type SinkFunc func(*sqltype.Batch) error

// Write implements connections.Sink.
func (f SinkFunc) Write(batch *sqltype.Batch) error { return f(batch) }

// Close implements connections.Sink.
func (SinkFunc) Close() error { return nil }

// Receive makes f the sink of all of a request's readers.
func (f SinkFunc) Receive(request *connections.ScanRequest) {
	request.NewSink = func() (connections.Sink, error) { return f, nil }
}
