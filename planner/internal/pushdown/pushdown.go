// Package pushdown moves work towards the tables: it narrows scans to the columns in use, hands
// sources the filters and limits that they compute exactly, and finds loads that need no engine.
package pushdown

import "github.com/headgatedb/headgate/internal/plan"

// Evaluates reports whether a scan's source computes an expression exactly as the engine would.
type Evaluates func(scan *plan.Scan, expr plan.Expr) bool

// Optimiser rewrites the trees of one statement in place.
type Optimiser struct {
	Evaluates Evaluates
	// NewColumn returns a column for an expression, with an id that is new in the statement.
	NewColumn func(name string, expr plan.Expr) *plan.Column
}

// Query prepares a tree for the engine.
func (o Optimiser) Query(root plan.Relation) *plan.Reads {
	reads := o.pushFilters(root)
	o.finish(reads)
	return reads
}

// Load is Query for rows that go into a table, which may come straight from a source.
func (o Optimiser) Load(root plan.Relation) *plan.Reads {
	reads := o.pushFilters(root)
	if reads.Direct = o.directScan(reads.Root); reads.Direct == nil {
		o.finish(reads)
	}
	return reads
}

func (o Optimiser) pushFilters(root plan.Relation) *plan.Reads {
	root = inlineCTEs(root)
	reads := &plan.Reads{Root: root, Pending: map[*plan.Scan][]plan.Expr{}}
	filters := filterPusher{Optimiser: o, reads: reads}
	plan.Walk(root, filters.visit)
	plan.Walk(root, pushLimit)
	return reads
}

func (o Optimiser) finish(reads *plan.Reads) {
	plan.Walk(reads.Root, o.pushConversions)
	narrow(reads.Root)
}

// sourceEvaluates asks of a remote query only the conversions that make its values readable.
func (o Optimiser) sourceEvaluates(scan *plan.Scan, expr plan.Expr) bool {
	asked := scan.Table.Kind == plan.SourceTable || (scan.Table.Kind == plan.RemoteQuery && convertedColumn(expr) != nil)
	return asked && o.Evaluates(scan, expr)
}

// pushLimit lets a source stop early when nothing stands between its rows and a LIMIT.
func pushLimit(relation plan.Relation) {
	query, ok := relation.(*plan.Select)
	if !ok || query.Limit == nil || !keepsEveryRow(query) {
		return
	}
	scan := scanBehind(query.From)
	if scan == nil || scan.Table.Kind != plan.SourceTable {
		return
	}
	limit, limited := constantCount(query.Limit)
	offset, known := constantCount(query.Offset)
	if needed := limit + offset; limited && (known || query.Offset == nil) && needed >= 0 {
		scan.Limit = &needed
	}
}

// scanBehind returns the scan whose rows a relation passes on one for one, or nil.
func scanBehind(relation plan.Relation) *plan.Scan {
	if query, ok := relation.(*plan.Select); ok && keepsEveryRow(query) && query.Limit == nil && query.Offset == nil {
		return scanBehind(query.From)
	}
	scan, _ := relation.(*plan.Scan)
	return scan
}

// keepsEveryRow reports whether a query, up to its LIMIT and OFFSET, yields its input rows as they come.
func keepsEveryRow(query *plan.Select) bool {
	return rowByRow(query) && query.Where == nil && len(query.OrderBy) == 0
}

func constantCount(expr plan.Expr) (int64, bool) {
	constant, ok := expr.(*plan.Const)
	if !ok {
		return 0, false
	}
	count, ok := constant.Value.(int64)
	return count, ok && count >= 0
}

// rowByRow reports whether each of a query's rows comes from one input row alone.
func rowByRow(query *plan.Select) bool {
	if query.Grouped || query.Distinct || len(query.DistinctOn) > 0 {
		return false
	}
	for _, clause := range plan.Clauses(query) {
		if contains(*clause, func(expr plan.Expr) bool { _, ok := expr.(*plan.Aggregate); return ok }) {
			return false
		}
	}
	return true
}

// contains reports whether any node of an expression, outside its subqueries, matches.
func contains(expr plan.Expr, match func(plan.Expr) bool) bool {
	found := false
	plan.WalkExpr(expr, func(node plan.Expr) bool {
		found = found || match(node)
		return !found
	})
	return found
}
