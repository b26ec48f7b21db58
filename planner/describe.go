package planner

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/pgcatalog"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/policy"
)

func (r *resolver) describe(ctx context.Context, describe *ast.Describe) (build, error) {
	if describe.Kind == ast.Connection {
		return r.describeConnection(ctx, describe.Name)
	}
	table, err := r.readTable(ctx, describe.Name, policy.Any)
	return func(ctx context.Context, p *planning) (command.Command, error) {
		p.returnsText("column_name", "type", "source_type", "iceberg_type", "nullable", "primary_key", "default", "comment")
		p.result.Columns[4].Type, p.result.Columns[5].Type = sqltype.Of(sqltype.Bool), sqltype.Of(sqltype.Bool)
		if err := p.describeTables(ctx); err != nil {
			return nil, err
		}
		list := &command.List{}
		for i, column := range table.Columns {
			list.Rows = append(list.Rows, []sqltype.Value{
				column.Name, column.Type.String(), pgcatalog.TextOrNull(column.SourceType), storedAs(table.Kind == plan.LakeTable, column.Type),
				!column.NotNull, slices.Contains(table.Key, i), pgcatalog.TextOrNull(column.Default), pgcatalog.TextOrNull(column.Comment),
			})
		}
		return list, nil
	}, err
}

// storedAs names a column's Iceberg type. Settled says that the column is already stored.
func storedAs(settled bool, t sqltype.Type) string {
	switch {
	case settled:
	case t.Kind == sqltype.Array:
		return "list<" + storedAs(false, *t.Elem) + ">"
	case t.Kind == sqltype.Struct:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = sqltype.QuoteIdent(field.Name) + ": " + storedAs(false, field.Type)
		}
		return "struct<" + strings.Join(fields, ", ") + ">"
	case t.Kind == sqltype.Numeric && (t.Precision == 0 || t.Form == sqltype.Computed):
		return "decimal(38, s) if every value fits, else string"
	}
	return lake.IcebergType(t)
}

func (r *resolver) describeConnection(ctx context.Context, name ast.Name) (build, error) {
	connection, err := r.named(ctx, policy.Connection, name)
	r.actsOn(connection.Target(), policy.Any)
	return func(_ context.Context, p *planning) (command.Command, error) {
		p.returnsText("option", "value")
		options := pgcatalog.ConnectionOptions(r.Txn, connection.Connection)
		list := &command.List{Rows: [][]sqltype.Value{{"type", connection.Connection.Type}}}
		for _, option := range slices.Sorted(maps.Keys(options)) {
			list.Rows = append(list.Rows, []sqltype.Value{option, options[option]})
		}
		return list, nil
	}, err
}

// list resolves SHOW of a kind of object.
func (r *resolver) list(ctx context.Context, list *ast.List) (build, error) {
	kind := policyKinds[list.Kind]
	if kind == policy.Schema || kind == policy.Table {
		return r.listInCatalog(ctx, kind, list.In)
	}
	return func(ctx context.Context, p *planning) (command.Command, error) {
		p.returnsText("name", "owner", "comment")
		rows := &command.List{}
		for _, object := range p.Visible(ctx, p.Txn.All(kind)) {
			if (list.Kind != ast.User || object.Role.Login) && (list.Kind != ast.ForeignCatalog || object.IsForeign()) {
				rows.Rows = append(rows.Rows, []sqltype.Value{object.Name, p.NameOf(object.Owner), pgcatalog.TextOrNull(object.Comment)})
			}
		}
		return rows, nil
	}, nil
}

func (r *resolver) listInCatalog(ctx context.Context, kind policy.Kind, in ast.Name) (build, error) {
	within, err := r.listed(ctx, kind, in)
	if err != nil {
		return nil, err
	}
	if within.catalog.IsForeign() {
		r.actsOn(within.catalog.Target(), policy.Any)
		r.usesConnection(within.catalog.Foreign.ConnectionID)
	}
	return func(ctx context.Context, p *planning) (command.Command, error) {
		names, err := p.namesIn(ctx, within.catalog, kind)
		rows := &command.List{}
		for _, name := range names {
			if kind == policy.Schema {
				rows.Rows = append(rows.Rows, []sqltype.Value{within.catalog.Name, name.Schema})
			} else if within.name.Schema == "" || within.name.Schema == name.Schema {
				rows.Rows = append(rows.Rows, []sqltype.Value{within.catalog.Name, name.Schema, name.Table})
			}
		}
		if err == nil && len(rows.Rows) == 0 && within.catalog.IsForeign() && within.name.Schema != "" {
			p.result.Notices = append(p.result.Notices,
				sqlerr.Noticef("%s has no schema %s with a table that you can read", sqltype.QuoteIdent(within.catalog.Name), sqltype.QuoteIdent(within.name.Schema)).
					WithHint("SHOW SCHEMAS IN %s lists those that have one.", sqltype.QuoteIdent(within.catalog.Name)))
		}
		if p.returnsText("catalog_name", "schema_name"); kind == policy.Table {
			p.returnsText("catalog_name", "schema_name", "table_name")
		}
		return rows, err
	}, nil
}

// listed returns the catalog or schema of SHOW ... IN. A lone name is a schema before it is a catalog.
func (r *resolver) listed(ctx context.Context, kind policy.Kind, in ast.Name) (place, error) {
	if kind == policy.Table && len(in.Parts) > 0 {
		schema, err := r.schema(ctx, in)
		if _, isCatalog := r.Txn.Lookup(r.Txn.Workspace(), policy.Catalog, in.Parts[0]); err == nil || !isCatalog || len(in.Parts) > 1 {
			return schema, err
		}
	}
	parent, err := r.catalogOf(ctx, in)
	return place{catalog: parent}, err
}

// namesIn returns the schemas or tables of a catalog that the user may see.
func (p *planning) namesIn(ctx context.Context, parent catalog.Object, kind policy.Kind) (names []plan.Name, err error) {
	if parent.IsForeign() {
		source, err := p.sources.Source(&plan.Table{ID: parent.ID, ConnectionID: parent.Foreign.ConnectionID})
		if err != nil {
			return nil, err
		}
		if names, err = p.visibleSourceTables(ctx, source, parent.ID); kind == policy.Schema {
			names = slices.CompactFunc(names, func(a, b plan.Name) bool { return a.Schema == b.Schema })
		}
		return names, err
	}
	for _, schema := range p.Visible(ctx, p.Txn.Children(parent.ID, policy.Schema)) {
		if kind == policy.Schema {
			names = append(names, plan.Name{Schema: schema.Name})
			continue
		}
		for _, table := range p.Visible(ctx, p.Txn.Children(schema.ID, policy.Table)) {
			names = append(names, plan.Name{Schema: schema.Name, Table: table.Name})
		}
	}
	return names, nil
}
