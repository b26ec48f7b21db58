package planner

import (
	"context"
	"fmt"
	"maps"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/policy"
)

// resolver looks up the names of one statement and gathers what it needs.
type resolver struct {
	Env
	*Resolved
	// described lists every table that needs its columns, each once.
	described     []*plan.Table
	tables        map[*pg.RangeVar]*plan.Table
	remoteQueries map[*pg.RangeFunction]*plan.Table
	notices       []sqlerr.Notice
	added         map[Access]bool
}

func newResolver(env Env, resolved *Resolved) *resolver {
	return &resolver{
		Env: env, Resolved: resolved, added: map[Access]bool{},
		tables: map[*pg.RangeVar]*plan.Table{}, remoteQueries: map[*pg.RangeFunction]*plan.Table{},
	}
}

func (r *resolver) statement(ctx context.Context, node ast.Node) (build, error) {
	switch n := node.(type) {
	case *ast.Query:
		return r.query(ctx, n)
	case *ast.Insert:
		return r.insert(ctx, n)
	case *ast.Update:
		return r.update(ctx, n)
	case *ast.Delete:
		return r.delete(ctx, n)
	case *ast.Merge:
		return r.merge(ctx, n)
	case *ast.CreateTable:
		return r.createTable(ctx, n)
	case *ast.SetTableProperties:
		return r.setTableProperties(ctx, n)
	case *ast.Truncate:
		return r.truncate(ctx, n)
	case *ast.CreateNamespace:
		return r.createNamespace(ctx, n)
	case *ast.CreateForeignCatalog:
		return r.createForeignCatalog(ctx, n)
	case *ast.CreateSecret:
		return r.createSecret(n), nil
	case *ast.AlterSecret:
		return r.alterSecret(ctx, n)
	case *ast.CreateConnection:
		return r.createConnection(ctx, n)
	case *ast.AlterConnection:
		return r.alterConnection(ctx, n)
	case *ast.ValidateConnection:
		return r.validateConnection(ctx, n)
	case *ast.CreatePrincipal:
		return r.createPrincipal(ctx, n)
	case *ast.AlterPassword:
		return r.alterPassword(ctx, n)
	case *ast.Grant:
		return r.grant(ctx, n)
	case *ast.GrantRole:
		return r.grantRole(ctx, n)
	case *ast.ReassignOwned:
		return r.reassignOwned(ctx, n)
	case *ast.Drop:
		return r.drop(ctx, n)
	case *ast.Rename:
		return r.rename(ctx, n)
	case *ast.SetOwner:
		return r.setOwner(ctx, n)
	case *ast.Comment:
		return r.comment(ctx, n)
	case *ast.Describe:
		return r.describe(ctx, n)
	case *ast.List:
		return r.list(ctx, n)
	case *ast.Explain:
		return r.explain(ctx, n)
	}
	return nil, fmt.Errorf("planner: no rule for %T", node)
}

// uses records a privilege needed on an object that the statement only draws on.
func (r *resolver) uses(privilege policy.Privilege, on policy.Target) {
	kind, name := r.Txn.Describe(on)
	r.add(Access{Action: string(privilege), Kind: kind, Name: name, Need: policy.Need{Privilege: privilege, On: on}})
}

// actsOn records the privileges needed on the statement's own object.
func (r *resolver) actsOn(on policy.Target, privileges ...policy.Privilege) {
	kind, name := r.Txn.Describe(on)
	for _, privilege := range privileges {
		r.actsThrough(kind, name, privilege, on)
	}
}

// actsThrough records that acting on a named object takes a privilege on another, as when it is created.
func (r *resolver) actsThrough(kind policy.Kind, name string, privilege policy.Privilege, on policy.Target) {
	r.add(Access{Action: r.Operation, Kind: kind, Name: name, Need: policy.Need{Privilege: privilege, On: on}})
}

// takesAlong records that the statement also changes some objects, on the strength of a need that it
// already has. A user who is denied that need must not find their names among the events.
func (r *resolver) takesAlong(ctx context.Context, objects []catalog.Object, privilege policy.Privilege, on policy.Target) {
	if !r.Allows(ctx, privilege, on) {
		return
	}
	for _, object := range objects {
		r.actsThrough(object.Kind, r.Txn.FullName(object.ID), privilege, on)
	}
}

func (r *resolver) add(access Access) {
	if !r.added[access] {
		r.added[access], r.Accesses = true, append(r.Accesses, access)
	}
}

// usesConnection records what it takes to reach a source.
func (r *resolver) usesConnection(id string) {
	connection, _ := r.Txn.Get(id)
	r.uses(policy.UseConnection, connection.Target())
	r.usesSecrets(policy.Read, connection.Connection.Secrets)
	r.Connections = appendNew(r.Connections, connection.Name)
}

func (r *resolver) usesSecrets(privilege policy.Privilege, byOption map[string]string) {
	for _, option := range slices.Sorted(maps.Keys(byOption)) {
		r.uses(privilege, policy.Target{ID: byOption[option]})
	}
}

func (r *resolver) workspace() policy.Target { return policy.Target{ID: r.Txn.Workspace()} }

func (r *resolver) notice(format string, args ...any) {
	r.notices = append(r.notices, sqlerr.Noticef(format, args...))
}

func (r *resolver) newObject(kind policy.Kind, parent, name string) catalog.Object {
	return catalog.Object{ID: catalog.NewID(), Kind: kind, Parent: parent, Name: name, Owner: r.PrincipalID}
}

// ready is the build of a statement that resolving has already settled.
func ready(settled command.Command) build { return readyUnless(nil, settled) }

// readyUnless holds back a refusal until the statement is authorised, so that a user without the
// privileges gets a denial, leaves an event and learns nothing of the object.
func readyUnless(refusal error, settled command.Command) build {
	return func(context.Context, *planning) (command.Command, error) { return settled, refusal }
}

func define(records ...command.Record) build { return ready(&command.Define{Records: records}) }

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
