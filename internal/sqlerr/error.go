// Package sqlerr holds the errors and notices that a client sees.
package sqlerr

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/jackc/pgerrcode"
)

// Error says what happened, where, and what to type next. Code is a SQLSTATE from pgerrcode.
type Error struct {
	Code    string
	Message string
	Detail  string
	Hint    string
	// Position is the 1-based byte offset in the statement's text, or 0.
	Position int

	cause error
}

// New returns an error with a SQLSTATE. The format may wrap a cause with %w.
func New(code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

// Unsupported returns 0A000 for a feature, named as the subject of "... is not supported".
func Unsupported(format string, args ...any) *Error {
	return New(pgerrcode.FeatureNotSupported, "%s is not supported", fmt.Sprintf(format, args...)).
		WithHint("docs/compatibility.md lists what Headgate accepts.")
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// WithDetail returns a copy of e with its DETAIL set.
func (e *Error) WithDetail(format string, args ...any) *Error {
	changed := *e
	changed.Detail = fmt.Sprintf(format, args...)
	return &changed
}

// WithHint returns a copy of e with its HINT set.
func (e *Error) WithHint(format string, args ...any) *Error {
	changed := *e
	changed.Hint = fmt.Sprintf(format, args...)
	return &changed
}

// At returns a copy of e that points at a 0-based byte offset, as the parser reports them.
// A negative offset means unknown.
func (e *Error) At(offset int32) *Error {
	changed := *e
	changed.Position = max(int(offset)+1, 0)
	return &changed
}

// From gives any error a SQLSTATE. What it does not recognise is an internal error.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return &Error{Code: pgerrcode.QueryCanceled, Message: "canceling statement due to user request", cause: err}
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return New(pgerrcode.DiskFull, "%w", err).WithHint("Free disk space on the gateway, then run the statement again.")
	}
	return New(pgerrcode.InternalError, "%w", err)
}
