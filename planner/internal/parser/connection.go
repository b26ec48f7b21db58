package parser

import (
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

func (c *cursor) createSecret(replace bool) ast.Node {
	c.confidential = true
	c.form = "CREATE SECRET name AS 'value' | FROM ENV 'name' | FROM FILE 'name' [FOR HOSTS ('host', ...)]"
	secret := &ast.CreateSecret{Existing: c.existing(replace), Name: c.simpleName()}
	if source := c.secretSource(); source != nil {
		secret.Source = *source
	} else {
		c.unexpected()
	}
	secret.Hosts = c.hosts()
	return secret
}

func (c *cursor) alterSecret(name ast.Name, ifExists bool) ast.Node {
	c.confidential = true
	secret := &ast.AlterSecret{Name: name, IfExists: ifExists, Source: c.secretSource(), Hosts: c.hosts()}
	if secret.Source == nil && secret.Hosts == nil {
		c.unexpected()
	}
	return secret
}

func (c *cursor) secretSource() *ast.SecretSource {
	switch {
	case c.accept("as"):
		return &ast.SecretSource{Literal: c.credential()}
	case c.accept("from env"):
		return &ast.SecretSource{Env: c.nonEmpty("variable name")}
	case c.accept("from file"):
		return &ast.SecretSource{File: c.nonEmpty("file name")}
	}
	return nil
}

func (c *cursor) hosts() []string {
	if !c.accept("for") {
		return nil
	}
	c.expect("hosts (")
	hosts := list(c, func() string { return c.nonEmpty("host name") })
	c.expect(")")
	return hosts
}

func (c *cursor) nonEmpty(what string) string {
	offset := c.peek().start
	text := c.stringLiteral()
	if text == "" {
		c.fail(sqlerr.New(pgerrcode.InvalidParameterValue, "%s is empty", what).
			WithHint("Put the %s between the quotes.", what).At(offset))
	}
	return text
}

func (c *cursor) createConnection(replace bool) ast.Node {
	c.confidential = true
	c.form = "CREATE CONNECTION name TYPE type OPTIONS (host 'name', password secret('name'), ...)"
	connection := &ast.CreateConnection{Existing: c.existing(replace), Name: c.simpleName()}
	c.expect("type")
	connection.Type = strings.ToUpper(c.label())
	if c.accept("options") {
		connection.Options = c.options(c.connectionOption)
	}
	c.refuse("comment")
	return connection
}

func (c *cursor) alterConnection(name ast.Name, ifExists bool) ast.Node {
	c.confidential = true
	c.expect("options")
	return &ast.AlterConnection{Name: name, IfExists: ifExists, Options: c.options(c.changedOption)}
}

func (c *cursor) validate() ast.Node {
	c.form = "VALIDATE CONNECTION name"
	c.expect("validate connection")
	validate := &ast.ValidateConnection{Name: c.simpleName()}
	c.refuse("for stream")
	return validate
}

func (c *cursor) createForeignCatalog(replace bool) ast.Node {
	c.confidential = true
	c.form = "CREATE FOREIGN CATALOG name USING CONNECTION name [OPTIONS (database 'name')]"
	catalog := &ast.CreateForeignCatalog{Existing: c.existing(replace), Name: c.simpleName()}
	c.expect("using connection")
	catalog.Connection = c.simpleName()
	if c.accept("options") {
		catalog.Options = c.options(c.connectionOption)
	}
	c.refuse("comment")
	return catalog
}
