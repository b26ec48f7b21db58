package parser

import (
	"slices"
	"strings"

	"github.com/headgatedb/headgate/internal/ast"
)

// privileges come before those that are a prefix of them.
var privileges = []string{
	"create foreign catalog", "create catalog", "create connection", "create secret", "use connection",
	"remote query", "create", "select", "insert", "update", "delete", "truncate", "read", "references", "audit", "usage",
}

// grant reads GRANT or REVOKE, of privileges or of roles.
func (c *cursor) grant() ast.Node {
	revoke := c.take().word == "revoke"
	preposition := "to"
	if revoke {
		preposition = "from"
	}
	c.form = strings.ToUpper(c.tokens[0].word) + " privilege, ... ON [kind] name " + strings.ToUpper(preposition) +
		" role, or the same with a role in place of privilege and object"
	c.refuse("grant option for", "admin option for", "inherit option for", "set option for")
	namesObject := slices.ContainsFunc(c.tokens, func(t token) bool { return t.word == "on" })
	if !namesObject && !c.at("create") {
		if c.at("role") && c.ahead(1).isName() {
			c.take()
		}
		grant := &ast.GrantRole{Revoke: revoke, Roles: list(c, c.simpleName)}
		grant.Members = c.grantees(preposition)
		return grant
	}
	grant := &ast.Grant{Revoke: revoke}
	if c.accept("all") {
		c.accept("privileges")
		c.refuseColumnGrant()
	} else {
		grant.Privileges = list(c, c.privilege)
	}
	if namesObject {
		c.expect("on")
		c.grantObjects(grant)
	} else {
		grant.Kind, grant.Objects = ast.Workspace, []ast.Name{{}}
	}
	grant.Grantees = c.grantees(preposition)
	return grant
}

func (c *cursor) privilege() string {
	for _, privilege := range privileges {
		if c.accept(privilege) {
			c.refuseColumnGrant()
			return strings.ToUpper(privilege)
		}
	}
	c.refuse("trigger", "connect", "temp", "temporary", "execute", "maintain", "set", "alter system")
	// PostgreSQL's grammar takes any word for a privilege, so that unexpected would call this unsupported.
	err := c.syntaxError("unrecognized privilege type", c.peek()).
		WithHint("The privileges are %s.", strings.ToUpper(strings.Join(privileges, ", ")))
	if keyword := misspelt(c.peek(), privileges); keyword != "" {
		err = err.WithHint("%s", didYouMean(keyword))
	}
	c.fail(err)
	return ""
}

func (c *cursor) refuseColumnGrant() {
	if c.at("(") {
		c.unsupported("a privilege on columns", c.peek().start)
	}
}

func (c *cursor) grantObjects(grant *ast.Grant) {
	if c.at("workspace") && c.ahead(1).isIdentifier() {
		name := ast.Name{Offset: c.take().start}
		if !c.at("to") && !c.at("from") {
			name.Parts = []string{c.label()}
		}
		grant.Kind, grant.Objects = ast.Workspace, []ast.Name{name}
		return
	}
	if c.accept("all tables in schema") {
		grant.Kind, grant.AllTables = ast.Schema, true
	} else if kind, given := c.acceptKind(ast.Table, ast.Schema, ast.Catalog, ast.ForeignCatalog, ast.Connection, ast.Secret); given {
		grant.Kind = kind
	} else {
		if c.ahead(1).isName() {
			c.refuse("database", "view", "sequence", "function", "procedure", "routine", "type", "domain", "language", "tablespace")
		}
		grant.Kind = ast.Table
	}
	grant.Objects = list(c, func() ast.Name { return c.nameOf(grant.Kind) })
}

func (c *cursor) grantees(preposition string) []ast.Name {
	c.expect(preposition)
	grantees := list(c, func() ast.Name {
		if c.ahead(1).isName() && (c.at("group") || c.at("user") || c.at("role")) {
			c.take()
		}
		return c.principal()
	})
	c.refuse("with grant option", "with admin option", "granted by")
	// Nobody can pass a grant on, so no grant depends on another and both words mean the same.
	if preposition == "from" && !c.accept("cascade") {
		c.accept("restrict")
	}
	return grantees
}
