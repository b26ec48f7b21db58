package sqlite

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const mainSchema = "main"

// relation is a table, a view or a remote query.
type relation struct {
	shape plan.Shape
	// with precedes a SELECT on it, and from stands for it there under the alias t.
	with, from string
	// columns refers to each column.
	columns []string
	// stored says that it is an ordinary table, whose values have passed through their columns' affinity.
	stored bool
	key    []int
	// rowid is a name of the rowid that no column hides, if it has one.
	rowid string
	// rowidAlias is the INTEGER PRIMARY KEY column, which can hold nothing but integers, or -1.
	rowidAlias int
}

func quoteIdent(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func quoteLiteral(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

const tablesQuery = `SELECT name, type, wr FROM pragma_table_list WHERE schema = 'main' AND type <> 'shadow' AND name NOT GLOB 'sqlite_*'`

// Tables implements connections.Source.
func (s *source) Tables(ctx context.Context) ([]plan.Name, error) {
	if err := s.connect(ctx); err != nil {
		return nil, err
	}
	rows, err := s.query(ctx, tablesQuery+" ORDER BY name")
	var names []plan.Name
	for _, row := range rows {
		if fill.IsText(row[0]) {
			names = append(names, plan.Name{Schema: mainSchema, Table: row[0]})
		}
	}
	return names, err
}

// Describe implements connections.Source. A name must match in case, although SQLite would not
// mind, so that a table has one name for grants and events.
func (s *source) Describe(ctx context.Context, name plan.Name) (plan.Shape, error) {
	if err := s.connect(ctx); err != nil {
		return plan.Shape{}, err
	}
	found, err := s.query(ctx, tablesQuery+" AND name = "+quoteLiteral(name.Table))
	if err != nil {
		return plan.Shape{}, err
	}
	if name.Schema != mainSchema || len(found) == 0 {
		return plan.Shape{}, sqlerr.New(pgerrcode.UndefinedTable, `relation "%s" does not exist`, name).
			WithHint(`The tables of connection "%s" are in the schema main, and their names keep the case that they have in the file.`, s.config.Name)
	}
	r := &relation{from: "main." + quoteIdent(name.Table), stored: found[0][1] == "table", rowidAlias: -1}
	if err := s.describeColumns(ctx, r, name.Table); err != nil {
		return plan.Shape{}, err
	}
	if r.stored && found[0][2] == "0" {
		if err := s.describeRowid(ctx, r, name.Table); err != nil {
			return plan.Shape{}, err
		}
	}
	if err := s.keepTrueConstraints(ctx, r); err != nil {
		return plan.Shape{}, err
	}
	s.relations[relationKey{table: name.Table}] = r
	return r.shape, nil
}

func (s *source) describeColumns(ctx context.Context, r *relation, table string) error {
	// Hidden columns of kind 1 are a virtual table's arguments; the other kinds are generated columns.
	rows, err := s.query(ctx, `SELECT name, type, "notnull", pk FROM pragma_table_xinfo(`+quoteLiteral(table)+`, 'main') WHERE hidden <> 1 ORDER BY cid`)
	if err != nil {
		return err
	}
	for i, row := range rows {
		r.columns = append(r.columns, "t."+quoteIdent(row[0]))
		r.shape.Columns = append(r.shape.Columns, s.column(row[0], row[1]))
		r.shape.Columns[i].NotNull = row[2] == "1"
		if row[3] != "0" {
			r.key = append(r.key, i)
		}
	}
	slices.SortFunc(r.key, func(a, b int) int { return number(rows[a][3]) - number(rows[b][3]) })
	return nil
}

func (s *source) column(name, declared string) plan.TableColumn {
	return plan.TableColumn{
		Name: strings.ToValidUTF8(name, "?"), SourceType: strings.ToValidUTF8(declared, "?"), Type: gatewayType(declared, s.config.PlainNumeric),
	}
}

func (s *source) describeRowid(ctx context.Context, r *relation, table string) error {
	for _, name := range []string{"oid", "_rowid_", "rowid"} {
		if !slices.ContainsFunc(r.shape.Columns, func(c plan.TableColumn) bool { return strings.EqualFold(c.Name, name) }) {
			r.rowid = name
		}
	}
	// A primary key without an index of its own is the rowid.
	indexes, err := s.query(ctx, "SELECT name FROM pragma_index_list("+quoteLiteral(table)+", 'main') WHERE origin = 'pk'")
	if len(r.key) == 1 && len(indexes) == 0 {
		r.rowidAlias = r.key[0]
		r.shape.Columns[r.rowidAlias].NotNull = true
	}
	return err
}

// keepTrueConstraints reports only what still holds of the values that the gateway sees.
func (s *source) keepTrueConstraints(ctx context.Context, r *relation) error {
	for i := range r.shape.Columns {
		c := &r.shape.Columns[i]
		c.NotNull = c.NotNull && (i == r.rowidAlias || s.config.OnUnrepresentable != connections.Null)
	}
	holds, err := s.keyHolds(ctx, r)
	if !holds {
		return err
	}
	r.shape.Key = r.key
	for _, i := range r.key {
		r.shape.Columns[i].NotNull = true
	}
	return nil
}

// keyHolds reports whether the primary key tells the gateway's rows apart. SQLite lets a key be NULL, and two
// values that it tells apart may become one, such as 1 and '1' in an untyped column, or a text and its bytes.
func (s *source) keyHolds(ctx context.Context, r *relation) (bool, error) {
	var breaches []string
	for _, i := range r.key {
		switch c := r.shape.Columns[i]; {
		case i == r.rowidAlias:
		case s.config.OnUnrepresentable == connections.Null:
			return false, nil
		case c.Type.Kind == sqltype.Bytea:
			// Every other value sorts before the blobs.
			breaches = append(breaches, r.columns[i]+" IS NULL", r.columns[i]+" < x''")
		case c.Type.Kind != sqltype.Int8 && !hasTextAffinity(c.SourceType):
			return false, nil
		case !c.NotNull:
			breaches = append(breaches, r.columns[i]+" IS NULL")
		}
	}
	if len(breaches) == 0 {
		return true, nil
	}
	found, err := s.query(ctx, "SELECT 1 FROM "+r.from+" AS t WHERE "+strings.Join(breaches, " OR ")+" LIMIT 1")
	return err == nil && len(found) == 0, err
}
