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

// The settings that code elsewhere reads or writes by name.
const (
	ApplicationName = "application_name"
	IdempotencyKey  = "headgate.idempotency_key"
	Tags            = "headgate.tags"

	clientMinMessages = "client_min_messages"
	defaultReadOnly   = "default_transaction_read_only"
	searchPath        = "search_path"
	statementTimeout  = "statement_timeout"
	timeZone          = "TimeZone"
)

// ServerVersion is the PostgreSQL release that the gateway answers as.
const ServerVersion = "17.0"

// maxValueLength bounds what a client can have copied into every event and snapshot.
const maxValueLength = 1024

type definition struct {
	name     string
	initial  string
	reported bool
	// accept returns a value in the spelling that SHOW uses. It is nil for a setting that cannot change.
	accept func(name, value string) (string, error)
}

var definitions = []definition{
	{name: ApplicationName, reported: true, accept: anyText},
	{name: "bytea_output", initial: "hex", accept: only("hex")},
	{name: "client_encoding", initial: "UTF8", reported: true, accept: acceptEncoding},
	{name: clientMinMessages, initial: "notice", accept: only(messageLevels...)},
	{name: "DateStyle", initial: "ISO, MDY", reported: true, accept: acceptDateStyle},
	{name: "default_transaction_isolation", initial: "repeatable read"},
	{name: defaultReadOnly, initial: "off", reported: true, accept: acceptBool},
	{name: "extra_float_digits", initial: "1", accept: only("1", "2", "3")},
	{name: "headgate.engine", initial: "embedded", accept: only("embedded")},
	{name: IdempotencyKey, accept: anyText},
	{name: Tags, accept: acceptTags},
	{name: "integer_datetimes", initial: "on", reported: true},
	{name: "IntervalStyle", initial: "postgres", reported: true, accept: only("postgres")},
	{name: "max_identifier_length", initial: "63"},
	{name: searchPath, initial: `"$user", public`, accept: acceptSearchPath},
	{name: "server_encoding", initial: "UTF8", reported: true},
	{name: "server_version", initial: ServerVersion, reported: true},
	{name: "server_version_num", initial: "170000"},
	{name: "standard_conforming_strings", initial: "on", reported: true, accept: only("on")},
	{name: statementTimeout, initial: "0", accept: acceptDuration},
	{name: timeZone, initial: "UTC", reported: true, accept: acceptZone},
	{name: "transaction_isolation", initial: "repeatable read"},
}

var messageLevels = []string{"debug5", "debug4", "debug3", "debug2", "debug1", "debug", "log", "notice", "warning", "error"}

func find(name string) (definition, error) {
	names := make([]string, len(definitions))
	for i, candidate := range definitions {
		if strings.EqualFold(candidate.name, name) {
			return candidate, nil
		}
		names[i] = candidate.name
	}
	return definition{}, sqlerr.New(pgerrcode.UndefinedObject, `unrecognized configuration parameter "%s"`, name).
		WithHint("SHOW ALL lists the settings.").Suggest(name, names)
}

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
