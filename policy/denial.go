package policy

import (
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// denial words a refusal, with the statement that would lift it as the hint.
func denial(privilege Privilege, facts Facts) *sqlerr.Error {
	object, user := facts.Object, sqltype.QuoteIdent(facts.Principal.Name)
	switch {
	case facts.Principal.ID == "":
		return denied("permission denied: the current user no longer exists").WithHint("Connect as another user.")
	case object.Kind == "":
		return denied("permission denied: the object no longer exists").WithHint("Run the statement again.")
	case privilege == Operate:
		return denied("permission denied: only the operator may do this").WithHint("Connect as the admin of the first workspace.")
	case privilege == Member:
		return denied("must be a member of role %s", object.Name).WithHint("GRANT %s TO %s;", object.Name, user)
	case object.Operator:
		return denied("permission denied for role %s", object.Name).WithHint("Only the operator may change the operator's role.")
	case privilege == ManageRoles, object.Kind == Role:
		return denied("permission denied to manage users and roles").WithHint("Ask the workspace's admin to run the statement.")
	case privilege == Own && object.Kind == Workspace:
		return denied("must be the admin of workspace %s", object.Name).WithHint("Ask the workspace's admin to run the statement.")
	case privilege == Own:
		return denied("must be owner of %s %s", object.Kind, object.Name).
			WithHint("Ask its owner to run the statement, or to run: ALTER %s OWNER TO %s;", spelled(object), user)
	case privilege == Any:
		privilege = leastPrivilege(object.Kind)
	}
	return denied("permission denied for %s %s", object.Kind, object.Name).
		WithHint("GRANT %s ON %s TO %s;", privilege, spelled(object), user)
}

// withAllGrants returns the first denial. If a GRANT would lift it, its hint also has those that the others need.
func withAllGrants(denials []*sqlerr.Error) *sqlerr.Error {
	var grants []string
	for _, each := range denials {
		if strings.HasPrefix(each.Hint, "GRANT ") && !slices.Contains(grants, each.Hint) {
			grants = append(grants, each.Hint)
		}
	}
	if !slices.Contains(grants, denials[0].Hint) {
		return denials[0]
	}
	return denials[0].WithHint("%s", strings.Join(grants, " "))
}

func denied(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(pgerrcode.InsufficientPrivilege, format, args...)
}

func spelled(object Object) string {
	if object.Kind == Workspace {
		return "WORKSPACE"
	}
	return strings.ToUpper(string(object.Kind)) + " " + object.Name
}

// leastPrivilege is the one to suggest when any would do.
func leastPrivilege(kind Kind) Privilege {
	switch kind {
	case Workspace:
		return CreateCatalog
	case Secret:
		return Read
	case Connection:
		return UseConnection
	default:
		return Select
	}
}
