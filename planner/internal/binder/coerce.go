package binder

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// convert returns an expression of exactly the type to. The caller has checked that the cast exists.
func (b *Binder) convert(expr plan.Expr, to sqltype.Type, assignment bool) (plan.Expr, error) {
	from := expr.Type()
	if from.Equal(to) {
		return expr, nil
	}
	switch e := expr.(type) {
	case *plan.Const:
		return b.convertConstant(e, to, assignment)
	case *plan.Call:
		if e.Func == plan.Row && to.Kind == sqltype.Struct {
			return b.convertRow(e, to, assignment)
		}
	}
	if from.IsString() && (to.Kind == sqltype.Array || to.Kind == sqltype.Struct) {
		return nil, sqlerr.Unsupported("a cast of a computed string to %s", typeLabel(to)).WithHint("Use string_to_array().")
	}
	return &plan.Cast{Arg: expr, To: to, Assignment: assignment}, nil
}

func (b *Binder) convertConstant(c *plan.Const, to sqltype.Type, assignment bool) (_ plan.Expr, err error) {
	source, known := b.untyped[c]
	if source.param > 0 {
		if err := b.inferParam(source, to); err != nil {
			return nil, err
		}
	}
	value, from := c.Value, c.Of
	if text, ok := value.(string); ok && from.Kind == sqltype.Unknown {
		from = baseType(to)
		value, err = sqltype.ParseText(from, text, b.env.Zone)
	}
	if err == nil && value != nil && !from.Equal(to) {
		value, err = sqltype.Convert(value, from, to, assignment, b.env.Zone)
	}
	if err != nil && known {
		err = positioned(err, source.at)
	}
	return &plan.Const{Value: value, Of: to}, err
}

// convertRow converts a row constructor field by field, so that its literals can take any type.
func (b *Binder) convertRow(row *plan.Call, to sqltype.Type, assignment bool) (_ plan.Expr, err error) {
	fields := make([]plan.Expr, len(row.Args))
	for i, field := range b.untypedFields(row) {
		if fields[i], err = b.convert(field, to.Fields[i].Type, assignment); err != nil {
			return nil, err
		}
	}
	return &plan.Call{Func: plan.Row, Args: fields, Returns: to}, nil
}

// coerce converts an expression to the kind of a base type. One already of that kind keeps its
// modifiers, and a number that becomes numeric is held as a decimal where it can be.
func (b *Binder) coerce(expr plan.Expr, to sqltype.Type) (plan.Expr, error) {
	from := expr.Type()
	if baseType(from).Equal(to) {
		return expr, nil
	}
	if _, isConstant := expr.(*plan.Const); !isConstant && to.Kind == sqltype.Numeric && from.IsInteger() {
		to = decimalType(integerDigits[from.Kind], 0, sqltype.Computed)
	}
	converted, err := b.convert(expr, to, false)
	if err != nil {
		return nil, err
	}
	if c, ok := converted.(*plan.Const); ok {
		return tighten(c), nil
	}
	return converted, nil
}

// typed makes text of an expression whose type is Unknown.
func (b *Binder) typed(expr plan.Expr) (plan.Expr, error) {
	if expr.Type().Kind != sqltype.Unknown {
		return expr, nil
	}
	return b.convert(expr, sqltype.Of(sqltype.Text), false)
}

// argument converts the operand of a construct, such as WHERE or LIMIT, to the type that it needs.
func (b *Binder) argument(expr plan.Expr, kind sqltype.Kind, construct string) (plan.Expr, error) {
	want := sqltype.Of(kind)
	if castBetween(expr.Type(), want) > assignmentCast {
		return nil, sqlerr.New(pgerrcode.DatatypeMismatch, "argument of %s must be type %s, not type %s", construct, want, typeLabel(expr.Type()))
	}
	return b.convert(expr, want, true)
}

// assign converts a value for storing in a column. At is the value's position, or nowhere.
func (b *Binder) assign(expr plan.Expr, column plan.TableColumn, at int32) (plan.Expr, error) {
	if b.castOf(expr, column.Type) > assignmentCast {
		return nil, errorAt(at, pgerrcode.DatatypeMismatch, `column "%s" is of type %s but expression is of type %s`,
			column.Name, typeLabel(column.Type), typeLabel(expr.Type())).WithHint("You will need to rewrite or cast the expression.")
	}
	stored, err := b.convert(expr, column.Type, true)
	if err != nil && column.Type.Form == sqltype.Padded && sqlerr.From(err).Code == pgerrcode.NumericValueOutOfRange {
		err = sqlerr.From(err).WithHint("%s", sqltype.OutgrownHint(sqltype.QuoteIdent(column.Name), column.Type))
	}
	return stored, err
}

