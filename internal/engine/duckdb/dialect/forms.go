package dialect

import (
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// forms prints the calls that a template cannot express.
var forms map[string]func(*printer, *plan.Call) string

// The table refers to functions that refer to it, so it cannot be a variable's initial value.
func init() {
	forms = map[string]func(*printer, *plan.Call) string{
		plan.And: (*printer).connective, plan.Or: (*printer).connective,
		plan.Equal: (*printer).comparison, plan.NotEqual: (*printer).comparison, plan.IsDistinct: (*printer).comparison,
		plan.Less: (*printer).comparison, plan.LessEq: (*printer).comparison,
		plan.Greater: (*printer).comparison, plan.GreaterEq: (*printer).comparison,
		plan.In: (*printer).in, plan.Identical: (*printer).identical, plan.NullIf: (*printer).nullIf,
		"greatest": (*printer).extreme, "least": (*printer).extreme,
		plan.Like: (*printer).like, "ilike": (*printer).like,
		plan.Coalesce: (*printer).variadic, "concat": (*printer).variadic, "concat_ws": (*printer).variadic,
		"timezone": (*printer).atTimeZone, plan.Store: (*printer).store, plan.StoreUnchanged: (*printer).store,
		plan.Row: func(p *printer, c *plan.Call) string { return structOf(p.exprs(c.Args)) },
		"array":  func(p *printer, c *plan.Call) string { return "[" + commas(p.exprs(c.Args)) + "]" },
		"field": func(p *printer, c *plan.Call) string {
			return fieldOf(p.expr(c.Args[0]), int(c.Args[1].(*plan.Const).Value.(int64))-1)
		},
		"output": func(p *printer, c *plan.Call) string { return p.toText(p.expr(c.Args[0]), c.Args[0].Type()) },
	}
}

func (p *printer) connective(c *plan.Call) string {
	return balanced(p.exprs(c.Args), " "+strings.ToUpper(c.Func)+" ")
}

// balanced joins the operands of an associative operator in a shallow tree.
func balanced(operands []string, operator string) string {
	const flat = 8
	if half := len(operands) / 2; len(operands) > flat {
		operands = []string{balanced(operands[:half], operator), balanced(operands[half:], operator)}
	}
	return "(" + strings.Join(operands, operator) + ")"
}

func (p *printer) variadic(c *plan.Call) string {
	return call(c.Func, p.exprs(c.Args)...)
}

func (p *printer) like(c *plan.Call) string {
	args := p.exprs(c.Args)
	if c.Func == "ilike" {
		args = []string{call("lower", args[0]), call("lower", args[1])}
	}
	if pattern, ok := c.Args[1].(*plan.Const); ok {
		if text, _ := pattern.Value.(string); !strings.Contains(text, `\`) {
			return "(" + args[0] + " LIKE " + args[1] + ")"
		}
	}
	pattern := p.fill(refusing(`(length($1) - length(rtrim($1, '\'))) % 2 = 1`,
		pgerrcode.InvalidEscapeSequence, "LIKE pattern must not end with escape character", "$1"), args[1])
	return "(" + args[0] + " LIKE " + pattern + ` ESCAPE '\')`
}

func (p *printer) atTimeZone(c *plan.Call) string {
	value := p.expr(c.Args[1])
	if zone, ok := c.Args[0].(*plan.Const); ok && (zone.Value == "UTC" || zone.Value == "utc") {
		return inUTC(value)
	}
	var shared bindings
	value, zone := p.name(&shared, value), p.name(&shared, call("hg_zone_name", p.expr(c.Args[0])))
	return shared.around(p.convert(value, conversion{from: sqltype.Of(c.Args[1].Type().Kind), to: c.Returns}, zone))
}
