// Package command holds statements as the planner hands them to execution: names resolved,
// expressions typed, and nothing left to decide about access.
package command

import (
	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/secrets"
)

// Command is one of this package's types, by pointer.
type Command any

// Query returns the rows of a tree.
type Query struct{ Reads *plan.Reads }

// Write changes a table's rows.
type Write struct {
	*plan.Write
	Reads *plan.Reads
	// HidesRows says that the user may not read the rows being changed, so no error may quote one.
	HidesRows bool
}

// CreateTable makes a table, or with Replace gives an existing one a new shape and new rows.
type CreateTable struct {
	Object  catalog.Object
	Replace bool
	// Table's plain numerics are settled once the rows have been seen.
	Table      *plan.Table
	Properties map[string]string
	// Reads is nil for a table made without a query.
	Reads *plan.Reads
}

// SetProperties changes a table's properties.
type SetProperties struct {
	Table *plan.Table
	Set   map[string]string
	Unset []string
}

// Truncate removes all rows of some tables.
type Truncate struct{ Tables []*plan.Table }

// Define stores the records of objects, in order. With none it does nothing.
type Define struct {
	Records []Record
	// Notices are sent only if every record could be stored.
	Notices []sqlerr.Notice
}

// Record is an object as it should be.
type Record struct {
	Object catalog.Object
	Exists bool
	// Secret, if set, becomes a secret's value, and Password a role's.
	Secret   *ast.SecretSource
	Password *secrets.Value
	// MemberOf lists the ids of roles that a new role joins.
	MemberOf []string
}

// Drop removes objects by their ids, in order.
type Drop struct {
	IDs     []string
	Cascade bool
}

// Grant gives or takes privileges.
type Grant struct {
	Revoke bool
	Grants []catalog.Grant
}

// GrantRole gives or takes memberships.
type GrantRole struct {
	Revoke      bool
	Memberships []catalog.Membership
}

// Validate tries a connection, which Table names.
type Validate struct{ Table *plan.Table }

// List returns rows that planning has already found.
type List struct{ Rows [][]sqltype.Value }

// Explain returns a description, after running Analyze if that is set.
type Explain struct {
	Lines   []string
	Analyze Command
}
