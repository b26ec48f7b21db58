package plan

import "github.com/headgatedb/headgate/internal/sqltype"

// Expr is a typed scalar expression. Every conversion in it is an explicit Cast.
type Expr interface {
	Type() sqltype.Type
}

// Column is one output of a relation. Its ID is unique in the statement, so printers name
// columns by ID and no name can be captured or collide. As an Expr it refers to that output.
type Column struct {
	ID   int
	Name string
	Of   sqltype.Type
	// Origins are the table columns that its values are computed from.
	Origins []Origin
}

// Origin is a column of a table.
type Origin struct {
	Table *Table
	Index int
}

// Const is a literal or a bound parameter.
type Const struct {
	Value sqltype.Value
	Of    sqltype.Type
}

// Cast converts as PostgreSQL does. Assignment says that a string too long for its new type is
// an error; an explicit cast cuts it.
type Cast struct {
	Arg        Expr
	To         sqltype.Type
	Assignment bool
}

// Call applies an operator or function of the planner's table to arguments already cast to its signature.
type Call struct {
	Func    string
	Args    []Expr
	Returns sqltype.Type
}

// The calls that code outside the planner's table and the engines recognises. The comparisons and
// the forms built on them take arguments of one kind. Text compares as in collation C.
const (
	And        = "and" // two or more arguments
	Or         = "or"  // two or more arguments
	Not        = "not"
	Equal      = "="
	NotEqual   = "<>"
	Less       = "<"
	LessEq     = "<="
	Greater    = ">"
	GreaterEq  = ">="
	IsNull     = "is null"
	IsNotNull  = "is not null"
	IsDistinct = "is distinct from"
	In         = "in"   // the first argument against the rest
	Like       = "like" // text and pattern, with backslash as the escape
	NullIf     = "nullif"
	Coalesce   = "coalesce"
	// Identical is true if both arguments are NULL or would be stored as the same bytes.
	// Unlike Equal it tells 0 from -0 and 1.0 from 1.00, and takes any type.
	Identical = "identical"
	// Row builds a struct; IsNull and IsNotNull of one ask about the struct itself.
	Row = "row"
)

// Case is a searched CASE whose results all have its type. Else is never nil.
type Case struct {
	Whens []When
	Else  Expr
}

// When is one branch of a Case.
type When struct {
	Condition, Result Expr
}

// Let computes Value once and calls it Name within Body. With Each, Value is an array, Name is each
// of its elements in turn, and the result is the array of the bodies. No subquery refers to Name.
type Let struct {
	Name        *Column
	Value, Body Expr
	Each        bool
}

// Aggregate is an aggregate call, or with Over set a window call.
type Aggregate struct {
	Func     string
	Args     []Expr
	Distinct bool
	Filter   Expr
	OrderBy  []SortKey
	Over     *Window
	Returns  sqltype.Type
}

// Window is an OVER clause.
type Window struct {
	PartitionBy []Expr
	OrderBy     []SortKey
	Frame       *Frame // nil for the default frame
}

// Frame is a window's frame, in keywords that the planner chose.
type Frame struct {
	Mode       string // ROWS, RANGE or GROUPS
	Start, End FrameBound
	Exclude    string // empty, CURRENT ROW, GROUP or TIES
}

// FrameBound is one end of a Frame.
type FrameBound struct {
	Kind   string // UNBOUNDED PRECEDING, PRECEDING, CURRENT ROW, FOLLOWING or UNBOUNDED FOLLOWING
	Offset Expr
}

// SortKey is one item of an ORDER BY.
type SortKey struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// SubqueryKind says what a Subquery computes from its rows.
type SubqueryKind uint8

// The kinds of subquery.
const (
	ScalarSubquery SubqueryKind = iota
	ExistsSubquery
	AnySubquery // Left Op ANY (Query); ALL is the negation of the opposite test
)

// Subquery is a query inside an expression. It may refer to columns of the queries around it.
type Subquery struct {
	Kind    SubqueryKind
	Query   Relation
	Left    []Expr
	Op      string
	Returns sqltype.Type
}

// Type implements Expr.
func (c *Column) Type() sqltype.Type { return c.Of }

// Type implements Expr.
func (c *Const) Type() sqltype.Type { return c.Of }

// Type implements Expr.
func (c *Cast) Type() sqltype.Type { return c.To }

// Type implements Expr.
func (c *Call) Type() sqltype.Type { return c.Returns }

// Type implements Expr.
func (c *Case) Type() sqltype.Type { return c.Else.Type() }

// Type implements Expr.
func (l *Let) Type() sqltype.Type {
	if l.Each {
		return sqltype.ArrayOf(l.Body.Type())
	}
	return l.Body.Type()
}

// Type implements Expr.
func (a *Aggregate) Type() sqltype.Type { return a.Returns }

// Type implements Expr.
func (s *Subquery) Type() sqltype.Type { return s.Returns }

// Predicate returns a call that yields a boolean.
func Predicate(name string, args ...Expr) *Call {
	return &Call{Func: name, Args: args, Returns: sqltype.Of(sqltype.Bool)}
}

// Conjuncts splits a condition at its ANDs. A nil condition has none.
func Conjuncts(condition Expr) []Expr {
	if condition == nil {
		return nil
	}
	call, ok := condition.(*Call)
	if !ok || call.Func != And {
		return []Expr{condition}
	}
	var conjuncts []Expr
	for _, arg := range call.Args {
		conjuncts = append(conjuncts, Conjuncts(arg)...)
	}
	return conjuncts
}

// AllOf joins conditions with AND. It returns nil for none.
func AllOf(conditions []Expr) Expr {
	switch len(conditions) {
	case 0:
		return nil
	case 1:
		return conditions[0]
	}
	return Predicate(And, conditions...)
}
