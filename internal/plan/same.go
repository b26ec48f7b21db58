package plan

import (
	"math"
	"reflect"
	"slices"
)

// Same reports whether two expressions are written alike, as GROUP BY and DISTINCT match them.
// A subquery is the same only as itself.
func Same(a, b Expr) bool { return same(a, b, nil) }

// same takes the names of the enclosing Lets of a, each with its counterpart in b.
func same(a, b Expr, names [][2]Expr) bool {
	if a == b || slices.Contains(names, [2]Expr{a, b}) {
		return true
	}
	if !sameNode(a, b) {
		return false
	}
	if let, ok := a.(*Let); ok {
		names = append(slices.Clip(names), [2]Expr{let.Name, b.(*Let).Name})
	}
	return slices.EqualFunc(Operands(a), Operands(b), func(x, y *Expr) bool { return same(*x, *y, names) })
}

// sameNode compares all but the operands.
func sameNode(a, b Expr) bool {
	switch x := a.(type) {
	case *Const:
		y, ok := b.(*Const)
		return ok && x.Of.Equal(y.Of) && sameValue(x.Value, y.Value)
	case *Cast:
		y, ok := b.(*Cast)
		return ok && x.To.Equal(y.To) && x.Assignment == y.Assignment
	case *Call:
		y, ok := b.(*Call)
		return ok && x.Func == y.Func && x.Returns.Equal(y.Returns)
	case *Case:
		_, ok := b.(*Case)
		return ok
	case *Let:
		y, ok := b.(*Let)
		return ok && x.Each == y.Each
	case *Aggregate:
		y, ok := b.(*Aggregate)
		return ok && x.Func == y.Func && x.Distinct == y.Distinct && len(x.Args) == len(y.Args) &&
			sameDirections(x.OrderBy, y.OrderBy) && sameWindow(x.Over, y.Over)
	}
	return false
}

func sameValue(a, b any) bool {
	if x, ok := a.(float64); ok {
		y, ok := b.(float64)
		return ok && math.Float64bits(x) == math.Float64bits(y)
	}
	return reflect.DeepEqual(a, b)
}

func sameDirections(a, b []SortKey) bool {
	return slices.EqualFunc(a, b, func(x, y SortKey) bool {
		return x.Descending == y.Descending && x.NullsFirst == y.NullsFirst
	})
}

func sameWindow(a, b *Window) bool {
	if a == nil || b == nil {
		return a == b
	}
	if len(a.PartitionBy) != len(b.PartitionBy) || !sameDirections(a.OrderBy, b.OrderBy) {
		return false
	}
	x, y := a.Frame, b.Frame
	if x == nil || y == nil {
		return x == y
	}
	return x.Mode == y.Mode && x.Start.Kind == y.Start.Kind && x.End.Kind == y.End.Kind && x.Exclude == y.Exclude
}
