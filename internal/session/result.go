package session

import (
	"errors"
	"io"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/execute"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Result is a statement's rows and tag. The door closes it before it ends the transaction.
type Result struct {
	Columns     []sqltype.Field
	ReturnsRows bool
	// Deallocate asks the door to forget a prepared statement, or with "" all of them.
	Deallocate *string

	execute.Result
	node ast.Node
	// finish ends the statement, and is nil once it has.
	finish    func(rows *int64, failure error) error
	delivered int64
}

// Next returns at least one row, or io.EOF after the last. The batch is valid until the next call.
func (r *Result) Next() (*sqltype.Batch, error) {
	if r.Rows == nil {
		return nil, io.EOF
	}
	batch, err := r.Rows.Next()
	switch {
	case errors.Is(err, io.EOF):
		if err := r.end(nil); err != nil {
			return nil, err
		}
		return nil, io.EOF
	case err != nil:
		return nil, r.end(err)
	}
	r.delivered += int64(batch.Rows)
	return batch, nil
}

// Tag returns the command tag, given how many rows the door has sent.
func (r *Result) Tag(rowsSent int64) string {
	if r.Affected != nil {
		return ast.Tag(r.node, *r.Affected)
	}
	if create, ok := r.node.(*ast.CreateTable); ok && create.Query != nil {
		return "CREATE TABLE AS" // the table existed, so the query did not run
	}
	return ast.Tag(r.node, rowsSent)
}

// Close stops the statement if it still runs. It may be called more than once.
func (r *Result) Close() {
	// Rows that were sent are covered by the stored decision, and end has logged any failure.
	_ = r.end(nil)
}

// Abort is Close for a statement whose failure the door has met, such as a cancel between two batches.
func (r *Result) Abort(failure error) { _ = r.end(failure) }

func (r *Result) end(failure error) error {
	rows := r.Affected
	if r.Rows != nil {
		r.Rows.Close()
		if r.Rows = nil; rows == nil {
			rows = &r.delivered
		}
	}
	finish := r.finish
	if r.finish = nil; finish == nil {
		return failure
	}
	return finish(rows, failure)
}
