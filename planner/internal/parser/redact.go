package parser

import (
	"slices"
	"strings"
	"unicode"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/secrets"
)

var (
	// harmlessOptions are the connection options whose values may be kept.
	harmlessOptions = strings.Fields(`host port database user sslmode path max_connections numeric_as on_unrepresentable`)
	credentialWords = strings.Fields(`secret password connection options`)
)

// guardCredentials stops errors from quoting the rest of the query string once a credential may
// follow. It reaches past the statement because a stray quote or semicolon can split a password.
func (c *cursor) guardCredentials() {
	for i, t := range c.tokens {
		if slices.Contains(credentialWords, t.word) || i > 0 && mayDefineCredential(c.tokens[i-1:]) {
			c.quotableBefore = min(c.quotableBefore, t.end)
			return
		}
	}
}

// mayDefineCredential reports whether tokens start a CREATE or ALTER of anything not known to be harmless.
func mayDefineCredential(tokens []token) bool {
	return (tokens[0].word == "create" || tokens[0].word == "alter") &&
		tokens[1].word != "table" && tokens[1].word != "schema" && !matches(tokens[1:], "or replace table")
}

// hide marks the tokens from first up to the cursor for redaction.
func (c *cursor) hide(first int) {
	if c.hidden == nil {
		c.hidden = map[int]bool{}
	}
	for i := first; i < c.next; i++ {
		c.hidden[i] = true
	}
}

// credential reads a string literal that must not be kept.
func (c *cursor) credential() secrets.Value {
	first := c.next
	value := secrets.NewValue(c.stringLiteral())
	c.hide(first)
	return value
}

// isHarmless also looks at the value, since a URL or a connection string may be pasted anywhere.
func isHarmless(option ast.Option) bool {
	return slices.Contains(harmlessOptions, option.Name) && !strings.ContainsAny(option.Value.Reveal(), "@=")
}

// namesCredential spots table properties such as s3.secret-access-key, which other engines take.
func namesCredential(property string) bool {
	words := strings.FieldsFunc(property, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"password", "secret", "token", "credential", "credentials"}, word)
	})
}

func (c *cursor) redacted() string {
	if !c.confidential {
		return c.sql[c.tokens[0].start:c.tokens[len(c.tokens)-1].end]
	}
	var text strings.Builder
	for i, t := range c.tokens {
		if c.hidden[i] && c.hidden[i-1] {
			continue
		}
		if i > 0 {
			gap := c.sql[c.tokens[i-1].end:t.start]
			if strings.TrimSpace(gap) != "" {
				gap = " " // a comment may hold the old password
			}
			text.WriteString(gap)
		}
		if c.hidden[i] {
			text.WriteString("'" + secrets.Redacted + "'")
		} else {
			text.WriteString(c.text(t))
		}
	}
	return text.String()
}
