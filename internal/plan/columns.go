package plan

import "github.com/headgatedb/headgate/internal/sqltype"

// Types returns the type of each column.
func Types(columns []*Column) []sqltype.Type {
	types := make([]sqltype.Type, len(columns))
	for i, column := range columns {
		types[i] = column.Of
	}
	return types
}

// ReadColumns returns the columns that a scan yields after push-down.
func (s *Scan) ReadColumns() []*Column {
	return (&Select{Outputs: s.Reads}).Columns()
}

// Through returns projections that hand columns on unchanged.
func Through(columns ...*Column) []Projection {
	projections := make([]Projection, len(columns))
	for i, column := range columns {
		projections[i] = Projection{Column: column, Expr: column}
	}
	return projections
}
