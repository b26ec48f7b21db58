package binder

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

func (b *Binder) groupBy(nodes []*pg.Node, result *plan.Select, s *scope) ([]plan.Expr, error) {
	var keys []plan.Expr
	for _, node := range nodes {
		if node.GetGroupingSet().GetKind() == pg.GroupingSetKind_GROUPING_SET_EMPTY {
			continue
		}
		if row := node.GetRowExpr(); row.GetRowFormat() == pg.CoercionForm_COERCE_IMPLICIT_CAST {
			more, err := b.groupBy(row.Args, result, s)
			if err != nil {
				return nil, err
			}
			keys = append(keys, more...)
			continue
		}
		key, err := b.groupKey(node, result, place{scope: s, clause: "GROUP BY"})
		if err != nil {
			return nil, positioned(err, locationOf(node))
		}
		keys = append(keys, key)
	}
	return keys, nil
}

// groupKey binds an item of GROUP BY, where an input column comes before an output of the same name.
func (b *Binder) groupKey(node *pg.Node, result *plan.Select, p place) (key plan.Expr, err error) {
	if slices.Contains(namesOf(visibleColumns(p.scope.items)), bareNameOf(node)) {
		key, err = b.bind(node, p)
	} else {
		key, err = b.outputOrExpr(node, result, p, p.clause)
	}
	if err != nil {
		return nil, err
	}
	plan.WalkExpr(key, func(expr plan.Expr) bool {
		if aggregate, ok := expr.(*plan.Aggregate); ok {
			err = p.refuseAggregate(aggregate.Over != nil)
		}
		return err == nil
	})
	if err != nil {
		return nil, err
	}
	return key, checkEquality(key.Type())
}

// groupCheck finds the columns that a grouped query uses outside its aggregates and keys.
type groupCheck struct {
	*Binder
	result *plan.Select
	items  []*rangeItem
	inputs map[*plan.Column]bool
	err    error
}

func (b *Binder) checkGrouping(result *plan.Select, items []*rangeItem) error {
	if !result.Grouped || result.From == nil {
		return nil
	}
	check := &groupCheck{Binder: b, result: result, items: items, inputs: map[*plan.Column]bool{}}
	for _, column := range result.From.Columns() {
		check.inputs[column] = true
	}
	above := plan.Select{Having: result.Having, Outputs: result.Outputs, DistinctOn: result.DistinctOn, OrderBy: result.OrderBy}
	for _, clause := range plan.Clauses(&above) {
		plan.WalkExpr(*clause, check.visit)
	}
	return check.err
}

func (c *groupCheck) visit(expr plan.Expr) bool {
	if c.err != nil || containsSame(c.result.GroupBy, expr) {
		return false
	}
	switch e := expr.(type) {
	case *plan.Aggregate:
		return e.Over != nil
	case *plan.Column:
		c.column(e, `column "%s" must appear in the GROUP BY clause or be used in an aggregate function`)
	case *plan.Subquery:
		plan.Walk(e.Query, func(relation plan.Relation) {
			for _, clause := range plan.Clauses(relation) {
				plan.WalkExpr(*clause, c.visitInSubquery)
			}
		})
	}
	return true
}

func (c *groupCheck) visitInSubquery(expr plan.Expr) bool {
	if column, ok := expr.(*plan.Column); ok && !containsSame(c.result.GroupBy, column) {
		c.column(column, `subquery uses ungrouped column "%s" from outer query`)
	}
	return c.err == nil
}

// column accepts an ungrouped column only if its table's primary key is grouped, and then groups by it too.
func (c *groupCheck) column(column *plan.Column, complaint string) {
	if !c.inputs[column] {
		return
	}
	mention, ok := c.references[column]
	if !ok {
		mention = reference{column.Name, nowhere}
	}
	for _, item := range c.items {
		if item.alias == "" || !slices.ContainsFunc(item.columns, func(named namedExpr) bool { return named.expr == column }) {
			continue
		}
		if c.groupsKeyOf(item) {
			c.result.GroupBy = append(c.result.GroupBy, column)
			return
		}
		mention.name = item.alias + "." + mention.name
		break
	}
	c.err = sqlerr.New(pgerrcode.GroupingError, complaint, mention.name).At(mention.at)
}

func (c *groupCheck) groupsKeyOf(item *rangeItem) bool {
	return item.table != nil && len(item.table.Key) > 0 && !slices.ContainsFunc(item.table.Key, func(i int) bool {
		return !containsSame(c.result.GroupBy, item.columns[i].expr)
	})
}
