// Package connections defines connection objects and the Source interface that each kind of source implements.
package connections

import (
	"context"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Source is one statement's read-only use of a connection. It contacts the source when first
// needed, and all of its table scans see one snapshot. Calls on it come one at a time. When a
// context ends, the work at the source stops too. Errors are *sqlerr.Error and hold no secret.
type Source interface {
	// Tables lists what the source's user can read, with each name's Catalog empty.
	Tables(ctx context.Context) ([]plan.Name, error)
	// Describe returns a table's columns in the gateway's types, or 42P01.
	Describe(ctx context.Context, table plan.Name) (plan.Shape, error)
	// DescribeQuery returns the columns of one read-only statement in the source's dialect, without running it.
	DescribeQuery(ctx context.Context, query string) (plan.Shape, error)
	// Evaluates reports whether the source computes an expression over a table's fields exactly as
	// the engine would. It is true of any field, and of a cast of a field to text, which must work
	// for every value that the field can hold. It does not contact the source.
	Evaluates(scan *plan.Scan, expr plan.Expr) bool
	// Explain returns the query that a scan would send.
	Explain(scan *plan.Scan) string
	// MeasureNumerics looks at every value of some of a scan's Reads, given by index, that are or hold plain numerics.
	MeasureNumerics(ctx context.Context, scan *plan.Scan, reads []int) ([]sqltype.NumericExtent, error)
	// Scan reads a source table or a remote query.
	Scan(ctx context.Context, request ScanRequest) error
	// Validate tries the connection and returns a row for each check. A failed check is no error.
	Validate(ctx context.Context) []Check
	// Close gives back whatever the source holds.
	Close()
}

// ScanRequest asks for the Reads of each row that passes the Filter of a scan.
type ScanRequest struct {
	Scan *plan.Scan
	// Types holds the type of each read. It differs from the read's own only where a plain numeric
	// is wanted as a Padded decimal.
	Types []sqltype.Type
	// Storable says that values go straight to Iceberg, so that infinite dates and time '24:00' are
	// refused like any other value that cannot be held. Otherwise, under on_unrepresentable 'error', they pass.
	Storable bool
	// Parallelism is the most sinks that the source may fill at once.
	Parallelism int
	// NewSink is called once for each parallel reader, possibly from several goroutines.
	NewSink func() (Sink, error)
	// Estimate receives the number of rows that the source expects, if it can tell.
	Estimate func(rows int64)
	// Replaced receives, before Scan returns, how many values of a column on_unrepresentable changed.
	Replaced func(column string, count int64)
}

// Sink receives the batches of one reader.
type Sink interface {
	// Write must be done with the batch when it returns.
	Write(batch *sqltype.Batch) error
	// Close follows the last batch of a reader that did not fail.
	Close() error
}

// Check is one row of VALIDATE CONNECTION.
type Check struct {
	Name   string
	OK     bool
	Detail string
	// Remedy is the SQL or the action that would make a failed check pass.
	Remedy string
}
