package postgres

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// relation is a table, a view or a remote query as the server describes it.
type relation struct {
	shape   plan.Shape
	columns []column
	// from stands for it in a FROM clause.
	from string
	oid  string
	// key lists the primary key's columns if the user may read them all.
	key []int
	// hasCTID says that its rows have a ctid which the user may read.
	hasCTID     bool
	hasChildren bool
	lockable    bool
}

type column struct {
	// sql refers to the column in a query.
	sql string
	typ *sourceType
	// bytewise says that its collation calls two strings equal only if their bytes are.
	bytewise bool
}

// quoteIdent always quotes, because the server may reserve words that the gateway does not.
func quoteIdent(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func quoteTable(schema, table string) string { return quoteIdent(schema) + "." + quoteIdent(table) }

const userRelations = `
	FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
	WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'`

const mayRead = `has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')`

// Tables implements connections.Source.
func (s *source) Tables(ctx context.Context) ([]plan.Name, error) {
	if err := s.connect(ctx); err != nil {
		return nil, err
	}
	rows, err := s.lead.query(ctx, "SELECT n.nspname, c.relname"+userRelations+" AND "+mayRead+" ORDER BY 1, 2")
	names := make([]plan.Name, len(rows))
	for i, row := range rows {
		names[i] = plan.Name{Schema: row["nspname"], Table: row["relname"]}
	}
	return names, err
}

const relationQuery = `
	SELECT c.oid, c.relkind, obj_description(c.oid, 'pg_class') AS comment,
		has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') AS readable,
		EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid) AS has_children
	FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
	WHERE n.nspname = $1 AND c.relname = $2 AND c.relkind IN ('r', 'p', 'v', 'm', 'f')`

// A NOT NULL that is not yet validated promises nothing.
const columnsQuery = `
	SELECT a.attname, a.atttypid, a.atttypmod, format_type(a.atttypid, a.atttypmod) AS source_type,
		col_description(a.attrelid, a.attnum) AS comment, array_position(k.conkey, a.attnum) AS key_position,
		has_column_privilege(a.attrelid, a.attnum, 'SELECT') AS readable, l.collisdeterministic AS bytewise,
		a.attnotnull AND NOT EXISTS (SELECT FROM pg_constraint n WHERE n.conrelid = a.attrelid AND n.contype = 'n'
			AND n.conkey[1] = a.attnum AND NOT n.convalidated) AS not_null
	FROM pg_attribute a
		LEFT JOIN pg_constraint k ON k.conrelid = a.attrelid AND k.contype = 'p'
		LEFT JOIN pg_collation l ON l.oid = a.attcollation
	WHERE a.attrelid = $1 AND a.attnum > 0 AND NOT a.attisdropped
	ORDER BY a.attnum`

// Describe implements connections.Source.
func (s *source) Describe(ctx context.Context, table plan.Name) (plan.Shape, error) {
	r, err := s.describeTable(ctx, table)
	if err != nil {
		return plan.Shape{}, err
	}
	return r.shape, nil
}

func (s *source) describeTable(ctx context.Context, name plan.Name) (*relation, error) {
	if err := s.connect(ctx); err != nil {
		return nil, err
	}
	found, err := s.lead.query(ctx, relationQuery, name.Schema, name.Table)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, sqlerr.New(pgerrcode.UndefinedTable, `relation "%s" does not exist`, name).
			WithHint(`Connection "%s" has no such table in database %s. Names keep the case that they have there.`,
				s.config.Name, sqltype.QuoteIdent(databaseName(s.config)))
	}
	table, kind := found[0], found[0]["relkind"]
	r := &relation{from: quoteTable(name.Schema, name.Table), oid: table["oid"], hasChildren: table.is("has_children")}
	r.shape.Comment = table["comment"]
	r.lockable = table.is("readable") && (kind == "r" || kind == "p")
	r.hasCTID = r.lockable || table.is("readable") && kind == "m"
	// A parent's constraints do not bind its inheritance children, and nothing checks a foreign table's.
	constrained := kind == "p" || kind == "r" && !r.hasChildren
	if err := s.describeColumns(ctx, r, constrained); err != nil {
		return nil, err
	}
	s.relations[relationKey{schema: name.Schema, table: name.Table}] = r
	return r, nil
}

func (s *source) describeColumns(ctx context.Context, r *relation, constrained bool) error {
	rows, err := s.lead.query(ctx, columnsQuery, r.oid)
	if err != nil {
		return err
	}
	var key []int
	for i, row := range rows {
		typ, err := s.resolveType(ctx, uint32(row.number("atttypid")), int32(row.number("atttypmod")))
		if err != nil {
			return err
		}
		mayBecomeNull := s.config.OnUnrepresentable == connections.Null && s.mayReplace(typ)
		r.columns = append(r.columns, column{sql: quoteIdent(row["attname"]), typ: typ, bytewise: row.is("bytewise")})
		r.shape.Columns = append(r.shape.Columns, plan.TableColumn{
			Name: row["attname"], Type: typ.gateway, SourceType: row["source_type"], Comment: row["comment"],
			NotNull: constrained && row.is("not_null") && !mayBecomeNull,
		})
		if constrained && row["key_position"] != "" {
			key = append(key, i)
		}
	}
	slices.SortFunc(key, func(a, b int) int { return int(rows[a].number("key_position") - rows[b].number("key_position")) })
	if !slices.ContainsFunc(key, func(i int) bool { return !rows[i].is("readable") }) {
		r.key = key
	}
	// Replaced values may collide.
	if !slices.ContainsFunc(key, func(i int) bool { return s.mayReplace(r.columns[i].typ) }) {
		r.shape.Key = key
	}
	return nil
}
