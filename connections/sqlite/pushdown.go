package sqlite

import (
	"slices"
	"strconv"
	"strings"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// maxCalls keeps a condition well under SQLite's limit on the depth of an expression.
const maxCalls = 200

// Evaluates implements connections.Source. Beyond fields and their text it takes only conditions
// on integers and text: SQLite's other values are not what their declared types say.
func (s *source) Evaluates(scan *plan.Scan, expr plan.Expr) bool {
	if fill.FieldIndex(scan, expr) >= 0 || fill.FieldCastToText(scan, expr) >= 0 {
		return true
	}
	r := s.relations[keyOf(scan.Table)]
	if r == nil || !r.stored {
		return false
	}
	p := &printer{source: s, scan: scan, relation: r}
	p.condition(expr)
	return !p.refused && p.calls <= maxCalls
}

// printer is the allow-list: a condition is pushed down if it prints without being refused.
type printer struct {
	source   *source
	scan     *plan.Scan
	relation *relation
	refused  bool
	calls    int
}

func (p *printer) refuse() string {
	p.refused = true
	return ""
}

func (p *printer) condition(expr plan.Expr) string {
	if constant, ok := expr.(*plan.Const); ok && constant.Of.Kind == sqltype.Bool {
		return map[sqltype.Value]string{true: "1", false: "0", nil: "NULL"}[constant.Value]
	}
	call, ok := expr.(*plan.Call)
	if !ok {
		return p.refuse()
	}
	p.calls++
	operator := strings.ToUpper(call.Func)
	switch call.Func {
	case plan.And, plan.Or:
		return "(" + strings.Join(printAll(call.Args, p.condition), " "+operator+" ") + ")"
	case plan.Not:
		return "(NOT " + p.condition(call.Args[0]) + ")"
	case plan.IsNull, plan.IsNotNull:
		return "(" + p.operand(call.Args[0]) + " " + operator + ")"
	case plan.Equal, plan.NotEqual, plan.Less, plan.LessEq, plan.Greater, plan.GreaterEq, plan.IsDistinct:
		return "(" + strings.Join(printAll(call.Args, p.operand), " "+operator+" ") + ")"
	case plan.In:
		args := printAll(call.Args, p.operand)
		return "(" + args[0] + " IN (" + strings.Join(args[1:], ", ") + "))"
	}
	return p.refuse()
}

func printAll(exprs []plan.Expr, printOne func(plan.Expr) string) []string {
	printed := make([]string, len(exprs))
	for i, expr := range exprs {
		printed[i] = printOne(expr)
	}
	return printed
}

func (p *printer) operand(expr plan.Expr) string {
	switch e := expr.(type) {
	case *plan.Cast:
		if e.To.Kind == sqltype.Int8 && e.Arg.Type().IsInteger() {
			return p.operand(e.Arg)
		}
	case *plan.Const:
		return p.constant(e)
	case *plan.Column:
		if i := fill.FieldIndex(p.scan, e); i >= 0 {
			return p.field(i)
		}
	}
	return p.refuse()
}

func (p *printer) constant(c *plan.Const) string {
	switch value := c.Value.(type) {
	case nil:
		return "NULL"
	case int64:
		if c.Of.IsInteger() {
			return strconv.FormatInt(value, 10)
		}
	case string:
		if c.Of.Kind == sqltype.Text && p.source.utf8 && fill.IsText(value) {
			return quoteLiteral(value)
		}
	}
	return p.refuse()
}

func (p *printer) field(i int) string {
	column := p.relation.shape.Columns[i]
	switch {
	case i == p.relation.rowidAlias:
		return p.relation.columns[i]
	case p.source.config.OnUnrepresentable != connections.Refuse:
		// The condition must see the replaced value, which SQLite does not know.
	case column.Type.Kind == sqltype.Int8:
		return p.relation.columns[i]
	case hasTextAffinity(column.SourceType) && p.source.utf8:
		return p.relation.columns[i] + " COLLATE BINARY"
	}
	return p.refuse()
}

// filter lets a row pass each conjunct that meets a value of the wrong class, so that the reader
// refuses the row instead of SQLite judging it by its own rules.
func (p *printer) filter(condition plan.Expr) string {
	var conjuncts []string
	for _, conjunct := range plan.Conjuncts(condition) {
		alternatives := []string{p.condition(conjunct)}
		for _, i := range p.unsureFields(conjunct) {
			class := "text"
			if p.relation.shape.Columns[i].Type.Kind == sqltype.Int8 {
				class = "integer"
			}
			alternatives = append(alternatives, "typeof("+p.relation.columns[i]+") NOT IN ('"+class+"', 'null')")
		}
		conjuncts = append(conjuncts, "("+strings.Join(alternatives, " OR ")+")")
	}
	return strings.Join(conjuncts, " AND ")
}

// unsureFields returns the columns of a condition that may hold a value of another class.
func (p *printer) unsureFields(condition plan.Expr) []int {
	return slices.DeleteFunc(fill.FieldsIn(p.scan, condition), func(i int) bool { return i == p.relation.rowidAlias })
}
