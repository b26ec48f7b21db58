package ast

import (
	"fmt"
	"strings"
)

// Operation names what a statement does, as events and snapshots record it.
func Operation(node Node) string {
	if create, ok := node.(*CreateTable); ok {
		operation := "CREATE TABLE"
		if create.Existing == ReplaceExisting {
			operation = "CREATE OR REPLACE TABLE"
		}
		if create.Query != nil {
			operation += " AS"
		}
		return operation
	}
	return verb(node)
}

// Tag returns the command tag of a statement that wrote or returned a number of rows.
func Tag(node Node, rows int64) string {
	switch n := node.(type) {
	case *Insert:
		return fmt.Sprintf("INSERT 0 %d", rows)
	case *Query, *Update, *Delete, *Merge:
		return fmt.Sprintf("%s %d", verb(node), rows)
	case *CreateTable:
		if n.Query != nil && n.NoData {
			return "CREATE TABLE AS"
		} else if n.Query != nil {
			return fmt.Sprintf("SELECT %d", rows)
		}
	}
	return verb(node)
}

// Writes reports whether a statement changes a table or the catalog.
func Writes(node Node) bool {
	switch n := node.(type) {
	case *Explain:
		return n.Analyze && Writes(n.Node)
	case *Query, *Describe, *List, *ValidateConnection, *Begin, *Commit, *Rollback, *Set, *Show, *Deallocate:
		return false
	}
	return true
}

// ReturnsRows reports whether a statement has a result with columns.
func ReturnsRows(node Node) bool {
	switch n := node.(type) {
	case *Insert:
		return len(n.Stmt.ReturningList) > 0
	case *Update:
		return len(n.Stmt.ReturningList) > 0
	case *Delete:
		return len(n.Stmt.ReturningList) > 0
	case *Merge:
		return len(n.Stmt.ReturningList) > 0
	case *Query, *Describe, *List, *ValidateConnection, *Show, *Explain:
		return true
	}
	return false
}

func verb(node Node) string {
	switch n := node.(type) {
	case *Query:
		return "SELECT"
	case *Insert:
		return "INSERT"
	case *Update:
		return "UPDATE"
	case *Delete:
		return "DELETE"
	case *Merge:
		return "MERGE"
	case *Truncate:
		return "TRUNCATE TABLE"
	case *ValidateConnection:
		return "VALIDATE CONNECTION"
	case *Describe:
		return "DESCRIBE"
	case *List, *Show:
		return "SHOW"
	case *Explain:
		return "EXPLAIN"
	case *Begin:
		return n.Tag
	case *Commit:
		return "COMMIT"
	case *Rollback:
		return "ROLLBACK"
	case *Set:
		return either(n.Reset, "RESET", "SET")
	case *Deallocate:
		return either(n.Name == "", "DEALLOCATE ALL", "DEALLOCATE")
	}
	return catalogVerb(node)
}

func catalogVerb(node Node) string {
	switch n := node.(type) {
	case *CreateTable:
		return "CREATE TABLE"
	case *SetTableProperties:
		return "ALTER TABLE"
	case *CreateNamespace:
		return "CREATE " + n.Kind.keyword()
	case *CreateForeignCatalog:
		return "CREATE FOREIGN CATALOG"
	case *CreateSecret:
		return "CREATE SECRET"
	case *AlterSecret:
		return "ALTER SECRET"
	case *CreateConnection:
		return "CREATE CONNECTION"
	case *AlterConnection:
		return "ALTER CONNECTION"
	case *CreatePrincipal:
		return "CREATE ROLE"
	case *AlterPassword:
		return "ALTER ROLE"
	case *Grant:
		return either(n.Revoke, "REVOKE", "GRANT")
	case *GrantRole:
		return either(n.Revoke, "REVOKE ROLE", "GRANT ROLE")
	case *ReassignOwned:
		return "REASSIGN OWNED"
	case *Drop:
		return "DROP " + n.Kind.keyword()
	case *Rename:
		return "ALTER " + n.Kind.keyword()
	case *SetOwner:
		return "ALTER " + n.Kind.keyword()
	case *Comment:
		return "COMMENT"
	}
	panic(fmt.Sprintf("statement %T has no name", node))
}

func (k Kind) keyword() string {
	return either(k == User, "ROLE", strings.ToUpper(string(k)))
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
