package binder

import (
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// declaredNumericScale is what a column declared as plain numeric is stored with. There are no
// values to look at yet, so the 38 digits are shared about evenly.
const declaredNumericScale = 18

var serialTypes = []string{"smallserial", "serial", "bigserial", "serial2", "serial4", "serial8"}

// NewColumn returns a column for an expression, for the passes that follow binding.
func (b *Binder) NewColumn(name string, expr plan.Expr) *plan.Column {
	return b.project(name, expr).Column
}

// TableShape binds the column definitions and constraints of CREATE TABLE.
func (b *Binder) TableShape(elements []*pg.Node) (shape plan.Shape, err error) {
	var keys []*pg.Constraint
	for _, element := range elements {
		definition, constraint := element.GetColumnDef(), element.GetConstraint()
		switch {
		case definition != nil:
			column, key, err := b.tableColumn(definition)
			if err != nil {
				return shape, err
			}
			shape.Columns, keys = append(shape.Columns, column), append(keys, key...)
		case constraint.GetContype() == pg.ConstrType_CONSTR_PRIMARY:
			keys = append(keys, constraint)
		case constraint != nil:
			return shape, unsupportedConstraint(constraint)
		default:
			return shape, sqlerr.Unsupported("CREATE TABLE ... LIKE").WithHint("Use CREATE TABLE ... AS SELECT ... WITH NO DATA.")
		}
	}
	if err := checkColumnNames(shape); err != nil {
		return shape, err
	}
	for _, key := range keys {
		if err := setKey(&shape, key); err != nil {
			return shape, err
		}
	}
	return shape, nil
}

func (b *Binder) tableColumn(definition *pg.ColumnDef) (column plan.TableColumn, keys []*pg.Constraint, err error) {
	if definition.CollClause != nil || definition.Compression != "" || definition.StorageName != "" || len(definition.Fdwoptions) > 0 {
		return column, nil, sqlerr.Unsupported("COLLATE, STORAGE or COMPRESSION on a column").At(definition.Location)
	}
	if name := builtinName(definition.TypeName.Names); slices.Contains(serialTypes, name) {
		return column, nil, sqlerr.Unsupported("the type %s", name).At(definition.TypeName.Location).
			WithHint("There are no sequences. Use an integer type, or uuid DEFAULT gen_random_uuid().")
	}
	column.Name = definition.Colname
	if column.Type, err = typeName(definition.TypeName); err != nil {
		return column, nil, err
	}
	column.Type = withStoredScale(column.Type)
	if err := checkDeclarations(definition); err != nil {
		return column, nil, err
	}
	for _, node := range definition.Constraints {
		switch constraint := node.GetConstraint(); constraint.Contype {
		case pg.ConstrType_CONSTR_NULL:
		case pg.ConstrType_CONSTR_NOTNULL:
			column.NotNull = true
		case pg.ConstrType_CONSTR_PRIMARY:
			keys = append(keys, &pg.Constraint{Keys: []*pg.Node{pg.MakeStrNode(column.Name)}, Location: constraint.Location})
		case pg.ConstrType_CONSTR_DEFAULT:
			if column.Default, err = b.defaultText(constraint.RawExpr, column); err != nil {
				return column, nil, positioned(err, constraint.Location)
			}
		default:
			return column, nil, unsupportedConstraint(constraint)
		}
	}
	return column, keys, nil
}

// checkDeclarations refuses constraints of a column that contradict each other.
func checkDeclarations(definition *pg.ColumnDef) error {
	count := map[pg.ConstrType]int{}
	for _, node := range definition.Constraints {
		count[node.GetConstraint().Contype]++
	}
	var problem string
	switch {
	case count[pg.ConstrType_CONSTR_NULL] > 0 && count[pg.ConstrType_CONSTR_NOTNULL] > 0:
		problem = "conflicting NULL/NOT NULL declarations"
	case count[pg.ConstrType_CONSTR_DEFAULT] > 1:
		problem = "multiple default values specified"
	default:
		return nil
	}
	return errorAt(definition.Location, pgerrcode.SyntaxError, `%s for column "%s"`, problem, definition.Colname).WithHint("Keep one of them.")
}

func withStoredScale(t sqltype.Type) sqltype.Type {
	switch {
	case t.Kind == sqltype.Array:
		return sqltype.ArrayOf(withStoredScale(*t.Elem))
	case t.Kind == sqltype.Numeric && t.Precision == 0:
		return sqltype.NumericExtent{Scale: declaredNumericScale}.StoredType()
	}
	return t
}

func unsupportedConstraint(constraint *pg.Constraint) error {
	name := strings.NewReplacer("CONSTR_", "", "ATTR_", "", "_", " ").Replace(constraint.Contype.String())
	return sqlerr.Unsupported("the constraint %s", name).At(constraint.Location).WithHint("A table takes PRIMARY KEY, NOT NULL and DEFAULT.")
}

func setKey(shape *plan.Shape, key *pg.Constraint) error {
	if shape.Key != nil {
		return errorAt(key.Location, pgerrcode.InvalidTableDefinition, "multiple primary keys are not allowed").
			WithHint("For a key of several columns, write PRIMARY KEY (a, b).")
	}
	if key.Deferrable || len(key.Including) > 0 || len(key.Options) > 0 || key.Indexname != "" || key.Indexspace != "" {
		return sqlerr.Unsupported("an option of PRIMARY KEY").At(key.Location)
	}
	for _, name := range stringsOf(key.Keys) {
		index := slices.Index(shape.ColumnNames(), name)
		switch {
		case index < 0:
			return errorAt(key.Location, pgerrcode.UndefinedColumn, `column "%s" named in key does not exist`, name).Suggest(name, shape.ColumnNames())
		case slices.Contains(shape.Key, index):
			return duplicateColumn(name, key.Location)
		}
		if t := shape.Columns[index].Type; checkEquality(t) != nil {
			return errorAt(key.Location, pgerrcode.UndefinedObject, "data type %s cannot be compared, so it cannot be part of a key", t).
				WithHint("Use jsonb or text.")
		}
		shape.Key, shape.Columns[index].NotNull = append(shape.Key, index), true
	}
	return nil
}

func checkColumnNames(shape plan.Shape) error {
	names := shape.ColumnNames()
	if len(names) == 0 {
		return sqlerr.Unsupported("a table without columns")
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return duplicateColumn(name, nowhere)
		}
	}
	return nil
}

