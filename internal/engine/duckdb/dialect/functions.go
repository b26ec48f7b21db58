package dialect

import (
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// kindNames are the words by which templates are chosen. Any other kind is "_".
var kindNames = map[sqltype.Kind]string{
	sqltype.Int2: "int", sqltype.Int4: "int", sqltype.Int8: "int", sqltype.Float4: "float", sqltype.Float8: "float",
	sqltype.Bytea: "bytea", sqltype.Date: "date", sqltype.Time: "time", sqltype.Timestamp: "timestamp",
	sqltype.TimestampTZ: "timestamptz", sqltype.Interval: "interval",
}

// templateFor looks for a call as "name(kind,kind)", and then as "name".
func templateFor(c *plan.Call) (string, bool) {
	kinds := each(c.Args, func(arg plan.Expr) string {
		if name := kindNames[arg.Type().Kind]; name != "" {
			return name
		}
		return "_"
	})
	for _, key := range []string{c.Func + "(" + strings.Join(kinds, ",") + ")", c.Func} {
		for _, table := range []map[string]string{templates, dateTimeTemplates} {
			if template, ok := table[key]; ok {
				return template, true
			}
		}
	}
	return "", false
}

// templates holds the engine's SQL for each call. Its result is cast to the call's type.
var templates = map[string]string{
	plan.Not:       "NOT $1",
	plan.IsNull:    "$1 IS NULL",
	plan.IsNotNull: "$1 IS NOT NULL",
	"any":          "CASE WHEN list_contains($1, true) THEN true WHEN list_count($1) = len($1) THEN false END",

	// As operators, the engine would move their constants across a comparison, and so lose an overflow.
	"+(int,int)":     "add($1, $2)",
	"-(int,int)":     "subtract($1, $2)",
	"*(int,int)":     "multiply($1, $2)",
	"negate(int)":    "subtract(0, $1)",
	"/(int,int)":     nonzeroDivisor("$1 // $2"),
	"%(int,int)":     nonzeroDivisor("$1 % CASE WHEN $2 = -1 THEN 1 ELSE $2 END"),
	"&":              "$1 & $2",
	"|":              "$1 | $2",
	"#":              "xor($1, $2)",
	"+(float,float)": noOverflow("$1 + $2"),
	"-(float,float)": noOverflow("$1 - $2"),
	"*(float,float)": noOverflow(noUnderflow("$1 * $2")),
	"/(float,float)": "CASE WHEN isnan($1) AND $2 = 0 THEN $1 ELSE " + nonzeroDivisor(noOverflow(noUnderflow("$1 / nullif($2, 0)"))) + " END",
	"negate":         "- $1",
	"abs":            "abs($1)",
	"round":          "CASE WHEN abs($1 - trunc($1)) = 0.5 THEN 2 * round($1 / 2) ELSE round($1) END",
	"trunc":          "trunc($1)",
	"ceil":           "ceil($1)",
	"floor":          "floor($1)",
	"sign":           "sign($1)",
	"sqrt":           refusing("$1 < 0", pgerrcode.InvalidArgumentForPowerFunction, "cannot take square root of a negative number", "sqrt($1)"),
	"power": refusing("$1 = 0 AND $2 < 0", pgerrcode.InvalidArgumentForPowerFunction, "zero raised to a negative power is undefined",
		refusing("$1 < 0 AND floor($2) <> $2", pgerrcode.InvalidArgumentForPowerFunction,
			"a negative number raised to a non-integer power yields a complex result", noOverflow(noUnderflow("pow($1, $2)")))),
	"exp":    refusing("isfinite($1) AND (isinf(exp($1)) OR exp($1) = 0)", pgerrcode.NumericValueOutOfRange, "value out of range", "exp($1)"),
	"ln":     logarithm("ln($1)"),
	"log10":  logarithm("log10($1)"),
	"pi":     "pi()",
	"random": "random()",

	"||":                  "$1 || $2",
	"length":              "length($1)",
	"octet_length":        "strlen($1)",
	"octet_length(bytea)": "octet_length($1)",
	"lower":               "lower($1)",
	"upper":               "CASE WHEN contains($1, 'ß') THEN hg_upper($1) ELSE upper($1) END",
	"initcap":             "hg_initcap($1)",
	"reverse":             "hg_reverse($1)",
	"btrim":               "trim($1, $2)",
	"ltrim":               "ltrim($1, $2)",
	"rtrim":               "rtrim($1, $2)",
	"lpad":                padding("lpad"),
	"rpad":                padding("rpad"),
	"left":                "left($1, $2)",
	"right":               "CASE WHEN $2 = -2147483648 THEN $1 ELSE right($1, $2) END", // PostgreSQL cannot negate that count
	"repeat":              "repeat($1, " + boundedLength("strlen($1) * $2") + ")",
	"substr(_,int)":       "substr($1, CASE WHEN $2 < 1 THEN 1 ELSE $2 END)",
	"substr(_,int,int)": refusing("$3 < 0 AND $1 IS NOT NULL AND $2 IS NOT NULL", pgerrcode.SubstringError, "negative substring length not allowed",
		"CASE WHEN $2 >= 1 THEN substr($1, $2, $3) WHEN CAST($2 AS BIGINT) + $3 < 1 THEN left($1, 0) ELSE left($1, CAST($2 AS BIGINT) + $3 - 1) END"),
	"strpos":    "instr($1, $2)",
	"replace":   "replace($1, $2, $3)",
	"translate": "translate($1, $2, $3)",
	"split_part": "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL AND $3 IS NOT NULL THEN " +
		refusing("$3 = 0", pgerrcode.InvalidParameterValue, "field position must not be zero",
			"coalesce(list_extract(CASE WHEN $2 = '' THEN [$1] ELSE string_split($1, $2) END, $3), '')") + " END",
	"starts_with":       "starts_with($1, $2)",
	"ascii":             "ascii($1)",
	"chr":               "hg_chr($1)",
	"like_escape":       "hg_like_escape($1, $2)",
	"similar_to_escape": "hg_similar_to_escape($1, $2)",
	"~":                 "hg_regexp_like($1, $2, '')",
	"~*":                "hg_regexp_like($1, $2, 'i')",
	"regexp_replace":    "hg_regexp_replace($1, $2, $3, $4)",
	"regexp_substring":  "hg_regexp_substring($1, $2)",
	"md5":               "md5($1)",
	"sha256":            "unhex(sha256($1))",
	"encode hex":        "lower(hex($1))",
	"encode base64":     `regexp_replace(base64($1), '(.{75}[^=])', '\1' || chr(10), 'g')`,
	"decode hex":        "hg_decode_hex($1)",
	"decode base64":     "hg_decode_base64($1)",
	"gen_random_uuid":   "uuidv4()",

	"element":       "CASE WHEN $2 > 0 THEN list_extract($1, $2) END",
	"slice":         "list_slice($1, CASE WHEN $2 < 1 THEN 1 ELSE $2 END, CASE WHEN $3 < 0 THEN 0 ELSE $3 END)",
	"array_length":  "CASE WHEN $2 = 1 THEN nullif(len($1), 0) END",
	"array_upper":   "CASE WHEN $2 = 1 THEN nullif(len($1), 0) END",
	"array_lower":   "CASE WHEN $2 = 1 AND len($1) > 0 THEN 1 END",
	"cardinality":   "len($1)",
	"array_cat":     "CASE WHEN $1 IS NOT NULL OR $2 IS NOT NULL THEN list_concat($1, $2) END",
	"array_append":  "list_concat($1, [$2])",
	"array_prepend": "list_concat([$1], $2)",
	"array_to_string": "CASE WHEN $2 IS NULL THEN NULL WHEN list_count($1) = 0 THEN '' " +
		"ELSE substr(list_aggregate(list_transform($1, lambda e: $2 || e), 'string_agg', ''), length($2) + 1) END",
	"string_to_array": "CASE WHEN $1 = '' THEN [] WHEN $1 IS NULL THEN NULL WHEN $2 = '' THEN [$1] " +
		"WHEN $2 IS NULL THEN regexp_extract_all($1, '(?s).') ELSE string_split($1, $2) END",

	"->(_,_)":           "hg_json_field($1, $2)",
	"->(_,int)":         "hg_json_element($1, $2)",
	"->>(_,_)":          "hg_json_text(hg_json_field($1, $2))",
	"->>(_,int)":        "hg_json_text(hg_json_element($1, $2))",
	"json_typeof":       "hg_json_typeof($1)",
	"json_array_length": "hg_json_array_length($1)",

	"pg_sleep": "CASE WHEN sleep_ms(CAST(ceil(least(greatest($1, 0), 1e9) * 1000) AS BIGINT)) IS NULL AND $1 IS NOT NULL THEN '' END",
}

func nonzeroDivisor(result string) string {
	return refusing("$2 = 0 AND $1 IS NOT NULL", pgerrcode.DivisionByZero, "division by zero", result)
}

func noOverflow(result string) string {
	return refusing("isinf("+result+") AND isfinite($1) AND isfinite($2)", pgerrcode.NumericValueOutOfRange, "value out of range: overflow", result)
}

func noUnderflow(result string) string {
	return refusing(result+" = 0 AND $1 <> 0 AND $2 <> 0 AND isfinite($1) AND isfinite($2)",
		pgerrcode.NumericValueOutOfRange, "value out of range: underflow", result)
}

func logarithm(result string) string {
	return refusing("$1 <= 0", pgerrcode.InvalidArgumentForLogarithm, "cannot take logarithm of zero or of a negative number", result)
}

// boundedLength is the count $2, unless the result would be too long. The engine computes
// constant branches of a CASE in advance, so the check must stand inside the call that it guards.
func boundedLength(bytes string) string {
	return refusing(bytes+" >= 1073741820", pgerrcode.ProgramLimitExceeded, "requested length too large", "$2")
}

func padding(function string) string {
	return "CASE WHEN $3 = '' THEN left($1, CASE WHEN $2 < 0 THEN 0 ELSE $2 END) " +
		"ELSE " + function + "($1, " + boundedLength("CAST($2 AS BIGINT) * 4") + ", nullif($3, '')) END"
}
