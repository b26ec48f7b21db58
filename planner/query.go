package planner

import (
	"context"
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/pgcatalog"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/policy"
)

func (r *resolver) query(ctx context.Context, query *ast.Query) (build, error) {
	return func(ctx context.Context, p *planning) (command.Command, error) {
		if err := p.describeTables(ctx); err != nil {
			return nil, err
		}
		root, err := p.binder.Query(query.Select)
		if err != nil {
			return nil, err
		}
		p.returns(root.Columns())
		return &command.Query{Reads: p.optimiser().Query(root)}, nil
	}, r.reads(ctx, ast.ReferencesIn(query.Select))
}

// reads resolves every table and remote query of a parse tree that has not been resolved as its target.
func (r *resolver) reads(ctx context.Context, references ast.References) (err error) {
	for _, relation := range references.Tables {
		if r.tables[relation] != nil {
			continue
		}
		if r.tables[relation], err = r.readTable(ctx, nameOf(relation), policy.Select); err != nil {
			return err
		}
		if !relation.Inh && r.tables[relation].Kind == plan.SourceTable {
			return sqlerr.Unsupported("ONLY on a source's table").At(relation.Location).WithHint("Use remote_query().")
		}
	}
	for _, function := range references.Functions {
		if err := r.remoteQuery(ctx, function); err != nil {
			return err
		}
	}
	return nil
}

func nameOf(relation *pg.RangeVar) ast.Name {
	parts := slices.DeleteFunc([]string{relation.Catalogname, relation.Schemaname, relation.Relname}, func(part string) bool { return part == "" })
	return ast.Name{Parts: parts, Offset: relation.Location}
}

// readTable resolves a table whose rows or columns are read. A source's always takes SELECT.
func (r *resolver) readTable(ctx context.Context, name ast.Name, privilege policy.Privilege) (*plan.Table, error) {
	if view, err := r.systemView(name); err != nil {
		return nil, sqlerr.From(err).At(name.Offset)
	} else if view != nil {
		r.Sources = appendNew(r.Sources, view.Name.String())
		return view, nil
	}
	found, err := r.table(ctx, name)
	if err != nil {
		return nil, err
	}
	r.Sources = appendNew(r.Sources, found.name.String())
	switch {
	case found.catalog.IsForeign():
		r.uses(policy.Select, found.target())
		r.usesConnection(found.catalog.Foreign.ConnectionID)
	case privilege == policy.Select:
		r.uses(privilege, found.target())
	default:
		r.actsOn(found.target(), privilege)
	}
	return r.planTable(found), nil
}

// planTable returns the statement's one description of a table, which gets its columns after authorisation.
func (r *resolver) planTable(found place) *plan.Table {
	if index := slices.IndexFunc(r.described, func(table *plan.Table) bool { return table.Name == found.name }); index >= 0 {
		return r.described[index]
	}
	table := &plan.Table{Kind: plan.LakeTable, Name: found.name, ID: found.record.ID}
	if found.catalog.IsForeign() {
		table.Kind, table.ID, table.ConnectionID = plan.SourceTable, found.catalog.ID, found.catalog.Foreign.ConnectionID
	}
	r.described = append(r.described, table)
	return table
}

// systemView returns the view that a name means, or nil if it means a table.
func (r *resolver) systemView(name ast.Name) (*plan.Table, error) {
	switch len(name.Parts) {
	case 1:
		if r.searchFindsView(name.Parts[0]) {
			return pgcatalog.Describe(name.Parts[0])
		}
		return nil, nil
	case 2:
	case 3:
		// A source may have schemas of the reserved names.
		if parent, ok := r.Txn.Lookup(r.Txn.Workspace(), policy.Catalog, name.Parts[0]); !ok || parent.IsForeign() {
			return nil, nil
		}
	default:
		return nil, nil
	}
	switch schema := lastPart(qualifier(name)); {
	case schema == catalog.SystemSchema:
		return pgcatalog.Describe(lastPart(name))
	case catalog.IsReservedSchema(schema):
		return nil, sqlerr.Unsupported("the schema %s", schema).WithHint("Use SHOW TABLES, DESCRIBE or system.tables.")
	}
	return nil, nil
}

// searchFindsView reports whether the search path comes to a system view of a name before any table.
func (r *resolver) searchFindsView(name string) bool {
	position := slices.Index(r.SearchPath, catalog.SystemSchema)
	if position < 0 || !slices.Contains(pgcatalog.Names(), name) {
		return false
	}
	current, _ := r.Txn.Lookup(r.Txn.Workspace(), policy.Catalog, r.Catalog)
	return !slices.ContainsFunc(r.SearchPath[:position], func(earlier string) bool {
		schema, _ := r.Txn.Lookup(current.ID, policy.Schema, earlier)
		_, taken := r.Txn.Lookup(schema.ID, policy.Table, name)
		return taken
	})
}

// remoteQuery resolves a function in FROM if it is remote_query(). The binder knows the others.
func (r *resolver) remoteQuery(ctx context.Context, function *pg.RangeFunction) error {
	call := function.Functions[0].GetList().GetItems()[0].GetFuncCall()
	if len(call.GetFuncname()) != 1 || call.Funcname[0].GetString_().GetSval() != "remote_query" {
		return nil
	}
	arguments, ok := constantArguments(call, "connection", "query")
	if !ok {
		return sqlerr.New(pgerrcode.InvalidParameterValue, "remote_query takes two string constants").At(call.Location).
			WithHint("Write remote_query('connection', query => 'select ...').")
	}
	connection, err := r.named(ctx, policy.Connection, ast.Name{Parts: arguments[:1], Offset: call.Location})
	if err != nil {
		return err
	}
	r.uses(policy.RemoteQuery, connection.Target())
	r.usesConnection(connection.ID)
	table := &plan.Table{Kind: plan.RemoteQuery, Name: plan.Name{Table: "remote_query"}, ConnectionID: connection.ID, Query: arguments[1]}
	r.remoteQueries[function], r.described = table, append(r.described, table)
	r.Sources = appendNew(r.Sources, "remote_query("+connection.Name+")")
	return nil
}

// constantArguments returns a call's string constants in the order of its parameters, if it gives each once.
func constantArguments(call *pg.FuncCall, parameters ...string) ([]string, bool) {
	values := make([]string, len(parameters))
	for position, argument := range call.Args {
		if named := argument.GetNamedArgExpr(); named != nil {
			position, argument = slices.Index(parameters, named.Name), named.Arg
		}
		if position < 0 || position >= len(values) || values[position] != "" {
			return nil, false
		}
		values[position] = argument.GetAConst().GetSval().GetSval()
	}
	return values, !slices.Contains(values, "")
}
