package duckdb

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/sqltype/numeric"
)

var textFunctions = []function{
	{name: "hg_upper", params: textParams(1), result: sqltype.Text, call: mapText(strings.ToUpper)},
	{name: "hg_initcap", params: textParams(1), result: sqltype.Text, call: mapText(initcap)},
	{name: "hg_reverse", params: textParams(1), result: sqltype.Text, call: mapText(reverse)},
	{name: "hg_chr", params: kinds{sqltype.Int4}, result: sqltype.Text, call: character},
	{name: "hg_decode_hex", params: textParams(1), result: sqltype.Bytea, call: decodeHex},
	{name: "hg_decode_base64", params: textParams(1), result: sqltype.Bytea, call: decodeBase64},
	// hg_numeric_total adds numbers that are separated by spaces. It is NULL for none.
	{name: "hg_numeric_total", params: textParams(1), result: sqltype.Numeric, call: numericTotal},
}

func textParams(count int) kinds { return slices.Repeat(kinds{sqltype.Text}, count) }

func mapText(change func(string) string) rowFunc {
	return func(args []sqltype.Value) (sqltype.Value, error) { return change(args[0].(string)), nil }
}

func initcap(text string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		first := !inWord
		if inWord = unicode.IsLetter(r) || unicode.IsDigit(r); first {
			return unicode.ToUpper(r)
		}
		return unicode.ToLower(r)
	}, text)
}

// reverse goes by code point, where the engine's own keeps a letter and its accents together.
func reverse(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

func character(args []sqltype.Value) (sqltype.Value, error) {
	switch code := rune(args[0].(int64)); {
	case code < 0:
		return nil, sqlerr.New(pgerrcode.InvalidParameterValue, "character number must be positive")
	case code == 0:
		return nil, sqlerr.New(pgerrcode.ProgramLimitExceeded, "null character not permitted")
	case !utf8.ValidRune(code):
		return nil, sqlerr.New(pgerrcode.ProgramLimitExceeded, "requested character not valid for encoding: %d", code)
	default:
		return string(code), nil
	}
}

func decodeHex(args []sqltype.Value) (sqltype.Value, error) {
	return sqltype.ParseText(sqltype.Of(sqltype.Bytea), `\x`+args[0].(string), nil)
}

func decodeBase64(args []sqltype.Value) (sqltype.Value, error) {
	data, err := base64.StdEncoding.DecodeString(strings.NewReplacer(" ", "", "\t", "").Replace(args[0].(string)))
	if err != nil {
		return nil, sqlerr.New(pgerrcode.InvalidParameterValue, "invalid base64 sequence").
			WithHint("Input data is missing padding, is truncated, or is otherwise corrupted.")
	}
	return string(data), nil
}

func numericTotal(args []sqltype.Value) (sqltype.Value, error) {
	if args[0] == "" {
		return nil, nil
	}
	total := numeric.FromInt(0)
	for text := range strings.FieldsSeq(args[0].(string)) {
		term, err := numeric.Parse(text)
		if err == nil {
			total, err = total.Add(term)
		}
		if err != nil {
			return nil, err
		}
	}
	return total.String(), nil
}
