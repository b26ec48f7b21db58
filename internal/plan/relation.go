package plan

// Relation is a set of rows. Each relation stands once in a tree.
type Relation interface {
	Columns() []*Column
}

// Scan reads a table. The binder sets Table, Fields and RowID; push-down sets the rest.
type Scan struct {
	Table *Table
	// Fields holds a column for each of the table's, in order.
	Fields []*Column
	// RowID, where a statement changes the table, is a bigint that tells its rows apart.
	RowID *Column

	// Reads is what the statement needs of each row: fields, and for a source also expressions over them.
	Reads []Projection
	// Filter is over Fields. A source applies it exactly. For a lake table it only prunes files,
	// and the condition also stays above the scan.
	Filter Expr
	// Limit is the most rows that are needed after Filter, or nil.
	Limit *int64
}

// Projection computes one output.
type Projection struct {
	Column *Column
	Expr   Expr
}

// Select is one level of a query. From is nil without a FROM clause. Its clauses are expressions
// over From's columns, never over its own outputs.
type Select struct {
	From  Relation
	Where Expr
	// Grouped says that rows are aggregated, by GroupBy or all into one.
	Grouped    bool
	GroupBy    []Expr
	Having     Expr
	Outputs    []Projection
	Distinct   bool
	DistinctOn []Expr
	OrderBy    []SortKey
	// Limit and Offset are bigints, or nil.
	Limit, Offset Expr
}

// JoinKind says which unmatched rows a Join keeps.
type JoinKind uint8

// The kinds of join.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
)

// Join pairs rows. A nil On pairs all of them. Lateral says that Right refers to columns of Left.
type Join struct {
	Kind        JoinKind
	Left, Right Relation
	On          Expr
	Lateral     bool
}

// SetOp combines two relations whose columns already have the types of Outputs.
type SetOp struct {
	Op          string // UNION, INTERSECT or EXCEPT
	All         bool
	Left, Right Relation
	Outputs     []*Column
}

// Values is a list of rows whose expressions already have the types of Outputs.
type Values struct {
	Rows    [][]Expr
	Outputs []*Column
}

// With gives Body its common table expressions.
type With struct {
	CTEs []*CTE
	Body Relation
}

// CTE is a named query. A recursive one is a UNION whose right side refers to it.
type CTE struct {
	ID        int
	Query     Relation
	Recursive bool
}

// CTERef reads a CTE under columns of its own.
type CTERef struct {
	CTE     *CTE
	Outputs []*Column
}

// TableFunction is a set-returning function of the planner's table in a FROM clause.
type TableFunction struct {
	Func    string
	Args    []Expr
	Outputs []*Column
}

// Columns implements Relation.
func (s *Scan) Columns() []*Column { return s.Fields }

// Columns implements Relation.
func (s *Select) Columns() []*Column {
	columns := make([]*Column, len(s.Outputs))
	for i, output := range s.Outputs {
		columns[i] = output.Column
	}
	return columns
}

// Columns implements Relation.
func (j *Join) Columns() []*Column {
	return append(append([]*Column(nil), j.Left.Columns()...), j.Right.Columns()...)
}

// Columns implements Relation.
func (s *SetOp) Columns() []*Column { return s.Outputs }

// Columns implements Relation.
func (v *Values) Columns() []*Column { return v.Outputs }

// Columns implements Relation.
func (w *With) Columns() []*Column { return w.Body.Columns() }

// Columns implements Relation.
func (r *CTERef) Columns() []*Column { return r.Outputs }

// Columns implements Relation.
func (f *TableFunction) Columns() []*Column { return f.Outputs }
