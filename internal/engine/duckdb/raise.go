package duckdb

import (
	"encoding/hex"
	"strings"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// An error of ours crosses the engine as text: raiseMark, then code, message, detail and hint in
// hexadecimal between colons, so that nothing in them can be mistaken for the engine's own words.
const raiseMark = "headgate:"

// raiseMacro defines hg_error(code, message [, detail [, hint]]). Built on error(), it has the type of
// NULL and so stands in any branch of a CASE. With a NULL argument it is NULL.
const raiseMacro = `CREATE MACRO hg_error
	(code, message) AS error('` + raiseMark + `' || hex(code) || ':' || hex(message) || '::'),
	(code, message, detail) AS error('` + raiseMark + `' || hex(code) || ':' || hex(message) || ':' || hex(detail) || ':'),
	(code, message, detail, hint) AS error('` + raiseMark + `' || hex(code) || ':' || hex(message) || ':' || hex(detail) || ':' || hex(hint))`

func encodeRaised(err *sqlerr.Error) string {
	parts := []string{err.Code, err.Message, err.Detail, err.Hint}
	for i, part := range parts {
		parts[i] = hex.EncodeToString([]byte(part))
	}
	return raiseMark + strings.Join(parts, ":")
}

func decodeRaised(text string) (raised *sqlerr.Error, ok bool) {
	text, marked := strings.CutPrefix(text, raiseMark)
	parts := strings.Split(text, ":")
	if !marked || len(parts) != 4 {
		return nil, false
	}
	for i, part := range parts {
		decoded, err := hex.DecodeString(part)
		if err != nil {
			return nil, false
		}
		parts[i] = string(decoded)
	}
	return &sqlerr.Error{Code: parts[0], Message: parts[1], Detail: parts[2], Hint: parts[3]}, true
}
