package parser

import (
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/secrets"
)

// options reads a list in brackets in which no name comes twice.
func (c *cursor) options(item func() ast.Option) []ast.Option {
	c.expect("(")
	options := list(c, item)
	c.expect(")")
	seen := make(map[string]bool, len(options))
	for _, option := range options {
		if seen[option.Name] {
			c.fail(sqlerr.New(pgerrcode.SyntaxError, `option "%s" provided more than once`, option.Name).
				WithHint("Give each option once.").At(option.Offset))
		}
		seen[option.Name] = true
	}
	return options
}

func redundant() *sqlerr.Error {
	return sqlerr.New(pgerrcode.SyntaxError, "conflicting or redundant options").WithHint("Give each clause once.")
}

// optionName reads a string, or words joined by dots and hyphens as in write.format-version.
func (c *cursor) optionName() ast.Option {
	option := ast.Option{Offset: c.peek().start}
	var name strings.Builder
	if c.peek().isString() {
		name.WriteString(c.stringLiteral())
	} else {
		name.WriteString(c.label())
		for (c.at(".") || c.at("-")) && c.ahead(1).isIdentifier() {
			name.WriteString(c.take().word)
			name.WriteString(c.label())
		}
	}
	option.Name = strings.ToLower(name.String())
	return option
}

// optionValue reads a string, a number or a word.
func (c *cursor) optionValue() string {
	switch t := c.peek(); {
	case t.isNumber():
		return c.text(c.take())
	case (t.word == "-" || t.word == "+") && c.ahead(1).isNumber():
		return strings.TrimPrefix(c.take().word, "+") + c.text(c.take())
	case t.isIdentifier() && t.word != "null":
		return c.label()
	}
	return c.stringLiteral()
}

func (c *cursor) property() ast.Option {
	option := c.optionName()
	c.accept("=")
	if c.at("secret (") || namesCredential(option.Name) {
		c.fail(sqlerr.New(pgerrcode.InvalidParameterValue, `table property "%s" cannot hold a credential`, option.Name).
			WithDetail("Properties are written to the table's Iceberg metadata, which every reader sees.").
			WithHint("Credentials and secret() belong in a connection's options.").At(option.Offset))
	}
	option.Value = secrets.NewValue(c.optionValue())
	return option
}

func (c *cursor) droppedOption() ast.Option {
	option := c.optionName()
	option.Drop = true
	return option
}

// connectionOption reads a property whose value may be a credential or secret('name').
func (c *cursor) connectionOption() ast.Option {
	option := c.optionName()
	c.accept("=")
	if c.accept("secret (") {
		first := c.next
		if c.peek().isString() {
			option.Secret = c.stringLiteral()
		} else {
			option.Secret = c.label()
		}
		c.hide(first) // the password itself is often put here by mistake
		if option.Secret == "" {
			c.fail(sqlerr.New(pgerrcode.InvalidName, "secret name is empty").
				WithHint("SHOW SECRETS lists the names.").At(option.Offset))
		}
		c.expect(")")
		return option
	}
	first := c.next
	option.Value = secrets.NewValue(c.optionValue())
	if !isHarmless(option) {
		c.hide(first)
	}
	return option
}

// changedOption reads an item of ALTER CONNECTION: [ADD | SET] name value, or DROP name.
func (c *cursor) changedOption() ast.Option {
	if c.accept("drop") {
		return c.droppedOption()
	}
	if c.at("set") || c.at("add") {
		c.take()
	}
	return c.connectionOption()
}
