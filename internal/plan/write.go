package plan

// Write is an INSERT, UPDATE, DELETE or MERGE, reduced to one query.
type Write struct {
	Target *Table
	// Rows yields a value for each of Target's columns, then the RETURNING list, and with a Scan
	// two more columns: the row's Action and the RowID that it acts on.
	Rows Relation
	// Scan is where Rows reads Target's own rows. It is nil if the statement only appends.
	Scan      *Scan
	Returning []*Column
	// FirstMatchWins says that a target row found again is passed over, as in UPDATE ... FROM.
	// Otherwise that is a cardinality violation.
	FirstMatchWins bool
	IsMerge        bool
	// DeletesUnmatched is the source of a MERGE that deletes the target rows that the source lacks.
	DeletesUnmatched Relation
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
