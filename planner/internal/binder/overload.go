package binder

import (
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const castHint = "You might need to add explicit type casts."

func (b *Binder) callFunction(table overloadTable, name string, args []plan.Expr) (plan.Expr, error) {
	types := typesOf(args)
	switch best := bestOverloads(table[name], types); {
	case len(best) == 1:
		return b.apply(best[0], args)
	case len(best) > 1:
		return nil, sqlerr.New(pgerrcode.AmbiguousFunction, "function %s(%s) is not unique", name, typeLabels(types)).
			WithHint("Could not choose a best candidate function. " + castHint)
	}
	if hint, known := refusedFunctions[name]; known {
		return nil, sqlerr.Unsupported("%s() in a query", name).WithHint("%s", hint)
	}
	err := sqlerr.New(pgerrcode.UndefinedFunction, "function %s(%s) does not exist", name, typeLabels(types))
	if table[name] != nil {
		return nil, err.WithHint("No function matches the given name and argument types. " + castHint)
	}
	return nil, err.WithHint("docs/compatibility.md lists the functions that Headgate has.").Suggest(name, slices.Sorted(maps.Keys(table)))
}

// refusedFunctions are names that users try, each with what to do instead.
var refusedFunctions = map[string]string{
	"secret":     "A secret's value cannot be read. secret() is valid only in a connection's credential options.",
	"read_files": "Load the files into PostgreSQL or SQLite, and read them through a connection.",
	"read_kafka": "Headgate reads PostgreSQL and SQLite.",
}

func (b *Binder) callOperator(candidates []signature, name string, args []plan.Expr) (plan.Expr, error) {
	types := typesOf(args)
	if unknown := slices.IndexFunc(types, isUnknown); unknown >= 0 && len(types) == 2 {
		// An untyped operand is first taken to be of the other's type.
		other := types[1-unknown]
		for _, s := range candidates {
			if len(s.params) == 2 && s.params[0].is(other) && s.params[1].is(other) {
				return b.apply(s, args)
			}
		}
	}
	switch best := bestOverloads(candidates, types); {
	case len(best) == 1:
		return b.apply(best[0], args)
	case len(best) > 1:
		return nil, sqlerr.New(pgerrcode.AmbiguousFunction, "operator is not unique: %s", operatorLabel(name, types)).
			WithHint("Could not choose a best candidate operator. " + castHint)
	}
	return nil, undefinedOperator(name, types)
}

func undefinedOperator(name string, types []sqltype.Type) error {
	return sqlerr.New(pgerrcode.UndefinedFunction, "operator does not exist: %s", operatorLabel(name, types)).
		WithHint("No operator matches the given name and argument types. " + castHint)
}

func operatorLabel(name string, types []sqltype.Type) string {
	if len(types) == 1 {
		return name + " " + typeLabel(types[0])
	}
	return typeLabel(types[0]) + " " + name + " " + typeLabel(types[1])
}

func typeLabels(types []sqltype.Type) string {
	labels := make([]string, len(types))
	for i, t := range types {
		labels[i] = typeLabel(t)
	}
	return strings.Join(labels, ", ")
}

func isUnknown(t sqltype.Type) bool { return t.Kind == sqltype.Unknown }

func (p parameter) is(t sqltype.Type) bool { return p.generic == concrete && p.Equal(baseType(t)) }

func (p parameter) category() category {
	if p.generic != concrete {
		return pseudoTypes
	}
	return categoryOf(p.Type)
}

// bestOverloads narrows candidates as PostgreSQL does. More than one left means that the call is ambiguous.
func bestOverloads(candidates []signature, types []sqltype.Type) []signature {
	best := accepting(candidates, types)
	best = highestScoring(best, types, func(p parameter, t sqltype.Type) bool { return p.is(t) })
	best = highestScoring(best, types, func(p parameter, t sqltype.Type) bool {
		return p.is(t) || (preferred[p.Kind] && p.category() == categoryOf(t))
	})
	if len(best) < 2 {
		return best
	}
	if narrowed := byUnknownCategories(best, types); len(narrowed) > 0 {
		best = narrowed
	}
	known := slices.DeleteFunc(slices.Clone(types), isUnknown)
	known = slices.CompactFunc(known, func(a, b sqltype.Type) bool { return baseType(a).Equal(baseType(b)) })
	if len(best) > 1 && len(known) == 1 {
		if narrowed := accepting(best, slices.Repeat(known, len(types))); len(narrowed) == 1 {
			return narrowed
		}
	}
	return best
}

func accepting(candidates []signature, types []sqltype.Type) []signature {
	return slices.DeleteFunc(slices.Clone(candidates), func(s signature) bool { return !s.accepts(types) })
}

func (s signature) accepts(types []sqltype.Type) bool {
	if len(types) < len(s.params) || (len(types) > len(s.params) && !s.variadic) {
		return false
	}
	for i, t := range types {
		isArray := t.Kind == sqltype.Array
		switch p := s.param(i); p.generic {
		case concrete:
			if !isImplicit(t, p.Type) {
				return false
			}
		case anyScalar:
			if isArray {
				return false
			}
		case anyArray:
			if !isArray && !isUnknown(t) {
				return false
			}
		}
	}
	_, err := commonKind("argument", s.elementTypes(types))
	return err == nil
}

// elementTypes returns what each argument says that T is.
func (s signature) elementTypes(types []sqltype.Type) []sqltype.Type {
	var elements []sqltype.Type
	for i, t := range types {
		switch generic := s.param(i).generic; {
		case isUnknown(t):
		case generic == anyElement:
			elements = append(elements, t)
		case generic == anyArray:
			elements = append(elements, *t.Elem)
		}
	}
	return elements
}

// highestScoring keeps the candidates in which the most typed arguments score.
func highestScoring(candidates []signature, types []sqltype.Type, scores func(parameter, sqltype.Type) bool) []signature {
	var best []signature
	highest := 0
	for _, s := range candidates {
		score := 0
		for i, t := range types {
			if !isUnknown(t) && scores(s.param(i), t) {
				score++
			}
		}
		if score > highest {
			best, highest = nil, score
		}
		if score == highest {
			best = append(best, s)
		}
	}
	return best
}

// byUnknownCategories takes each untyped argument for a string if any candidate does, or else for
// the one category that all take, and then for that category's preferred type.
func byUnknownCategories(candidates []signature, types []sqltype.Type) []signature {
	kept := slices.Clone(candidates)
	for i, t := range types {
		if !isUnknown(t) {
			continue
		}
		some := func(test func(parameter) bool) bool {
			return slices.ContainsFunc(candidates, func(s signature) bool { return test(s.param(i)) })
		}
		chosen := candidates[0].param(i).category()
		if some(func(p parameter) bool { return p.category() == texts }) {
			chosen = texts
		} else if some(func(p parameter) bool { return p.category() != chosen }) {
			return nil
		}
		hasPreferred := some(func(p parameter) bool { return p.category() == chosen && preferred[p.Kind] })
		kept = slices.DeleteFunc(kept, func(s signature) bool {
			return s.param(i).category() != chosen || (hasPreferred && !preferred[s.param(i).Kind])
		})
	}
	return kept
}

// apply converts arguments to a signature and builds the call.
func (b *Binder) apply(s signature, args []plan.Expr) (result plan.Expr, err error) {
	element, err := b.elementType(s, args)
	if err != nil {
		return nil, err
	}
	call := &plan.Call{Func: s.name, Args: slices.Clone(args), Returns: s.returns.resolved(element)}
	if holdsArrayOfArrays(call.Returns) {
		return nil, multidimensional()
	}
	for i, arg := range args {
		switch p := s.param(i); p.generic {
		case concrete:
			call.Args[i], err = b.coerce(arg, p.Type)
		case anyElement, anyArray:
			call.Args[i], err = b.convert(arg, p.resolved(element), false)
		case anyType, anyScalar:
			call.Args[i], err = b.typed(arg)
		}
		if err != nil {
			return nil, err
		}
	}
	result = call
	for i := 0; i < len(s.steps) && err == nil; i++ {
		result, err = s.steps[i](b, call)
	}
	return result, err
}

func holdsArrayOfArrays(t sqltype.Type) bool { return t.Elem != nil && t.Elem.Kind == sqltype.Array }

// elementType returns what T stands for in a call.
func (b *Binder) elementType(s signature, args []plan.Expr) (sqltype.Type, error) {
	var elements []plan.Expr
	for i, arg := range args {
		switch t := arg.Type(); s.param(i).generic {
		case anyElement:
			elements = append(elements, arg)
		case anyArray:
			if !isUnknown(t) {
				elements = append(elements, &plan.Column{Of: *t.Elem})
			} else if len(args) == 1 || s.param(1-min(i, 1)).generic == concrete {
				return t, sqlerr.New(pgerrcode.DatatypeMismatch, "could not determine polymorphic type because input has type unknown").
					WithHint(castHint)
			}
		}
	}
	if len(elements) == 0 {
		return sqltype.Of(sqltype.Text), nil
	}
	t, err := b.commonType("argument", elements)
	if err == nil && t.IsDecimal() && slices.ContainsFunc(args, func(arg plan.Expr) bool { return isUnknown(arg.Type()) && !isNull(arg) }) {
		t = plainNumeric
	}
	return resultType(t), err
}

func (p parameter) resolved(element sqltype.Type) sqltype.Type {
	switch p.generic {
	case anyElement:
		return element
	case anyArray:
		return sqltype.ArrayOf(element)
	}
	return p.Type
}
