package parser

import (
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/secrets"
)

var (
	// defaultAttributes say what holds for every user and role anyway.
	defaultAttributes = []string{"inherit", "nosuperuser", "nocreatedb", "nocreaterole", "noreplication", "nobypassrls"}
	otherAttributes   = []string{
		"superuser", "createdb", "createrole", "noinherit", "replication", "bypassrls",
		"connection limit", "valid until", "admin", "role", "sysid",
	}
)

// principal reads a user or role. The current user is a Name without parts.
func (c *cursor) principal() ast.Name {
	if c.at("current_user") || c.at("current_role") || c.at("session_user") {
		return ast.Name{Offset: c.take().start}
	}
	return c.simpleName()
}

func (c *cursor) createPrincipal(kind ast.Kind) ast.Node {
	c.confidential = true
	c.form = "CREATE " + upper(kind) + " name [LOGIN | NOLOGIN] [PASSWORD 'text'] [IN ROLE role, ...]"
	principal := &ast.CreatePrincipal{Existing: c.existing(false), Name: c.simpleName(), Login: kind == ast.User}
	c.accept("with")
	for seen := map[string]bool{}; !c.done(); {
		offset := c.peek().start
		attribute := c.attribute(principal)
		if seen[attribute] {
			c.fail(redundant().At(offset))
		}
		seen[attribute] = true
	}
	return principal
}

// attribute reads one attribute into principal and returns its name.
func (c *cursor) attribute(principal *ast.CreatePrincipal) string {
	switch {
	case c.accept("password"), c.accept("encrypted password"):
		principal.Password = c.password()
		return "password"
	case c.accept("login"):
		principal.Login = true
		return "login"
	case c.accept("nologin"):
		principal.Login = false
		return "login"
	case c.accept("in role"), c.accept("in group"):
		principal.InRoles = list(c, c.simpleName)
		return "in role"
	}
	for _, attribute := range defaultAttributes {
		if c.accept(attribute) {
			return attribute
		}
	}
	c.refuse(otherAttributes...)
	c.unexpected()
	return ""
}

func (c *cursor) password() *secrets.Value {
	if c.accept("null") {
		return nil
	}
	return new(c.credential())
}

func (c *cursor) alterPrincipal(kind ast.Kind) ast.Node {
	c.confidential = true
	c.form = "ALTER " + upper(kind) + " name PASSWORD 'text' | PASSWORD NULL | RENAME TO name"
	name := c.principal()
	if len(name.Parts) > 0 && c.accept("rename to") {
		return &ast.Rename{Kind: kind, Name: name, To: c.simpleName().Parts[0]}
	}
	c.accept("with")
	c.refuseAlteredAttribute()
	c.accept("encrypted")
	c.expect("password")
	alter := &ast.AlterPassword{Name: name, Password: c.password()}
	c.refuseAlteredAttribute()
	return alter
}

func (c *cursor) refuseAlteredAttribute() {
	c.refuse("login", "nologin", "set", "reset")
	c.refuse(defaultAttributes...)
	c.refuse(otherAttributes...)
}

func (c *cursor) reassign() ast.Node {
	c.form = "REASSIGN OWNED BY role, ... TO role"
	c.expect("reassign owned by")
	reassign := &ast.ReassignOwned{From: list(c, c.principal)}
	c.expect("to")
	reassign.To = c.principal()
	return reassign
}
