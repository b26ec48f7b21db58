package binder

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const maxArguments = 100

func (b *Binder) funcCall(call *pg.FuncCall, p place) (plan.Expr, error) {
	name := builtinName(call.Funcname)
	switch {
	case call.FuncVariadic:
		return nil, sqlerr.Unsupported("VARIADIC")
	case call.AggWithinGroup:
		return nil, sqlerr.Unsupported("WITHIN GROUP")
	case len(call.Args) > maxArguments:
		return nil, sqlerr.New(pgerrcode.TooManyArguments, "cannot pass more than %d arguments to a function", maxArguments)
	case aggregates[name] != nil || windowFunctions[name] != nil:
		return b.aggregateCall(call, name, p)
	case setFunctions[name] != nil:
		return b.setInSelectList(call, name, p)
	}
	args, err := b.bindAll(call.Args, p)
	if err != nil {
		return nil, err
	}
	var result plan.Expr
	if t, err := sqltype.Lookup(name, nil); err == nil && len(args) == 1 && castBetween(args[0].Type(), t) != noCast {
		if result, err = b.cast(args[0], baseType(t)); err != nil {
			return nil, err
		}
	} else if result, err = b.callFunction(functions, name, args); err != nil {
		return nil, err
	}
	return result, checkPlainCall(call)
}

// checkPlainCall refuses the clauses that only an aggregate can have.
func checkPlainCall(call *pg.FuncCall) error {
	var clause string
	switch {
	case call.Over != nil:
		clause = "OVER"
	case call.AggStar:
		clause = "*"
	case call.AggDistinct:
		clause = "DISTINCT"
	case len(call.AggOrder) > 0:
		clause = "ORDER BY"
	case call.AggFilter != nil:
		clause = "FILTER"
	default:
		return nil
	}
	return errorAt(call.Location, pgerrcode.WrongObjectType, "%s specified, but %s is not an aggregate function", clause, builtinName(call.Funcname))
}

func (b *Binder) setInSelectList(call *pg.FuncCall, name string, p place) (plan.Expr, error) {
	if !p.sets || p.level.set != nil {
		return nil, sqlerr.Unsupported("a set-returning function here").WithHint("Call it in FROM, or once in the select list.")
	}
	p.sets = false
	rows, err := b.tableFunction(call, name, p)
	if err != nil {
		return nil, err
	}
	p.level.set = rows
	return rows.Outputs[0], nil
}

// outputText converts a value as its type's output function does. That differs from a cast for booleans and char(n).
func (b *Binder) outputText(value plan.Expr) (plan.Expr, error) {
	text := sqltype.Of(sqltype.Text)
	if kind := value.Type().Kind; kind == sqltype.Bool || kind == sqltype.Char {
		return &plan.Call{Func: "output", Args: []plan.Expr{value}, Returns: text}, nil
	}
	return b.convert(value, text, false)
}

func asOutputText(b *Binder, call *plan.Call) (_ plan.Expr, err error) {
	call.Args, err = mapAll(call.Args, b.outputText)
	return call, err
}

func elementsAsOutputText(b *Binder, call *plan.Call) (plan.Expr, error) {
	element := b.newColumn("", *call.Args[0].Type().Elem)
	text, err := b.outputText(element)
	call.Args[0] = &plan.Let{Name: element, Value: call.Args[0], Body: text, Each: true}
	return call, err
}

// keywordArgument removes a string argument that says which function is meant, and must be constant.
// It returns false for NULL, and for a parameter that has no value yet.
func keywordArgument(call *plan.Call, i int) (string, bool, error) {
	arg := call.Args[i]
	call.Args = slices.Delete(call.Args, i, i+1)
	keyword, ok := constantOf[string](arg)
	if !ok && !isNull(arg) {
		return "", false, sqlerr.Unsupported("%s() with a computed unit or format", call.Func).WithHint("Write it as a constant.")
	}
	return lowerASCII(keyword), ok, nil
}

func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

func byEncoding(_ *Binder, call *plan.Call) (plan.Expr, error) {
	encoding, ok, err := keywordArgument(call, 1)
	switch {
	case !ok:
		return &plan.Const{Of: call.Returns}, err
	case encoding == "escape":
		return nil, sqlerr.Unsupported(`the encoding "escape"`).WithHint("Use hex or base64.")
	case encoding != "hex" && encoding != "base64":
		return nil, sqlerr.New(pgerrcode.InvalidParameterValue, `unrecognized encoding: "%s"`, encoding).WithHint("Use hex or base64.")
	}
	call.Func += " " + encoding
	return call, nil
}
