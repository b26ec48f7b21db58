package e2e

import (
	"reflect"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/headgatedb/headgate/test/harness"
)

func TestWireValuesSurviveEveryDriverMode(t *testing.T) {
	conn := harness.StartGateway(t).Admin(t).Conn
	type values struct {
		Flag   bool
		Count  int64
		Ratio  float64
		Note   string
		Blob   []byte
		Moment time.Time
		Amount string
		Absent *int32
	}
	want := values{true, -1 << 62, 0.1, "it's é", []byte{0, 255}, time.UnixMicro(1_700_000_000_123_456).UTC(), "0.0123456789", nil}
	for _, mode := range []pgx.QueryExecMode{
		pgx.QueryExecModeCacheStatement, pgx.QueryExecModeCacheDescribe, pgx.QueryExecModeDescribeExec,
		pgx.QueryExecModeExec, pgx.QueryExecModeSimpleProtocol,
	} {
		rows, err := conn.Query(t.Context(),
			"SELECT $1::bool, $2::int8, $3::float8, $4::text, $5::bytea, $6::timestamptz, $7::numeric(20,10), $8::int4",
			mode, want.Flag, want.Count, want.Ratio, want.Note, want.Blob, want.Moment, want.Amount, want.Absent)
		harness.Check(t, err)
		got, err := pgx.CollectExactlyOneRow(rows, pgx.RowToStructByPos[values])
		if got.Moment = got.Moment.UTC(); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v; want %v", mode, got, err, want)
		}
	}
}

func TestWireLargeResultArrivesWhole(t *testing.T) {
	const count = 300_000
	rows, err := harness.StartGateway(t).Admin(t).Conn.Query(t.Context(),
		"SELECT i FROM generate_series(1, $1::int4) i ORDER BY i", count)
	harness.Check(t, err)
	numbers, err := pgx.CollectRows(rows, pgx.RowTo[int])
	if err != nil || len(numbers) != count || rows.CommandTag().RowsAffected() != count {
		t.Fatalf("got %d rows, %q, %v", len(numbers), rows.CommandTag(), err)
	}
	for i, number := range numbers {
		if number != i+1 {
			t.Fatalf("row %d holds %d", i+1, number)
		}
	}
}
