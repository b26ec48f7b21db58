// Package execute runs authorised plans. It stages their changes in a catalog transaction, which the caller commits.
package execute

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/engine/duckdb"
	"github.com/headgatedb/headgate/internal/pgcatalog"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/storage"
	"github.com/headgatedb/headgate/planner"
	"github.com/headgatedb/headgate/secrets"
)

// Executor is what all statements share.
type Executor struct {
	Engine  *duckdb.Engine
	Spool   *storage.Spool
	Keyring *secrets.Keyring
	Kinds   *connections.Registry
	Logger  *slog.Logger
}

// Run is one execution of one statement. It must be closed, after its result.
type Run struct {
	*Executor
	pgcatalog.Viewer
	By       catalog.Attribution
	Zone     *time.Location
	Progress *Progress
	Notify   func(sqlerr.Notice)

	sources  map[sourceKey]connections.Source
	cleanups []func()
	// replacedValues says that on_unrepresentable changed something.
	replacedValues bool
}

// Execute runs a plan.
func (r *Run) Execute(ctx context.Context, authorised *planner.Authorised) (Result, error) {
	for _, notice := range authorised.Notices {
		r.Notify(notice)
	}
	defer r.closeSources()
	return r.execute(ctx, authorised.Command(), authorised.Columns)
}

func (r *Run) execute(ctx context.Context, planned command.Command, columns []sqltype.Field) (Result, error) {
	switch c := planned.(type) {
	case *command.Query:
		if _, err := r.foldValues(ctx, c.Reads); err != nil {
			return Result{}, err
		}
		rows, _, err := r.query(ctx, c.Reads)
		return Result{Rows: rows}, err
	case *command.Write:
		return r.write(ctx, c)
	case *command.CreateTable:
		return r.createTable(ctx, c)
	case *command.SetProperties:
		return Result{}, r.setProperties(ctx, c)
	case *command.Truncate:
		return Result{}, r.truncate(ctx, c)
	case *command.Define:
		return Result{}, r.define(c)
	case *command.Drop:
		return Result{}, r.drop(c)
	case *command.Grant:
		return Result{}, r.grant(c)
	case *command.GrantRole:
		return Result{}, r.grantRole(c)
	case *command.Validate:
		return r.validate(ctx, c, columns)
	case *command.List:
		return ListRows(columns, c.Rows)
	case *command.Explain:
		return r.explain(ctx, c, columns)
	}
	return Result{}, fmt.Errorf("execute: cannot run %T", planned)
}

// foldValues computes the cells of long VALUES lists a few at a time, so that the lists can be spooled.
// The engine takes tens of kilobytes for each expression that it is given. With an error come
// the cells that were being computed, which are all of one column.
func (r *Run) foldValues(ctx context.Context, reads *plan.Reads) (failed []*plan.Expr, err error) {
	var columns [][]*plan.Expr
	plan.Walk(reads.Root, func(relation plan.Relation) {
		if values, ok := relation.(*plan.Values); ok && len(values.Rows) >= spooledValuesRows {
			cells := make([][]*plan.Expr, len(values.Outputs))
			for _, row := range values.Rows {
				for i := range row {
					if isFoldable(row[i]) {
						cells[i] = append(cells[i], &row[i])
					}
				}
			}
			columns = append(columns, cells...)
		}
	})
	for _, column := range columns {
		for cells := range slices.Chunk(column, spooledValuesRows) {
			if err := r.foldCells(ctx, cells); err != nil {
				return cells, err
			}
		}
	}
	return nil, nil
}

func (r *Run) foldCells(ctx context.Context, cells []*plan.Expr) error {
	column := &plan.Column{Of: (*cells[0]).Type()}
	values := &plan.Values{Outputs: []*plan.Column{column}}
	for _, cell := range cells {
		values.Rows = append(values.Rows, []plan.Expr{*cell})
	}
	rows, err := r.Engine.Query(ctx, engine.Query{Root: &plan.Select{From: values, Outputs: plan.Through(column)}, Zone: r.Zone})
	if err != nil {
		return err
	}
	return drain(rows, func(batch *sqltype.Batch) error {
		for row := range batch.Rows {
			*cells[row] = &plan.Const{Value: batch.Columns[0].Value(row), Of: column.Of}
		}
		cells = cells[batch.Rows:]
		return nil
	})
}

// isFoldable reports whether an expression is not yet a constant, and reads no table.
func isFoldable(cell plan.Expr) bool {
	if _, constant := cell.(*plan.Const); constant {
		return false
	}
	foldable := true
	var names []*plan.Column
	plan.WalkExpr(cell, func(part plan.Expr) bool {
		switch e := part.(type) {
		case *plan.Let:
			names = append(names, e.Name)
		case *plan.Column:
			foldable = foldable && slices.Contains(names, e)
		case *plan.Subquery:
			foldable = false
		}
		return foldable
	})
	return foldable
}

// Close lets go of the statement's sources and scratch files.
func (r *Run) Close() {
	r.closeSources()
	for _, cleanup := range slices.Backward(r.cleanups) {
		cleanup()
	}
	r.cleanups = nil
}

func (r *Run) explain(ctx context.Context, explain *command.Explain, columns []sqltype.Field) (Result, error) {
	var rows [][]sqltype.Value
	for _, line := range explain.Lines {
		rows = append(rows, []sqltype.Value{line})
	}
	if explain.Analyze == nil {
		return ListRows(columns, rows)
	}
	started, count := time.Now(), int64(0)
	ran, err := r.execute(ctx, explain.Analyze, nil)
	if ran.Rows != nil && err == nil {
		err = drain(ran.Rows, func(batch *sqltype.Batch) error { count += int64(batch.Rows); return nil })
	}
	if err != nil {
		return ran, err
	}
	if ran.Affected != nil {
		count = *ran.Affected
	}
	result, err := ListRows(columns, append(rows,
		[]sqltype.Value{fmt.Sprintf("Rows: %d", count)},
		[]sqltype.Value{fmt.Sprintf("Execution Time: %.3f ms", time.Since(started).Seconds()*1000)}))
	result.Affected = &count
	return result, err
}
