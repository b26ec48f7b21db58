// Package plan is the typed tree that the planner builds and that engines and sources print.
// No node holds SQL that a user wrote, except the text of a remote query.
package plan

import "github.com/headgatedb/headgate/internal/sqltype"

// Name is the logical name of a table.
type Name struct {
	Catalog, Schema, Table string
}

// String returns the name as a user would type it.
func (n Name) String() string {
	if n.Schema == "" {
		return n.Table
	}
	if n.Catalog == "" {
		return sqltype.QuoteName(n.Schema, n.Table)
	}
	return sqltype.QuoteName(n.Catalog, n.Schema, n.Table)
}

// TableKind says where a table's rows come from.
type TableKind uint8

// The kinds of table.
const (
	LakeTable   TableKind = iota // an Iceberg table
	SourceTable                  // a table of a foreign catalog
	RemoteQuery                  // the result of remote_query()
	SystemView                   // a view of the schema system
)

// Table is something that a statement reads or writes, resolved, authorised and described.
type Table struct {
	Kind TableKind
	Name Name
	// ID is the catalog's id of a lake table, or of a source table's foreign catalog.
	ID string
	// ConnectionID is set for a source table and a remote query.
	ConnectionID string
	// Query is a remote query's text, in the source's dialect.
	Query string
	Shape
}

// Shape is a table's columns and constraints.
type Shape struct {
	Columns []TableColumn
	// Key lists the primary key's columns, as indexes into Columns.
	Key     []int
	Comment string
}

// TableColumn is a column as its table declares it.
type TableColumn struct {
	Name    string
	Type    sqltype.Type
	NotNull bool
	Comment string
	// Default is the text of a lake column's DEFAULT expression, bound anew by each statement that needs it.
	Default string
	// FieldID is a lake column's identity.
	FieldID int
	// SourceType is a source column's type in the source's own words.
	SourceType string
}

// Types returns the columns' types in order.
func (s Shape) Types() []sqltype.Type {
	types := make([]sqltype.Type, len(s.Columns))
	for i, column := range s.Columns {
		types[i] = column.Type
	}
	return types
}

// ColumnNames returns the columns' names in order.
func (s Shape) ColumnNames() []string {
	names := make([]string, len(s.Columns))
	for i, column := range s.Columns {
		names[i] = column.Name
	}
	return names
}

// KeyName returns what messages and ON CONFLICT ON CONSTRAINT call the table's primary key.
func (t *Table) KeyName() string { return t.Name.Table + "_pkey" }
