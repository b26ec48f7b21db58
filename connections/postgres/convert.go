package postgres

import (
	"fmt"
	"strings"

	"github.com/headgatedb/headgate/internal/sqltype"
)

// The methods here wrap SQL for a value of a source type. Functions are qualified because a remote
// query runs under the user's search_path.

// unlessNull uses num_nulls because IS NULL is also true of a composite whose fields are all NULL.
func unlessNull(value, result string) string {
	return "CASE WHEN pg_catalog.num_nulls(" + value + ") = 0 THEN " + result + " END"
}

func outputOf(value string) string { return unlessNull(value, "pg_catalog.concat("+value+")") }

// scalar returns a value that is no array or composite in the gateway's type.
func (t *sourceType) scalar(value string) string {
	switch t.conversion {
	case viaOutput:
		return outputOf(value)
	case viaNumeric:
		return value + "::numeric"
	}
	return value
}

// text returns what the gateway's cast to text gives, also of a value that the gateway's type cannot hold.
func (t *sourceType) text(value string) string {
	switch {
	case t.conversion == narrowed:
		padded := fmt.Sprintf("pg_catalog.round(%s, %d)", value, t.gateway.Scale)
		return fmt.Sprintf("(CASE WHEN %s = %s THEN %s ELSE %s END)::text", value, padded, padded, value)
	case t.gateway.Kind == sqltype.Array && t.members[0].conversion == viaNumeric:
		return value + "::numeric[]::text"
	case t.members != nil || t.conversion == viaOutput:
		return outputOf(value)
	}
	return t.scalar(value) + "::text"
}

// wire returns a value in the form whose binary encoding a decoder expects.
func (t *sourceType) wire(value string) string {
	switch t.gateway.Kind {
	case sqltype.Array:
		// An array travels with its text if it is no plain list, for the refusal to show.
		misshapen := fmt.Sprintf("CASE WHEN pg_catalog.array_ndims(%[1]s) > 1 OR pg_catalog.array_lower(%[1]s, 1) <> 1 THEN pg_catalog.concat(%[1]s) END", value)
		return unlessNull(value, "ROW("+misshapen+", "+t.wireElements(value)+")")
	case sqltype.Struct:
		fields := make([]string, len(t.members))
		for i, member := range t.members {
			fields[i] = member.wire("(" + value + ")." + quoteIdent(t.gateway.Fields[i].Name))
		}
		return unlessNull(value, "ROW("+strings.Join(fields, ", ")+")")
	}
	return t.scalar(value)
}

func (t *sourceType) wireElements(array string) string {
	switch element := t.members[0]; {
	case element.gateway.Kind == sqltype.Struct:
		// The subscript's name must hide no column that the array's SQL mentions.
		subscript := "nth"
		for strings.Contains(array, subscript) {
			subscript += "_"
		}
		return fmt.Sprintf("ARRAY(SELECT %s FROM pg_catalog.generate_subscripts(%s, 1) AS %[3]s ORDER BY %[3]s)",
			element.wire("("+array+")["+subscript+"]"), array, subscript)
	case element.conversion == viaNumeric:
		return array + "::numeric[]"
	case element.conversion == viaOutput && t.commaDelimited:
		return "pg_catalog.concat(" + array + ")::text[]"
	case element.conversion == viaOutput:
		return array + "::text[]"
	}
	return array
}
