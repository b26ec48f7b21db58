package binder

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// queryLevel gathers what the expressions of one SELECT ask of it.
type queryLevel struct {
	windows              map[string]*plan.Window
	aggregated, windowed bool
	// set is the set-returning function of the select list.
	set *plan.TableFunction
}

func (b *Binder) selectLevel(stmt *pg.SelectStmt, outer *scope) (plan.Relation, error) {
	from, items, err := b.fromList(stmt.FromClause, outer)
	if err != nil {
		return nil, err
	}
	result, s := &plan.Select{From: from}, outer.nest(items...)
	level := &queryLevel{windows: map[string]*plan.Window{}}
	p := place{scope: s, clause: "SELECT", level: level, aggregates: true, windows: true, sets: true}
	if err := b.namedWindows(stmt.WindowClause, p); err != nil {
		return nil, err
	}
	if result.Outputs, err = b.selectList(stmt.TargetList, p); err != nil {
		return nil, err
	}
	if result.Where, err = b.condition(stmt.WhereClause, s, "WHERE"); err != nil {
		return nil, err
	}
	if result.Having, err = b.bindCondition(stmt.HavingClause, place{scope: s, clause: "HAVING", level: level, aggregates: true}, "HAVING"); err != nil {
		return nil, err
	}
	p.sets = false
	if result.OrderBy, err = b.orderBy(stmt.SortClause, result, p); err != nil {
		return nil, err
	}
	if result.GroupBy, err = b.groupBy(stmt.GroupClause, result, s); err != nil {
		return nil, err
	}
	if err := b.distinct(stmt.DistinctClause, result, p); err != nil {
		return nil, err
	}
	if err := b.limits(stmt, result, s); err != nil {
		return nil, err
	}
	result.Grouped = level.aggregated || len(stmt.GroupClause) > 0 || result.Having != nil
	if level.set != nil {
		return result, joinSet(result, level)
	}
	return result, b.checkGrouping(result, items)
}

// joinSet repeats each row for every value of the select list's set-returning function.
func joinSet(result *plan.Select, level *queryLevel) error {
	switch {
	case result.Grouped || level.windowed:
		return sqlerr.Unsupported("a set-returning function beside aggregates or window functions").WithHint("Call it in FROM.")
	case result.From == nil:
		result.From = level.set
	default:
		result.From = &plan.Join{Left: result.From, Right: level.set, Lateral: true}
	}
	return nil
}

// targets binds a list of outputs that allows no aggregates, such as RETURNING. Unknown outputs become text.
func (b *Binder) targets(nodes []*pg.Node, s *scope, clause string) ([]plan.Projection, error) {
	outputs, err := b.selectList(nodes, place{scope: s, clause: clause})
	for i := 0; i < len(outputs) && err == nil; i++ {
		err = b.typeOutput(&outputs[i])
	}
	return outputs, err
}

func (b *Binder) selectList(nodes []*pg.Node, p place) ([]plan.Projection, error) {
	var outputs []plan.Projection
	for _, node := range nodes {
		target := node.GetResTarget()
		columns, err := b.expand(target.Val, targetName(target), p)
		if err != nil {
			return nil, err
		}
		for _, column := range columns {
			outputs = append(outputs, b.project(column.name, column.expr))
		}
		if len(outputs) > maxOutputs {
			return nil, sqlerr.New(pgerrcode.TooManyColumns, "target lists can have at most %d entries", maxOutputs)
		}
	}
	return outputs, nil
}

// expand binds an item of a list: several columns if it ends in *, and otherwise one of the given name.
func (b *Binder) expand(node *pg.Node, name string, p place) ([]namedExpr, error) {
	if ref := node.GetColumnRef(); endsInStar(ref.GetFields()) {
		return b.star(ref, p.scope)
	}
	if path := node.GetAIndirection(); endsInStar(path.GetIndirection()) {
		row, err := b.indirection(path.Arg, path.Indirection[:len(path.Indirection)-1], p)
		if err != nil {
			return nil, err
		}
		if row.Type().Kind != sqltype.Struct {
			return nil, errorAt(locationOf(path.Arg), pgerrcode.WrongObjectType, "type %s is not composite", row.Type())
		}
		return fieldsOf(row), nil
	}
	expr, err := b.bind(node, p)
	return []namedExpr{{name, expr}}, err
}

