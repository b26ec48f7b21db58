package binder

import (
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

// scope holds the names that one level of a statement can see. The outermost scope is nil.
type scope struct {
	parent *scope
	items  []*rangeItem
	ctes   map[string]*commonTable
	// uses counts the references that its items have satisfied.
	uses int
}

// rangeItem is a table, subquery, function or join under the name that a statement gives it.
type rangeItem struct {
	alias   string
	columns []namedExpr
	// qualifiedOnly hides the columns from bare names and from *, as for a table inside a join.
	qualifiedOnly bool
	// table is set for an item that reads one, and aliased if that no longer goes by its own name.
	table   *plan.Table
	aliased bool
}

// namedExpr is a column of a range item. It is a *plan.Column except where a join merges two.
type namedExpr struct {
	name string
	expr plan.Expr
}

// reference is a mention of a column.
type reference struct {
	name string
	at   int32
}

// nest returns a scope of items within s, which may be nil.
func (s *scope) nest(items ...*rangeItem) *scope { return &scope{parent: s, items: items} }

// outerUses counts the references that the scopes around s have satisfied.
func (s *scope) outerUses() (uses int) {
	for outer := s.parent; outer != nil; outer = outer.parent {
		uses += outer.uses
	}
	return uses
}

// newItem returns a range item of columns under their own names.
func newItem(alias string, columns []*plan.Column) *rangeItem {
	item := &rangeItem{alias: alias, columns: make([]namedExpr, len(columns))}
	for i, column := range columns {
		item.columns[i] = namedExpr{column.Name, column}
	}
	return item
}

// rename applies an alias, which may be nil.
func (item *rangeItem) rename(alias *pg.Alias) error {
	if alias == nil {
		return nil
	}
	if len(alias.Colnames) > len(item.columns) {
		return sqlerr.New(pgerrcode.InvalidColumnReference, `table "%s" has %d columns available but %d columns specified`,
			alias.Aliasname, len(item.columns), len(alias.Colnames))
	}
	item.alias, item.aliased = alias.Aliasname, true
	for i, name := range stringsOf(alias.Colnames) {
		item.columns[i].name = name
	}
	return nil
}

// answersTo reports whether the qualifier of a column names the item.
func (item *rangeItem) answersTo(qualifier []string) bool {
	if len(qualifier) == 1 {
		return item.alias == qualifier[0]
	}
	if item.table == nil || item.aliased || len(qualifier) > 3 {
		return false
	}
	name := item.table.Name
	return slices.Equal(qualifier, []string{name.Catalog, name.Schema, name.Table}[3-len(qualifier):])
}

// checkAliases refuses two items of one name, unless they are different tables under their own names.
func checkAliases(items, more []*rangeItem) error {
	for _, a := range items {
		for _, b := range more {
			distinctTables := a.table != nil && b.table != nil && !a.aliased && !b.aliased && a.table.Name != b.table.Name
			if a.alias != "" && a.alias == b.alias && !distinctTables {
				return sqlerr.New(pgerrcode.DuplicateAlias, `table name "%s" specified more than once`, a.alias).
					WithHint("Give one of them an alias.")
			}
		}
	}
	return nil
}

// visibleColumns returns what * stands for.
func visibleColumns(items []*rangeItem) []namedExpr {
	var columns []namedExpr
	for _, item := range items {
		if !item.qualifiedOnly {
			columns = append(columns, item.columns...)
		}
	}
	return columns
}

func namesOf(columns []namedExpr) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.name
	}
	return names
}

