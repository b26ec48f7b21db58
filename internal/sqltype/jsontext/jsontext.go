// Package jsontext checks json and puts jsonb in the form that PostgreSQL prints.
package jsontext

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype/numeric"
)

// maxNumberBytes bounds what exponents may expand to in one document, at PostgreSQL's limit for a jsonb.
const maxNumberBytes = 1<<28 - 1

// Validate is json's input check.
func Validate(text string) error {
	data := []byte(text)
	if json.Valid(data) {
		return nil
	}
	reason := json.Unmarshal(data, new(json.RawMessage)).Error()
	if strings.Contains(reason, "exceeded max depth") {
		return sqlerr.New(pgerrcode.StatementTooComplex, "stack depth limit exceeded").WithHint("Nest the JSON less deeply.")
	}
	return errSyntax("The parser reports: " + reason + ".")
}

func errSyntax(detail string) error {
	return sqlerr.New(pgerrcode.InvalidTextRepresentation, "invalid input syntax for type json").WithDetail("%s", detail)
}

// Normalize is jsonb's input and output: keys sorted and unique, numbers exact, escapes and spacing uniform.
func Normalize(text string) (string, error) {
	if err := Validate(text); err != nil {
		return "", err
	}
	r := reader{rest: text}
	root, err := r.value()
	if err != nil {
		return "", err
	}
	return string(root.appendTo(make([]byte, 0, len(text)))), nil
}

// node is a value, with the key that it has in an object.
type node struct {
	key string
	// first is the value's first character, which tells its kind.
	first    byte
	scalar   string
	children []node
}

// reader walks text that is known to be valid.
type reader struct {
	rest        string
	numberBytes int
}

// peek skips to the next value or closing bracket.
func (r *reader) peek() byte {
	r.rest = strings.TrimLeft(r.rest, " \t\r\n,:")
	return r.rest[0]
}

func (r *reader) value() (n node, err error) {
	switch n.first = r.peek(); n.first {
	case '{', '[':
		n.children, err = r.members(n.first == '{')
	case '"':
		n.scalar, err = r.quoted()
	case 't', 'f', 'n':
		n.scalar = r.word()
	default:
		n.scalar, err = r.number()
	}
	return n, err
}

func (r *reader) word() (word string) {
	end := strings.IndexAny(r.rest, " \t\r\n,]}")
	if end < 0 {
		end = len(r.rest)
	}
	word, r.rest = r.rest[:end], r.rest[end:]
	return word
}

func (r *reader) number() (string, error) {
	number, err := numeric.Parse(r.word())
	if err != nil {
		return "", err
	}
	text := number.String()
	if r.numberBytes += len(text); r.numberBytes > maxNumberBytes {
		return "", sqlerr.New(pgerrcode.ProgramLimitExceeded, "total size of jsonb numbers exceeds the maximum of %d bytes", maxNumberBytes)
	}
	return text, nil
}

func (r *reader) members(keyed bool) ([]node, error) {
	var members []node
	for r.rest = r.rest[1:]; r.peek() != '}' && r.peek() != ']'; {
		var key string
		var err error
		if keyed {
			if key, err = r.quoted(); err != nil {
				return nil, err
			}
		}
		member, err := r.value()
		if err != nil {
			return nil, err
		}
		member.key = key
		members = append(members, member)
	}
	if r.rest = r.rest[1:]; !keyed {
		return members, nil
	}
	// Of equal keys the last one wins.
	slices.Reverse(members)
	slices.SortStableFunc(members, func(a, b node) int { return cmp.Or(len(a.key)-len(b.key), strings.Compare(a.key, b.key)) })
	return slices.CompactFunc(members, func(a, b node) bool { return a.key == b.key }), nil
}

// The characters that have a short escape, and its letter.
const (
	escaped       = "\"\\\b\f\n\r\t"
	escapeLetters = `"\bfnrt`
)

func (r *reader) quoted() (string, error) {
	var text strings.Builder
	for r.rest = r.rest[1:]; ; {
		stop := strings.IndexAny(r.rest, `"\`)
		text.WriteString(r.rest[:stop])
		if r.rest = r.rest[stop:]; r.rest[0] == '"' {
			r.rest = r.rest[1:]
			return text.String(), nil
		}
		character, err := r.escape()
		if err != nil {
			return "", err
		}
		text.WriteRune(character)
	}
}

func (r *reader) escape() (rune, error) {
	if letter := r.rest[1]; letter != 'u' {
		r.rest = r.rest[2:]
		if i := strings.IndexByte(escapeLetters, letter); i >= 0 {
			return rune(escaped[i]), nil
		}
		return rune(letter), nil
	}
	character := r.codeUnit()
	switch {
	case character == 0:
		return 0, sqlerr.New(pgerrcode.UntranslatableCharacter, "unsupported Unicode escape sequence").
			WithDetail(`\u0000 cannot be converted to text.`).WithHint("Use the type json, which keeps the escape as written.")
	case !utf16.IsSurrogate(character):
		return character, nil
	case strings.HasPrefix(r.rest, `\u`):
		if character = utf16.DecodeRune(character, r.codeUnit()); character != unicode.ReplacementChar {
			return character, nil
		}
	}
	return 0, errSyntax("Unicode low surrogate must follow a high surrogate.")
}

func (r *reader) codeUnit() rune {
	unit, _ := strconv.ParseUint(r.rest[2:6], 16, 16)
	r.rest = r.rest[6:]
	return rune(unit)
}

func (n *node) appendTo(dst []byte) []byte {
	closing := byte(']')
	switch n.first {
	case '"':
		return appendQuoted(dst, n.scalar)
	case '{':
		closing = '}'
	case '[':
	default:
		return append(dst, n.scalar...)
	}
	dst = append(dst, n.first)
	for i := range n.children {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if n.first == '{' {
			dst = append(appendQuoted(dst, n.children[i].key), ": "...)
		}
		dst = n.children[i].appendTo(dst)
	}
	return append(dst, closing)
}

func appendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for _, c := range []byte(text) {
		if i := strings.IndexByte(escaped, c); i >= 0 {
			dst = append(dst, '\\', escapeLetters[i])
		} else if c < ' ' {
			dst = fmt.Appendf(dst, `\u%04x`, c)
		} else {
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
