package session

import (
	"context"
	"errors"
	"runtime/debug"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/metastore"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/planner"
)

// Statement is a parsed statement. It is resolved and authorised anew each time it is used.
type Statement = ast.Statement

// Description is the types of a statement's parameters and result.
type Description struct {
	Params      []sqltype.Type
	Columns     []sqltype.Field
	ReturnsRows bool
}

// Parse returns the statements of a query string; none if it is empty.
func (s *Session) Parse(sql string) (statements []*Statement, err error) {
	defer s.guard(context.Background(), &err)
	statements, err = planner.Parse(sql)
	s.severalStatements = len(statements) > 1
	return statements, err
}

// Describe finds a statement's types, through the same gate as Execute. Parameter types that are
// Unknown or absent are inferred.
func (s *Session) Describe(ctx context.Context, statement *Statement, paramTypes []sqltype.Type) (described Description, err error) {
	defer s.guard(ctx, &err)
	if err := s.enter(statement.Node); err != nil {
		return described, err
	}
	if show, ok := statement.Node.(*ast.Show); ok {
		columns, _, err := s.show(show)
		return Description{Params: paramTypes, Columns: columns, ReturnsRows: true}, err
	}
	if statement.Params == 0 && !ast.ReturnsRows(statement.Node) {
		return Description{Params: paramTypes}, nil
	}
	params := make([]plan.Const, max(len(paramTypes), statement.Params))
	for i, t := range paramTypes {
		params[i].Of = t
	}
	r, err := s.start(statement, params)
	if err != nil {
		return described, err
	}
	defer func() { err = r.end(ctx, nil, err) }()
	defer s.guard(ctx, &err)
	r.env.Describing = true
	authorised, err := r.plan(ctx, statement)
	if err != nil {
		return described, err
	}
	return Description{Params: authorised.Params, Columns: authorised.Columns, ReturnsRows: authorised.Columns != nil}, nil
}

// Execute runs a statement. The context must live until the Result is closed.
func (s *Session) Execute(ctx context.Context, statement *Statement, params []plan.Const) (_ *Result, err error) {
	defer s.guard(ctx, &err)
	if err := s.enter(statement.Node); err != nil {
		return nil, err
	}
	if controlsSession(statement.Node) {
		return s.control(ctx, statement.Node)
	}
	r, err := s.start(statement, params)
	if err != nil {
		return nil, err
	}
	r.writes = ast.Writes(statement.Node)
	result := &Result{node: statement.Node, finish: func(rows *int64, failure error) error { return r.end(ctx, rows, failure) }}
	if err := r.execute(ctx, statement, result); err != nil || result.Rows == nil {
		return result, result.end(err)
	}
	return result, nil
}

// guard turns a panic into an error, and an error that a context's end caused into that end's cause.
// It must be deferred directly.
func (s *Session) guard(ctx context.Context, err *error) {
	if value := recover(); value != nil {
		s.gate.config.Logger.Error("a statement panicked", "panic", value, "stack", string(debug.Stack()))
		*err = sqlerr.New(pgerrcode.InternalError, "the statement met a fault in the gateway").
			WithHint("Nothing was committed. The gateway's log has the details; please report them.")
	}
	*err = withCause(ctx, *err)
}

func withCause(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	// A commit that may have happened must not pass for one that was cancelled.
	if cause, ok := errors.AsType[*sqlerr.Error](context.Cause(ctx)); ok && !errors.Is(err, metastore.ErrOutcomeUnknown) {
		return cause
	}
	return sqlerr.From(err)
}
