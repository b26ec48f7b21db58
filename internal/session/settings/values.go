package settings

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func invalid(name, value string) *sqlerr.Error {
	return sqlerr.New(pgerrcode.InvalidParameterValue, `invalid value for parameter "%s": "%s"`, name, value)
}

func anyText(_, value string) (string, error) { return value, nil }

func only(choices ...string) func(name, value string) (string, error) {
	return func(name, value string) (string, error) {
		index := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, value) })
		if index < 0 {
			return "", sqlerr.Unsupported("%s = %s", name, sqltype.QuoteLiteral(value)).
				WithHint("Available values: %s.", strings.Join(choices, ", "))
		}
		return choices[index], nil
	}
}

// acceptEncoding takes SQL_ASCII too, which asks for no conversion.
func acceptEncoding(name, value string) (string, error) {
	if spelling := strings.ToUpper(strings.Trim(value, "'")); spelling == "UTF-8" || spelling == "UTF_8" || spelling == "UNICODE" {
		value = "UTF8"
	}
	return only("UTF8", "SQL_ASCII")(name, value)
}

func acceptDateStyle(name, value string) (string, error) {
	for part := range strings.SplitSeq(value, ",") {
		if _, err := only("ISO", "MDY")(name, strings.TrimSpace(part)); err != nil {
			return "", err
		}
	}
	return "ISO, MDY", nil
}

func acceptBool(name, value string) (string, error) {
	parsed, err := sqltype.ParseText(sqltype.Of(sqltype.Bool), value, time.UTC)
	if err != nil {
		return "", invalid(name, value).WithHint("Use on or off.")
	}
	if parsed == true {
		return "on", nil
	}
	return "off", nil
}

func onlyBool(choice string) func(name, value string) (string, error) {
	return func(name, value string) (string, error) {
		if spelling, err := acceptBool(name, value); err == nil {
			value = spelling
		}
		return only(choice)(name, value)
	}
}

// acceptIsolation answers a weaker level with the stronger one, as the SQL standard allows.
func acceptIsolation(name, value string) (string, error) {
	_, err := only("read uncommitted", "read committed", isolationLevel)(name, value)
	return isolationLevel, err
}

func acceptZone(name, value string) (string, error) {
	zone, err := sqltype.LoadZone(value)
	if err != nil {
		return "", invalid(name, value).WithHint("Use a name such as 'Europe/Madrid' or 'UTC'.")
	}
	return zone.String(), nil
}

type durationUnit struct {
	name string
	size time.Duration
}

var (
	durationUnits   = []durationUnit{{"d", 24 * time.Hour}, {"h", time.Hour}, {"min", time.Minute}, {"s", time.Second}, {"ms", time.Millisecond}}
	durationPattern = regexp.MustCompile(`^\s*(\d+(?:\.\d*)?)\s*([a-z]*)\s*$`)
)

func parseDuration(value string) (time.Duration, bool) {
	match := durationPattern.FindStringSubmatch(value)
	if match == nil {
		return 0, false
	}
	amount, err := strconv.ParseFloat(match[1], 64)
	for _, unit := range durationUnits {
		if unit.name == match[2] || (match[2] == "" && unit.size == time.Millisecond) {
			millis := math.Round(amount * float64(unit.size.Milliseconds()))
			return time.Duration(millis) * time.Millisecond, err == nil && millis <= math.MaxInt32
		}
	}
	return 0, false
}

func acceptDuration(name, value string) (string, error) {
	duration, ok := parseDuration(value)
	if !ok {
		return "", invalid(name, value).WithHint(`Valid units are "ms", "s", "min", "h" and "d"; 0 turns it off.`)
	}
	for _, unit := range durationUnits {
		if duration > 0 && duration%unit.size == 0 {
			return strconv.FormatInt(int64(duration/unit.size), 10) + unit.name, nil
		}
	}
	return "0", nil
}

// acceptNoTimeout is for the limits that the gateway does not have, which tools turn off at login.
func acceptNoTimeout(name, value string) (string, error) {
	accepted, err := acceptDuration(name, value)
	if err == nil && accepted != "0" {
		err = sqlerr.Unsupported("%s other than 0", name).WithHint("Use statement_timeout, which also bounds the wait for a lock.")
	}
	return accepted, err
}

var tagKeyPattern = regexp.MustCompile(`^[\pL\pN_.-]+$`)

func acceptTags(name, value string) (string, error) {
	if strings.TrimSpace(value) == "" {
		return "", nil
	}
	seen := map[string]bool{}
	for pair := range strings.SplitSeq(value, ",") {
		key, _, found := strings.Cut(pair, "=")
		if key = strings.TrimSpace(key); !found || seen[key] || !tagKeyPattern.MatchString(key) {
			return "", invalid(name, value).WithHint("Write pairs with distinct keys, as in 'dag=nightly,run=17'.")
		}
		seen[key] = true
	}
	return value, nil
}

var pathItemPattern = regexp.MustCompile(`^\s*(?:"((?:[^"]|"")*)"|([^\s",]+))\s*(?:,|$)`)

func parseSearchPath(value string) ([]string, bool) {
	var schemas []string
	for strings.TrimSpace(value) != "" {
		match := pathItemPattern.FindStringSubmatch(value)
		if match == nil {
			return nil, false
		}
		schemas = append(schemas, strings.ReplaceAll(match[1], `""`, `"`)+strings.ToLower(match[2]))
		value = value[len(match[0]):]
	}
	return schemas, true
}

func acceptSearchPath(name, value string) (string, error) {
	if _, ok := parseSearchPath(value); !ok {
		return "", invalid(name, value).WithHint("Separate the schemas' names with commas.")
	}
	return value, nil
}