func isOutput(result *plan.Select, expr plan.Expr) bool {
	return slices.ContainsFunc(result.Outputs, func(output plan.Projection) bool { return plan.Same(output.Expr, expr) })
}

func containsSame(exprs []plan.Expr, expr plan.Expr) bool {
	return slices.ContainsFunc(exprs, func(other plan.Expr) bool { return plan.Same(other, expr) })
}

func (b *Binder) distinct(nodes []*pg.Node, result *plan.Select, p place) (err error) {
	if len(nodes) == 0 {
		return nil
	}
	if nodes[0].GetNode() == nil {
		return b.distinctRows(result)
	}
	result.DistinctOn, err = mapAll(nodes, func(node *pg.Node) (plan.Expr, error) {
		key, err := b.outputOrExpr(node, result, p, "DISTINCT ON")
		if err != nil {
			return nil, err
		}
		return key, positioned(checkEquality(key.Type()), locationOf(node))
	})
	if err != nil {
		return err
	}
	var leading []plan.Expr
	for _, key := range result.OrderBy {
		if containsSame(result.DistinctOn, key.Expr) {
			leading = append(leading, key.Expr)
		} else if slices.ContainsFunc(result.DistinctOn, func(on plan.Expr) bool { return !containsSame(leading, on) }) {
			return errorAt(locationOf(nodes[0]), pgerrcode.InvalidColumnReference,
				"SELECT DISTINCT ON expressions must match initial ORDER BY expressions")
		}
	}
	return nil
}

func (b *Binder) distinctRows(result *plan.Select) error {
	result.Distinct = true
	for i := range result.Outputs {
		if err := b.typeOutput(&result.Outputs[i]); err != nil {
			return err
		}
		if err := checkEquality(result.Outputs[i].Column.Of); err != nil {
			return err
		}
	}
	for _, key := range result.OrderBy {
		if !isOutput(result, key.Expr) {
			return sqlerr.New(pgerrcode.InvalidColumnReference, "for SELECT DISTINCT, ORDER BY expressions must appear in select list")
		}
	}
	return nil
}

func (b *Binder) limits(stmt *pg.SelectStmt, result *plan.Select, s *scope) (err error) {
	if stmt.LimitOption == pg.LimitOption_LIMIT_OPTION_WITH_TIES {
		return sqlerr.Unsupported("FETCH ... WITH TIES").WithHint("Filter on rank() OVER (ORDER BY ...).")
	}
	if result.Offset, err = b.rowCount(stmt.LimitOffset, s, "OFFSET", pgerrcode.InvalidRowCountInResultOffsetClause); err != nil {
		return err
	}
	result.Limit, err = b.rowCount(stmt.LimitCount, s, "LIMIT", pgerrcode.InvalidRowCountInLimitClause)
	return err
}

// rowCount binds LIMIT or OFFSET. It returns nil for none and for NULL.
func (b *Binder) rowCount(node *pg.Node, s *scope, clause, negativeCode string) (plan.Expr, error) {
	if node == nil {
		return nil, nil
	}
	uses := s.uses
	count, err := b.expr(node, s, clause)
	if err != nil {
		return nil, err
	}
	if s.uses != uses {
		return nil, errorAt(locationOf(node), pgerrcode.InvalidColumnReference, "argument of %s must not contain variables", clause)
	}
	if count, err = b.argument(count, sqltype.Int8, clause); err != nil {
		return nil, positioned(err, locationOf(node))
	}
	if isNull(count) {
		return nil, nil
	}
	if n, ok := constantOf[int64](count); ok && n < 0 {
		return nil, sqlerr.New(negativeCode, "%s must not be negative", clause)
	}
	return count, nil
}
