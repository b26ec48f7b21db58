package dialect

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// atom matches SQL that costs nothing to repeat: a name, or a short constant.
var atom = regexp.MustCompile(`^(\w+|CAST\((NULL|-?\d+|'[^']*') AS \w+(\(\d+,\d+\))?\))$`)

func isAtom(sql string) bool { return len(sql) < 100 && atom.MatchString(sql) }

// bindings are values under generated names.
type bindings struct{ names, values []string }

func (b *bindings) add(name, value string) string {
	b.names, b.values = append(b.names, name), append(b.values, value)
	return name
}

// around computes the values once, for a body that uses their names.
func (b *bindings) around(body string) string {
	if len(b.names) == 0 {
		return body
	}
	return "invoke(lambda " + commas(b.names) + ": " + body + ", " + commas(b.values) + ")"
}

// aliased prints the values as the items of a select list.
func (b *bindings) aliased() []string {
	items := make([]string, len(b.names))
	for i, name := range b.names {
		items[i] = b.values[i] + " AS " + name
	}
	return items
}

// name returns a name for a value, or the value if it needs none.
func (p *printer) name(b *bindings, value string) string {
	if isAtom(value) {
		return value
	}
	return b.add(p.newName(), value)
}

// let lets a body use a value several times, though it is printed and computed once.
func (p *printer) let(value string, body func(string) string) string {
	var shared bindings
	name := p.name(&shared, value)
	return shared.around(body(name))
}

// fill puts arguments in the place of $1 to $9. If the template repeats one, all are computed first.
func (p *printer) fill(template string, args ...string) string {
	placeholders := make([]string, len(args))
	for i := range args {
		placeholders[i] = "$" + strconv.Itoa(i+1)
	}
	repeats := slices.ContainsFunc(placeholders, func(placeholder string) bool { return strings.Count(template, placeholder) > 1 })
	var shared bindings
	var pairs []string
	for i, arg := range args {
		if repeats {
			arg = p.name(&shared, arg)
		}
		pairs = append(pairs, placeholders[i], arg)
	}
	return shared.around(strings.NewReplacer(pairs...).Replace(template))
}

// transform applies a function to each element of a list.
func (p *printer) transform(list string, body func(element string) string) string {
	element := p.newName()
	return "list_transform(" + list + ", lambda " + element + ": " + body(element) + ")"
}

// raise prints an expression that fails with a SQLSTATE. It stands as a branch of a CASE.
func raise(code, message string) string { return call("hg_error", quote(code), quote(message)) }

// refusing prints a result that fails instead where a condition holds.
func refusing(condition, code, message, result string) string {
	return "CASE WHEN " + condition + " THEN " + raise(code, message) + " ELSE " + result + " END"
}
