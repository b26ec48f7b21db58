package parser

import (
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

var objectKinds = []ast.Kind{
	ast.Table, ast.Schema, ast.Catalog, ast.ForeignCatalog, ast.Connection, ast.Secret, ast.User, ast.Role,
}

// kind reads the kind of object that follows CREATE, ALTER, DROP or COMMENT ON.
func (c *cursor) kind() ast.Kind {
	if c.at("user mapping for") || c.at("user mapping if") {
		c.unsupported(c.title()+" MAPPING", c.tokens[0].start)
	}
	for _, kind := range objectKinds {
		if c.accept(string(kind)) {
			return kind
		}
	}
	c.unknownObject()
	return ""
}

func upper(kind ast.Kind) string { return strings.ToUpper(string(kind)) }

func (c *cursor) nameOf(kind ast.Kind) ast.Name {
	if kind == ast.Table || kind == ast.Schema {
		return c.qualifiedName()
	}
	return c.simpleName()
}

func (c *cursor) create() ast.Node {
	first := c.next
	c.expect("create")
	replace := c.accept("or replace")
	switch kind := c.kind(); kind {
	case ast.Table:
		return c.createTable(first, replace)
	case ast.Secret:
		return c.createSecret(replace)
	case ast.Connection:
		return c.createConnection(replace)
	case ast.ForeignCatalog:
		return c.createForeignCatalog(replace)
	default:
		if replace {
			c.unsupported(c.title(), c.tokens[first].start)
		}
		if kind == ast.User || kind == ast.Role {
			return c.createPrincipal(kind)
		}
		return c.createNamespace(kind)
	}
}

// existing reads IF NOT EXISTS, given whether OR REPLACE came before.
func (c *cursor) existing(replace bool) ast.Existing {
	offset := c.peek().start
	keep := c.accept("if not exists")
	switch {
	case keep && replace:
		c.fail(sqlerr.New(pgerrcode.SyntaxError, "OR REPLACE and IF NOT EXISTS cannot be used together").
			WithHint("Remove one of them.").At(offset))
	case keep:
		return ast.KeepExisting
	case replace:
		return ast.ReplaceExisting
	}
	return ast.FailIfExists
}

func (c *cursor) createNamespace(kind ast.Kind) ast.Node {
	c.form = "CREATE " + upper(kind) + " [IF NOT EXISTS] name"
	existing := c.existing(false)
	c.refuse("authorization")
	namespace := &ast.CreateNamespace{Kind: kind, Existing: existing, Name: c.nameOf(kind)}
	c.refuse("authorization", "using connection", "with", "comment")
	return namespace
}

func (c *cursor) alter() ast.Node {
	c.expect("alter")
	kind := c.kind()
	if kind == ast.User || kind == ast.Role {
		return c.alterPrincipal(kind)
	}
	c.form = "ALTER " + upper(kind) + " name " + alterForms[kind] + "RENAME TO name | OWNER TO role"
	ifExists := c.accept("if exists")
	if kind == ast.Table {
		c.accept("only")
	}
	name := c.nameOf(kind)
	switch {
	case c.accept("rename to"):
		return &ast.Rename{Kind: kind, Name: name, IfExists: ifExists, To: c.simpleName().Parts[0]}
	case c.accept("owner to"):
		return &ast.SetOwner{Kind: kind, Name: name, IfExists: ifExists, Owner: c.principal()}
	case kind == ast.Table:
		return c.alterTable(name, ifExists)
	case kind == ast.Secret:
		return c.alterSecret(name, ifExists)
	case kind == ast.Connection:
		return c.alterConnection(name, ifExists)
	}
	c.refuse("options", "set")
	c.unexpected()
	return nil
}

var alterForms = map[ast.Kind]string{
	ast.Table:      "SET (key = 'value', ...) | RESET (key, ...) | ",
	ast.Secret:     "[AS 'value'] [FOR HOSTS ('host', ...)] | ",
	ast.Connection: "OPTIONS (name 'value', DROP name, ...) | ",
}

func (c *cursor) drop() ast.Node {
	c.expect("drop")
	drop := &ast.Drop{Kind: c.kind(), IfExists: c.accept("if exists")}
	c.form = "DROP " + upper(drop.Kind) + " [IF EXISTS] name, ... [CASCADE]"
	drop.Names = list(c, func() ast.Name { return c.nameOf(drop.Kind) })
	drop.Cascade = !c.accept("restrict") && c.accept("cascade")
	c.refuse("purge")
	return drop
}

func (c *cursor) comment() ast.Node {
	c.form = "COMMENT ON TABLE | SCHEMA | CATALOG | CONNECTION | SECRET | ROLE name IS 'text' | NULL"
	c.expect("comment on")
	c.refuse("column")
	for _, kind := range objectKinds {
		if !c.accept(string(kind)) {
			continue
		}
		comment := &ast.Comment{Kind: kind, Name: c.nameOf(kind)}
		c.expect("is")
		if !c.accept("null") {
			comment.Text = c.stringLiteral()
		}
		return comment
	}
	c.unexpected()
	return nil
}

// acceptKind reads a kind of object where it is optional, and so could also be a table's name.
func (c *cursor) acceptKind(kinds ...ast.Kind) (ast.Kind, bool) {
	for _, kind := range kinds {
		if c.ahead(len(strings.Fields(string(kind)))).isName() && c.accept(string(kind)) {
			return kind, true
		}
	}
	return "", false
}

func (c *cursor) describe() ast.Node {
	c.form = "DESCRIBE [TABLE | CONNECTION] name"
	c.take()
	if c.ahead(1).isName() || c.at("select") {
		c.refuse("extended", "select")
		c.refuseDescription()
	}
	kind, given := c.acceptKind(ast.Table, ast.Connection)
	if !given {
		kind = ast.Table
	}
	return &ast.Describe{Kind: kind, Name: c.nameOf(kind)}
}

// describingViews gives the system view that stands in for DESCRIBE of each of these.
var describingViews = map[string]string{
	"catalog": "catalogs", "foreign catalog": "catalogs", "schema": "schemas", "secret": "secrets",
	"user": "roles", "role": "roles", "history": "snapshots", "detail": "tables",
}

func (c *cursor) refuseDescription() {
	for phrase, view := range describingViews {
		if c.at(phrase) {
			c.fail(sqlerr.Unsupported("DESCRIBE %s", strings.ToUpper(phrase)).WithHint("Query system.%s.", view).At(c.peek().start))
		}
	}
}

func (c *cursor) show() ast.Node {
	c.form = "SHOW CATALOGS | SCHEMAS | TABLES | CONNECTIONS | SECRETS | USERS | ROLES [IN name]"
	first := c.next
	c.expect("show")
	for _, kind := range objectKinds {
		if !c.accept(string(kind) + "s") {
			continue
		}
		listing := &ast.List{Kind: kind}
		if (kind == ast.Table || kind == ast.Schema) && (c.accept("in") || c.accept("from")) {
			listing.In = c.qualifiedName()
		}
		c.refuse("like")
		return listing
	}
	for _, phrase := range []string{"grants", "databases", "columns", "create table", "views", "streams", "schedules", "tblproperties"} {
		if c.at(phrase) {
			c.unsupported("SHOW "+strings.ToUpper(phrase), c.peek().start)
		}
	}
	c.next = first
	return c.utility()
}
