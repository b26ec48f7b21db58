package parser

import (
	"strings"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

// source is what the statements of one query string share.
type source struct {
	sql string
	// quotableBefore is the offset from which any token could be part of a credential.
	quotableBefore int32
}

func (s *source) text(t token) string { return s.sql[t.start:t.end] }

// cursor reads one statement. Its first error sticks, and from then on it stands at the end,
// so that the grammar's functions need not check each step.
type cursor struct {
	*source
	tokens []token
	end    token // the semicolon or the end of the input
	next   int
	err    *sqlerr.Error

	// form is the statement's syntax, for the hint of a syntax error.
	form string
	// expected holds the keywords that were looked for at each token, for "did you mean".
	expected map[int][]string
	// confidential statements lose their comments and the tokens in hidden when redacted.
	confidential bool
	hidden       map[int]bool
}

func (c *cursor) done() bool { return c.err != nil || c.next >= len(c.tokens) }

func (c *cursor) peek() token { return c.ahead(0) }

func (c *cursor) ahead(distance int) token {
	if c.err != nil || c.next+distance >= len(c.tokens) {
		return c.end
	}
	return c.tokens[c.next+distance]
}

func (c *cursor) take() token {
	t := c.peek()
	if !c.done() {
		c.next++
	}
	return t
}

func (c *cursor) fail(err *sqlerr.Error) {
	if c.err == nil {
		c.err = err
	}
}

// matches reports whether tokens starts with phrase: lower-case words and symbols, separated by spaces.
func matches(tokens []token, phrase string) bool {
	for word := range strings.SplitSeq(phrase, " ") {
		if len(tokens) == 0 || tokens[0].word != word {
			return false
		}
		tokens = tokens[1:]
	}
	return true
}

func (c *cursor) at(phrase string) bool { return !c.done() && matches(c.tokens[c.next:], phrase) }

// accept moves past phrase if all of it is next.
func (c *cursor) accept(phrase string) bool {
	words := strings.Split(phrase, " ")
	for i, word := range words {
		if c.ahead(i).word != word {
			c.noteExpected(c.next+i, word)
			return false
		}
	}
	c.next += len(words)
	return true
}

func (c *cursor) noteExpected(index int, words ...string) {
	if c.expected == nil {
		c.expected = map[int][]string{}
	}
	c.expected[index] = append(c.expected[index], words...)
}

func (c *cursor) expect(phrase string) {
	for word := range strings.SplitSeq(phrase, " ") {
		if !c.accept(word) {
			c.unexpected()
		}
	}
}

// list reads items separated by commas.
func list[T any](c *cursor, item func() T) []T {
	items := []T{item()}
	for c.accept(",") {
		items = append(items, item())
	}
	return items
}

// label reads an identifier where even a reserved word is one.
func (c *cursor) label() string {
	if !c.peek().isIdentifier() {
		c.unexpected()
		return ""
	}
	t := c.take()
	name, err := decodeIdentifier(t, c.text(t))
	if err != nil {
		c.fail(err.At(t.start))
	}
	return name
}

func (c *cursor) simpleName() ast.Name {
	if !c.peek().isName() {
		c.unexpected()
	}
	offset := c.peek().start
	return ast.Name{Parts: []string{c.label()}, Offset: offset}
}

func (c *cursor) qualifiedName() ast.Name {
	name := c.simpleName()
	for c.accept(".") {
		name.Parts = append(name.Parts, c.label())
	}
	return name
}

func (c *cursor) stringLiteral() string {
	if !c.peek().isString() {
		c.unexpected()
		return ""
	}
	t := c.take()
	value, err := decodeString(c.text(t))
	if err != nil {
		c.fail(err.At(t.start))
	}
	return value
}
