package ast

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// References is what a parse tree names outside itself.
type References struct {
	// Tables holds every relation that is not a CTE in scope.
	Tables []*pg.RangeVar
	// Functions holds every function call in a FROM clause.
	Functions []*pg.RangeFunction
	// Columns says that some column is named.
	Columns bool
}

// ReferencesIn walks trees by reflection, so that no kind of node can hide a table from it.
func ReferencesIn(trees ...proto.Message) References {
	var found References
	for _, tree := range trees {
		found.walk(tree.ProtoReflect(), nil)
	}
	return found
}

func (r *References) walk(message protoreflect.Message, ctes []string) {
	switch node := message.Interface().(type) {
	case *pg.A_Const, *pg.LockingClause:
		return
	case *pg.ColumnRef:
		r.Columns = true
	case *pg.RangeVar:
		if node != nil && (node.GetSchemaname() != "" || !slices.Contains(ctes, node.GetRelname())) {
			r.Tables = append(r.Tables, node)
		}
		return
	case *pg.RangeFunction:
		r.Functions = append(r.Functions, node)
	case interface{ GetWithClause() *pg.WithClause }:
		if _, wrapper := node.(*pg.Node); !wrapper {
			ctes = r.walkWith(node.GetWithClause(), ctes)
		}
	}
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil || field.Name() == "with_clause":
		case field.IsList():
			for i := range value.List().Len() {
				r.walk(value.List().Get(i).Message(), ctes)
			}
		default:
			r.walk(value.Message(), ctes)
		}
		return true
	})
}

// walkWith returns the names in scope after a WITH clause. Each query sees those before it, or all if recursive.
func (r *References) walkWith(with *pg.WithClause, outer []string) []string {
	all := slices.Clone(outer)
	for _, node := range with.GetCtes() {
		all = append(all, node.GetCommonTableExpr().GetCtename())
	}
	for i, node := range with.GetCtes() {
		visible := all[:len(outer)+i]
		if with.GetRecursive() {
			visible = all
		}
		r.walk(node.ProtoReflect(), visible)
	}
	return all
}
