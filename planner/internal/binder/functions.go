package binder

import (
	"github.com/headgatedb/headgate/internal/sqltype"
)

// volatile are the calls that may give another answer each time.
var volatile = map[string]bool{"random": true, "gen_random_uuid": true, "pg_sleep": true}

// functions is the allow-list of scalar functions. A printer needs an entry for each name that is left in a plan.
var functions = overloads(
	define("abs(MACHINE) MACHINE"),
	define("abs(numeric) numeric", keepsScale),
	define("round trunc ceil floor sign sqrt(float8) float8"),
	define("round trunc ceil floor(numeric) numeric", rounding),
	define("round trunc(numeric, int4) numeric", rounding),
	define("ceiling(float8) float8", named("ceil")),
	define("ceiling(numeric) numeric", named("ceil"), rounding),
	define("sign sqrt trim_scale(numeric) numeric", inText),
	define("scale(numeric) int4", inText),
	define("mod(INT, INT) INT", named("%")),
	define("mod(numeric, numeric) numeric", named("%"), arithmetic),
	define("div(numeric, numeric) numeric", inText),
	define("power pow(float8, float8) float8", named("power")),
	define("power pow(numeric, numeric) numeric", named("power"), inText),
	define("exp ln(float8) float8"),
	define("log log10(float8) float8", named("log10")),
	define("exp ln log log10(numeric) numeric", unsupported),
	define("pi random() float8"),

	define("length char_length character_length(text) int4", named("length")),
	define("length(bytea) int4", named("octet_length")),
	define("octet_length(STRING) int4"),
	define("octet_length(bytea) int4"),
	define("lower upper initcap reverse(text) text"),
	define("btrim ltrim rtrim(text) text", withDefault(sqltype.Text, " ")),
	define("btrim ltrim rtrim(text, text) text"),
	define("lpad rpad(text, int4) text", withDefault(sqltype.Text, " ")),
	define("lpad rpad(text, int4, text) text"),
	define("left right repeat(text, int4) text"),
	define("substr substring(text, int4) text", named("substr")),
	define("substr substring(text, int4, int4) text", named("substr")),
	define("substring(text, text) text", named("regexp_substring")),
	define("substring(text, text, text) text", unsupported),
	define("strpos position(text, text) int4", named("strpos")),
	define("replace translate(text, text, text) text"),
	define("split_part(text, text, int4) text"),
	define("starts_with(text, text) bool"),
	define("ascii(text) int4"),
	define("chr(int4) text"),
	define("concat(any...) text", asOutputText),
	define("concat_ws(text, any...) text", asOutputText),
	define("like_escape(text, text) text"),
	define("similar_to_escape(text) text", withDefault(sqltype.Text, `\`)),
	define("similar_to_escape(text, text) text"),
	define("regexp_replace(text, text, text) text", withDefault(sqltype.Text, "")),
	define("regexp_replace(text, text, text, text) text"),
	define("md5(text) text"),
	define("md5(bytea) text"),
	define("sha256(bytea) bytea"),
	define("encode(bytea, text) text", byEncoding),
	define("decode(text, text) bytea", byEncoding),
	define("gen_random_uuid() uuid"),

	define("now transaction_timestamp() timestamptz", now),
	define("extract(text, WHEN) numeric", extraction),
	define("date_part(text, WHEN) float8", datePart),
	define("date_trunc(text, STAMP) STAMP", truncation),
	define("date_trunc(text, interval) interval", unsupported),
	define("timezone(text, timestamp) timestamptz"),
	define("timezone(text, timestamptz) timestamp"),
	define("isfinite(date) bool"),
	define("isfinite(STAMP) bool"),
	define("isfinite(interval) bool"),
	define("to_timestamp(float8) timestamptz"),
	define("make_date(int4, int4, int4) date"),

	define("array_length array_upper array_lower(T[], int4) int4"),
	define("cardinality(T[]) int4"),
	define("array_cat(T[], T[]) T[]"),
	define("array_append(T[], T) T[]"),
	define("array_prepend(T, T[]) T[]"),
	define("array_to_string(T[], text) text", elementsAsOutputText),
	define("string_to_array(text, text) text[]"),

	define("json_typeof(json) text"),
	define("jsonb_typeof(jsonb) text", named("json_typeof")),
	define("json_array_length(json) int4"),
	define("jsonb_array_length(jsonb) int4", named("json_array_length")),

	define("version() text", sessionValue),
	define("current_database current_schema current_user session_user() name", sessionValue),
	define("pg_typeof(written) text", typeOf),
	define("pg_sleep(float8) text"),
)

// setFunctions return a set of rows with one column.
var setFunctions = overloads(
	define("generate_series(int4, int4) int4", withDefault(sqltype.Int4, int64(1))),
	define("generate_series(int8, int8) int8", withDefault(sqltype.Int8, int64(1))),
	define("generate_series(int4, int4, int4) int4"),
	define("generate_series(int8, int8, int8) int8"),
	define("generate_series(numeric, numeric) numeric", unsupported),
	define("generate_series(numeric, numeric, numeric) numeric", unsupported),
	define("generate_series(STAMP, STAMP, interval) STAMP"),
	define("unnest(T[]) T"),
)

// aggregates may also be called as window functions.
var aggregates = overloads(
	define("count() int8"),
	define("count(any) int8"),
	define("sum(int2) int8"),
	define("sum(int4) int8"),
	define("sum(int8) numeric", summing),
	define("sum(FLOAT) FLOAT"),
	define("sum avg(numeric) numeric", summing),
	define("sum avg(interval) interval"),
	define("avg(INT) numeric"),
	define("avg(FLOAT) float8"),
	define("min max(ORDERED) ORDERED", keepsScale),
	define("min max(T[]) T[]"),
	define("bool_and every(bool) bool", named("bool_and")),
	define("bool_or(bool) bool"),
	define("bit_and bit_or(INT) INT"),
	define("any_value(T) T"),
	define("array_agg(T) T[]"),
	define("string_agg(text, text) text"),
)

// windowFunctions need an OVER clause.
var windowFunctions = overloads(
	define("row_number rank dense_rank() int8"),
	define("percent_rank cume_dist() float8"),
	define("ntile(int4) int4", positiveCount),
	define("lag lead first_value last_value(T) T"),
	define("lag lead(T, int4) T"),
	define("lag lead(T, int4, T) T"),
	define("nth_value(T, int4) T", positiveCount),
)
