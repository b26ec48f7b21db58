// Package engine says what a query engine is given and what it returns.
package engine

import (
	"time"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Query is a bound tree together with the files that stand for its tables.
type Query struct {
	Root plan.Relation
	// Inputs holds the rows of every Scan in Root, and of any Values that was spooled.
	Inputs map[plan.Relation]Input
	// Zone is the session's time zone.
	Zone *time.Location
	// AnyOrder says that rows are wanted as soon as they are found, not in the order of their files.
	AnyOrder bool
}

// Input is a set of Parquet files, read by field id. With no files it has no rows.
type Input struct {
	Files []DataFile
	// Rows counts the rows in Files, deleted ones included. It affects only speed.
	Rows int64
	// Deletes are the local paths of Iceberg position delete files.
	Deletes []string
	// Columns may be empty, where only the number of rows matters.
	Columns []InputColumn
}

// DataFile is one Parquet file of an Input.
type DataFile struct {
	// Path is where the engine opens it.
	Path string
	// Location is how manifests and delete files spell it.
	Location string
	// HasDeletes says that the Input's delete files may name it.
	HasDeletes bool
}

// InputColumn says which field of the files holds a column. A file that lacks the field yields NULL.
type InputColumn struct {
	Column  *plan.Column
	FieldID int
}

// RowIDShift lays out a Scan's RowID: the index into Input.Files shifted by this much, plus the
// row's position in that file.
const RowIDShift = 40

// Rows is a result that streams.
type Rows interface {
	// Next returns at least one row, or io.EOF after the last. The batch is valid until the next call.
	Next() (*sqltype.Batch, error)
	// Close stops the query. It may be called more than once.
	Close()
}
