package parser

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

const (
	// maxLexemes bounds the memory of the scanner and the grammar, which allocate for each token.
	maxLexemes = 5_000_000
)

// token is a span of the query string. The zero kind is the end of the input.
type token struct {
	start, end int32
	kind       pg.Token
	keyword    pg.KeywordKind
	// word is the text of a symbol, or of a keyword or unquoted identifier in lower case.
	word string
}

func (t token) isIdentifier() bool {
	return t.kind == pg.Token_IDENT || t.kind == pg.Token_UIDENT || t.isKeyword()
}

func (t token) isKeyword() bool { return t.keyword != pg.KeywordKind_NO_KEYWORD }

func (t token) isName() bool { return t.isIdentifier() && t.keyword != pg.KeywordKind_RESERVED_KEYWORD }

func (t token) isString() bool { return t.kind == pg.Token_SCONST || t.kind == pg.Token_USCONST }

func (t token) isNumber() bool { return t.kind == pg.Token_ICONST || t.kind == pg.Token_FCONST }

func (t token) isQuotedLiteral() bool {
	return t.isString() || t.kind == pg.Token_BCONST || t.kind == pg.Token_XCONST
}

// scan returns the tokens of sql without its comments, and then one for the end of the input.
func scan(sql string) ([]token, *sqlerr.Error) {
	if err := checkText(sql); err != nil {
		return nil, err
	}
	scanned, err := pg.Scan(sql)
	if err != nil {
		failure, offset := translate(err, sql)
		return nil, failure.At(offset)
	}
	tokens := make([]token, 0, len(scanned.Tokens)+1)
	for i, raw := range scanned.Tokens {
		if raw.Token == pg.Token_SQL_COMMENT || raw.Token == pg.Token_C_COMMENT {
			continue
		}
		t := token{start: raw.Start, end: raw.End, kind: raw.Token, keyword: raw.KeywordKind}
		if t.kind == pg.Token_UIDENT || t.kind == pg.Token_USCONST {
			t.end = endBefore(sql, scanned.Tokens[i+1:])
		}
		t.word = wordOf(t, sql[t.start:t.end])
		tokens = appendToken(tokens, t)
	}
	if err := checkIdentifiers(sql, tokens); err != nil {
		return nil, err
	}
	return append(tokens, token{start: int32(len(sql)), end: int32(len(sql))}), nil
}

// endBefore finds where a U& token ends, which the scanner does not report reliably.
func endBefore(sql string, following []*pg.ScanToken) int32 {
	if len(following) > 0 {
		sql = sql[:following[0].Start]
	}
	return int32(len(strings.TrimRightFunc(sql, unicode.IsSpace)))
}

func wordOf(t token, text string) string {
	switch {
	case t.isQuotedLiteral(), t.isNumber(), t.kind == pg.Token_PARAM, t.kind == pg.Token_UIDENT, strings.HasPrefix(text, `"`):
		return ""
	case t.isIdentifier():
		return strings.Map(lowerASCII, text)
	}
	return text
}

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// appendToken makes one token of U&'...' UESCAPE 'c'.
func appendToken(tokens []token, t token) []token {
	if n := len(tokens); n >= 2 && t.kind == pg.Token_SCONST && tokens[n-1].word == "uescape" &&
		(tokens[n-2].kind == pg.Token_USCONST || tokens[n-2].kind == pg.Token_UIDENT) {
		tokens[n-2].end = t.end
		return tokens[:n-1]
	}
	return append(tokens, t)
}

// checkText refuses what the scanner would cut short, misread or run out of memory on.
func checkText(sql string) *sqlerr.Error {
	lexemes, inWord := 0, false
	for offset, r := range sql {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(sql[offset:], string(utf8.RuneError)) {
			return invalidEncoding().At(int32(offset))
		}
		letter := r >= utf8.RuneSelf || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
		if letter && !inWord || !letter && !unicode.IsSpace(r) {
			lexemes++
		}
		inWord = letter
	}
	if lexemes > maxLexemes {
		return sqlerr.New(pgerrcode.ProgramLimitExceeded, "query has more than %d words and symbols", maxLexemes).
			WithHint("Send fewer rows in each query, or pass large values as parameters.")
	}
	return nil
}

func invalidEncoding() *sqlerr.Error {
	return sqlerr.New(pgerrcode.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8"`).
		WithHint("Text must be UTF-8 without zero bytes. Use bytea for other data.")
}

// checkIdentifiers refuses the names that the grammar would cut, since two could then become one.
func checkIdentifiers(sql string, tokens []token) *sqlerr.Error {
	for _, t := range tokens {
		if !t.isIdentifier() || t.end-t.start <= sqltype.MaxNameBytes {
			continue
		}
		name, err := decodeIdentifier(t, sql[t.start:t.end])
		if err != nil {
			return err.At(t.start)
		}
		if len(name) > sqltype.MaxNameBytes {
			return sqlerr.New(pgerrcode.NameTooLong, "identifier is %d bytes long", len(name)).
				WithHint("A name has at most %d bytes. Text values go in single quotes.", sqltype.MaxNameBytes).At(t.start)
		}
	}
	return nil
}

func decodeIdentifier(t token, text string) (string, *sqlerr.Error) {
	switch {
	case t.word != "":
		return t.word, nil
	case t.kind == pg.Token_IDENT:
		return strings.ReplaceAll(text[1:len(text)-1], `""`, `"`), nil
	}
	// Read as a string, the escapes are decoded and the result is not cut.
	closing := len(`U&"`)
	for text[closing] != '"' || strings.HasPrefix(text[closing:], `""`) {
		if text[closing] == '"' {
			closing++
		}
		closing++
	}
	body := strings.NewReplacer(`""`, `"`, `'`, `''`).Replace(text[len(`U&"`):closing])
	return decodeString("U&'" + body + "'" + text[closing+1:])
}

// decodeString returns the value of one string literal in any of PostgreSQL's notations.
func decodeString(text string) (string, *sqlerr.Error) {
	if text[0] == '\'' && strings.Count(text, "'") == 2 && strings.HasSuffix(text, "'") {
		return text[1 : len(text)-1], nil
	}
	query := "SELECT " + text
	tree, err := pg.Parse(query)
	if err != nil {
		failure, _ := translate(err, query)
		return "", failure
	}
	target := tree.Stmts[0].Stmt.GetSelectStmt().GetTargetList()[0]
	return target.GetResTarget().GetVal().GetAConst().GetSval().GetSval(), nil
}
