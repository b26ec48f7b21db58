package duckdb

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/sqltype/jsontext"
)

// jsonFunctions return a member as it was written. The engine's own would print it anew, and round its numbers.
var jsonFunctions = []function{
	{name: "hg_json_field", params: textParams(2), result: sqltype.Text, call: jsonField},
	{name: "hg_json_element", params: kinds{sqltype.Text, sqltype.Int4}, result: sqltype.Text, call: jsonElement},
	{name: "hg_json_text", params: textParams(1), result: sqltype.Text, call: jsonText},
	{name: "hg_json_typeof", params: textParams(1), result: sqltype.Text, call: mapText(jsonType)},
	{name: "hg_json_array_length", params: textParams(1), result: sqltype.Int4, call: jsonArrayLength},
	// hg_jsonb_key is the same for equal values of jsonb, whose numbers may differ in scale.
	{name: "hg_jsonb_key", params: textParams(1), result: sqltype.Text, call: mapText(jsonbKey)},
}

var jsonTypes = map[byte]string{'{': "object", '[': "array", '"': "string", 't': "boolean", 'f': "boolean", 'n': "null"}

func jsonType(text string) string {
	if text = strings.TrimSpace(text); text != "" && jsonTypes[text[0]] != "" {
		return jsonTypes[text[0]]
	}
	return "number"
}

func jsonField(args []sqltype.Value) (sqltype.Value, error) {
	if jsonType(args[0].(string)) != "object" {
		return nil, nil
	}
	var fields map[string]json.RawMessage
	err := json.Unmarshal([]byte(args[0].(string)), &fields)
	if field, ok := fields[args[1].(string)]; ok {
		return string(field), err
	}
	return nil, err
}

func jsonElements(text string) (elements []json.RawMessage, err error) {
	err = json.Unmarshal([]byte(text), &elements)
	return elements, err
}

// jsonElement counts from 0, or with a negative index from the end.
func jsonElement(args []sqltype.Value) (sqltype.Value, error) {
	if jsonType(args[0].(string)) != "array" {
		return nil, nil
	}
	elements, err := jsonElements(args[0].(string))
	index := int(args[1].(int64))
	if index < 0 {
		index += len(elements)
	}
	if index < 0 || index >= len(elements) {
		return nil, err
	}
	return string(elements[index]), err
}

// jsonText is what ->> makes of a member.
func jsonText(args []sqltype.Value) (sqltype.Value, error) {
	text := args[0].(string)
	switch jsonType(text) {
	case "null":
		return nil, nil
	case "string":
		// Normalizing refuses the escapes that text cannot hold.
		normal, err := jsontext.Normalize(text)
		if err == nil {
			err = json.Unmarshal([]byte(normal), &text)
		}
		return text, err
	}
	return text, nil
}

func jsonArrayLength(args []sqltype.Value) (sqltype.Value, error) {
	if jsonType(args[0].(string)) != "array" {
		return nil, sqlerr.New(pgerrcode.InvalidParameterValue, "cannot get array length of a non-array")
	}
	elements, err := jsonElements(args[0].(string))
	return int64(len(elements)), err
}

var stringOrFraction = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\.\d+`)

func jsonbKey(text string) string {
	return stringOrFraction.ReplaceAllStringFunc(text, func(token string) string {
		return strings.TrimSuffix(strings.TrimRight(token, "0"), ".")
	})
}
