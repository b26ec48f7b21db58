package planner

import (
	"context"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/planner/internal/binder"
	"github.com/headgatedb/headgate/policy"
)

func (r *resolver) createTable(ctx context.Context, create *ast.CreateTable) (build, error) {
	schemas, err := r.schemasFor(ctx, create.Name)
	if err != nil {
		return nil, err
	}
	if len(schemas) == 0 {
		return nil, sqlerr.New(pgerrcode.InvalidSchemaName, "no schema has been selected to create in").At(create.Name.Offset).
			WithHint("Name the schema, or SET search_path to one that exists.")
	}
	schema, name := schemas[0], schemas[0].name
	if err := schema.writable(create.Name); err != nil {
		return nil, err
	}
	name.Table = lastPart(create.Name)
	r.Target = name.String()
	record, exists := r.Txn.Lookup(schema.record.ID, policy.Table, name.Table)
	if exists && create.Existing == ast.ReplaceExisting {
		r.actsOn(record.Target(), policy.Own)
		r.Rewrites = append(r.Rewrites, record.ID)
	} else {
		r.actsThrough(policy.Table, r.Target, policy.Create, schema.target())
	}
	switch {
	case !exists:
		record = r.newObject(policy.Table, schema.record.ID, name.Table)
	case create.Existing == ast.KeepExisting:
		r.notice(`relation "%s" already exists, skipping`, name.Table)
		return define(), nil
	}
	planned := &command.CreateTable{Object: record, Replace: exists, Table: &plan.Table{Name: name, ID: record.ID}}
	if planned.Properties, _, err = plainOptions(create.Properties); err == nil && create.Query != nil {
		err = r.reads(ctx, ast.ReferencesIn(create.Query))
	}
	return func(ctx context.Context, p *planning) (command.Command, error) {
		if exists && create.Existing == ast.FailIfExists && !p.Describing {
			return nil, sqlerr.New(pgerrcode.DuplicateTable, `relation "%s" already exists`, name.Table).
				WithHint("Use CREATE OR REPLACE TABLE to load it anew, or MERGE to bring it up to date.")
		}
		return planned, p.defineColumns(ctx, create, planned)
	}, err
}

func (p *planning) defineColumns(ctx context.Context, create *ast.CreateTable, planned *command.CreateTable) (err error) {
	if create.Query == nil {
		planned.Table.Shape, err = p.binder.TableShape(create.Elements)
		return err
	}
	if err := p.describeTables(ctx); err != nil {
		return err
	}
	root, err := p.binder.Query(create.Query)
	if err != nil {
		return err
	}
	if planned.Table.Shape, err = binder.QueryShape(root, create.ColumnNames); err != nil {
		return err
	}
	if create.NoData {
		root = &plan.Values{Outputs: root.Columns()}
	}
	planned.Reads = p.optimiser().Load(root)
	return nil
}

// plainOptions returns the options that are set, and the names of those that are dropped. None may be a secret.
func plainOptions(options []ast.Option) (set map[string]string, unset []string, err error) {
	set = map[string]string{}
	for _, option := range options {
		switch {
		case option.Secret != "":
			return nil, nil, sqlerr.New(pgerrcode.InvalidParameterValue, `option "%s" cannot take secret()`, option.Name).At(option.Offset).
				WithHint("secret() is valid only in a connection's credential options.")
		case option.Drop:
			unset = append(unset, option.Name)
		default:
			set[option.Name] = option.Value.Reveal()
		}
	}
	return set, unset, nil
}

func (r *resolver) setTableProperties(ctx context.Context, alter *ast.SetTableProperties) (build, error) {
	table, err := r.writtenTable(ctx, alter.Name, policy.Own)
	if err != nil {
		return nil, err
	}
	planned := &command.SetProperties{Table: table}
	planned.Set, planned.Unset, err = plainOptions(alter.Properties)
	return ready(planned), err
}

func (r *resolver) truncate(ctx context.Context, truncate *ast.Truncate) (build, error) {
	planned := &command.Truncate{}
	for _, name := range truncate.Names {
		table, err := r.writtenTable(ctx, name, policy.Truncate)
		if err != nil {
			return nil, err
		}
		planned.Tables = appendNew(planned.Tables, table)
	}
	return ready(planned), nil
}
