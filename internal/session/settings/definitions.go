package settings

import (
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// The settings that code elsewhere reads or writes by name.
const (
	ApplicationName = "application_name"
	IdempotencyKey  = "headgate.idempotency_key"
	Tags            = "headgate.tags"

	clientMinMessages   = "client_min_messages"
	dateStyle           = "DateStyle"
	defaultReadOnly     = "default_transaction_read_only"
	searchPath          = "search_path"
	sessionUser         = "session_authorization"
	statementTimeout    = "statement_timeout"
	transactionReadOnly = "transaction_read_only"
	timeZone            = "TimeZone"
)

// ServerVersion is the PostgreSQL release that the gateway answers as.
const ServerVersion = "17.0"

// isolationLevel is that of every transaction.
const isolationLevel = "repeatable read"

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
	{name: dateStyle, initial: "ISO, MDY", reported: true, accept: acceptDateStyle},
	{name: "default_transaction_isolation", initial: isolationLevel, accept: acceptIsolation},
	{name: defaultReadOnly, initial: "off", reported: true, accept: acceptBool},
	{name: "extra_float_digits", initial: "1", accept: only("1", "2", "3")},
	{name: "headgate.engine", initial: "embedded", accept: only("embedded")},
	{name: IdempotencyKey, accept: anyText},
	{name: Tags, accept: acceptTags},
	{name: "idle_in_transaction_session_timeout", initial: "0", accept: acceptNoTimeout},
	{name: "idle_session_timeout", initial: "0", accept: acceptNoTimeout},
	{name: "in_hot_standby", initial: "off", reported: true},
	{name: "integer_datetimes", initial: "on", reported: true},
	{name: "IntervalStyle", initial: "postgres", reported: true, accept: only("postgres")},
	{name: "is_superuser", initial: "off", reported: true},
	{name: "jit", initial: "off", accept: onlyBool("off")},
	{name: "lock_timeout", initial: "0", accept: acceptNoTimeout},
	{name: "max_identifier_length", initial: "63"},
	{name: searchPath, initial: `"$user", public`, accept: acceptSearchPath},
	{name: "server_encoding", initial: "UTF8", reported: true},
	{name: "server_version", initial: ServerVersion, reported: true},
	{name: "server_version_num", initial: "170000"},
	{name: sessionUser, reported: true},
	{name: "standard_conforming_strings", initial: "on", reported: true, accept: onlyBool("on")},
	{name: statementTimeout, initial: "0", accept: acceptDuration},
	{name: "synchronous_commit", initial: "on", accept: onlyBool("on")},
	{name: timeZone, initial: "UTC", reported: true, accept: acceptZone},
	{name: "transaction_isolation", initial: isolationLevel, accept: acceptIsolation},
	{name: transactionReadOnly, initial: "off", accept: acceptBool},
	{name: "transaction_timeout", initial: "0", accept: acceptNoTimeout},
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
