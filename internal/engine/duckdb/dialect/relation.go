package dialect

import (
	"fmt"
	"strconv"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// selectList prints items, or a filler where there are none, which the engine does not allow.
func selectList(items []string) string {
	if len(items) == 0 {
		return "true AS filler"
	}
	return commas(items)
}

func namesOf(relation plan.Relation) string { return selectList(each(relation.Columns(), columnName)) }

// emptyRows prints so many rows of NULLs.
func emptyRows(columns []*plan.Column, count int) string {
	nulls := each(columns, func(column *plan.Column) string { return as("NULL", column.Of) + " AS " + columnName(column) })
	return "(SELECT " + selectList(nulls) + " FROM range(" + strconv.Itoa(count) + "))"
}

// query prints a relation as a statement whose columns are the relation's, in order.
func (p *printer) query(relation plan.Relation) string {
	outer := p.computed
	p.computed = nil
	defer func() { p.computed = outer }()
	switch r := relation.(type) {
	case *plan.Select:
		return p.selectLevel(r)
	case *plan.With:
		ctes := each(r.CTEs, p.cte)
		return "WITH RECURSIVE " + commas(ctes) + " SELECT " + namesOf(r) + " FROM " + p.from(r.Body)
	}
	return "SELECT " + namesOf(relation) + " FROM " + p.from(relation)
}

// from prints a relation as an item of a FROM clause, in which its columns go by their names.
func (p *printer) from(relation plan.Relation) string {
	if input, ok := p.inputs[relation]; ok {
		return p.input(relation, input)
	}
	switch r := relation.(type) {
	case *plan.Select, *plan.With:
		return "(" + p.query(r) + ")"
	case *plan.Join:
		return p.join(r)
	case *plan.Values:
		return p.values(r)
	case *plan.SetOp:
		return p.renamed("("+p.setOperation(r)+")", r.Outputs)
	case *plan.CTERef:
		return p.renamed(cteName(r.CTE), r.Outputs)
	case *plan.TableFunction:
		return p.tableFunction(r)
	}
	return p.fail(fmt.Errorf("no rows were supplied for a %T", relation))
}

// renamed gives the columns of an item of FROM new names, by position.
func (p *printer) renamed(item string, columns []*plan.Column) string {
	if len(columns) == 0 {
		return item + " AS " + p.newName()
	}
	return item + " AS " + call(p.newName(), each(columns, columnName)...)
}

var joinKeywords = map[plan.JoinKind]string{
	plan.InnerJoin: " JOIN ", plan.LeftJoin: " LEFT JOIN ", plan.RightJoin: " RIGHT JOIN ", plan.FullJoin: " FULL JOIN ",
}

// join needs no LATERAL: the engine finds out by itself that the right side refers to the left.
func (p *printer) join(join *plan.Join) string {
	left, right, on := p.from(join.Left), p.from(join.Right), "true"
	if join.On == nil && join.Kind == plan.InnerJoin {
		return "(" + left + " CROSS JOIN " + right + ")"
	}
	if join.On != nil {
		on = p.expr(join.On)
	}
	return "(" + left + joinKeywords[join.Kind] + right + " ON " + on + ")"
}

func cteName(cte *plan.CTE) string { return "t" + strconv.Itoa(cte.ID) }

func (p *printer) cte(cte *plan.CTE) string {
	union, ok := cte.Query.(*plan.SetOp)
	if !cte.Recursive || !ok {
		return cteName(cte) + " AS (" + p.query(cte.Query) + ")"
	}
	if !union.All && anyNeedsKey(union.Outputs) {
		p.fail(sqlerr.Unsupported("a recursive UNION over numeric, interval, char or jsonb").WithHint("Use UNION ALL, or numeric(p,s)."))
	}
	return cteName(cte) + " AS (" + p.plainSetOperation(union) + ")"
}

// unnestTogether zips arrays as the engine does those of one select list: the shorter ones end in NULLs.
func (p *printer) unnestTogether(f *plan.TableFunction) string {
	var arrays, outputs bindings
	for i, array := range p.exprs(f.Args) {
		outputs.add(columnName(f.Outputs[i]), call("unnest", arrays.add(p.newName(), array)))
	}
	if len(f.Outputs) > len(f.Args) {
		longest := call("greatest", each(arrays.names, func(array string) string { return call("len", array) })...)
		outputs.add(columnName(f.Outputs[len(f.Args)]), call("unnest", call("generate_series", "1", longest)))
	}
	return "(SELECT " + commas(outputs.aliased()) + " FROM (SELECT " + commas(arrays.aliased()) + "))"
}

func (p *printer) tableFunction(f *plan.TableFunction) string {
	if f.Func == "unnest" && len(f.Args) > 1 {
		return p.unnestTogether(f)
	}
	args, value := p.exprs(f.Args), f.Outputs[0]
	element, position := p.newName(), p.newName()
	rows, result := call("unnest", args[0]), element
	if f.Func == "generate_series" {
		step := p.let(args[2], func(step string) string {
			return refusing(step+" = "+step+" - "+step, pgerrcode.InvalidParameterValue, "step size cannot equal zero", step)
		})
		if value.Of.Kind == sqltype.TimestampTZ {
			if p.zone != "UTC" {
				p.fail(sqlerr.Unsupported("generate_series of timestamptz outside UTC").WithHint("Cast its bounds to timestamp."))
			}
			args, result = []string{inUTC(args[0]), inUTC(args[1])}, inUTC(element)
		}
		rows = call("generate_series", args[0], args[1], step)
	}
	outputs := []string{as(result, value.Of) + " AS " + columnName(value)}
	if len(f.Outputs) == 1 {
		return "(SELECT " + outputs[0] + " FROM " + rows + " AS " + call(p.newName(), element) + ")"
	}
	outputs = append(outputs, position+" AS "+columnName(f.Outputs[1]))
	return "(SELECT " + commas(outputs) + " FROM " + rows + " WITH ORDINALITY AS " + call(p.newName(), element, position) + ")"
}
