package plan

import (
	"fmt"

	"github.com/headgatedb/headgate/internal/sqltype"
)

// Write is an INSERT, UPDATE, DELETE or MERGE, reduced to one query.
type Write struct {
	Target *Table
	// Rows yields a value for each of Target's columns, then the RETURNING list, and with a Scan
	// the outcome of each of Comparisons, the row's Action, and the RowID that it acts on.
	Rows Relation
	// Scan is where Rows reads Target's own rows. It is nil if the statement only appends.
	Scan      *Scan
	Returning []*Column
	// Comparisons tell the updates that change nothing. The key's columns are always compared, and are not listed.
	Comparisons []Comparison
	// InsertsNewKeys says that no row of the table can have the key of a row that is inserted.
	InsertsNewKeys bool
	// FirstMatchWins says that a target row found again is passed over, as in UPDATE ... FROM.
	// Otherwise that is a cardinality violation.
	FirstMatchWins bool
	IsMerge        bool
	// DeletesUnmatched is the source of a MERGE that deletes the target rows that the source lacks.
	DeletesUnmatched Relation
}

// The calls that stand around an assignment in a Write's rows, so that a value that does not fit is refused by name.
// The arguments are the assignment, the names of the table and the column, and the pieces of the row's name, which are
// words and values by turns.
const (
	// Store rounds as PostgreSQL's assignment does.
	Store = "store"
	// StoreUnchanged also refuses a value that would be rounded or cut.
	StoreUnchanged = "store unchanged"
)

// WithoutStore returns the bare assignment of a Store, and any other expression as it is.
func WithoutStore(expr Expr) Expr {
	if call, ok := expr.(*Call); ok && call.Func == Store {
		return call.Args[0]
	}
	return expr
}

// MisfitHint is the remedy for a value that is too long or too large for its column.
func MisfitHint(t sqltype.Type) string {
	return fmt.Sprintf("Change the value, or give the column a wider type than %s with CREATE OR REPLACE TABLE ... AS.", t)
}

// Comparison tests whether an update leaves one column as it was.
type Comparison struct {
	Type sqltype.Type
	// Skipped is a boolean of the tree. Set to true, it passes the test without reading the old value.
	Skipped *Const
}

// Action is what a Write does with one row of its query.
type Action int32

// The actions.
const (
	InsertRow Action = iota + 1
	UpdateRow
	UpdateKey // an update that changes the primary key
	KeepRow   // an update that changes nothing
	DeleteRow
	RepeatRow // ON CONFLICT DO UPDATE met a row that this statement had already written
)
