package planner

import (
	"context"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/planner/internal/binder"
	"github.com/headgatedb/headgate/planner/internal/pushdown"
	"github.com/headgatedb/headgate/policy"
)

// planning is the part of planning that follows authorisation.
type planning struct {
	*resolver
	sources Sources
	opened  map[*plan.Table]connections.Source
	binder  *binder.Binder
	result  *Authorised
}

func newPlanning(r *resolver, sources Sources) *planning {
	return &planning{
		resolver: r, sources: sources, opened: map[*plan.Table]connections.Source{}, result: &Authorised{Notices: r.notices},
		binder: binder.New(binder.Env{
			Tables: r.tables, RemoteQueries: r.remoteQueries, Params: r.Params, Describing: r.Describing,
			User: r.User, Catalog: r.Catalog, Schema: r.currentSchema(), Zone: r.Zone, Now: r.Now, Version: r.Version,
		}),
	}
}

// currentSchema returns the first schema of the search path that exists, or "". A source is not
// asked: as when a table is looked for, it is taken to have all but "$user".
func (r *resolver) currentSchema() string {
	current, _ := r.Txn.Lookup(r.Txn.Workspace(), policy.Catalog, r.Catalog)
	for _, name := range r.SearchPath {
		_, exists := r.Txn.Lookup(current.ID, policy.Schema, name)
		if exists || name == catalog.SystemSchema || (current.IsForeign() && name != r.User) {
			return name
		}
	}
	return ""
}

func (p *planning) describeTables(ctx context.Context) (err error) {
	for _, table := range p.described {
		if table.Shape, err = p.shapeOf(ctx, table); err != nil {
			return err
		}
	}
	return nil
}

func (p *planning) shapeOf(ctx context.Context, table *plan.Table) (plan.Shape, error) {
	if table.Kind == plan.LakeTable {
		metadata, err := p.Txn.Metadata(ctx, table.ID)
		if err != nil {
			return plan.Shape{}, err
		}
		shape := lake.ShapeOf(metadata)
		record, _ := p.Txn.Get(table.ID)
		shape.Comment = record.Comment
		return shape, nil
	}
	source, err := p.sources.Source(table)
	if err != nil {
		return plan.Shape{}, err
	}
	p.opened[table] = source
	if table.Kind == plan.RemoteQuery {
		return source.DescribeQuery(ctx, table.Query)
	}
	shape, err := source.Describe(ctx, table.Name)
	if err != nil && sqlerr.From(err).Code == pgerrcode.UndefinedTable {
		err = p.suggestSourceTable(ctx, source, table, sqlerr.From(err))
	}
	return shape, err
}

// suggestSourceTable adds "did you mean" from those of a source's tables that the user may see.
func (p *planning) suggestSourceTable(ctx context.Context, source connections.Source, table *plan.Table, missing *sqlerr.Error) error {
	// Without a listing the error stands as it is.
	names, _ := p.visibleSourceTables(ctx, source, table.ID)
	var sameSchema, sameName []string
	for _, name := range names {
		if name.Schema == table.Name.Schema {
			sameSchema = append(sameSchema, name.Table)
		} else if name.Table == table.Name.Table {
			sameName = append(sameName, sqltype.QuoteName(table.Name.Catalog, name.Schema, name.Table))
		}
	}
	if len(sameName) > 0 {
		return missing.WithHint("Did you mean %s?", sameName[0])
	}
	return missing.Suggest(table.Name.Table, sameSchema)
}

func (p *planning) visibleSourceTables(ctx context.Context, source connections.Source, catalogID string) ([]plan.Name, error) {
	names, err := source.Tables(ctx)
	var visible []plan.Name
	for _, name := range names {
		if p.Allows(ctx, policy.Any, policy.Target{ID: catalogID, Schema: name.Schema, Table: name.Table}) {
			visible = append(visible, name)
		}
	}
	return visible, err
}

func (p *planning) optimiser() pushdown.Optimiser {
	return pushdown.Optimiser{
		Evaluates: func(scan *plan.Scan, expr plan.Expr) bool { return p.opened[scan.Table].Evaluates(scan, expr) },
		NewColumn: p.binder.NewColumn,
	}
}

func (p *planning) returns(columns []*plan.Column) {
	p.result.Columns = make([]sqltype.Field, len(columns))
	for i, column := range columns {
		p.result.Columns[i] = sqltype.Field{Name: column.Name, Type: column.Of}
	}
}

// returnsText gives the result a text column of each name.
func (p *planning) returnsText(names ...string) {
	p.result.Columns = nil
	for _, name := range names {
		p.result.Columns = append(p.result.Columns, sqltype.Field{Name: name, Type: sqltype.Of(sqltype.Text)})
	}
}
