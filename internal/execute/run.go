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
	"github.com/headgatedb/headgate/internal/engine/duckdb"
	"github.com/headgatedb/headgate/internal/pgcatalog"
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
		rows, err := r.query(ctx, c.Reads)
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
