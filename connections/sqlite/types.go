package sqlite

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/headgatedb/headgate/internal/sqltype"
)

// kindsByName holds the names that say more than their affinity does.
var kindsByName = map[string]sqltype.Kind{
	"BOOL": sqltype.Bool, "BOOLEAN": sqltype.Bool, "DATE": sqltype.Date, "TIME": sqltype.Time,
	"DATETIME": sqltype.Timestamp, "TIMESTAMP": sqltype.Timestamp, "TIMESTAMP WITHOUT TIME ZONE": sqltype.Timestamp,
	"TIMESTAMPTZ": sqltype.TimestampTZ, "TIMESTAMP WITH TIME ZONE": sqltype.TimestampTZ,
	"BINARY": sqltype.Bytea, "VARBINARY": sqltype.Bytea, "BYTEA": sqltype.Bytea,
	"INTERVAL": sqltype.Text, "POINT": sqltype.Text,
}

var modifiers = regexp.MustCompile(`\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)`)

// gatewayType maps a declared type by its name, then by SQLite's rules of affinity. What neither knows is text.
func gatewayType(declared string, plainNumeric sqltype.Type) sqltype.Type {
	name := strings.Join(strings.Fields(strings.ToUpper(modifiers.ReplaceAllString(declared, " "))), " ")
	if kind, known := kindsByName[name]; known {
		return sqltype.Of(kind)
	}
	switch {
	case name == "NUMERIC" || name == "DECIMAL":
		return numericType(declared, plainNumeric)
	case mentions(name, "INT"):
		return sqltype.Of(sqltype.Int8)
	case hasTextAffinity(name):
		return sqltype.Of(sqltype.Text)
	case mentions(name, "BLOB"):
		return sqltype.Of(sqltype.Bytea)
	case mentions(name, "REAL", "FLOA", "DOUB"):
		return sqltype.Of(sqltype.Float8)
	}
	return sqltype.Of(sqltype.Text)
}

func numericType(declared string, plainNumeric sqltype.Type) sqltype.Type {
	if match := modifiers.FindStringSubmatch(declared); match != nil {
		precision, _ := strconv.Atoi(match[1])
		scale, _ := strconv.Atoi(match[2])
		if decimal := sqltype.Decimal(precision, scale); decimal.IsDecimal() && scale <= precision {
			return decimal
		}
	}
	return plainNumeric
}

func hasTextAffinity(declared string) bool {
	return !mentions(declared, "INT") && mentions(declared, "CHAR", "CLOB", "TEXT")
}

func mentions(declared string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(strings.ToUpper(declared), part) })
}
