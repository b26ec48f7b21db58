package planner

import (
	"context"
	"slices"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/policy"
)

func (r *resolver) createPrincipal(ctx context.Context, create *ast.CreatePrincipal) (build, error) {
	record := r.creatingInWorkspace(policy.Role, create.Name, create.Existing, policy.ManageRoles)
	if record == nil {
		return define(), nil
	}
	record.Object.Role.Login, record.Password = create.Login, create.Password
	roles, err := r.roles(ctx, create.InRoles)
	if err != nil {
		return nil, err
	}
	for _, role := range roles {
		r.uses(policy.ManageRoles, role.Target())
		record.MemberOf = append(record.MemberOf, role.ID)
	}
	return define(*record), nil
}

func (r *resolver) alterPassword(ctx context.Context, alter *ast.AlterPassword) (build, error) {
	role, err := r.named(ctx, policy.Role, alter.Name)
	if err != nil {
		return nil, err
	}
	r.actsOn(role.Target(), policy.SetPassword)
	var refusal error
	if workspace, _ := r.Txn.Get(r.Txn.Workspace()); alter.Password == nil && workspace.Owner == role.ID {
		refusal = sqlerr.New(pgerrcode.InvalidParameterValue, "the workspace's admin must have a password").
			WithHint("Nobody could give it one again. Set a new password instead.")
	}
	role.Role.Verifier = ""
	return readyUnless(refusal, &command.Define{Records: []command.Record{{Object: role, Exists: true, Password: alter.Password}}}), nil
}

// roles finds some roles, each once.
func (r *resolver) roles(ctx context.Context, names []ast.Name) (roles []catalog.Object, err error) {
	for _, name := range names {
		role, err := r.named(ctx, policy.Role, name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(roles, func(known catalog.Object) bool { return known.ID == role.ID }) {
			roles = append(roles, role)
		}
	}
	return roles, nil
}

func (r *resolver) grantRole(ctx context.Context, grant *ast.GrantRole) (build, error) {
	roles, err := r.roles(ctx, grant.Roles)
	if err != nil && len(grant.Roles) == 1 && written(grant.Roles[0]) == "audit" {
		return nil, sqlerr.From(err).WithHint("For the privilege, write AUDIT ON WORKSPACE.")
	} else if err != nil {
		return nil, err
	}
	members, err := r.roles(ctx, grant.Members)
	planned := &command.GrantRole{Revoke: grant.Revoke}
	for _, role := range roles {
		r.actsOn(role.Target(), policy.ManageRoles)
		for _, member := range members {
			planned.Memberships = append(planned.Memberships, catalog.Membership{Member: member.ID, Role: role.ID})
		}
	}
	return ready(planned), err
}

func (r *resolver) reassignOwned(ctx context.Context, reassign *ast.ReassignOwned) (build, error) {
	roles, err := r.roles(ctx, reassign.From)
	if err != nil {
		return nil, err
	}
	heir, err := r.named(ctx, policy.Role, reassign.To)
	if err != nil {
		return nil, err
	}
	var records []command.Record
	for _, from := range roles {
		r.actsOn(from.Target(), policy.Member)
		owned := r.Txn.OwnedBy(from.ID)
		r.takesAlong(ctx, owned, policy.Member, from.Target())
		for _, object := range owned {
			object.Owner = heir.ID
			records = append(records, command.Record{Object: object, Exists: true})
		}
	}
	r.uses(policy.Member, heir.Target())
	return define(records...), nil
}

func (r *resolver) grant(ctx context.Context, grant *ast.Grant) (build, error) {
	privileges, err := r.privileges(grant)
	if err != nil {
		return nil, err
	}
	grantees, err := r.grantees(ctx, grant.Grantees)
	if err != nil {
		return nil, err
	}
	var targets []policy.Target
	for _, name := range grant.Objects {
		target, err := r.target(ctx, grant.Kind, name)
		if err != nil {
			return nil, err
		}
		targets = appendNew(targets, target)
	}
	planned := &command.Grant{Revoke: grant.Revoke}
	for _, target := range targets {
		// What is inside a foreign catalog has no owner but the catalog's.
		kind, fullName := r.Txn.Describe(target)
		r.actsThrough(kind, fullName, policy.Own, policy.Target{ID: target.ID})
		for _, grantee := range grantees {
			for _, privilege := range privileges {
				planned.Grants = append(planned.Grants, catalog.Grant{On: target, Grantee: grantee, Privilege: privilege})
			}
		}
	}
	if grant.Revoke && grant.AllTables {
		planned.Grants = append(planned.Grants, r.tableGrantsUnder(planned.Grants)...)
	}
	return ready(planned), nil
}

// tableGrantsUnder returns the grants on single tables that match some grants on their schemas.
func (r *resolver) tableGrantsUnder(schemaGrants []catalog.Grant) (grants []catalog.Grant) {
	for _, grant := range r.Txn.Grants() {
		onSchema := grant
		if object, _ := r.Txn.Get(grant.On.ID); object.Kind == policy.Table {
			onSchema.On.ID = object.Parent
		}
		if onSchema.On.Table = ""; onSchema != grant && slices.Contains(schemaGrants, onSchema) {
			grants = append(grants, grant)
		}
	}
	return grants
}

func (r *resolver) privileges(grant *ast.Grant) (privileges []policy.Privilege, err error) {
	kind := policyKinds[grant.Kind]
	if grant.AllTables {
		kind = policy.Table
	}
	if len(grant.Privileges) == 0 {
		return policy.Grantable(kind), nil
	}
	for _, name := range grant.Privileges {
		privilege := policy.Privilege(name)
		switch {
		case name == "USAGE" && kind == policy.Connection:
			privilege = policy.UseConnection
		case name == "USAGE" && (kind == policy.Schema || kind == policy.Catalog):
			r.notice("USAGE has no effect: a privilege on a table needs none on its %s", kind)
			continue
		}
		if err := policy.CheckGrantable(kind, privilege); err != nil {
			return nil, err
		}
		privileges = appendNew(privileges, privilege)
	}
	return privileges, nil
}

func (r *resolver) grantees(ctx context.Context, names []ast.Name) (ids []string, err error) {
	for _, name := range names {
		grantee := catalog.Object{ID: policy.Public}
		if written(name) != policy.Public {
			if grantee, err = r.named(ctx, policy.Role, name); err != nil {
				return nil, err
			}
		}
		ids = appendNew(ids, grantee.ID)
	}
	return ids, nil
}
