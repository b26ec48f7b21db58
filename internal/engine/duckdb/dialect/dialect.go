// Package dialect prints a bound tree as DuckDB SQL that answers as PostgreSQL would. Every name
// in the SQL is generated, every cast is spelt out, and a user's text appears only through quote.
package dialect

import (
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype/datetime"
)

// printer prints one query. After a failure it goes on printing, and the result is thrown away.
type printer struct {
	inputs map[plan.Relation]engine.Input
	zone   string
	names  int
	// computed are the expressions that the Select being printed already has as columns.
	computed []computed
	// hoisted collects the subqueries inside a lambda, where the engine allows none. It is nil outside one.
	hoisted *bindings
	// lazy is set inside the CASE that stands for a COALESCE.
	lazy bool
	// folding is set inside an expression that the engine reduces to a constant.
	folding   bool
	intervals foldedIntervals
	err       error
}

// Print returns the SQL of a query. Its columns are those of the root; a root with none gets a filler.
func Print(q engine.Query) (string, error) {
	p := &printer{inputs: q.Inputs, zone: time.UTC.String(), intervals: foldedIntervals{byLength: map[int64]datetime.Interval{}}}
	if q.Zone != nil {
		p.zone = q.Zone.String()
	}
	sql := p.query(q.Root)
	if p.err == nil && nestsTooDeeply(sql) {
		p.fail(sqlerr.New(pgerrcode.StatementTooComplex, "statement is nested too deeply").
			WithHint("Split its longest chain of operators, joins or subqueries."))
	}
	if p.err != nil {
		return "", p.err
	}
	return sql, nil
}

func (p *printer) fail(err error) string {
	if p.err == nil {
		p.err = err
	}
	return "NULL"
}

// newName returns a name that is used nowhere else in the query.
func (p *printer) newName() string {
	p.names++
	return "v" + strconv.Itoa(p.names)
}

func columnName(column *plan.Column) string { return "c" + strconv.Itoa(column.ID) }

func commas(items []string) string { return strings.Join(items, ", ") }

func call(name string, args ...string) string { return name + "(" + commas(args) + ")" }

func each[T any](items []T, format func(T) string) []string {
	printed := make([]string, len(items))
	for i, item := range items {
		printed[i] = format(item)
	}
	return printed
}
