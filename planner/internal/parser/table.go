package parser

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/ast"
)

// createTable reads on from after CREATE [OR REPLACE] TABLE. It takes out what PostgreSQL's grammar
// lacks, and gives the rest to that, from the token at index first.
func (c *cursor) createTable(first int, replace bool) ast.Node {
	c.form = "CREATE [OR REPLACE] TABLE name [(column type, ...)] [WITH (key = 'value', ...)] [AS query]"
	var edits []edit
	if replace {
		edits = append(edits, edit{c.tokens[first+1].start, c.tokens[first+2].end, " "})
	}
	table := &ast.CreateTable{Existing: c.existing(replace), Name: c.qualifiedName()}
	for !c.done() && !c.at("as") {
		c.refuse("partitioned by", "partition by", "partition of", "cluster by", "inherits", "of", "on commit",
			"tablespace", "location", "comment", "like", "clone")
		switch start := c.peek().start; {
		case table.Properties == nil && (c.at("with (") || c.at("tblproperties (")):
			c.take()
			table.Properties = c.options(c.property)
			edits = append(edits, edit{start, c.tokens[c.next-1].end, " "})
		case c.at("using") && c.ahead(1).word != "iceberg":
			c.unsupported("a table format other than USING iceberg", start)
		default:
			c.skipGroup()
		}
	}
	c.next = first
	switch node := c.parseRest(edits).GetNode().(type) {
	case *pg.Node_CreateStmt:
		table.Elements = node.CreateStmt.TableElts
		c.refuseSecondWith(node.CreateStmt.Options)
	case *pg.Node_CreateTableAsStmt:
		c.fillFromQuery(table, node.CreateTableAsStmt)
	}
	return table
}

// skipGroup moves past one token, or past brackets and all that they hold.
func (c *cursor) skipGroup() {
	for depth := 0; !c.done(); {
		switch c.take().word {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth <= 0 {
			return
		}
	}
}

func (c *cursor) fillFromQuery(table *ast.CreateTable, statement *pg.CreateTableAsStmt) {
	table.Query = statement.Query.GetSelectStmt()
	if table.Query == nil {
		c.unsupported("CREATE TABLE ... AS EXECUTE", table.Name.Offset)
	}
	table.NoData = statement.Into.SkipData
	for _, name := range statement.Into.ColNames {
		table.ColumnNames = append(table.ColumnNames, name.GetString_().GetSval())
	}
	c.refuseSecondWith(statement.Into.Options)
}

// refuseSecondWith takes the options that the grammar still found after the first WITH was taken out.
func (c *cursor) refuseSecondWith(options []*pg.Node) {
	if len(options) > 0 {
		c.fail(redundant().At(options[0].GetDefElem().GetLocation()))
	}
}

// alterTable reads what only a table can have altered.
func (c *cursor) alterTable(name ast.Name, ifExists bool) ast.Node {
	var item func() ast.Option
	switch {
	case c.accept("set tblproperties"), c.at("set (") && c.accept("set"):
		item = c.property
	case c.accept("unset tblproperties"), c.accept("reset"):
		item = c.droppedOption
	default:
		c.refuse("add column", "add constraint", "add", "drop column", "drop", "alter column", "alter",
			"set schema", "set tags", "create tag", "create branch")
		c.unexpected()
		return nil
	}
	if ifExists {
		c.unsupported("IF EXISTS with table properties", name.Offset)
	}
	return &ast.SetTableProperties{Name: name, Properties: c.options(item)}
}

func truncate(statement *pg.TruncateStmt) ast.Node {
	// With no sequences, foreign keys or inheritance, RESTART IDENTITY, CASCADE and ONLY hold as written.
	result := &ast.Truncate{}
	for _, node := range statement.Relations {
		relation := node.GetRangeVar()
		name := ast.Name{Offset: relation.Location}
		for _, part := range []string{relation.Catalogname, relation.Schemaname, relation.Relname} {
			if part != "" {
				name.Parts = append(name.Parts, part)
			}
		}
		result.Names = append(result.Names, name)
	}
	return result
}
