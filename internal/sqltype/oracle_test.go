package sqltype

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/testpeer"
)

func TestMain(m *testing.M) { os.Exit(testpeer.Main(m)) }

// oracle asks PostgreSQL what the answer is.
type oracle struct {
	*testing.T
	conn *pgconn.PgConn
	zone *time.Location
}

// pair is the composite type that the oracle's database calls pair.
var pair = Type{Kind: Struct, Fields: []Field{{"n", Of(Int4)}, {"s", Of(Text)}, {"l", ArrayOf(Of(Text))}}}

func newOracle(t *testing.T) *oracle {
	t.Helper()
	database := testpeer.SharedPostgres(t).NewDatabase(t)
	database.Exec(t, `CREATE TYPE pair AS (n int, s text, l text[])`)
	return &oracle{T: t, conn: database.Connect(t).PgConn(), zone: time.UTC}
}

func (o *oracle) setZone(name string) {
	o.Helper()
	var err error
	if o.zone, err = LoadZone(name); err != nil {
		o.Fatal(err)
	}
	if shown := o.ask(`SELECT set_config('TimeZone', $1, false)`, name); shown != o.zone.String() {
		o.Errorf("zone %s is called %s, want %s", name, o.zone, shown)
	}
}

// answer is a value's text, NULL, or ERROR and a SQLSTATE.
func answer(text string, null bool, err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return "ERROR " + refusal.Code
	}
	switch {
	case err != nil:
		return "ERROR " + sqlerr.From(err).Code
	case null:
		return "NULL"
	}
	return text
}

func failed(answer string) bool { return strings.HasPrefix(answer, "ERROR ") }

func (o *oracle) answer(t Type, v Value, err error) string {
	return answer(FormatText(t, v, o.zone), v == nil, err)
}

func (o *oracle) exchange(sql string, params [][]byte, paramFormat, resultFormat int16) string {
	result := o.conn.ExecParams(o.Context(), sql, params, nil, []int16{paramFormat}, []int16{resultFormat}).Read()
	if result.Err != nil {
		return answer("", false, result.Err)
	}
	return answer(string(result.Rows[0][0]), result.Rows[0][0] == nil, nil)
}

func (o *oracle) ask(sql string, params ...string) string {
	values := make([][]byte, len(params))
	for i, param := range params {
		values[i] = []byte(param)
	}
	return o.exchange(sql, values, 0, 0)
}

func sqlName(t Type) string {
	if t.Kind == Char && t.Length == 0 {
		return "bpchar"
	}
	return strings.Replace(t.String(), "record", "pair", 1)
}

// checkText compares reading a text, and then every way of printing and reading the value.
func (o *oracle) checkText(t Type, text string) {
	o.Helper()
	sql := `SELECT $1::` + sqlName(t)
	value, err := ParseText(t, text, o.zone)
	want := o.ask(sql, text)
	if got := o.answer(t, value, err); got != want {
		o.Errorf("%s %q in %s: got %.200q, want %.200q", t, text, o.zone, got, want)
		return
	}
	if failed(want) || want == "NaN" && t.IsDecimal() {
		return
	}
	vector := NewVector(t)
	vector.AppendNull()
	if err := vector.Append(value); err != nil {
		o.Fatalf("%s %q: %v", t, text, err)
	}
	wire := o.exchange(sql, [][]byte{[]byte(text)}, 0, 1)
	received, err := ParseBinary(t, []byte(wire))
	reread, rereadErr := ParseText(t, want, o.zone)
	ways := map[string]string{
		"AppendText":   string(vector.AppendText([]byte("0.0"), 1, o.zone)[3:]),
		"Value":        o.answer(t, vector.Value(1), nil),
		"ParseBinary":  o.answer(t, received, err),
		"ParseText":    o.answer(t, reread, rereadErr),
		"AppendBinary": o.exchange(sql, [][]byte{vector.AppendBinary([]byte("-"), 1)[1:]}, 1, 0),
	}
	if t.Kind == Numeric {
		err := vector.AppendNumericBinary([]byte(wire))
		ways["AppendNumericBinary"] = o.answer(t, vector.Value(vector.Len()-1), err)
	}
	for way, got := range ways {
		if got != want {
			o.Errorf("%s %q through %s: got %.200q, want %.200q", t, text, way, got, want)
		}
	}
	// A NaN has many bit patterns.
	if got := string(vector.AppendBinary(nil, 1)); got != wire && want != "NaN" {
		o.Errorf("%s %q in binary: got %.80x, want %.80x", t, text, got, wire)
	}
}
