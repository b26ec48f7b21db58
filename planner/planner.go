// Package planner turns SQL text into a typed plan in three steps: Parse, then Resolve, which reads
// only the catalog and lists what the statement needs, then Plan, which takes proof that all of it was allowed.
package planner

import (
	"context"
	"errors"
	"time"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/pgcatalog"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/planner/internal/parser"
	"github.com/headgatedb/headgate/policy"
)

// Parse returns the statements of a query string.
func Parse(sql string) ([]*ast.Statement, error) { return parser.Parse(sql) }

// Env is who asks, and in what setting.
type Env struct {
	pgcatalog.Viewer
	Kinds *connections.Registry
	// User and Catalog are names.
	User, Catalog string
	SearchPath    []string
	Zone          *time.Location
	// Now is when the transaction began.
	Now     time.Time
	Version string
	Params  []plan.Const
	// Describing says that only the types of the parameters and the result are wanted.
	Describing bool
}

// Access is one need of a statement, and how its event names it.
type Access struct {
	Action string
	Kind   policy.Kind
	Name   string
	Need   policy.Need
}

// Resolved is a statement whose names have been looked up. Nothing outside the gateway has been contacted.
type Resolved struct {
	Accesses []Access
	// Operation names the statement, and Target the table that it writes, if any.
	Operation, Target string
	// Rewrites lists the ids of the tables whose new rows will depend on their old ones.
	Rewrites []string
	// Sources names the tables read, and Connections the connections used.
	Sources, Connections []string

	resolver *resolver
	build    build
}

// build finishes planning a statement that has been allowed.
type build func(ctx context.Context, p *planning) (command.Command, error)

// Resolve looks up a statement's names.
func Resolve(ctx context.Context, statement *ast.Statement, env Env) (*Resolved, error) {
	resolved := &Resolved{Operation: ast.Operation(statement.Node)}
	resolved.resolver = newResolver(env, resolved)
	var err error
	resolved.build, err = resolved.resolver.statement(ctx, statement.Node)
	return resolved, err
}

// Sources opens the sources of one statement. It returns the same Source for all tables of a foreign catalog.
type Sources interface {
	Source(table *plan.Table) (connections.Source, error)
}

// Authorised is the plan of a statement that was allowed all it needs. Only Plan makes one with a command.
type Authorised struct {
	// Params is set only when describing.
	Params []sqltype.Type
	// Columns is nil for a statement that returns no rows.
	Columns []sqltype.Field
	Notices []sqlerr.Notice

	command command.Command
}

// Command returns what to run.
func (a *Authorised) Command() command.Command { return a.command }

// Plan describes the statement's tables, which may contact their sources, and then types and optimises it.
func (r *Resolved) Plan(ctx context.Context, permit policy.Permit, sources Sources) (*Authorised, error) {
	allowed := permit.Valid()
	for _, access := range r.Accesses {
		allowed = allowed && permit.Covers(access.Need)
	}
	if !allowed {
		return nil, errors.New("planner: the statement has not been authorised")
	}
	p := newPlanning(r.resolver, sources)
	var err error
	if p.result.command, err = r.build(ctx, p); err != nil {
		return nil, err
	}
	if p.Describing {
		p.result.command = nil
		p.result.Params, err = p.binder.ParamTypes()
	}
	return p.result, err
}
