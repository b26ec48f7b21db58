package e2e

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// writeGenerator draws statements on t (id, qty, amount, note). Each can fail in at most one way, and
// none depends on the order in which rows are visited, so PostgreSQL's answer is the only right one.
type writeGenerator struct {
	*rapid.T
	keyed bool
}

// spellOutStars rewrites the forms that PostgreSQL lacks.
var spellOutStars = strings.NewReplacer(
	"UPDATE SET *", "UPDATE SET id = s.id, qty = s.qty, amount = s.amount, note = s.note",
	"INSERT *", "INSERT VALUES (s.id, s.qty, s.amount, s.note)",
)

func (g writeGenerator) oneOf(choices ...string) string {
	return rapid.SampledFrom(choices).Draw(g.T, "choice")
}

func (g writeGenerator) between(low, high int) int {
	return rapid.IntRange(low, high).Draw(g.T, "number")
}

func (g writeGenerator) statement() string {
	kinds := []func() string{g.merge, g.insert, g.update, g.merge, g.delete, g.control}
	if g.keyed {
		kinds = append(kinds, g.upsert)
	}
	return kinds[g.between(0, len(kinds)-1)]()
}

func (g writeGenerator) control() string {
	return g.oneOf("BEGIN", "COMMIT", "ROLLBACK", "BEGIN", "TRUNCATE t")
}

// rows draws a VALUES list with distinct ids, and with flaws perhaps one repeated or NULL id.
func (g writeGenerator) rows(flaws bool) string {
	ids := rapid.SliceOfNDistinct(rapid.SampledFrom(strings.Fields("1 2 3 4 5 6 7 8")), 1, 5, rapid.ID).Draw(g.T, "ids")
	if flaws {
		switch g.between(0, 7) {
		case 3:
			ids = append(ids, ids[0])
		case 4:
			if g.keyed {
				ids = nil
			}
			ids = append(ids, "NULL::int")
		}
	}
	rows := make([]string, len(ids))
	for i, id := range ids {
		rows[i] = fmt.Sprintf("(%s, %s, %s, %s)", id, g.oneOf("0", "1", "2", "-7", "NULL::int"),
			g.oneOf("1.50", "0.005", "-2.345", "100.0", "NULL::numeric"), g.oneOf("'a'", "'B'", "''", "'ü''s'", "NULL::text"))
	}
	return "VALUES " + strings.Join(rows, ", ")
}

// condition draws a predicate over the rows that have these names.
func (g writeGenerator) condition(rows ...string) string {
	atom := func() string {
		return strings.NewReplacer("$a", g.oneOf(rows...), "$b", g.oneOf(rows...)).Replace(g.oneOf(
			"$a.id % 2 = 0", fmt.Sprintf("$a.id <= %d", g.between(1, 8)), "$a.qty > 0", "$a.qty IS NULL", "$a.qty NOT IN (1, NULL)",
			"$a.amount < $b.qty", "$a.note < 'a'", "$a.note IS DISTINCT FROM $b.note", "$a.amount = $b.amount",
		))
	}
	if form := g.oneOf("", "AND", "OR", "OR NOT"); form != "" {
		return fmt.Sprintf("(%s %s %s)", atom(), form, atom())
	}
	return atom()
}

func (g writeGenerator) optional(keyword string, rows ...string) string {
	if g.between(0, 2) == 2 {
		return ""
	}
	return " " + keyword + " " + g.condition(rows...)
}

// assignments draws a SET list that leaves id alone and reads t and one more row.
func (g writeGenerator) assignments(other string) string {
	return strings.ReplaceAll(g.oneOf(
		"qty = $o.qty", "qty = t.qty + 1", "note = NULL", "amount = t.amount + $o.amount / 4, note = $o.note",
		"note = t.note || $o.note", "qty = $o.amount, amount = t.qty", "qty = coalesce($o.qty, t.qty, 0), note = DEFAULT",
	), "$o", other)
}

func (g writeGenerator) insert() string {
	if g.between(0, 3) == 3 {
		return "INSERT INTO t (id, note) SELECT id + 3, note FROM t" + g.optional("WHERE", "t")
	}
	return "INSERT INTO t " + g.rows(true)
}

func (g writeGenerator) upsert() string {
	switch g.between(0, 2) {
	case 0:
		return "INSERT INTO t " + g.rows(true) + " ON CONFLICT (id) DO UPDATE SET " + g.assignments("excluded")
	case 1:
		return "INSERT INTO t " + g.rows(false) + " ON CONFLICT (id) DO UPDATE SET " + g.assignments("excluded") +
			" WHERE " + g.condition("t", "excluded")
	}
	return "INSERT INTO t " + g.rows(true) + " ON CONFLICT DO NOTHING"
}

func (g writeGenerator) update() string {
	switch g.between(0, 3) {
	case 2:
		return fmt.Sprintf("UPDATE t SET id = %s WHERE id = %d", g.oneOf("1", "5", "9", "NULL"), g.between(1, 8))
	case 3:
		return fmt.Sprintf("UPDATE t SET %s FROM (%s) s(id, qty, amount, note) WHERE t.id = s.id%s",
			g.assignments("s"), g.rows(false), g.optional("AND", "t", "s"))
	}
	return "UPDATE t SET " + g.assignments("t") + g.optional("WHERE", "t")
}

func (g writeGenerator) delete() string {
	if g.between(0, 2) == 2 {
		return fmt.Sprintf("DELETE FROM t USING (%s) s(id, qty, amount, note) WHERE t.id = s.id%s", g.rows(true), g.optional("AND", "t", "s"))
	}
	return "DELETE FROM t WHERE " + g.condition("t")
}

func (g writeGenerator) merge() string {
	source := g.rows(true)
	if g.between(0, 4) == 4 {
		source = "SELECT id + 1, qty, amount, note FROM t"
	}
	matched := g.branches("MATCHED", []string{"t", "s"}, "UPDATE SET *", "UPDATE SET "+g.assignments("s"), "DELETE")
	added := g.branches("NOT MATCHED", []string{"s"}, "INSERT *", "INSERT (note, id) VALUES (s.note || '+', s.id)")
	gone := g.branches("NOT MATCHED BY SOURCE", []string{"t"}, "DELETE", "UPDATE SET "+g.assignments("t"))
	branches := slices.Concat(matched, added, gone)
	if len(branches) == 0 {
		branches = []string{"WHEN NOT MATCHED BY TARGET THEN INSERT *"}
	}
	// With * an amount is refused where PostgreSQL would round it.
	if slices.ContainsFunc(branches, func(branch string) bool { return strings.HasSuffix(branch, "*") }) {
		source = "SELECT id, qty, amount::numeric(12,2), note FROM (" + source + ") v(id, qty, amount, note)"
	}
	return fmt.Sprintf("MERGE INTO t USING (%s) s(id, qty, amount, note) ON t.id = s.id\n  %s", source, strings.Join(branches, "\n  "))
}

// branches draws up to two clauses of one kind. Only the last may lack a condition.
func (g writeGenerator) branches(kind string, rows []string, actions ...string) (clauses []string) {
	for left := (g.between(0, 3) + 1) % 3; left > 0; left-- {
		condition := " AND " + g.condition(rows...)
		if left == 1 && g.between(0, 1) == 0 {
			condition = ""
		}
		clauses = append(clauses, "WHEN "+kind+condition+" THEN "+g.oneOf(append(actions, "DO NOTHING")...))
	}
	return clauses
}
