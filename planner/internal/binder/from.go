package binder

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// fromList binds a FROM clause. An empty one has a nil relation.
func (b *Binder) fromList(nodes []*pg.Node, outer *scope) (plan.Relation, []*rangeItem, error) {
	var relation plan.Relation
	var items []*rangeItem
	for _, node := range nodes {
		lateral := outer.nest(items...)
		next, nextItems, err := b.fromItem(node, outer, lateral)
		if err != nil {
			return nil, nil, err
		}
		if err := checkAliases(items, nextItems); err != nil {
			return nil, nil, err
		}
		if relation != nil {
			next = &plan.Join{Left: relation, Right: next, Lateral: lateral.uses > 0}
		}
		relation, items = next, append(items, nextItems...)
	}
	return relation, items, nil
}

// fromItem binds one item of a FROM clause. What is LATERAL in it sees lateral; the rest sees outer.
func (b *Binder) fromItem(node *pg.Node, outer, lateral *scope) (plan.Relation, []*rangeItem, error) {
	defer b.ascend()
	err := cmp.Or(b.descend(), b.countRelation())
	if err != nil {
		return nil, nil, err
	}
	var relation plan.Relation
	var item *rangeItem
	switch n := node.GetNode().(type) {
	case *pg.Node_JoinExpr:
		return b.join(n.JoinExpr, outer, lateral)
	case *pg.Node_RangeVar:
		relation, item, err = b.namedRelation(n.RangeVar, outer)
	case *pg.Node_RangeFunction:
		relation, item, err = b.rangeFunction(n.RangeFunction, lateral)
	case *pg.Node_RangeSubselect:
		if n.RangeSubselect.Lateral {
			outer = lateral
		}
		if relation, err = b.query(n.RangeSubselect.Subquery.GetSelectStmt(), outer); err == nil {
			item = newItem("", relation.Columns())
			err = item.rename(n.RangeSubselect.Alias)
		}
	default:
		err = sqlerr.Unsupported("%s", featureOf(node)).At(locationOf(node))
	}
	return relation, []*rangeItem{item}, err
}

func (b *Binder) namedRelation(name *pg.RangeVar, outer *scope) (plan.Relation, *rangeItem, error) {
	if table := b.env.Tables[name]; table != nil {
		scan := b.scan(table)
		item, err := tableItem(scan, name.Alias)
		return scan, item, err
	}
	for level := outer; level != nil && name.Schemaname == ""; level = level.parent {
		if table := level.ctes[name.Relname]; table != nil {
			ref, err := b.readCommonTable(table, name)
			if err != nil {
				return nil, nil, err
			}
			item := newItem(name.Relname, ref.Outputs)
			return ref, item, item.rename(name.Alias)
		}
	}
	written := strings.TrimLeft(name.Catalogname+"."+name.Schemaname+".", ".") + name.Relname
	return nil, nil, errorAt(name.Location, pgerrcode.UndefinedTable, `relation "%s" does not exist`, written)
}

// scan returns a scan of a table under new columns.
func (b *Binder) scan(table *plan.Table) *plan.Scan {
	scan := &plan.Scan{Table: table, Fields: make([]*plan.Column, len(table.Columns))}
	for i, column := range table.Columns {
		scan.Fields[i] = b.newColumn(column.Name, column.Type)
		scan.Fields[i].Origins = []plan.Origin{{Table: table, Index: i}}
	}
	return scan
}

// tableItem returns the range item of a scan, under an alias if that is not nil.
func tableItem(scan *plan.Scan, alias *pg.Alias) (*rangeItem, error) {
	item := newItem(scan.Table.Name.Table, scan.Fields)
	item.table = scan.Table
	return item, item.rename(alias)
}

func (b *Binder) rangeFunction(from *pg.RangeFunction, lateral *scope) (plan.Relation, *rangeItem, error) {
	if len(from.Functions) != 1 || len(from.Coldeflist) > 0 || from.IsRowsfrom {
		return nil, nil, sqlerr.Unsupported("ROWS FROM or a column definition list")
	}
	if table := b.env.RemoteQueries[from]; table != nil {
		if from.Ordinality {
			return nil, nil, sqlerr.Unsupported("remote_query() WITH ORDINALITY")
		}
		scan := b.scan(table)
		item := newItem("remote_query", scan.Fields)
		return scan, item, item.rename(from.Alias)
	}
	node := from.Functions[0].GetList().GetItems()[0]
	alias, _ := outputName(node)
	if from.Alias != nil {
		alias = from.Alias.Aliasname
	}
	relation, err := b.functionRows(node, alias, from.Ordinality, place{scope: lateral, clause: "functions in FROM"})
	if err != nil {
		return nil, nil, err
	}
	item := newItem(alias, relation.Columns())
	var columns []namedExpr
	for _, column := range item.columns {
		if column.expr.Type().Kind == sqltype.Struct {
			columns = append(columns, fieldsOf(column.expr)...)
		} else {
			columns = append(columns, column)
		}
	}
	item.columns = columns
	return relation, item, item.rename(from.Alias)
}

// functionRows returns the rows of a function in FROM. One that returns no set has one row.
func (b *Binder) functionRows(node *pg.Node, name string, ordinality bool, p place) (plan.Relation, error) {
	if call := node.GetFuncCall(); call != nil && setFunctions[builtinName(call.Funcname)] != nil {
		bindRows := b.tableFunction
		if len(call.Args) > 1 && slices.Equal(stringsOf(call.Funcname), []string{"unnest"}) {
			bindRows, name = b.unnestTogether, "unnest"
		}
		rows, err := bindRows(call, name, p)
		if err == nil && ordinality {
			rows.Outputs = append(rows.Outputs, b.newColumn("ordinality", sqltype.Of(sqltype.Int8)))
		}
		return rows, err
	}
	value, err := b.bindTyped(node, p)
	if err != nil {
		return nil, err
	}
	row := &plan.Select{Outputs: []plan.Projection{b.project(name, value)}}
	if ordinality {
		row.Outputs = append(row.Outputs, b.project("ordinality", constant(sqltype.Int8, int64(1))))
	}
	return row, nil
}

func (b *Binder) tableFunction(call *pg.FuncCall, name string, p place) (*plan.TableFunction, error) {
	if err := checkPlainCall(call); err != nil {
		return nil, err
	}
	args, err := b.bindAll(call.Args, p)
	if err != nil {
		return nil, err
	}
	value, err := b.callFunction(setFunctions, builtinName(call.Funcname), args)
	if err != nil {
		return nil, positioned(err, call.Location)
	}
	resolved := value.(*plan.Call)
	return &plan.TableFunction{Func: resolved.Func, Args: resolved.Args, Outputs: []*plan.Column{b.project(name, value).Column}}, nil
}

// unnestTogether binds unnest of several arrays, which yields a column for each.
func (b *Binder) unnestTogether(call *pg.FuncCall, name string, p place) (*plan.TableFunction, error) {
	together := &plan.TableFunction{Func: name}
	for _, array := range call.Args {
		rows, err := b.tableFunction(&pg.FuncCall{Funcname: call.Funcname, Args: []*pg.Node{array}, Location: call.Location}, name, p)
		if err != nil {
			return nil, err
		}
		together.Args, together.Outputs = append(together.Args, rows.Args...), append(together.Outputs, rows.Outputs...)
	}
	return together, checkPlainCall(call)
}
