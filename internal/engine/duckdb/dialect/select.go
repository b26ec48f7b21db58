package dialect

import (
	"slices"

	"github.com/headgatedb/headgate/internal/plan"
)

// selectLevel prints a Select in layers, each of which computes columns for the next: groups, then
// windows, then outputs, then their order. So the engine never has to match one expression with another.
func (p *printer) selectLevel(s *plan.Select) string {
	rows := " FROM " + emptyRows(nil, 1)
	if s.From != nil {
		rows = " FROM " + p.from(s.From)
	}
	rows += p.where(s.Where)
	if s.Grouped {
		rows = p.groups(s, rows)
		rows += p.where(s.Having)
	}
	rows = p.windows(s, rows)
	var outputs bindings
	for _, output := range s.Outputs {
		outputs.add(columnName(output.Column), p.expr(output.Expr))
	}
	if !s.Distinct && len(s.DistinctOn) == 0 && len(s.OrderBy) == 0 {
		return "SELECT " + selectList(outputs.aliased()) + rows + p.limits(s)
	}
	keyOf := func(expr plan.Expr) string {
		i := slices.IndexFunc(s.Outputs, func(output plan.Projection) bool { return plan.Same(output.Expr, expr) })
		if i >= 0 {
			return p.columnKey(s.Outputs[i].Column)
		}
		return outputs.add(p.newName(), p.keyOf(expr))
	}
	order := each(s.OrderBy, func(key plan.SortKey) string { return keyOf(key.Expr) + direction(key) })
	distinct := ""
	switch {
	case len(s.DistinctOn) > 0:
		distinct = "DISTINCT ON (" + commas(each(s.DistinctOn, keyOf)) + ") "
	case s.Distinct && anyNeedsKey(s.Columns()):
		distinct = "DISTINCT ON (" + commas(each(s.Columns(), p.columnKey)) + ") "
	case s.Distinct:
		distinct = "DISTINCT "
	}
	return "SELECT " + distinct + namesOf(s) + " FROM (SELECT " + selectList(outputs.aliased()) + rows + ")" + clause("ORDER BY", order) + p.limits(s)
}

func (p *printer) where(condition plan.Expr) string {
	if condition == nil {
		return ""
	}
	return " WHERE " + p.expr(condition)
}

func (p *printer) limits(s *plan.Select) (sql string) {
	p.computed = nil
	if s.Limit != nil {
		sql += " LIMIT " + p.expr(s.Limit)
	}
	if s.Offset != nil {
		sql += " OFFSET " + p.expr(s.Offset)
	}
	return sql
}

// layer adds columns to rows.
func layer(rows string, columns *bindings) string {
	if len(columns.names) == 0 {
		return rows
	}
	return " FROM (SELECT *, " + commas(columns.aliased()) + rows + ")"
}

// aggregatesOf returns the different aggregate calls, or else the window calls, of a Select.
func aggregatesOf(s *plan.Select, windows bool) []*plan.Aggregate {
	var found []*plan.Aggregate
	for _, clause := range plan.Clauses(s) {
		plan.WalkExpr(*clause, func(expr plan.Expr) bool {
			aggregate, ok := expr.(*plan.Aggregate)
			if !ok || (aggregate.Over != nil) != windows {
				return true
			}
			if !slices.ContainsFunc(found, func(other *plan.Aggregate) bool { return plan.Same(other, aggregate) }) {
				found = append(found, aggregate)
			}
			return false
		})
	}
	return found
}

// groups returns one row for each group, with its keys and aggregates as columns.
func (p *printer) groups(s *plan.Select, rows string) string {
	stage := &aggregation{printer: p}
	var outputs bindings
	var results []computed
	for _, key := range s.GroupBy {
		name := p.expr(key)
		if column, _ := key.(*plan.Column); !yields(s.From, column) {
			name = stage.operands.add(p.newName(), name)
			results = append(results, computed{key, name})
		}
		if slices.Contains(outputs.names, name) {
			continue
		}
		stage.groupKeys = append(stage.groupKeys, p.key(name, key.Type()))
		if needsKey(key.Type()) {
			outputs.add(name, call("first", name))
		} else {
			outputs.add(name, name)
		}
	}
	// Without an aggregate or a key the engine would not make one group of all rows.
	outputs.add(p.newName(), "count(*)")
	for _, aggregate := range aggregatesOf(s, false) {
		results = append(results, computed{aggregate, outputs.add(p.newName(), stage.aggregate(aggregate))})
	}
	p.computed = results
	return " FROM (SELECT " + commas(outputs.aliased()) + stage.layers(rows) + clause("GROUP BY", stage.groupKeys) + ")"
}

// yields reports whether a column comes from a relation, be it one that push-down added to a scan.
func yields(relation plan.Relation, column *plan.Column) bool {
	switch r := relation.(type) {
	case nil:
		return false
	case *plan.Scan:
		return slices.Contains(r.Fields, column) || slices.Contains(r.ReadColumns(), column)
	case *plan.Join:
		return yields(r.Left, column) || yields(r.Right, column)
	}
	return slices.Contains(relation.Columns(), column)
}

// windows adds a column for each window call.
func (p *printer) windows(s *plan.Select, rows string) string {
	stage := &aggregation{printer: p}
	var outputs bindings
	for _, aggregate := range aggregatesOf(s, true) {
		name := outputs.add(p.newName(), stage.aggregate(aggregate))
		p.computed = append(p.computed, computed{aggregate, name})
	}
	return layer(stage.layers(rows), &outputs)
}
