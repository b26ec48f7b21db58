package binder_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
)

// operandColumns are the columns of the table of operands, with the most digits on each side of the point.
var operandColumns = []struct {
	name, declared string
	whole, scale   int
}{
	{"s", "smallint", 4, 0}, {"i", "int", 9, 0}, {"b", "bigint", 18, 0},
	{"n4", "numeric(4,4)", 0, 4}, {"n10", "numeric(10,2)", 8, 2}, {"n18", "numeric(18,6)", 12, 6}, {"n19", "numeric(19,0)", 19, 0},
	{"w0", "numeric(38,0)", 38, 0}, {"w10", "numeric(38,10)", 28, 10}, {"w20", "numeric(38,20)", 18, 20}, {"w35", "numeric(38,35)", 3, 35},
	{"v", "numeric", 25, 25},
}

var (
	// In a form, each @ is a number and each # a condition.
	numberForms = []string{
		"(@ + @)", "(@ - @)", "(@ * @)", "(@ + @)", "(@ * @)", "(@ / nullif(@, 0))", "(@ % nullif(@, 0))", "(- @)", "abs(@)",
		"round(@::numeric)", "round(@, 1)", "round(@, 12)", "round(@, -2)", "trunc(@, 3)", "ceil(@::numeric)", "floor(@::numeric)",
		"@::int", "@::bigint", "@::numeric", "@::numeric(12,3)", "@::numeric(18,0)", "@::numeric(38,8)", "@::text::numeric",
		"coalesce(@, @)", "greatest(@, @)", "nullif(@, @)", "(case when # then @ else @ end)",
	}
	conditionForms = []string{"@ < @", "@ = @", "@ >= @", "@ in (@, @)", "@ is distinct from @"}
	queryForms     = []string{"id, @", "id, @", "id, #", "sum(@)", "avg(@)", "id, sum(@) over (order by id)", "count(*) filter (where #)"}
	constants      = []string{"0", "1", "-1", "7", "0.5", "-2.50", "0.001", "100000", "3000000000", "1e20", "0.0000000000000000000001"}
)

// arithmetic makes up numbers and expressions. Parts holds every number that the last query computes.
type arithmetic struct {
	*rand.Rand
	parts []string
}

func (a *arithmetic) pick(choices []string) string { return choices[a.IntN(len(choices))] }

func (a *arithmetic) digits(most int) string {
	alphabet := a.pick([]string{"0123456789", "0123456789", "9", "05"})
	digits := make([]byte, a.IntN(most+1))
	for i := range digits {
		digits[i] = alphabet[a.IntN(len(alphabet))]
	}
	return string(digits)
}

// table returns a table of operands with no more than so many digits before the point.
func (a *arithmetic) table(name string, whole int) string {
	sql := "CREATE TABLE " + name + " (id int"
	for _, column := range operandColumns {
		sql += ", " + column.name + " " + column.declared
	}
	sql += ");"
	for id := range 8 {
		values := []string{fmt.Sprint(id)}
		for _, column := range operandColumns {
			value := a.pick([]string{"0", "-0"}) + a.digits(min(whole, column.whole)) + "." + a.digits(column.scale)
			if a.IntN(10) == 0 {
				value = "NULL"
			}
			values = append(values, value)
		}
		sql += "INSERT INTO " + name + " VALUES (" + strings.Join(values, ", ") + ");"
	}
	return sql
}

func (a *arithmetic) fill(form string, depth int) string {
	var sql strings.Builder
	for _, c := range form {
		switch c {
		case '@':
			sql.WriteString(a.number(depth))
		case '#':
			sql.WriteString(a.fill(a.pick(conditionForms), max(depth-1, 0)))
		default:
			sql.WriteRune(c)
		}
	}
	return sql.String()
}

func (a *arithmetic) number(depth int) string {
	switch {
	case depth > 0:
		number := a.fill(a.pick(numberForms), a.IntN(depth))
		a.parts = append(a.parts, number)
		return number
	case a.IntN(5) == 0:
		return "(" + a.pick(constants) + ")"
	}
	return operandColumns[a.IntN(len(operandColumns))].name
}

// outgrowsDecimals reports whether a part of the last query, or a running sum of one, has more than 38 digits.
func (a *arithmetic) outgrowsDecimals(t *testing.T, conn *pgx.Conn, table string) bool {
	return slices.ContainsFunc(a.parts, func(part string) bool {
		sql := fmt.Sprintf("select from (select sum(abs(%s::numeric)) x from %s) t where length(translate(ltrim(x::text, '0'), '.', '')) > 38", part, table)
		return len(askPostgres(t, conn, sql).rows) > 0
	})
}

func withoutModifiers(columns []string) []string {
	for i, column := range columns {
		columns[i] = column[:strings.LastIndex(column, ":")]
	}
	return columns
}

func TestRandomArithmeticAnswersAsPostgresDoes(t *testing.T) {
	g, conn := newPair(t)
	a := &arithmetic{Rand: rand.New(rand.NewPCG(1, 2))}
	for table, whole := range []int{2, 9, 38} {
		name := fmt.Sprint("operands", table)
		must(conn.Exec(t.Context(), a.table(name, whole)))
		g.copyTable(conn, name)
		for range 200 {
			a.parts = nil
			sql := "select " + a.fill(a.pick(queryForms), 3) + " from " + name
			got, want := g.ask(sql), askPostgres(t, conn, sql)
			// Once PostgreSQL has folded a constant choice, it reports the modifier of the branch that is left.
			got.columns, want.columns = withoutModifiers(got.columns), withoutModifiers(want.columns)
			if got.code != pgerrcode.NumericValueOutOfRange || want.err != nil || !a.outgrowsDecimals(t, conn, name) {
				compare(t, sql, got, want)
			}
		}
	}
}
