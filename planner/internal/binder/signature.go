package binder

import (
	"fmt"
	"strings"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// signature is one overload of a function or operator.
type signature struct {
	name    string
	params  []parameter
	returns parameter
	// variadic says that the last parameter takes one or more arguments.
	variadic bool
	steps    []step
}

// parameter is a type, or a rule that many types meet.
type parameter struct {
	sqltype.Type
	generic genericKind
}

type genericKind uint8

const (
	concrete   genericKind = iota
	anyType                // whatever it is given
	asWritten              // whatever it is given, even Unknown
	anyScalar              // whatever is not an array
	anyElement             // T: every T of a call comes to one type
	anyArray               // T[]
)

var generics = map[string]genericKind{"any": anyType, "written": asWritten, "scalar": anyScalar, "T": anyElement, "T[]": anyArray}

// typeClasses are words that stand for several overloads, one for each type.
var typeClasses = map[string]string{
	"INT":     "int2 int4 int8",
	"FLOAT":   "float4 float8",
	"MACHINE": "int2 int4 int8 float4 float8",
	"NUMBER":  "int2 int4 int8 float4 float8 numeric",
	"STRING":  "text bpchar",
	"STAMP":   "timestamp timestamptz",
	"CLOCK":   "time timestamp timestamptz",
	"WHEN":    "date time timestamp timestamptz interval",
	"JSON":    "json jsonb",
	"ORDERED": "int2 int4 int8 oid float4 float8 numeric text bpchar date time timestamp timestamptz interval",
}

// step adjusts a call whose arguments have been converted. Only the last may return something else.
type step func(*Binder, *plan.Call) (plan.Expr, error)

// define reads overloads written as "name other_name(type, type...) type".
func define(text string, steps ...step) []signature {
	names, types, _ := strings.Cut(text, "(")
	var signatures []signature
	for class, members := range typeClasses {
		if strings.Contains(types, class) {
			for member := range strings.FieldsSeq(members) {
				signatures = append(signatures, define(names+"("+strings.ReplaceAll(types, class, member), steps...)...)
			}
			return signatures
		}
	}
	params, returns, _ := strings.Cut(types, ") ")
	s := signature{returns: parameterNamed(returns), steps: steps}
	params, s.variadic = strings.CutSuffix(params, "...")
	for param := range strings.FieldsSeq(strings.ReplaceAll(params, ",", "")) {
		s.params = append(s.params, parameterNamed(param))
	}
	for s.name = range strings.FieldsSeq(names) {
		signatures = append(signatures, s)
	}
	return signatures
}

func parameterNamed(name string) parameter {
	if generic := generics[name]; generic != concrete {
		return parameter{generic: generic}
	}
	if element, ok := strings.CutSuffix(name, "[]"); ok {
		return parameter{Type: sqltype.ArrayOf(parameterNamed(element).Type)}
	}
	t, err := sqltype.Lookup(name, nil)
	if err != nil {
		panic(fmt.Sprintf("signature names the type %q: %v", name, err))
	}
	return parameter{Type: baseType(t)}
}

// overloadTable holds signatures by name.
type overloadTable map[string][]signature

func overloads(definitions ...[]signature) overloadTable {
	table := overloadTable{}
	for _, definition := range definitions {
		for _, s := range definition {
			table[s.name] = append(table[s.name], s)
		}
	}
	return table
}

func (s signature) param(i int) parameter { return s.params[min(i, len(s.params)-1)] }

// named gives a call the name that printers know it by.
func named(name string) step {
	return func(_ *Binder, call *plan.Call) (plan.Expr, error) {
		call.Func = name
		return call, nil
	}
}

// withDefault supplies an optional last argument.
func withDefault(kind sqltype.Kind, value sqltype.Value) step {
	return func(_ *Binder, call *plan.Call) (plan.Expr, error) {
		call.Args = append(call.Args, constant(kind, value))
		return call, nil
	}
}

func identity(b *Binder, call *plan.Call) (plan.Expr, error) {
	return b.convert(call.Args[0], resultType(call.Args[0].Type()), false)
}

func commuted(_ *Binder, call *plan.Call) (plan.Expr, error) {
	call.Args[0], call.Args[1] = call.Args[1], call.Args[0]
	return call, nil
}

// inResultType casts every argument to the type of the result.
func inResultType(b *Binder, call *plan.Call) (_ plan.Expr, err error) {
	call.Args, err = mapAll(call.Args, func(arg plan.Expr) (plan.Expr, error) { return b.convert(arg, call.Returns, false) })
	return call, err
}

func firstAsResult(b *Binder, call *plan.Call) (_ plan.Expr, err error) {
	call.Args[0], err = b.convert(call.Args[0], call.Returns, false)
	return call, err
}

// unsupported marks an overload that is listed only so that no other is chosen in its place.
func unsupported(_ *Binder, call *plan.Call) (plan.Expr, error) {
	return nil, sqlerr.Unsupported("%s(%s)", call.Func, typeLabels(typesOf(call.Args)))
}
