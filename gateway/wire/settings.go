package wire

import (
	"slices"
	"strings"
	"unicode"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// startupSettings returns the settings of a startup message by lower-case name.
// One given as a parameter of its own wins over the same in "options".
func startupSettings(parameters map[string]string) (map[string]string, error) {
	settings, err := parseOptions(parameters["options"])
	if err != nil {
		return nil, err
	}
	for name, value := range parameters {
		switch name {
		case "user", "database", "options":
		case "replication":
			if !slices.Contains([]string{"false", "off", "no", "0"}, strings.ToLower(value)) {
				return nil, sqlerr.Unsupported("a replication connection").WithHint("Connect without the replication parameter.")
			}
		default:
			settings[strings.ToLower(name)] = value
		}
	}
	return settings, nil
}

// parseOptions reads "-c name=value", "-cname=value" and "--name=value".
func parseOptions(options string) (map[string]string, error) {
	settings := map[string]string{}
	for arguments := splitArguments(options); len(arguments) > 0; arguments = arguments[1:] {
		var assignment string
		switch argument := arguments[0]; {
		case argument == "-c" && len(arguments) > 1:
			arguments = arguments[1:]
			assignment = arguments[0]
		case strings.HasPrefix(argument, "-c"), strings.HasPrefix(argument, "--"):
			assignment = argument[2:]
		}
		name, value, found := strings.Cut(assignment, "=")
		if !found || name == "" {
			return nil, sqlerr.New(pgerrcode.SyntaxError, "invalid command-line argument for server process: %s", arguments[0]).
				WithHint(`Write options as "-c name=value", with a backslash before a space in a value.`)
		}
		settings[strings.ToLower(strings.ReplaceAll(name, "-", "_"))] = value
	}
	return settings, nil
}

// splitArguments splits at white space. A backslash makes the next character an ordinary one.
func splitArguments(options string) []string {
	var arguments []string
	var argument strings.Builder
	finish := func() {
		if argument.Len() > 0 {
			arguments = append(arguments, argument.String())
			argument.Reset()
		}
	}
	escaped := false
	for _, r := range options {
		switch {
		case escaped:
			argument.WriteRune(r)
			escaped = false
		case r == '\\':
			escaped = true
		case r <= unicode.MaxASCII && unicode.IsSpace(r):
			finish()
		default:
			argument.WriteRune(r)
		}
	}
	finish()
	return arguments
}
