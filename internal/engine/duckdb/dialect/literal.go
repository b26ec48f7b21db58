package dialect

import (
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"github.com/headgatedb/headgate/internal/sqltype"
)

// quote prints a string constant. The engine gives a backslash no meaning.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func literal(value sqltype.Value, t sqltype.Type) string {
	if value == nil {
		return as("NULL", t)
	}
	switch t.Kind {
	case sqltype.Bool:
		return strconv.FormatBool(value.(bool))
	case sqltype.Bytea:
		return call("unhex", quote(hex.EncodeToString([]byte(value.(string)))))
	case sqltype.Interval:
		return call("hg_interval", quote(value.(string)))
	case sqltype.Array, sqltype.Struct:
		values := value.([]sqltype.Value)
		members := make([]string, len(values))
		for i, member := range values {
			members[i] = literal(member, memberType(t, i))
		}
		if t.Kind == sqltype.Struct {
			return structOf(members)
		}
		return as("["+commas(members)+"]", t)
	}
	return as(quote(engineText(value, t)), t)
}

// engineText returns a scalar as the engine's own cast from VARCHAR reads it.
func engineText(value sqltype.Value, t sqltype.Type) string {
	text := sqltype.FormatText(t, value, time.UTC)
	if era, ancient := strings.CutSuffix(text, " BC"); ancient && hasDate(t) {
		date, clock, _ := strings.Cut(era, " ")
		return strings.TrimSpace(date + " (BC) " + clock)
	}
	return text
}

func hasDate(t sqltype.Type) bool {
	return t.Kind == sqltype.Date || t.Kind == sqltype.Timestamp || t.Kind == sqltype.TimestampTZ
}
