package binder

import (
	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const (
	matched    = pg.MergeMatchKind_MERGE_WHEN_MATCHED
	onlyTarget = pg.MergeMatchKind_MERGE_WHEN_NOT_MATCHED_BY_SOURCE
	onlySource = pg.MergeMatchKind_MERGE_WHEN_NOT_MATCHED_BY_TARGET
)

// merger binds the WHEN clauses of a MERGE.
type merger struct {
	*writer
	outer  *scope
	target *rangeItem
	source []*rangeItem
	// present is true in the joined rows that have a source row.
	present *plan.Column
}

// Merge binds MERGE. Star marks the WHEN clauses written as UPDATE SET * or INSERT *.
func (b *Binder) Merge(stmt *pg.MergeStmt, star map[int]bool) (*plan.Write, error) {
	return b.bindWrite(stmt.Relation, stmt.WithClause, func(w *writer, outer *scope) (plan.Relation, error) {
		w.IsMerge = true
		m := &merger{writer: w, outer: outer}
		join, err := m.join(stmt)
		if err != nil {
			return nil, err
		}
		var branches []branch
		acts, finished := map[pg.MergeMatchKind]bool{}, map[pg.MergeMatchKind]bool{}
		for i, node := range stmt.MergeWhenClauses {
			clause := node.GetMergeWhenClause()
			if finished[clause.MatchKind] {
				return nil, sqlerr.New(pgerrcode.SyntaxError, "unreachable WHEN clause specified after unconditional WHEN clause").
					WithHint("Put the clause without AND last among those of its kind.")
			}
			next, err := m.whenBranch(clause, star[i])
			if err != nil {
				return nil, err
			}
			if clause.MatchKind == onlyTarget && next.action == plan.DeleteRow && clause.Condition == nil {
				w.DeletesUnmatched = join.Right
			}
			branches = append(branches, next)
			finished[clause.MatchKind], acts[clause.MatchKind] = clause.Condition == nil, acts[clause.MatchKind] || next.action != 0
		}
		join.Kind, w.InsertsNewKeys = mergeJoinKind(acts[onlyTarget], acts[onlySource]), w.insertsOnlyNewKeys(join.On, branches)
		return w.applyBranches(&plan.Select{From: join}, branches, stmt.ReturningList, m.source, outer)
	})
}

func mergeJoinKind(keepTarget, keepSource bool) plan.JoinKind {
	switch {
	case keepTarget && keepSource:
		return plan.FullJoin
	case keepTarget:
		return plan.LeftJoin
	case keepSource:
		return plan.RightJoin
	}
	return plan.InnerJoin
}

func (m *merger) join(stmt *pg.MergeStmt) (_ *plan.Join, err error) {
	if m.target, err = m.scanTarget(); err != nil {
		return nil, err
	}
	source, items, err := m.fromList([]*pg.Node{stmt.SourceRelation}, m.outer)
	if err != nil {
		return nil, err
	}
	if err := checkAliases([]*rangeItem{m.target}, items); err != nil {
		return nil, err
	}
	present := m.project("present", constant(sqltype.Bool, true))
	m.source, m.present = items, present.Column
	join := &plan.Join{Left: m.Scan, Right: &plan.Select{From: source, Outputs: append(plan.Through(source.Columns()...), present)}}
	both, _ := m.side(matched)
	join.On, err = m.condition(stmt.JoinCondition, both, "JOIN conditions")
	return join, err
}

// side returns what a kind of WHEN clause can name, and the test for its rows.
func (m *merger) side(kind pg.MergeMatchKind) (*scope, plan.Expr) {
	switch kind {
	case onlyTarget:
		return m.outer.nest(m.target), plan.Predicate(plan.IsNull, m.present)
	case onlySource:
		return m.outer.nest(m.source...), plan.Predicate(plan.IsNull, m.Scan.RowID)
	}
	return m.outer.nest(append([]*rangeItem{m.target}, m.source...)...),
		plan.Predicate(plan.And, plan.Predicate(plan.IsNotNull, m.Scan.RowID), plan.Predicate(plan.IsNotNull, m.present))
}

func (m *merger) whenBranch(clause *pg.MergeWhenClause, star bool) (next branch, err error) {
	s, applies := m.side(clause.MatchKind)
	switch {
	case star && clause.MatchKind == onlyTarget:
		err = sqlerr.New(pgerrcode.SyntaxError, "UPDATE SET * needs a source row").WithHint("In WHEN NOT MATCHED BY SOURCE, name the columns to set.")
	case star:
		next, err = m.starBranch(clause.CommandType)
	case clause.CommandType == pg.CmdType_CMD_UPDATE:
		next, err = m.updateBranch(clause.TargetList, nil, s)
	case clause.CommandType == pg.CmdType_CMD_INSERT:
		next, err = m.insertBranch(clause, s)
	case clause.CommandType == pg.CmdType_CMD_DELETE:
		next.action = plan.DeleteRow
	}
	if next.when = applies; err != nil || clause.Condition == nil {
		return next, err
	}
	condition, err := m.condition(clause.Condition, s, "MERGE WHEN conditions")
	// CASE and not AND, so that the condition cannot fail on rows of another kind.
	next.when = &plan.Case{Whens: []plan.When{{Condition: applies, Result: condition}}, Else: constant(sqltype.Bool, false)}
	return next, err
}

func (m *merger) insertBranch(clause *pg.MergeWhenClause, s *scope) (branch, error) {
	indexes, err := m.insertColumns(clause.TargetList, len(clause.Values))
	if err != nil {
		return branch{}, err
	}
	values := make([]plan.Expr, len(m.Target.Columns))
	for i, item := range clause.Values {
		if values[indexes[i]], err = m.value(item, indexes[i], s, "VALUES"); err != nil {
			return branch{}, err
		}
	}
	values, err = m.fillDefaults(values)
	return branch{action: plan.InsertRow, values: values}, err
}

// starBranch takes each of the table's columns from the source's column of the same name.
// Nobody asked for a conversion, so the values must arrive unchanged.
func (m *merger) starBranch(command pg.CmdType) (branch, error) {
	next := branch{action: plan.UpdateRow, unchanged: true}
	if command == pg.CmdType_CMD_INSERT {
		next.action = plan.InsertRow
	}
	for i, column := range m.Target.Columns {
		value, err := m.findColumn(m.source, column.Name, false, nowhere)
		if err != nil {
			return next, err
		}
		if value == nil {
			return next, sqlerr.New(pgerrcode.UndefinedColumn, `the source of MERGE has no column "%s" for *`, column.Name).
				WithHint("Add it to the source, or name the columns in place of *.").Suggest(column.Name, namesOf(visibleColumns(m.source)))
		}
		if value, err = m.store(value, i); err != nil {
			return next, err
		}
		next.values = append(next.values, value)
	}
	return next, nil
}

var mergeActionNames = map[plan.Action]string{plan.InsertRow: "INSERT", plan.UpdateRow: "UPDATE", plan.DeleteRow: "DELETE"}

// mergeActionItem turns each merge_action() of a RETURNING list into a reference to the column of
// the item that it returns. No statement can spell that item's name.
func mergeActionItem(returning []*pg.Node, number *plan.Column, branches []branch) *rangeItem {
	const alias, name = "\x00", "merge_action"
	// The visitor returns no error.
	_ = protorange.Range((&pg.List{Items: returning}).ProtoReflect(), func(path protopath.Values) error {
		if message, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
			if node, ok := message.Interface().(*pg.Node); ok && node.GetMergeSupportFunc() != nil {
				node.Node = pg.MakeColumnRefNode([]*pg.Node{pg.MakeStrNode(alias), pg.MakeStrNode(name)}, node.GetMergeSupportFunc().Location).Node
			}
		}
		return nil
	})
	action := byBranch(number, branches, func(taken branch) plan.Expr { return constant(sqltype.Text, mergeActionNames[taken.action]) })
	return &rangeItem{alias: alias, qualifiedOnly: true, columns: []namedExpr{{name, action}}}
}
