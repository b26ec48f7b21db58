package duckdb

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

var patternFunctions = []function{
	{name: "hg_like_escape", params: textParams(2), result: sqltype.Text, call: likeEscape},
	{name: "hg_similar_to_escape", params: textParams(2), result: sqltype.Text, call: similarToRegexp},
	{name: "hg_regexp_like", params: textParams(3), result: sqltype.Bool, perChunk: func() rowFunc { return new(matcher).like }},
	{name: "hg_regexp_substring", params: textParams(2), result: sqltype.Text, perChunk: func() rowFunc { return new(matcher).substring }},
	{name: "hg_regexp_replace", params: textParams(4), result: sqltype.Text, perChunk: func() rowFunc { return new(matcher).replace }},
}

// escapeOf returns the character of an ESCAPE clause, or -1 for none.
func escapeOf(text string) (rune, error) {
	escape, size := utf8.DecodeRuneInString(text)
	switch {
	case text == "":
		return -1, nil
	case size < len(text):
		return 0, sqlerr.New(pgerrcode.InvalidEscapeSequence, "invalid escape string").WithHint("Escape string must be empty or one character.")
	}
	return escape, nil
}

// likeEscape rewrites a LIKE pattern so that backslash is its escape.
func likeEscape(args []sqltype.Value) (sqltype.Value, error) {
	escape, err := escapeOf(args[1].(string))
	var pattern strings.Builder
	escaped := false
	for _, r := range args[0].(string) {
		switch {
		case escaped:
			escaped = false
		case r == escape:
			escaped, r = true, '\\'
		case r == '\\':
			pattern.WriteRune(r)
		}
		pattern.WriteRune(r)
	}
	return pattern.String(), err
}

var similarSpecials = map[rune]string{'%': ".*", '_': ".", '(': "(?:", '\\': `\\`, '.': `\.`, '^': `\^`, '$': `\$`}

// similarToRegexp rewrites a pattern of SIMILAR TO as a regular expression.
func similarToRegexp(args []sqltype.Value) (sqltype.Value, error) {
	escape, err := escapeOf(args[1].(string))
	var pattern strings.Builder
	escaped, inClass := false, false
	for _, r := range args[0].(string) {
		switch special := similarSpecials[r]; {
		case escaped && r == '"':
			return nil, sqlerr.Unsupported("an escaped double quote in SIMILAR TO")
		case escaped:
			escaped = false
			pattern.WriteString(`\` + string(r))
		case r == escape:
			escaped = true
		case special != "" && (!inClass || r == '\\'):
			pattern.WriteString(special)
		default:
			inClass = r == '[' || (inClass && r != ']')
			pattern.WriteRune(r)
		}
	}
	return "^(?:" + pattern.String() + ")$", err
}

// matcher remembers the last pattern that it compiled.
type matcher struct {
	pattern, flags string
	compiled       *regexp.Regexp
}

// regexpEscapes are the letters that may follow a backslash, each with its spelling in Go.
var regexpEscapes = map[rune]string{
	'd': `\d`, 'D': `\D`, 's': `\s`, 'S': `\S`, 'w': `\w`, 'W': `\W`, 'A': `\A`, 'Z': `\z`, 'y': `\b`, 'Y': `\B`,
	'n': `\n`, 'r': `\r`, 't': `\t`, 'f': `\f`, 'v': `\v`, 'a': `\a`, 'b': `\x08`, 'B': `\\`,
}

var (
	// foreignSyntax finds look-around, embedded options, directors and collating elements.
	foreignSyntax = regexp.MustCompile(`\(\?[^:]|^\*\*\*|\[\[[.=<>]|\[\[:[<>]`)
	lazyRepeat    = regexp.MustCompile(`[*+?}]\?`)
	escapedChar   = regexp.MustCompile(`(?s)\\.`)
)

// compile accepts the part of PostgreSQL's syntax that Go's matcher reads the same way. Where the
// extent of a match is wanted, that leaves out lazy repeats, which PostgreSQL applies to the whole pattern.
func (m *matcher) compile(pattern, flags string, extent bool) (err error) {
	if m.compiled != nil && pattern == m.pattern && flags == m.flags {
		return nil
	}
	if strings.Trim(flags, "gi") != "" {
		return sqlerr.Unsupported("a regular expression option other than g and i")
	}
	if bare := escapedChar.ReplaceAllString(pattern, "x"); foreignSyntax.MatchString(bare) || (extent && lazyRepeat.MatchString(bare)) {
		return sqlerr.Unsupported("look-around, an embedded option or a lazy repeat in a regular expression")
	}
	translated := escapedChar.ReplaceAllStringFunc(pattern, func(escape string) string {
		r, _ := utf8.DecodeRuneInString(escape[1:])
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return escape
		}
		if regexpEscapes[r] == "" {
			err = sqlerr.Unsupported("the escape %s in a regular expression", escape)
		}
		return regexpEscapes[r]
	})
	if err != nil {
		return err
	}
	m.pattern, m.flags = pattern, flags
	m.compiled, err = regexp.Compile("(?s" + strings.ReplaceAll(flags, "g", "") + ")" + translated)
	if invalid, ok := errors.AsType[*syntax.Error](err); ok {
		return sqlerr.New(pgerrcode.InvalidRegularExpression, "invalid regular expression: %s", invalid.Code)
	}
	m.compiled.Longest()
	return nil
}

func (m *matcher) like(args []sqltype.Value) (sqltype.Value, error) {
	if err := m.compile(args[1].(string), args[2].(string), false); err != nil {
		return nil, err
	}
	return m.compiled.MatchString(args[0].(string)), nil
}

// substring returns what the first group matched, or with no group, what the pattern did.
func (m *matcher) substring(args []sqltype.Value) (sqltype.Value, error) {
	if err := m.compile(args[1].(string), "", true); err != nil {
		return nil, err
	}
	text, group := args[0].(string), min(m.compiled.NumSubexp(), 1)
	if match := m.compiled.FindStringSubmatchIndex(text); match != nil && match[2*group] >= 0 {
		return text[match[2*group]:match[2*group+1]], nil
	}
	return nil, nil
}

func (m *matcher) replace(args []sqltype.Value) (sqltype.Value, error) {
	text, replacement, flags := args[0].(string), args[2].(string), args[3].(string)
	if err := m.compile(args[1].(string), flags, true); err != nil {
		return nil, err
	}
	count := 1
	if strings.Contains(flags, "g") {
		count = -1
	}
	var result strings.Builder
	copied := 0
	matches := m.compiled.FindAllStringSubmatchIndex(text, count)
	for _, match := range matches {
		result.WriteString(text[copied:match[0]])
		result.WriteString(expand(replacement, text, match))
		copied = match[1]
		// PostgreSQL also replaces an empty match that abuts this one, which Go does not report.
		if count < 0 && match[1] > match[0] && m.compiled.MatchString("") {
			return nil, sqlerr.Unsupported("replacing every match of a pattern that can match nothing").WithHint("Use + in the place of *.")
		}
	}
	return result.String() + text[copied:], nil
}

// expand fills in \1 to \9, \& and \\.
func expand(replacement, text string, match []int) string {
	return escapedChar.ReplaceAllStringFunc(replacement, func(escape string) string {
		group := strings.Index("&123456789", escape[1:])
		switch {
		case escape == `\\`:
			return `\`
		case group < 0:
			return escape
		case 2*group >= len(match) || match[2*group] < 0:
			return ""
		}
		return text[match[2*group]:match[2*group+1]]
	})
}
