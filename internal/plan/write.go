package plan

import (
	"errors"
	"fmt"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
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
	// Assignments lists the casts in Rows that fit a value to its column. None feeds an earlier one.
	Assignments []Assignment
}

// Assignment is the cast of a value to the type of a Write's column, given by index.
type Assignment struct {
	Column int
	Cast   *Cast
}

// IsMisfit reports whether an error says that a value is too long or too large for its type.
func IsMisfit(err error) bool {
	known, ok := errors.AsType[*sqlerr.Error](err)
	return ok && (known.Code == pgerrcode.StringDataRightTruncationDataException || known.Code == pgerrcode.NumericValueOutOfRange)
}

// Misfit adds a column's name to the error of a value that does not fit it.
func (w *Write) Misfit(column int, err error) error {
	named := *sqlerr.From(err)
	named.Message += fmt.Sprintf(" in column %s.%s", w.Target.Name, sqltype.QuoteIdent(w.Target.Columns[column].Name))
	if named.Hint == "" {
		named.Hint = "Change the value, or give the column a wider type with CREATE OR REPLACE TABLE ... AS."
	}
	return &named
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
