// Package ast holds parsed statements whose names are not yet resolved. Queries and column
// definitions stay in PostgreSQL's own parse tree; the rest is reduced to what the gateway supports.
package ast

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/secrets"
)

// Statement is one statement of a query string.
type Statement struct {
	Node Node
	// Redacted is the statement's text with every credential replaced. It is the only text that may be kept.
	Redacted string
	// Params is the highest $n in it.
	Params int
}

// Node is one of this package's statement types, by pointer.
type Node any

// Name is a possibly qualified name and its byte offset in the query string.
type Name struct {
	Parts  []string
	Offset int32
}

// Kind is a kind of object, in lower case as in "foreign catalog".
type Kind string

// The kinds of object.
const (
	Workspace      Kind = "workspace"
	Catalog        Kind = "catalog"
	ForeignCatalog Kind = "foreign catalog"
	Schema         Kind = "schema"
	Table          Kind = "table"
	Connection     Kind = "connection"
	Secret         Kind = "secret"
	User           Kind = "user"
	Role           Kind = "role"
)

// Existing says what CREATE does about an object of the same name.
type Existing uint8

// The choices: plain CREATE, IF NOT EXISTS and OR REPLACE.
const (
	FailIfExists Existing = iota
	KeepExisting
	ReplaceExisting
)

// Option is one item of OPTIONS (...) or WITH (...), with its name in lower case.
type Option struct {
	Name   string
	Offset int32
	// Value is the literal, bare numbers and booleans included. It may be a password.
	Value secrets.Value
	// Secret is the name inside secret('...'), where that was given in place of a literal.
	Secret string
	// Drop is ALTER CONNECTION's "DROP name".
	Drop bool
}

// Query is SELECT, VALUES or TABLE.
type Query struct{ Select *pg.SelectStmt }

// Insert is INSERT, with or without ON CONFLICT.
type Insert struct{ Stmt *pg.InsertStmt }

// Update is UPDATE.
type Update struct{ Stmt *pg.UpdateStmt }

// Delete is DELETE.
type Delete struct{ Stmt *pg.DeleteStmt }

// Merge is MERGE. Star marks the WHEN clauses written as UPDATE SET * or INSERT *, by index;
// their own target lists and values mean nothing.
type Merge struct {
	Stmt *pg.MergeStmt
	Star map[int]bool
}

// CreateTable has either Elements (columns and constraints) or Query.
type CreateTable struct {
	Name       Name
	Existing   Existing
	Properties []Option
	Elements   []*pg.Node
	Query      *pg.SelectStmt
	// ColumnNames renames the query's first columns.
	ColumnNames []string
	NoData      bool
}

// SetTableProperties is ALTER TABLE ... SET [TBLPROPERTIES] (...), or with each option's Drop, RESET (...).
type SetTableProperties struct {
	Name       Name
	Properties []Option
}

// Truncate is TRUNCATE.
type Truncate struct{ Names []Name }

// CreateNamespace is CREATE CATALOG or CREATE SCHEMA.
type CreateNamespace struct {
	Kind     Kind
	Name     Name
	Existing Existing
}

// CreateForeignCatalog is CREATE FOREIGN CATALOG.
type CreateForeignCatalog struct {
	Name       Name
	Existing   Existing
	Connection Name
	Options    []Option
}

// SecretSource is where a secret's value comes from: a literal, a variable or a file.
type SecretSource struct {
	Literal   secrets.Value
	Env, File string
}

// CreateSecret is CREATE SECRET.
type CreateSecret struct {
	Name     Name
	Existing Existing
	Source   SecretSource
	Hosts    []string
}

// AlterSecret changes a secret's value, its hosts or both; nil leaves that part alone.
type AlterSecret struct {
	Name     Name
	IfExists bool
	Source   *SecretSource
	Hosts    []string
}

// CreateConnection is CREATE CONNECTION. Type is in upper case.
type CreateConnection struct {
	Name     Name
	Existing Existing
	Type     string
	Options  []Option
}

// AlterConnection is ALTER CONNECTION ... OPTIONS.
type AlterConnection struct {
	Name     Name
	IfExists bool
	Options  []Option
}

// ValidateConnection is VALIDATE CONNECTION.
type ValidateConnection struct{ Name Name }

// Describe is DESCRIBE [TABLE | CONNECTION] name.
type Describe struct {
	Kind Kind
	Name Name
}

// List is SHOW CATALOGS, SCHEMAS, TABLES, CONNECTIONS, SECRETS, USERS or ROLES [IN | FROM name].
type List struct {
	Kind Kind
	In   Name
}

// CreatePrincipal is CREATE USER or CREATE ROLE.
type CreatePrincipal struct {
	Name     Name
	Existing Existing
	Login    bool
	Password *secrets.Value
	InRoles  []Name
}

// AlterPassword is ALTER USER ... PASSWORD. An empty Name is the current user; a nil Password removes it.
type AlterPassword struct {
	Name     Name
	Password *secrets.Value
}

// Grant is GRANT or REVOKE of privileges, which are in upper case as in "USE CONNECTION"; none means ALL.
// ON ALL TABLES IN SCHEMA s has Kind Schema and AllTables. A workspace's Name may be empty.
type Grant struct {
	Revoke     bool
	Privileges []string
	Kind       Kind
	Objects    []Name
	AllTables  bool
	// Grantees holds "public" for PUBLIC, and an empty Name for CURRENT_USER.
	Grantees []Name
}

// GrantRole is GRANT or REVOKE of membership.
type GrantRole struct {
	Revoke  bool
	Roles   []Name
	Members []Name
}

// ReassignOwned is REASSIGN OWNED.
type ReassignOwned struct {
	From []Name
	To   Name
}

// Drop is DROP of any kind of object.
type Drop struct {
	Kind     Kind
	Names    []Name
	IfExists bool
	Cascade  bool
}

// Rename is ALTER ... RENAME TO.
type Rename struct {
	Kind     Kind
	Name     Name
	IfExists bool
	To       string
}

// SetOwner is ALTER ... OWNER TO. An empty Owner is the current user.
type SetOwner struct {
	Kind     Kind
	Name     Name
	IfExists bool
	Owner    Name
}

// Comment is COMMENT ON an object. An empty Text removes it.
type Comment struct {
	Kind Kind
	Name Name
	Text string
}

// Explain is EXPLAIN [ANALYZE]. VERBOSE is accepted, since the plan always shows all that there is.
type Explain struct {
	Analyze bool
	Node    Node
}

// Begin is BEGIN or START TRANSACTION.
type Begin struct {
	Tag string
	// Mode is READ ONLY or READ WRITE as the setting that it stands for, or nil.
	Mode *Set
}

// Commit is COMMIT or END.
type Commit struct{}

// Rollback is ROLLBACK or ABORT.
type Rollback struct{}

// Set is SET, SET TIME ZONE, SET NAMES or RESET, with Name in lower case. No Values means DEFAULT,
// and an empty Name is RESET ALL.
type Set struct {
	Name   string
	Values []string
	Local  bool
	Reset  bool
}

// Show is SHOW of a setting, or of "all".
type Show struct{ Name string }

// Deallocate is DEALLOCATE. An empty Name is ALL.
type Deallocate struct{ Name string }
