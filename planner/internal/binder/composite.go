package binder

import (
	"fmt"
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func (b *Binder) rowExpr(row *pg.RowExpr, p place) (plan.Expr, error) {
	var fields []namedExpr
	for _, node := range row.Args {
		more, err := b.expand(node, "", p)
		if err != nil {
			return nil, err
		}
		for _, field := range more {
			fields = append(fields, namedExpr{fmt.Sprintf("f%d", len(fields)+1), field.expr})
		}
	}
	return b.rowOf(fields)
}

// rowOf builds a struct. A literal in it is text, until a comparison or an assignment says otherwise.
func (b *Binder) rowOf(fields []namedExpr) (plan.Expr, error) {
	if len(fields) == 0 {
		return nil, sqlerr.Unsupported("a row with no fields")
	}
	row := &plan.Call{Func: plan.Row, Returns: sqltype.Of(sqltype.Struct)}
	for _, field := range fields {
		value := field.expr
		if c, ok := value.(*plan.Const); ok && c.Of.Kind == sqltype.Unknown {
			value = constant(sqltype.Text, c.Value)
			b.retyped[value] = c
		}
		row.Args = append(row.Args, value)
		row.Returns.Fields = append(row.Returns.Fields, sqltype.Field{Name: field.name, Type: value.Type()})
	}
	return row, nil
}

func asRow(expr plan.Expr) (*plan.Call, bool) {
	call, ok := expr.(*plan.Call)
	return call, ok && call.Func == plan.Row
}

// untypedFields returns the fields of a row constructor as they were written.
func (b *Binder) untypedFields(row *plan.Call) []plan.Expr {
	fields := slices.Clone(row.Args)
	for i, field := range fields {
		if original := b.retyped[field]; original != nil {
			fields[i] = original
		}
	}
	return fields
}

// fieldsOf selects each field of a struct. The call "field" takes the field's position, counted from 1.
func fieldsOf(value plan.Expr) []namedExpr {
	var fields []namedExpr
	for i, field := range value.Type().Fields {
		args := []plan.Expr{value, constant(sqltype.Int4, int64(i+1))}
		fields = append(fields, namedExpr{field.Name, &plan.Call{Func: "field", Args: args, Returns: field.Type}})
	}
	return fields
}

// indirection binds an expression followed by subscripts and field names.
func (b *Binder) indirection(arg *pg.Node, steps []*pg.Node, p place) (plan.Expr, error) {
	value, err := b.bind(arg, p)
	for i := 0; i < len(steps) && err == nil; i++ {
		switch step := steps[i].GetNode().(type) {
		case *pg.Node_AIndices:
			value, err = b.subscript(value, step.AIndices, p)
		case *pg.Node_String_:
			value, err = selectField(value, step.String_.Sval)
		default:
			err = sqlerr.Unsupported(`row expansion via "*" in this place`)
		}
	}
	return value, positioned(err, locationOf(arg))
}

func selectField(value plan.Expr, name string) (plan.Expr, error) {
	if value.Type().Kind != sqltype.Struct {
		return nil, sqlerr.New(pgerrcode.WrongObjectType, "column notation .%s applied to type %s, which is not a composite type",
			name, typeLabel(value.Type()))
	}
	fields := fieldsOf(value)
	if i := slices.Index(namesOf(fields), name); i >= 0 {
		return fields[i].expr, nil
	}
	return nil, sqlerr.New(pgerrcode.UndefinedColumn, `could not identify column "%s" in record data type`, name).Suggest(name, namesOf(fields))
}

func (b *Binder) subscript(array plan.Expr, indices *pg.A_Indices, p place) (plan.Expr, error) {
	switch t := array.Type(); {
	case t.Kind == sqltype.JSONB:
		return nil, sqlerr.Unsupported("a subscript of jsonb").WithHint("Use ->.")
	case t.Kind != sqltype.Array:
		return nil, sqlerr.New(pgerrcode.DatatypeMismatch, "cannot subscript type %s because it does not support subscripting", typeLabel(t))
	}
	index := func(node *pg.Node, absent int64) (plan.Expr, error) {
		if node == nil {
			return constant(sqltype.Int4, absent), nil
		}
		value, err := b.bind(node, p)
		if err != nil {
			return nil, err
		}
		return b.argument(value, sqltype.Int4, "array subscript")
	}
	lower, err := index(indices.Lidx, 1)
	if err != nil {
		return nil, err
	}
	upper, err := index(indices.Uidx, 1<<31-1)
	if indices.IsSlice {
		return &plan.Call{Func: "slice", Args: []plan.Expr{array, lower, upper}, Returns: array.Type()}, err
	}
	return &plan.Call{Func: "element", Args: []plan.Expr{array, upper}, Returns: *array.Type().Elem}, err
}

// arrayExpr binds ARRAY[...]. A cast around it gives the type of its elements; otherwise that is nil.
func (b *Binder) arrayExpr(array *pg.A_ArrayExpr, elementType *sqltype.Type, p place) (plan.Expr, error) {
	elements, err := b.bindAll(array.Elements, p)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(elements, func(element plan.Expr) bool { return element.Type().Kind == sqltype.Array }) {
		return nil, multidimensional()
	}
	switch {
	case len(elements) == 0 && elementType == nil:
		return nil, sqlerr.New(pgerrcode.IndeterminateDatatype, "cannot determine type of empty array").
			WithHint("Explicitly cast to the desired type, for example ARRAY[]::integer[].")
	case len(elements) == 0:
		return &plan.Const{Value: []sqltype.Value{}, Of: sqltype.ArrayOf(*elementType)}, nil
	case elementType != nil:
		if elements, err = mapAll(elements, func(element plan.Expr) (plan.Expr, error) { return b.cast(element, *elementType) }); err != nil {
			return nil, err
		}
	}
	if elements, err = b.unify("ARRAY", elements); err != nil {
		return nil, err
	}
	t := sqltype.ArrayOf(elements[0].Type())
	if !allConstant(elements) {
		return &plan.Call{Func: "array", Args: elements, Returns: t}, nil
	}
	values := make([]sqltype.Value, len(elements))
	for i, element := range elements {
		values[i] = element.(*plan.Const).Value
	}
	return &plan.Const{Value: values, Of: t}, nil
}

func multidimensional() error { return sqlerr.Unsupported("an array of more than one dimension") }
