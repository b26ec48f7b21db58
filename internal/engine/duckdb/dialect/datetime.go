package dialect

import (
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/plan"
)

// The three independent parts of the interval $1.
const (
	intervalMonths = "(datepart('year', $1) * 12 + datepart('month', $1))"
	intervalDays   = "datepart('day', $1)"
	intervalMicros = "(datepart('hour', $1) * 3600000000 + datepart('minute', $1) * 60000000 + datepart('microseconds', $1))"

	yearWithoutZero = "(year($1) - CAST(year($1) <= 0 AS INTEGER))"
)

// dateTimeTemplates is like templates. Those for a timestamptz hold only where the session's zone is UTC, or does not matter.
var dateTimeTemplates = map[string]string{
	"+(date,int)":                "$1 + $2",
	"-(date,int)":                "$1 - $2",
	"-(date,date)":               refusing("isinf($1) OR isinf($2)", pgerrcode.DatetimeFieldOverflow, "cannot subtract infinite dates", "$1 - $2"),
	"+(date,time)":               "CAST($1 AS TIMESTAMP) + to_microseconds(epoch_us($2))",
	"+(time,interval)":           "TIME '00:00' + to_microseconds(epoch_us($1)) + $2",
	"-(time,interval)":           "TIME '00:00' + to_microseconds(epoch_us($1)) - $2",
	"-(time,time)":               "to_microseconds(epoch_us($1) - epoch_us($2))",
	"+(timestamp,interval)":      "$1 + $2",
	"-(timestamp,interval)":      "$1 - $2",
	"-(timestamp,timestamp)":     "$1 - $2",
	"+(timestamptz,interval)":    inUTC(inUTC("$1") + " + $2"),
	"-(timestamptz,interval)":    inUTC(inUTC("$1") + " - $2"),
	"-(timestamptz,timestamptz)": inUTC("$1") + " - " + inUTC("$2"),
	"+(interval,interval)":       "$1 + $2",
	"-(interval,interval)":       "$1 - $2",
	"*(interval,float)":          "hg_interval_multiply($1, $2)",
	"/(interval,float)":          "hg_interval_divide($1, $2)",

	"isfinite":           "isfinite($1)",
	"isfinite(interval)": "CASE WHEN $1 IS NOT NULL THEN true END",
	"to_timestamp":       "hg_to_timestamp($1)",
	"make_date":          "hg_make_date($1, $2, $3)",

	"extract microseconds":   "datepart('microseconds', $1)",
	"extract milliseconds":   scaled("datepart('microseconds', $1)", "0.001"),
	"extract second":         scaled("datepart('microseconds', $1)", "0.000001"),
	"extract minute":         "datepart('minute', $1)",
	"extract hour":           "datepart('hour', $1)",
	"extract day":            "datepart('day', $1)",
	"extract dow":            "datepart('dow', $1)",
	"extract isodow":         "datepart('isodow', $1)",
	"extract doy":            "datepart('doy', $1)",
	"extract week":           "datepart('week', $1)",
	"extract month":          "datepart('month', $1)",
	"extract quarter":        "datepart('quarter', $1)",
	"extract year":           finite(yearWithoutZero),
	"extract isoyear":        finite("isoyear($1) - CAST(isoyear($1) <= 0 AS INTEGER)"),
	"extract decade":         finite("floor(year($1) / 10)"),
	"extract century":        finite("datepart('century', $1)"),
	"extract millennium":     finite("datepart('millennium', $1)"),
	"extract epoch(date)":    finite("($1 - DATE '1970-01-01') * 86400"),
	"extract epoch(time)":    scaled("epoch_us($1)", "0.000001"),
	"extract epoch":          finite(scaled("epoch_us($1)", "0.000001")),
	"extract year(interval)": "datepart('year', $1)",
	"extract epoch(interval)": scaled("(CAST(datepart('year', $1) AS HUGEINT) * 31557600 + "+
		"(datepart('month', $1) * 30 + "+intervalDays+") * 86400) * 1000000 + "+intervalMicros, "0.000001"),

	"date_trunc microseconds": "$1",
	"date_trunc milliseconds": "date_trunc('milliseconds', $1)",
	"date_trunc second":       "date_trunc('second', $1)",
	"date_trunc minute":       "date_trunc('minute', $1)",
	"date_trunc hour":         "date_trunc('hour', $1)",
	"date_trunc day":          "date_trunc('day', $1)",
	"date_trunc week":         "date_trunc('week', $1)",
	"date_trunc month":        "date_trunc('month', $1)",
	"date_trunc quarter":      "date_trunc('quarter', $1)",
	"date_trunc year":         "date_trunc('year', $1)",
	// rewind moves an instant back by the time between two readings of a clock.
	"rewind": "CASE WHEN isfinite($1) THEN make_timestamptz(epoch_us($1) - (epoch_us($2) - epoch_us($3))) ELSE $1 END",
}

func scaled(count, unit string) string { return "CAST(" + count + " AS DECIMAL(30,0)) * " + unit }

// finite refuses the infinity that PostgreSQL extracts from an infinite value, which a decimal cannot hold.
func finite(result string) string {
	refusal := call("hg_error", quote(pgerrcode.FeatureNotSupported), quote("extracting this field from an infinite value is not supported"),
		"''", quote("Test the value with isfinite() first."))
	return "CASE WHEN isinf($1) THEN " + refusal + " ELSE " + result + " END"
}

// shiftInZone adds an interval to a timestamptz, or takes one from it, by the session's calendar.
func (p *printer) shiftInZone(c *plan.Call) string {
	interval := p.expr(c.Args[1])
	if c.Func == "-" {
		interval = "(- " + interval + ")"
	}
	return call("hg_shift_timestamp", p.expr(c.Args[0]), interval, quote(p.zone))
}
