package parser

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"
	pgparser "github.com/pganalyze/pg_query_go/v6/parser"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

const generalHint = "Look for a missing comma, bracket or keyword before this point. " +
	"A reserved word needs double quotes to be a name."

// commonKeywords are suggested for errors in PostgreSQL's grammar, which does not say what it expected.
var commonKeywords = strings.Fields(`select from where group order having limit offset join inner left right
	full cross using union except intersect distinct values into update delete insert merge matched when then
	else case conflict nothing returning between null primary default table source target transaction`)

// unexpected fails at the next token: as unsupported if PostgreSQL would accept the statement,
// and otherwise as a syntax error.
func (c *cursor) unexpected() {
	if c.err != nil {
		return
	}
	if _, err := pg.Parse(c.sql[c.tokens[0].start:c.end.start]); err == nil {
		c.refuseClause()
		return
	}
	err := c.syntaxError("syntax error", c.peek())
	hint := generalHint
	if c.form != "" {
		hint = "Write " + c.form + "."
	}
	// A misspelt keyword may have been read as a name, so the error can come some tokens after it.
	for index := min(c.next+2, len(c.tokens)-1); index >= max(c.next-2, 0); index-- {
		if keyword := misspelt(c.tokens[index], c.expected[index]); keyword != "" {
			hint = didYouMean(keyword)
			if c.form != "" {
				hint += " Write " + c.form + "."
			}
		}
	}
	c.fail(err.WithHint("%s", hint))
}

// syntaxError words an error as PostgreSQL does, but quotes t only where that is safe.
func (c *cursor) syntaxError(message string, t token) *sqlerr.Error {
	switch {
	case t.kind == pg.Token_NUL:
		message += " at end of input"
	case t.isQuotedLiteral():
		message += " at or near a string literal"
	case t.start < c.quotableBefore || t.word == ";":
		message += ` at or near "` + c.text(t) + `"`
	}
	return sqlerr.New(pgerrcode.SyntaxError, "%s", message).At(t.start)
}

// grammarError fails with an error of pg_query's that translate has placed at offset.
func (c *cursor) grammarError(err *sqlerr.Error, offset int32) {
	if err.Message != "syntax error" {
		c.fail(err.At(offset))
		return
	}
	if c.refuseLaterSyntax(); c.err != nil {
		return
	}
	index, _ := slices.BinarySearchFunc(c.tokens, offset, func(t token, offset int32) int { return int(t.start - offset) })
	c.next = index
	hint := generalHint
	for _, t := range c.tokens[max(index-1, 0):min(index+1, len(c.tokens))] {
		if keyword := misspelt(t, commonKeywords); keyword != "" && !t.isKeyword() {
			hint = didYouMean(keyword)
		}
	}
	c.fail(c.syntaxError(err.Message, c.peek()).WithHint("%s", hint))
}

// translate returns an error of pg_query's without the text that it quotes, and its byte offset in sql or -1.
func translate(err error, sql string) (*sqlerr.Error, int32) {
	failure, ok := errors.AsType[*pgparser.Error](err)
	if !ok {
		return tooDeep(), -1 // decoding the tree fails only on its depth
	}
	message, _, _ := strings.Cut(failure.Message, " at or near ")
	message = strings.TrimSuffix(message, " at end of input")
	offset := byteOffset(sql, failure.Cursorpos)
	switch {
	case strings.HasPrefix(message, "invalid byte sequence"):
		return invalidEncoding(), offset
	case message == "memory exhausted":
		return tooDeep(), offset
	case strings.Contains(message, "implemented"), strings.Contains(message, "supported"):
		return sqlerr.New(pgerrcode.FeatureNotSupported, "%s", message).WithHint("Write the statement without it."), offset
	case strings.HasPrefix(message, "improper qualified name"):
		return sqlerr.New(pgerrcode.SyntaxError, "%s", message).WithHint("A table's full name is catalog.schema.table."), offset
	case strings.HasPrefix(message, "unterminated"):
		return sqlerr.New(pgerrcode.SyntaxError, "%s", message).
			WithHint("Close what opens here. A quote inside quotes is written twice."), offset
	}
	return sqlerr.New(pgerrcode.SyntaxError, "%s", message).WithHint(generalHint), offset
}

// byteOffset converts a position in characters, counted from 1.
func byteOffset(text string, position int) int32 {
	if position <= 0 {
		return -1
	}
	for offset := range text {
		if position--; position == 0 {
			return int32(offset)
		}
	}
	return int32(len(text))
}

// misspelt returns the keyword that t is one slip of the fingers away from, if there is one.
func misspelt(t token, keywords []string) string {
	if !t.isName() || len(t.word) < 3 || slices.Contains(keywords, t.word) {
		return ""
	}
	for _, keyword := range keywords {
		distance := levenshtein.ComputeDistance(t.word, keyword)
		if distance == 1 || distance == 2 && slices.Equal(sortedLetters(t.word), sortedLetters(keyword)) {
			return keyword
		}
	}
	return ""
}

func sortedLetters(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }

func didYouMean(keyword string) string {
	return fmt.Sprintf(`Did you mean "%s"?`, strings.ToUpper(keyword))
}
