package sqltype

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// maxArrayBytes bounds what the elements of one array may expand to, as 1e100000 and char(n) do.
const maxArrayBytes = 1 << 28

var (
	errDimensions = sqlerr.Unsupported("an array of more than one dimension").WithHint("Use a flat array, or jsonb.")
	errLowerBound = sqlerr.Unsupported("an array whose first subscript is not 1").WithHint("Leave out the bounds.")

	arrayBounds = regexp.MustCompile(`^\[(?:([+-]?\d+):)?([+-]?\d+)\]\s*(=|\[)\s*`)
)

// arrayBuilder collects the elements of an array within maxArrayBytes.
type arrayBuilder struct {
	elements []Value
	size     int
}

func (b *arrayBuilder) add(element Value, err error) error {
	if err != nil {
		return err
	}
	text, _ := element.(string)
	if b.size += len(text); b.size > maxArrayBytes {
		return sqlerr.New(pgerrcode.ProgramLimitExceeded, "array size exceeds the maximum allowed (%d)", maxArrayBytes)
	}
	b.elements = append(b.elements, element)
	return nil
}

func (b *arrayBuilder) value() []Value {
	if b.elements == nil {
		return []Value{}
	}
	return b.elements
}

func errMalformed(what, text, example string) error {
	return sqlerr.New(pgerrcode.InvalidTextRepresentation, `malformed %s literal: "%s"`, what, text).WithHint("Write it like '%s'.", example)
}

func parseArray(elem Type, text string, assignment bool, zone *time.Location) ([]Value, error) {
	malformed := func() error { return errMalformed("array", text, `{a,"b c",NULL}`) }
	rest, length, err := cutBounds(strings.Trim(text, spaces))
	if err != nil {
		return nil, err
	}
	rest, opened := strings.CutPrefix(rest, "{")
	rest = strings.TrimLeft(rest, spaces)
	switch {
	case !opened:
		return nil, malformed()
	case strings.HasPrefix(rest, "{"):
		return nil, errDimensions
	}
	var array arrayBuilder
	for more := rest != "}"; more; {
		element, null, after := cutElement(rest)
		if after == "" {
			return nil, malformed()
		}
		if null {
			err = array.add(nil, nil)
		} else {
			err = array.add(parseText(elem, element, assignment, zone))
		}
		if err != nil {
			return nil, err
		}
		rest, more = strings.CutPrefix(after, ",")
	}
	if rest != "}" || length >= 0 && length != len(array.elements) {
		return nil, malformed()
	}
	return array.value(), nil
}

// cutBounds removes a leading [1:n]= and returns n, or -1 where there is none.
func cutBounds(text string) (rest string, length int, err error) {
	if !strings.HasPrefix(text, "[") {
		return text, -1, nil
	}
	match := arrayBounds.FindStringSubmatch(text)
	if match == nil {
		return text, -1, nil
	}
	if match[3] == "[" {
		return "", 0, errDimensions
	}
	if lower, _ := strconv.Atoi(match[1]); match[1] != "" && lower != 1 {
		return "", 0, errLowerBound
	}
	if length, _ = strconv.Atoi(match[2]); length < 1 {
		return "", 0, sqlerr.New(pgerrcode.ArraySubscriptError, "upper bound cannot be less than lower bound")
	}
	return text[len(match[0]):], length, nil
}

// cutElement reads one array element. What follows starts with a comma or a brace, and is empty if the text is malformed.
func cutElement(text string) (element string, null bool, rest string) {
	text, quoted := strings.CutPrefix(strings.TrimLeft(text, spaces), `"`)
	var read []byte
	// kept is the length of read without its unescaped trailing spaces.
	kept, escaped := 0, false
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\\' && i+1 < len(text):
			i++
			read, kept, escaped = append(read, text[i]), len(read)+1, true
		case quoted && c == '"':
			if rest = strings.TrimLeft(text[i+1:], spaces); strings.IndexAny(rest, ",}") != 0 {
				rest = ""
			}
			return string(read), false, rest
		case !quoted && (c == ',' || c == '}') && kept > 0:
			return string(read[:kept]), !escaped && bytes.EqualFold(read[:kept], []byte("null")), text[i:]
		case !quoted && strings.IndexByte(`,{}"`, c) >= 0:
			return "", false, ""
		default:
			if read = append(read, c); strings.IndexByte(spaces, c) < 0 {
				kept = len(read)
			}
		}
	}
	return "", false, ""
}

func parseRecord(fields []Field, text string, zone *time.Location) ([]Value, error) {
	values := make([]Value, len(fields))
	rest, ok := strings.CutPrefix(strings.Trim(text, spaces), "(")
	for i, field := range fields {
		if i > 0 {
			rest, ok = strings.CutPrefix(rest, ",")
		}
		content, after := cutField(rest)
		if ok = ok && after != ""; !ok {
			break
		}
		if len(after) < len(rest) {
			var err error
			if values[i], err = parseText(field.Type, content, true, zone); err != nil {
				return nil, err
			}
		}
		rest = after
	}
	if !ok || rest != ")" {
		return nil, errMalformed("record", text, `(1,"b c",)`)
	}
	return values, nil
}

// cutField reads a record's field up to its comma or bracket. What follows is empty if there is neither.
func cutField(text string) (content, rest string) {
	var read []byte
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text), quoted && strings.HasPrefix(text[i:], `""`):
			i++
			read = append(read, text[i])
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ',' || c == ')'):
			return string(read), text[i:]
		default:
			read = append(read, c)
		}
	}
	return "", ""
}

// appendArray prints n elements. element appends one, unless it is NULL.
func appendArray(dst []byte, n int, element func(dst []byte, i int) (_ []byte, null bool)) []byte {
	dst = append(dst, '{')
	for i := range n {
		if i > 0 {
			dst = append(dst, ',')
		}
		start := len(dst)
		var null bool
		dst, null = element(dst, i)
		if text := dst[start:]; null {
			dst = append(dst, "NULL"...)
		} else if len(text) == 0 || bytes.EqualFold(text, []byte("null")) || bytes.ContainsAny(text, `{},"\`+spaces) {
			dst = quoteTail(dst, start, '\\')
		}
	}
	return append(dst, '}')
}

// appendRecord prints n fields, as appendArray does elements.
func appendRecord(dst []byte, n int, field func(dst []byte, i int) (_ []byte, null bool)) []byte {
	dst = append(dst, '(')
	for i := range n {
		if i > 0 {
			dst = append(dst, ',')
		}
		start := len(dst)
		var null bool
		dst, null = field(dst, i)
		if text := dst[start:]; !null && (len(text) == 0 || bytes.ContainsAny(text, `(),"\`+spaces)) {
			dst = quoteTail(dst, start, '"')
		}
	}
	return append(dst, ')')
}

// quoteTail puts dst[start:] in double quotes, in place. It doubles backslashes and puts quoteEscape before quotes.
func quoteTail(dst []byte, start int, quoteEscape byte) []byte {
	end := len(dst)
	extra := 2 + bytes.Count(dst[start:], []byte(`"`)) + bytes.Count(dst[start:], []byte(`\`))
	dst = append(dst, make([]byte, extra)...)
	to := len(dst) - 1
	dst[to] = '"'
	for from := end - 1; from >= start; from-- {
		c := dst[from]
		to--
		dst[to] = c
		switch c {
		case '"':
			to--
			dst[to] = quoteEscape
		case '\\':
			to--
			dst[to] = c
		}
	}
	dst[start] = '"'
	return dst
}
