package execute

import (
	"context"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// gathered is a tree with the files that stand for its tables.
type gathered struct {
	engine.Query
	lakeScans map[*plan.Scan]*lake.ScanPlan
}

// query starts the statement's main query. Its sources are let go before the first row is read.
func (r *Run) query(ctx context.Context, reads *plan.Reads) (engine.Rows, error) {
	query, err := r.gather(ctx, reads)
	if err != nil {
		return nil, err
	}
	r.closeSources()
	return r.Engine.Query(ctx, query.Query)
}

func (r *Run) gather(ctx context.Context, reads *plan.Reads) (*gathered, error) {
	if err := r.runPreludes(ctx, reads); err != nil {
		return nil, err
	}
	if err := r.foldValues(ctx, reads); err != nil {
		return nil, err
	}
	query := &gathered{
		Query:     engine.Query{Root: reads.Root, Inputs: map[plan.Relation]engine.Input{}, Zone: r.Zone},
		lakeScans: map[*plan.Scan]*lake.ScanPlan{},
	}
	var err error
	plan.Walk(reads.Root, func(relation plan.Relation) {
		if err == nil {
			err = r.addInput(ctx, query, relation)
		}
	})
	return query, err
}

func (r *Run) addInput(ctx context.Context, query *gathered, relation plan.Relation) (err error) {
	switch node := relation.(type) {
	case *plan.Values:
		if worthSpooling(node) {
			query.Inputs[node], err = r.spoolValues(node)
		}
	case *plan.Scan:
		switch node.Table.Kind {
		case plan.LakeTable:
			var files *lake.ScanPlan
			if files, err = r.planFiles(ctx, node); err == nil {
				query.Inputs[node], query.lakeScans[node] = files.Input, files
			}
		case plan.SystemView:
			query.Inputs[node], err = r.spoolView(ctx, node)
		case plan.SourceTable, plan.RemoteQuery:
			query.Inputs[node], err = r.spoolSource(ctx, node)
		}
	}
	return err
}

func (r *Run) planFiles(ctx context.Context, scan *plan.Scan) (*lake.ScanPlan, error) {
	stored, err := r.openTable(ctx, scan.Table)
	if err != nil {
		return nil, err
	}
	return lake.Plan(ctx, stored.metadata, stored.fs, scan)
}

// runPreludes fills in the constants that come from subqueries, and hands sources the conditions on them.
func (r *Run) runPreludes(ctx context.Context, reads *plan.Reads) error {
	for _, prelude := range reads.Preludes {
		query, err := r.gather(ctx, prelude.Query)
		if err != nil {
			return err
		}
		row, err := r.firstRow(ctx, query.Query)
		if err != nil {
			return err
		}
		prelude.Result.Value = row.Columns[0].Value(0)
	}
	for scan, conditions := range reads.Pending {
		source, err := r.Source(scan.Table)
		if err != nil {
			return err
		}
		for _, condition := range conditions {
			if source.Evaluates(scan, condition) {
				scan.Filter = plan.AllOf(append(plan.Conjuncts(scan.Filter), condition))
			}
		}
	}
	return nil
}

// firstRow runs a query that yields at most one row. The batch is empty if it yields none.
func (r *Run) firstRow(ctx context.Context, query engine.Query) (*sqltype.Batch, error) {
	rows, err := r.Engine.Query(ctx, query)
	if err != nil {
		return nil, err
	}
	first := sqltype.NewBatch(plan.Types(query.Root.Columns()))
	return first, drain(rows, func(batch *sqltype.Batch) error {
		appendRow(first, batch.Columns, 0)
		return nil
	})
}

// appendRow copies one row of some columns to a batch.
func appendRow(to *sqltype.Batch, from []*sqltype.Vector, row int) {
	for i, column := range to.Columns {
		column.AppendRow(from[i], row)
	}
	to.Rows++
}