// castOf is castBetween for an expression, whose literals may stand inside a row constructor.
func (b *Binder) castOf(expr plan.Expr, to sqltype.Type) castContext {
	row, ok := asRow(expr)
	if !ok || to.Kind != sqltype.Struct || len(row.Args) != len(to.Fields) {
		return castBetween(expr.Type(), to)
	}
	context := implicitCast
	for i, field := range b.untypedFields(row) {
		context = max(context, b.castOf(field, to.Fields[i].Type))
	}
	return context
}

func (b *Binder) typeCast(cast *pg.TypeCast, p place) (plan.Expr, error) {
	if literal, ok := intervalWithUnit(cast); ok {
		return b.convert(literal, sqltype.Of(sqltype.Interval), false)
	}
	to, err := typeName(cast.TypeName)
	if err != nil {
		return nil, err
	}
	var arg plan.Expr
	if array := cast.Arg.GetAArrayExpr(); array != nil && to.Kind == sqltype.Array {
		arg, err = b.arrayExpr(array, to.Elem, p)
	} else {
		arg, err = b.bind(cast.Arg, p)
	}
	if err != nil {
		return nil, err
	}
	result, err := b.cast(arg, to)
	return result, positioned(err, cast.Location)
}

// cast applies an explicit cast.
func (b *Binder) cast(expr plan.Expr, to sqltype.Type) (plan.Expr, error) {
	if b.castOf(expr, to) == noCast {
		return nil, sqlerr.New(pgerrcode.CannotCoerce, "cannot cast type %s to %s", typeLabel(expr.Type()), typeLabel(to))
	}
	if to.Kind != sqltype.Numeric || to.Precision > 0 {
		return b.convert(expr, to, false)
	}
	number, err := b.coerce(expr, to)
	if err != nil {
		return nil, err
	}
	return b.convert(number, resultType(number.Type()), false)
}

// unify converts the branches of a construct, such as CASE or VALUES, to their common type.
func (b *Binder) unify(construct string, exprs []plan.Expr) ([]plan.Expr, error) {
	t, err := b.commonType(construct, exprs)
	if err != nil {
		return nil, err
	}
	return mapAll(exprs, func(expr plan.Expr) (plan.Expr, error) { return b.convert(expr, t, false) })
}

// commonType returns the type that holds each of several expressions unchanged.
func (b *Binder) commonType(construct string, exprs []plan.Expr) (sqltype.Type, error) {
	types := typesOf(exprs)
	if types[0].Kind != sqltype.Unknown && !slices.ContainsFunc(types, func(t sqltype.Type) bool { return !t.Equal(types[0]) }) {
		return types[0], nil
	}
	common, err := commonKind(construct, types)
	if err != nil || common.Kind != sqltype.Numeric {
		return common, err
	}
	var shapes []sqltype.Type
	for _, expr := range exprs {
		if isNull(expr) {
			continue
		}
		number, err := b.coerce(expr, common)
		if err != nil {
			return common, err
		}
		shapes = append(shapes, number.Type())
	}
	return commonNumeric(shapes), nil
}

// commonKind chooses a base type for several, as PostgreSQL does for UNION and CASE.
func commonKind(construct string, types []sqltype.Type) (sqltype.Type, error) {
	var common sqltype.Type
	for _, t := range types {
		switch {
		case t.Kind == sqltype.Unknown:
		case common.Kind == sqltype.Unknown:
			common = t
		case categoryOf(t) != categoryOf(common):
			return t, sqlerr.New(pgerrcode.DatatypeMismatch, "%s types %s and %s cannot be matched", construct, typeLabel(common), typeLabel(t))
		case t.Kind == sqltype.Struct && !t.Equal(common):
			var err error
			if common, err = commonStruct(construct, common, t); err != nil {
				return t, err
			}
		case !preferred[common.Kind] && isImplicit(common, t) && !isImplicit(t, common):
			common = t
		}
	}
	if common.Kind == sqltype.Unknown {
		return sqltype.Of(sqltype.Text), nil
	}
	for _, t := range types {
		if !isImplicit(t, common) {
			return t, sqlerr.New(pgerrcode.CannotCoerce, "%s could not convert type %s to %s", construct, typeLabel(t), typeLabel(common))
		}
	}
	return baseType(common), nil
}

func commonStruct(construct string, a, b sqltype.Type) (_ sqltype.Type, err error) {
	if len(a.Fields) != len(b.Fields) {
		return a, sqlerr.Unsupported("%s over rows of different lengths", construct)
	}
	a.Fields = slices.Clone(a.Fields)
	for i, field := range a.Fields {
		if a.Fields[i].Type, err = commonKind(construct, []sqltype.Type{field.Type, b.Fields[i].Type}); err != nil {
			return a, err
		}
	}
	return a, nil
}

func typesOf(exprs []plan.Expr) []sqltype.Type {
	types := make([]sqltype.Type, len(exprs))
	for i, expr := range exprs {
		types[i] = expr.Type()
	}
	return types
}