// findItem returns the innermost item that a qualifier names.
func (s *scope) findItem(qualifier []string, at int32) (*rangeItem, error) {
	name := qualifier[len(qualifier)-1]
	var aliases []string
	for level := s; level != nil; level = level.parent {
		var found *rangeItem
		for _, item := range level.items {
			aliases = append(aliases, item.alias)
			if !item.answersTo(qualifier) {
				continue
			}
			if found != nil {
				return nil, errorAt(at, pgerrcode.AmbiguousAlias, `table reference "%s" is ambiguous`, name)
			}
			found = item
		}
		if found != nil {
			level.uses++
			return found, nil
		}
	}
	for level := s; level != nil; level = level.parent {
		for _, item := range level.items {
			if item.aliased && item.table != nil && item.table.Name.Table == name {
				return nil, errorAt(at, pgerrcode.UndefinedTable, `invalid reference to FROM-clause entry for table "%s"`, name).
					WithHint(`Perhaps you meant to reference the table alias "%s".`, item.alias)
			}
		}
	}
	return nil, errorAt(at, pgerrcode.UndefinedTable, `missing FROM-clause entry for table "%s"`, name).Suggest(name, aliases)
}

// findColumn returns the one column of that name among items, or nil.
func (b *Binder) findColumn(items []*rangeItem, name string, qualified bool, at int32) (plan.Expr, error) {
	var found plan.Expr
	for _, item := range items {
		for _, column := range item.columns {
			if column.name != name || (item.qualifiedOnly && !qualified) {
				continue
			}
			if found != nil {
				return nil, errorAt(at, pgerrcode.AmbiguousColumn, `column reference "%s" is ambiguous`, name).
					WithHint("Qualify it with its table's name.")
			}
			found = column.expr
			b.mention(column, at)
		}
	}
	return found, nil
}

func (b *Binder) mention(named namedExpr, at int32) {
	if column, ok := named.expr.(*plan.Column); ok {
		b.references[column] = reference{named.name, at}
	}
}

func (b *Binder) columnRef(ref *pg.ColumnRef, s *scope) (plan.Expr, error) {
	names := stringsOf(ref.Fields)
	qualifier, name := names[:len(names)-1], names[len(names)-1]
	if endsInStar(ref.Fields) {
		columns, err := b.star(ref, s)
		if err != nil {
			return nil, err
		}
		return b.rowOf(columns)
	}
	if len(qualifier) == 0 {
		return b.bareName(name, s, ref.Location)
	}
	item, err := s.findItem(qualifier, ref.Location)
	if err != nil {
		return nil, err
	}
	column, err := b.findColumn([]*rangeItem{item}, name, true, ref.Location)
	if column == nil && err == nil {
		err = errorAt(ref.Location, pgerrcode.UndefinedColumn, "column %s does not exist", strings.Join(names, ".")).
			Suggest(name, namesOf(item.columns))
	}
	return column, err
}

// bareName resolves a name as a column or, failing that, as the whole row of an item.
func (b *Binder) bareName(name string, s *scope, at int32) (plan.Expr, error) {
	for level := s; level != nil; level = level.parent {
		if column, err := b.findColumn(level.items, name, false, at); column != nil || err != nil {
			level.uses++
			return column, err
		}
	}
	if item, err := s.findItem([]string{name}, at); err == nil {
		return b.rowOf(item.columns)
	}
	var candidates []string
	for level := s; level != nil; level = level.parent {
		candidates = append(candidates, namesOf(visibleColumns(level.items))...)
	}
	return nil, errorAt(at, pgerrcode.UndefinedColumn, `column "%s" does not exist`, name).Suggest(name, candidates)
}

// star expands * or name.*.
func (b *Binder) star(ref *pg.ColumnRef, s *scope) ([]namedExpr, error) {
	var columns []namedExpr
	switch {
	case len(ref.Fields) > 1:
		item, err := s.findItem(stringsOf(ref.Fields[:len(ref.Fields)-1]), ref.Location)
		if err != nil {
			return nil, err
		}
		columns = item.columns
	case s == nil || len(s.items) == 0:
		return nil, errorAt(ref.Location, pgerrcode.SyntaxError, "SELECT * with no tables specified is not valid")
	default:
		columns = visibleColumns(s.items)
	}
	for _, column := range columns {
		b.mention(column, ref.Location)
	}
	return columns, nil
}
