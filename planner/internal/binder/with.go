package binder

import (
	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// commonTable is an item of a WITH clause.
type commonTable struct {
	syntax *pg.CommonTableExpr
	cte    *plan.CTE
	// columns is set once they are known, which for a recursive query is after its first term.
	columns []*plan.Column
	started bool
	// selfReferences are the reads of it from within its own query.
	selfReferences []*plan.CTERef
	clause         *withClause
}

// withClause is a WITH clause being bound.
type withClause struct {
	scope     *scope
	recursive bool
	// ctes are in an order in which each refers only to itself and to those before it.
	ctes []*plan.CTE
}

// with binds a WITH clause, which may be nil, around the relation that body binds in its scope.
func (b *Binder) with(syntax *pg.WithClause, outer *scope, body func(*scope) (plan.Relation, error)) (plan.Relation, error) {
	if syntax == nil {
		return body(outer)
	}
	clause := &withClause{scope: &scope{parent: outer, ctes: map[string]*commonTable{}}, recursive: syntax.Recursive}
	tables := map[string]*commonTable{}
	for _, node := range syntax.Ctes {
		item := node.GetCommonTableExpr()
		if tables[item.Ctename] != nil {
			return nil, errorAt(item.Location, pgerrcode.DuplicateAlias, `WITH query name "%s" specified more than once`, item.Ctename)
		}
		b.lastID++
		tables[item.Ctename] = &commonTable{syntax: item, cte: &plan.CTE{ID: b.lastID}, clause: clause}
	}
	if syntax.Recursive {
		clause.scope.ctes = tables
	}
	for _, node := range syntax.Ctes {
		name := node.GetCommonTableExpr().Ctename
		if err := b.defineCommonTable(tables[name]); err != nil {
			return nil, err
		}
		clause.scope.ctes[name] = tables[name]
	}
	relation, err := body(clause.scope)
	if err != nil {
		return nil, err
	}
	return &plan.With{CTEs: clause.ctes, Body: relation}, nil
}

func (b *Binder) defineCommonTable(table *commonTable) (err error) {
	if table.started {
		return nil
	}
	table.started = true
	syntax, stmt := table.syntax, table.syntax.Ctequery.GetSelectStmt()
	switch {
	case stmt == nil:
		return sqlerr.Unsupported("a data-modifying statement in WITH").At(syntax.Location)
	case syntax.SearchClause != nil || syntax.CycleClause != nil:
		return sqlerr.Unsupported("SEARCH or CYCLE").At(syntax.Location)
	}
	var query plan.Relation
	if table.clause.recursive && stmt.Op == pg.SetOperation_SETOP_UNION && stmt.WithClause == nil && !hasOrderOrLimit(stmt) {
		query, err = b.recursiveUnion(table, stmt)
	} else {
		query, err = b.query(stmt, table.clause.scope)
	}
	if err != nil {
		return err
	}
	table.cte.Query, table.columns = query, query.Columns()
	if len(syntax.Aliascolnames) > len(table.columns) {
		return errorAt(syntax.Location, pgerrcode.InvalidColumnReference,
			`WITH query "%s" has %d columns available but %d columns specified`, syntax.Ctename, len(table.columns), len(syntax.Aliascolnames))
	}
	table.clause.ctes = append(table.clause.ctes, table.cte)
	return nil
}

func (b *Binder) readCommonTable(table *commonTable, name *pg.RangeVar) (*plan.CTERef, error) {
	if err := b.defineCommonTable(table); err != nil {
		return nil, err
	}
	ref := &plan.CTERef{CTE: table.cte}
	if table.cte.Query == nil {
		if table.columns == nil {
			return nil, errorAt(name.Location, pgerrcode.InvalidRecursion,
				`recursive query "%s" does not have the form non-recursive-term UNION [ALL] recursive-term`, name.Relname)
		}
		if table.selfReferences = append(table.selfReferences, ref); len(table.selfReferences) > 1 {
			return nil, errorAt(name.Location, pgerrcode.InvalidRecursion,
				`recursive reference to query "%s" must not appear more than once`, name.Relname)
		}
	}
	aliases := stringsOf(table.syntax.Aliascolnames)
	for i, column := range table.columns {
		output := b.project(column.Name, column).Column
		if i < len(aliases) {
			output.Name = aliases[i]
		}
		ref.Outputs = append(ref.Outputs, output)
	}
	return ref, nil
}

// recursiveUnion binds a UNION whose second term may read the table that it defines.
func (b *Binder) recursiveUnion(table *commonTable, stmt *pg.SelectStmt) (plan.Relation, error) {
	first, err := b.query(stmt.Larg, table.clause.scope)
	if err != nil {
		return nil, err
	}
	for _, column := range first.Columns() {
		output := b.project(column.Name, column).Column
		if output.Of.Form != sqltype.Declared || output.Of.Kind == sqltype.Array {
			// The scale of later rows is not known yet.
			output.Of = baseType(output.Of)
		}
		table.columns = append(table.columns, output)
	}
	second, err := b.untypedQuery(stmt.Rarg, table.clause.scope)
	if err != nil {
		return nil, err
	}
	if len(table.selfReferences) == 0 {
		return b.combine(stmt, first, second)
	}
	if err := checkRecursion(table, second, ""); err != nil {
		return nil, err
	}
	if len(second.Columns()) != len(table.columns) {
		return nil, sqlerr.New(pgerrcode.SyntaxError, "each UNION query must have the same number of columns")
	}
	union := &plan.SetOp{Op: "UNION", All: stmt.All, Outputs: table.columns}
	fit := func(i int, value plan.Expr) (plan.Expr, error) { return b.fitRecursion(table, i, value) }
	if union.Left, err = b.mapOutputs(first, fit); err != nil {
		return nil, err
	}
	if union.Right, err = b.mapOutputs(second, fit); err != nil {
		return nil, err
	}
	table.cte.Recursive = true
	spreadOrigins(table.columns, union.Right.Columns(), table.selfReferences[0].Outputs)
	return union, nil
}

// fitRecursion converts an output of either term to the type that the first term fixed.
func (b *Binder) fitRecursion(table *commonTable, i int, value plan.Expr) (plan.Expr, error) {
	want, got := table.columns[i].Of, value.Type()
	common, err := commonKind("UNION", []sqltype.Type{want, got})
	if err != nil {
		return nil, err
	}
	if !common.Equal(baseType(want)) || (!want.Equal(baseType(want)) && !want.Equal(got)) {
		return nil, errorAt(table.syntax.Location, pgerrcode.DatatypeMismatch,
			`recursive query "%s" column %d has type %s in non-recursive term but type %s overall`, table.syntax.Ctename, i+1, want, common).
			WithHint("Cast the output of the non-recursive term to the correct type.")
	}
	return b.convert(value, want, false)
}

// spreadOrigins gives each column of a recursive query every origin of both terms, since a value
// may move to another column at each step.
func spreadOrigins(outputs, second, reads []*plan.Column) {
	var all []plan.Origin
	for i := range outputs {
		all = mergeOrigins(mergeOrigins(all, outputs[i].Origins), second[i].Origins)
	}
	for i := range outputs {
		outputs[i].Origins, reads[i].Origins = all, all
	}
}

// checkRecursion refuses a recursive reference where its meaning would depend on how the query is run.
// Within names the enclosing construct that forbids one.
func checkRecursion(table *commonTable, relation plan.Relation, within string) error {
	self := table.selfReferences[0]
	if relation == self && within != "" {
		return errorAt(table.syntax.Location, pgerrcode.InvalidRecursion,
			`recursive reference to query "%s" must not appear within %s`, table.syntax.Ctename, within)
	}
	for i, input := range plan.Inputs(relation) {
		inner := within
		switch r := relation.(type) {
		case *plan.Join:
			if r.Kind == plan.FullJoin || (r.Kind == plan.LeftJoin && i == 1) || (r.Kind == plan.RightJoin && i == 0) {
				inner = "an outer join"
			}
		case *plan.SetOp:
			if r.Op != "UNION" && (r.All || (r.Op == "EXCEPT" && i == 1)) {
				inner = r.Op
			}
		case *plan.Select:
			if r.Grouped && len(r.GroupBy) == 0 {
				inner = "an aggregate"
			}
		}
		if err := checkRecursion(table, input, inner); err != nil {
			return err
		}
	}
	var err error
	for _, clause := range plan.Clauses(relation) {
		plan.WalkExpr(*clause, func(expr plan.Expr) bool {
			if subquery, ok := expr.(*plan.Subquery); ok && err == nil {
				err = checkRecursion(table, subquery.Query, "a subquery")
			}
			return err == nil
		})
	}
	return err
}
