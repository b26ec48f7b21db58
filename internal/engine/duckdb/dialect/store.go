package dialect

import (
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// storeExactly prints engine.StoreExactly.
func (p *printer) storeExactly(c *plan.Call) string {
	cast := c.Args[0].(*plan.Cast)
	column := c.Args[1].(*plan.Const).Value.(string)
	if isNested(cast.To) {
		column = ""
	}
	refuse := func(text string, to sqltype.Type) string {
		message := call("concat", quote("cannot store '"), text, quote("' as "+sqltype.Decimal(to.Precision, to.Scale).String()))
		detail := call("concat", p.expr(c.Args[2]), quote(". Nothing was committed."))
		return call("hg_error", quote(pgerrcode.NumericValueOutOfRange), message, detail, quote(sqltype.OutgrownHint(column, to)))
	}
	var subqueries bindings
	if p.hoisted == nil {
		p.hoisted = &subqueries
		defer func() { p.hoisted = nil }()
	}
	arg := p.byValue(cast.Arg)
	stored := p.castOrRefuse(p.expr(arg), arg.Type(), cast.To, refuse)
	return subqueries.around(stored)
}

// castOrRefuse is cast with an error of the caller's for a number that a Padded decimal cannot hold.
func (p *printer) castOrRefuse(sql string, from, to sqltype.Type, refuse func(text string, to sqltype.Type) string) string {
	switch {
	case isNested(to) && !from.Equal(to):
		return p.mapMembers(sql, from, func(member string, i int) string {
			return p.castOrRefuse(member, memberType(from, i), memberType(to, i), refuse)
		})
	case to.Form != sqltype.Padded || alwaysExact(from, to):
		return p.cast(sql, conversion{from, to, true})
	}
	if attemptedCast(from, to) == "" {
		sql, from = p.cast(sql, conversion{from: from, to: plainNumeric}), plainNumeric
	}
	return p.let(sql, func(value string) string {
		refusal := "CASE WHEN " + value + " IS NOT NULL THEN " + refuse(p.toText(value, from), to) + " END"
		return call("coalesce", p.fill(attemptedCast(from, to), value), refusal)
	})
}
