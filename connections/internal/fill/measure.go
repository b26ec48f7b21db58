package fill

import (
	"context"
	"runtime"
	"sync"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// MeasureNumerics implements Source.MeasureNumerics with a scan of just those reads.
func MeasureNumerics(ctx context.Context, source connections.Source, scan *plan.Scan, reads []int) ([]sqltype.NumericExtent, error) {
	narrowed := *scan
	narrowed.Reads = nil
	var types []sqltype.Type
	for _, i := range reads {
		narrowed.Reads = append(narrowed.Reads, scan.Reads[i])
		types = append(types, scan.Reads[i].Expr.Type())
	}
	ruler := &ruler{extents: make([]sqltype.NumericExtent, len(reads))}
	err := source.Scan(ctx, connections.ScanRequest{
		Scan: &narrowed, Types: types, Parallelism: runtime.GOMAXPROCS(0),
		NewSink: func() (connections.Sink, error) { return ruler, nil },
	})
	return ruler.extents, err
}

// ruler is the sink of every reader at once.
type ruler struct {
	mu      sync.Mutex
	extents []sqltype.NumericExtent
}

func (r *ruler) Write(batch *sqltype.Batch) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, column := range batch.Columns {
		measure(&r.extents[i], column)
	}
	return nil
}

func (r *ruler) Close() error { return nil }

func measure(extent *sqltype.NumericExtent, vector *sqltype.Vector) {
	for _, child := range vector.Children {
		measure(extent, child)
	}
	if vector.Type.Kind != sqltype.Numeric || vector.Type.Precision != 0 {
		return
	}
	data := string(vector.Data)
	for row := range vector.Ends {
		if start, end := vector.Span(row); !vector.IsNull(row) {
			extent.Add(data[start:end])
		}
	}
}
