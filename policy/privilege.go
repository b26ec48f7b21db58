// Package policy decides who may do what. Go gathers the facts; the Rego in access.rego decides.
package policy

import (
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// Kind is a kind of object, as messages name it.
type Kind string

// The kinds of object. A foreign catalog is a Catalog, and a user is a Role that may log in.
const (
	Workspace  Kind = "workspace"
	Catalog    Kind = "catalog"
	Schema     Kind = "schema"
	Table      Kind = "table"
	Connection Kind = "connection"
	Secret     Kind = "secret"
	Role       Kind = "role"
)

// Public is the grantee that stands for every principal of a workspace.
const Public = "public"

// Privilege is something that a principal may need on an object.
type Privilege string

// The privileges that can be granted, as GRANT spells them.
const (
	CreateCatalog        Privilege = "CREATE CATALOG"
	CreateConnection     Privilege = "CREATE CONNECTION"
	CreateSecret         Privilege = "CREATE SECRET"
	Audit                Privilege = "AUDIT"
	Read                 Privilege = "READ"
	References           Privilege = "REFERENCES"
	UseConnection        Privilege = "USE CONNECTION"
	CreateForeignCatalog Privilege = "CREATE FOREIGN CATALOG"
	RemoteQuery          Privilege = "REMOTE QUERY"
	Create               Privilege = "CREATE"
	Select               Privilege = "SELECT"
	Insert               Privilege = "INSERT"
	Update               Privilege = "UPDATE"
	Delete               Privilege = "DELETE"
	Truncate             Privilege = "TRUNCATE"
)

// The privileges that follow from who a principal is, and cannot be granted.
const (
	// Own is needed to alter, drop or grant on an object.
	Own Privilege = "OWNERSHIP"
	// Any is needed to see an object in a listing. A privilege on something inside it is enough.
	Any Privilege = "ANY"
	// ManageRoles is needed on the workspace to create a role, and on a role to alter, drop or grant it.
	ManageRoles Privilege = "MANAGE ROLES"
	// SetPassword is needed on a role to change its password. Everyone has it on themselves.
	SetPassword Privilege = "SET PASSWORD"
	// Member is needed on a role to give an object to it.
	Member Privilege = "MEMBERSHIP"
	// Operate is needed on the workspace for what reaches the gateway's own host.
	Operate Privilege = "OPERATOR"
)

var grantable = map[Kind][]Privilege{
	Workspace:  {CreateCatalog, CreateConnection, CreateSecret, Audit},
	Secret:     {Read, References},
	Connection: {UseConnection, CreateForeignCatalog, RemoteQuery},
	Catalog:    {Create, Select, Insert, Update, Delete, Truncate},
	Schema:     {Create, Select, Insert, Update, Delete, Truncate},
	Table:      {Select, Insert, Update, Delete, Truncate},
}

// Grantable returns what GRANT ALL gives on a kind of object.
func Grantable(kind Kind) []Privilege { return slices.Clone(grantable[kind]) }

// CheckGrantable returns 0LP01 unless a privilege can be granted on a kind of object.
func CheckGrantable(kind Kind, privilege Privilege) error {
	if slices.Contains(grantable[kind], privilege) {
		return nil
	}
	var names []string
	for _, valid := range grantable[kind] {
		names = append(names, string(valid))
	}
	return sqlerr.New(pgerrcode.InvalidGrantOperation, "invalid privilege type %s for %s", privilege, kind).
		WithHint("The privileges on a %s are %s.", kind, strings.Join(names, ", "))
}