func (b *Binder) bindDefault(node *pg.Node, column plan.TableColumn) (plan.Expr, error) {
	value, err := b.expr(node, &scope{}, "DEFAULT expressions")
	if err != nil {
		return nil, err
	}
	return b.assign(value, column, nowhere)
}

// defaultText checks a DEFAULT and returns the text that is stored for it.
func (b *Binder) defaultText(node *pg.Node, column plan.TableColumn) (string, error) {
	if references := ast.ReferencesIn(node); len(references.Tables) > 0 || references.Columns {
		return "", sqlerr.New(pgerrcode.FeatureNotSupported, "cannot use a subquery or a column reference in DEFAULT expression").WithHint("Use a constant or a function.")
	}
	// A stored $1 would take its value from whichever statement used the default.
	env := b.env
	env.Params, env.Describing = nil, false
	value, err := New(env).bindDefault(node, column)
	if err != nil {
		return "", err
	}
	// A literal is settled now, so that it means the same in a session of another time zone.
	if literal, ok := value.(*plan.Const); ok && literal.Value != nil && (node.GetAConst() != nil || node.GetTypeCast().GetArg().GetAConst() != nil) {
		return sqltype.QuoteLiteral(sqltype.FormatText(literal.Of, literal.Value, time.UTC)), nil
	}
	tree, target, err := parseDefault("NULL")
	if err != nil {
		return "", err
	}
	target.Val = node
	text, err := pg.Deparse(tree)
	return strings.TrimPrefix(text, "SELECT "), err
}

// parseDefault returns a query that selects an expression, and the expression's place in it.
func parseDefault(text string) (*pg.ParseResult, *pg.ResTarget, error) {
	tree, err := pg.Parse("SELECT " + text)
	if err != nil {
		return nil, nil, err
	}
	return tree, tree.Stmts[0].Stmt.GetSelectStmt().GetTargetList()[0].GetResTarget(), nil
}

// QueryShape returns the columns of a table made from a query, the first of them under other names.
// NOT NULL, the key and comments carry over only from a plain projection and filter of one table.
func QueryShape(query plan.Relation, names []string) (plan.Shape, error) {
	columns := query.Columns()
	if len(names) > len(columns) {
		return plan.Shape{}, sqlerr.New(pgerrcode.SyntaxError, "too many column names were specified").
			WithHint("The query has %d columns.", len(columns))
	}
	var shape plan.Shape
	table, indexes := plainProjection(query)
	for i, output := range columns {
		column := plan.TableColumn{Name: output.Name, Type: output.Of}
		if i < len(names) {
			column.Name = names[i]
		}
		if table != nil && indexes[i] >= 0 {
			column.NotNull, column.Comment = table.Columns[indexes[i]].NotNull, table.Columns[indexes[i]].Comment
		}
		shape.Columns = append(shape.Columns, column)
	}
	if table != nil {
		for _, index := range table.Key {
			shape.Key = append(shape.Key, slices.Index(indexes, index))
		}
		if shape.Comment = table.Comment; slices.Contains(shape.Key, -1) {
			shape.Key = nil
		}
	}
	return shape, checkColumnNames(shape)
}

// plainProjection returns the one table whose rows a query passes on, and for each output the column
// that it copies, or -1.
func plainProjection(relation plan.Relation) (*plan.Table, []int) {
	var indexes []int
	switch r := relation.(type) {
	case *plan.Scan:
		for i := range r.Fields {
			indexes = append(indexes, i)
		}
		return r.Table, indexes
	case *plan.Select:
		table, below := plainProjection(r.From)
		if table == nil || r.Grouped {
			return nil, nil
		}
		inputs := r.From.Columns()
		for _, output := range r.Outputs {
			index := -1
			if column, ok := output.Expr.(*plan.Column); ok && slices.Contains(inputs, column) {
				index = below[slices.Index(inputs, column)]
			}
			indexes = append(indexes, index)
		}
		return table, indexes
	}
	return nil, nil
}
