package duckdb

import (
	"errors"
	"regexp"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// A translation gives PostgreSQL's words for the engine's messages that match a pattern.
// In the message, $type is the name of the engine type that the pattern caught, and $text what else it caught.
type translation struct {
	pattern             *regexp.Regexp
	code, message, hint string
}

func when(pattern, code, message, hint string) translation {
	return translation{regexp.MustCompile(`(?s)^(?:` + pattern + `)`), code, message, hint}
}

const (
	integerType = `(?P<type>INT16|INT32|INT64|SMALLINT|INTEGER|BIGINT)`
	// ownWords stops short of any quoted value, so that data cannot choose the translation.
	ownWords     = `[^"'\n]*`
	rangeError   = `(?:Out of Range|Conversion|Invalid Input) Error: `
	widerType    = "Cast the operands to a wider type."
	widerNumeric = "Round the operands, or cast them to a wider numeric."
	failedCast   = `Conversion Error: Type \w+ with value \S+ can't be cast .*destination type `
)

// translations are tried in order.
var translations = []translation{
	when(`Out of Memory Error: .*max_temp_directory_size|IO Error: .*(?:No space left on device|Disk quota exceeded)`,
		pgerrcode.DiskFull, "could not write to a temporary file: no space left on device", "Free disk space on the gateway, or give it another --spool-dir."),
	when(`Out of Memory Error|`+ownWords+`(?:bad_alloc|Allocation failure)`,
		pgerrcode.OutOfMemory, "out of memory", "Run fewer statements at once, or raise the gateway's --memory-limit."),
	when(`INTERRUPT Error`, pgerrcode.QueryCanceled, "canceling statement due to user request", ""),
	when(`(?:Parser|Binder) Error: `+ownWords+`(?i:expression depth|recursion depth|memory exhausted|stack)`,
		pgerrcode.StatementTooComplex, "stack depth limit exceeded", "Split the statement, or nest it less deeply."),
	when(`Permission Error`, pgerrcode.InsufficientPrivilege, "the query engine may not open a file that the query needs", ""),
	when(`IO Error: (?:No files found|.*No such file)`,
		pgerrcode.UndefinedFile, "a data file that the query needs is missing", "Run the statement again. If it still fails, check the warehouse."),
	when(`IO Error`, pgerrcode.IOError, "the query engine could not read or write a file", "Check the gateway's warehouse and spool directories."),
	when(ownWords+`(?:No magic bytes|TProtocolException|Failed to read file)|Invalid Input Error: File '.*too small`,
		pgerrcode.DataCorrupted, "a data file that the query needs is damaged", "Restore the file, or load the table again."),
	when(`Invalid Input Error: More than one row returned by a subquery`,
		pgerrcode.CardinalityViolation, "more than one row returned by a subquery used as an expression", "Add LIMIT 1, or use an aggregate."),
	when(ownWords+`(?i:(?:division|divide|modulo) by zero)`, pgerrcode.DivisionByZero, "division by zero", ""),

	when(`Conversion Error: Could not convert string "(?:-?[\d.]+|NaN|-?Infinity)" to DECIMAL`,
		pgerrcode.NumericValueOutOfRange, "numeric field overflow", widerNumeric),
	when(`Conversion Error: Could not convert string ["'](?P<text>.*?)["'] to (?P<type>[A-Z]+\d*)`,
		pgerrcode.InvalidTextRepresentation, `invalid input syntax for type $type: "$text"`, ""),
	when(`Conversion Error: invalid (?P<type>date|time|timestamp) field format: "(?P<text>.*?)"`,
		pgerrcode.InvalidDatetimeFormat, `invalid input syntax for type $type: "$text"`, ""),
	when(`Conversion Error: (?:date|time|timestamp) field value out of range: "(?P<text>.*?)"`,
		pgerrcode.DatetimeFieldOverflow, `date/time field value out of range: "$text"`, ""),
	when(`Conversion Error: Type INT32 with value \d+-\d+-\d+`, pgerrcode.DatetimeFieldOverflow, "date out of range for timestamp", ""),
	when(rangeError+ownWords+`(?i:timestamp|date and time)`, pgerrcode.DatetimeFieldOverflow, "timestamp out of range", ""),
	when(rangeError+ownWords+`(?i:\bdate\b)`, pgerrcode.DatetimeFieldOverflow, "date out of range", ""),
	when(rangeError+ownWords+`(?i:interval)`, pgerrcode.DatetimeFieldOverflow, "interval out of range", ""),
	when(`(?:Out of Range Error: Overflow in \w+ of |Conversion Error: Failed to cast decimal value \S+ to type |`+failedCast+`)`+integerType,
		pgerrcode.NumericValueOutOfRange, "$type out of range", widerType),
	when(failedCast+`(?:FLOAT|DOUBLE)`, pgerrcode.NumericValueOutOfRange, "value out of range: overflow", widerType),
	when(`(?:Out of Range|Conversion) Error: .*(?:DECIMAL|HUGEINT|INT128)`,
		pgerrcode.NumericValueOutOfRange, "numeric field overflow", widerNumeric),
	when(`Out of Range Error: Overflow .*-9223372036854775808`, pgerrcode.NumericValueOutOfRange, "bigint out of range", widerType),
	when(`Out of Range Error: Overflow (?:in negation|on abs|in division)`, pgerrcode.NumericValueOutOfRange, "integer out of range", widerType),
	when(rangeError+`(?P<text>cannot take square root of a negative number|zero raised to a negative power is undefined)`,
		pgerrcode.InvalidArgumentForPowerFunction, "$text", ""),
	when(rangeError+`cannot take logarithm of (?P<text>zero|a negative number)`,
		pgerrcode.InvalidArgumentForLogarithm, "cannot take logarithm of $text", ""),
	when(rangeError+`(?:input value \S+ is out of range|A(?:SIN|COS|TANH) is undefined)`, pgerrcode.NumericValueOutOfRange, "input is out of range", ""),

	when(`(?:Invalid Input|Binder) Error: (?:Pattern failed to compile: )?(?P<text>(?:missing [\])]|unexpected \)|trailing \\|no argument for repetition|bad repetition|`+
		`invalid (?:escape sequence|character class|repetition|perl operator|named capture)|pattern too large)[^\n]*)`,
		pgerrcode.InvalidRegularExpression, "invalid regular expression: $text", ""),
	when(ownWords+`Like pattern must not end with escape`, pgerrcode.InvalidEscapeSequence, "LIKE pattern must not end with escape character", ""),
	when(ownWords+`Invalid escape string`, pgerrcode.InvalidEscapeSequence, "invalid escape string", "Escape string must be empty or one character."),
	when(ownWords+`LIMIT/OFFSET cannot be negative`, pgerrcode.InvalidRowCountInLimitClause, "LIMIT must not be negative", ""),
	when(ownWords+`Argument for ntile`, pgerrcode.InvalidArgumentForNtileFunction, "argument of ntile must be greater than zero", ""),
	when(`Invalid Input Error: Malformed JSON`, pgerrcode.InvalidTextRepresentation, "invalid input syntax for type json", ""),
	when(ownWords+`(?i:invalid (?:unicode|utf-?8|string encoding)|failure in decode)`,
		pgerrcode.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8"`, ""),
	when(`Out of Range Error: Cannot create a string of size`, pgerrcode.ProgramLimitExceeded, "requested length too large", ""),
}

var typeNames = map[string]string{
	"INT16": "smallint", "INT32": "integer", "INT64": "bigint", "INT128": "uuid", "BOOL": "boolean",
	"FLOAT": "real", "DOUBLE": "double precision", "DECIMAL": "numeric",
}

// classCodes gives a SQLSTATE to the messages that have no translation. Any other class is a fault of ours.
var classCodes = map[string]string{
	"Out of Range Error":    pgerrcode.NumericValueOutOfRange,
	"Conversion Error":      pgerrcode.DataException,
	"Invalid Input Error":   pgerrcode.InvalidParameterValue,
	"Not implemented Error": pgerrcode.FeatureNotSupported,
}

var hostPath = regexp.MustCompile(`"[^"]*/[^"]*"|'[^']*/[^']*'|\S*/\S+`)

// translate turns a message of the engine into an error for the client, which shows neither generated SQL nor
// the host's paths. The whole message stays as the error's cause.
func translate(message string) error {
	firstLine, _, _ := strings.Cut(message, "\n")
	class, text, _ := strings.Cut(firstLine, ": ")
	if raised, ok := decodeRaised(text); ok {
		return raised
	}
	err := sqlerr.New(pgerrcode.InternalError, "%w", errors.New(message))
	// What follows is a quotation of the SQL.
	message, _, _ = strings.Cut(message, "\n\nLINE ")
	for _, t := range translations {
		if match := t.pattern.FindStringSubmatch(message); match != nil {
			err.Code, err.Message, err.Hint = t.code, t.fill(match), t.hint
			return err
		}
	}
	if code, known := classCodes[class]; known {
		err.Code, err.Message = code, hostPath.ReplaceAllString(text, "...")
		return err
	}
	err.Message, err.Detail = "the query engine could not run the statement", hostPath.ReplaceAllString(firstLine, "...")
	return err
}

func (t translation) fill(match []string) string {
	caught := map[string]string{}
	for i, name := range t.pattern.SubexpNames() {
		caught[name] += match[i]
	}
	typeName, renamed := typeNames[caught["type"]]
	if !renamed {
		typeName = strings.ToLower(caught["type"])
	}
	return strings.NewReplacer("$type", typeName, "$text", caught["text"]).Replace(t.message)
}
