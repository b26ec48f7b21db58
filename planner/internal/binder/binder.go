// Package binder turns PostgreSQL's parse tree into a typed plan, by PostgreSQL's own rules for
// names, types and overloads. What it does not know it refuses.
package binder

import (
	"time"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Env is what a statement is bound against.
type Env struct {
	// Tables holds every name that is a table. Any other must be a common table expression.
	Tables        map[*pg.RangeVar]*plan.Table
	RemoteQueries map[*pg.RangeFunction]*plan.Table
	// Params are bound as constants.
	Params []plan.Const
	// Describing says that Params have no values, that those Unknown or absent take their types
	// from their context, and that the tree will not be run.
	Describing    bool
	User, Catalog string
	// Schema is the current one, or "".
	Schema string
	Zone   *time.Location
	// Now is when the transaction began.
	Now     time.Time
	Version string
}

// Binder binds one statement.
type Binder struct {
	env    Env
	lastID int
	depth  int
	// operations and relations count towards the limits in size.go.
	operations, relations int

	paramTypes []sqltype.Type
	untyped    map[*plan.Const]untypedSource
	// retyped holds the Unknown constants that row constructors made text for want of a context.
	retyped map[plan.Expr]*plan.Const
	// references holds how each column was last named, for errors found after its name was resolved.
	references map[*plan.Column]reference
}

// untypedSource says where a constant of type Unknown came from.
type untypedSource struct {
	at    int32
	param int // counted from 1; 0 for a literal
}

const (
	maxDepth   = 4000
	maxParams  = 65535
	maxOutputs = 1664
	// nowhere is the position of what the statement does not spell out.
	nowhere int32 = -1
)

// New returns a Binder for one statement.
func New(env Env) *Binder {
	if env.Zone == nil {
		env.Zone = time.UTC
	}
	b := &Binder{
		env:        env,
		untyped:    map[*plan.Const]untypedSource{},
		retyped:    map[plan.Expr]*plan.Const{},
		references: map[*plan.Column]reference{},
	}
	for _, param := range env.Params {
		b.paramTypes = append(b.paramTypes, param.Of)
	}
	return b
}

// Query binds SELECT, VALUES or TABLE. Outputs that nothing has typed become text.
func (b *Binder) Query(stmt *pg.SelectStmt) (plan.Relation, error) {
	return b.query(stmt, nil)
}

// ParamTypes returns the types of the parameters, given or inferred, once the statement is bound.
func (b *Binder) ParamTypes() ([]sqltype.Type, error) {
	for i, t := range b.paramTypes {
		if t.Kind == sqltype.Unknown {
			return nil, sqlerr.New(pgerrcode.IndeterminateDatatype, "could not determine data type of parameter $%d", i+1).
				WithHint("Give it a type, as in $%d::text.", i+1)
		}
	}
	return b.paramTypes, nil
}

func (b *Binder) param(ref *pg.ParamRef) (plan.Expr, error) {
	number := int(ref.Number)
	if number < 1 || number > maxParams || (number > len(b.paramTypes) && !b.env.Describing) {
		return nil, errorAt(ref.Location, pgerrcode.UndefinedParameter, "there is no parameter $%d", number)
	}
	for len(b.paramTypes) < number {
		b.paramTypes = append(b.paramTypes, sqltype.Type{})
	}
	constant := &plan.Const{Of: b.paramTypes[number-1]}
	if !b.env.Describing {
		*constant = b.env.Params[number-1]
	}
	if constant.Of.Kind == sqltype.Unknown {
		b.untyped[constant] = untypedSource{at: ref.Location, param: number}
	}
	return tighten(constant), nil
}

// inferParam records the type that a context gave to a parameter.
func (b *Binder) inferParam(source untypedSource, t sqltype.Type) error {
	known, inferred := &b.paramTypes[source.param-1], baseType(t)
	if known.Kind != sqltype.Unknown && !known.Equal(inferred) {
		return errorAt(source.at, pgerrcode.AmbiguousParameter, "inconsistent types deduced for parameter $%d", source.param).
			WithDetail("%s versus %s", known, inferred)
	}
	*known = inferred
	return nil
}

// newColumn returns a column that no other in the statement shares an ID with.
func (b *Binder) newColumn(name string, t sqltype.Type) *plan.Column {
	b.lastID++
	return &plan.Column{ID: b.lastID, Name: name, Of: t}
}

// project makes an output of an expression.
func (b *Binder) project(name string, expr plan.Expr) plan.Projection {
	column := b.newColumn(name, expr.Type())
	column.Origins = originsOf(expr)
	return plan.Projection{Column: column, Expr: expr}
}

// descend counts one level of nesting, which the caller gives back with ascend even after an error.
func (b *Binder) descend() error {
	if b.depth++; b.depth > maxDepth {
		return sqlerr.New(pgerrcode.StatementTooComplex, "statement is nested too deeply").
			WithHint("Split it into several statements.")
	}
	return nil
}

func (b *Binder) ascend() { b.depth-- }

func errorAt(at int32, code, format string, args ...any) *sqlerr.Error {
	return sqlerr.New(code, format, args...).At(at)
}

// positioned gives an error a position unless it has one.
func positioned(err error, at int32) error {
	if err == nil {
		return nil
	}
	if known := sqlerr.From(err); known.Position == 0 {
		return known.At(at)
	}
	return err
}

// mapAll applies a function to each item, up to the first error.
func mapAll[In, Out any](items []In, apply func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	for i, item := range items {
		var err error
		if results[i], err = apply(item); err != nil {
			return nil, err
		}
	}
	return results, nil
}
