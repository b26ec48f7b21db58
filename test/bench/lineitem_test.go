// Package bench runs Headgate on TPC-H's lineitem table: the story of a first load, and its benchmark.
package bench

import (
	"bufio"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/test/harness"
)

var scale = flag.Float64("scale", 0.01, "TPC-H scale factor; 1 is 6.0 million rows")

func TestMain(m *testing.M) { os.Exit(testpeer.Main(m)) }

const lineitemTable = `CREATE TABLE lineitem (
	l_orderkey bigint NOT NULL, l_partkey bigint NOT NULL, l_suppkey bigint NOT NULL, l_linenumber int NOT NULL,
	l_quantity numeric(15,2) NOT NULL, l_extendedprice numeric(15,2) NOT NULL,
	l_discount numeric(15,2) NOT NULL, l_tax numeric(15,2) NOT NULL,
	l_returnflag char(1) NOT NULL, l_linestatus char(1) NOT NULL,
	l_shipdate date NOT NULL, l_commitdate date NOT NULL, l_receiptdate date NOT NULL,
	l_shipinstruct char(25) NOT NULL, l_shipmode char(10) NOT NULL, l_comment varchar(44) NOT NULL)`

const sameKey = "t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber"

// A source is a PostgreSQL of its own that holds lineitem.
type source struct {
	*harness.Session
	db *testpeer.Database
}

func loadLineitem(t testing.TB) source {
	t.Helper()
	server := testpeer.StartPostgres(t, testpeer.PostgresOptions{Settings: map[string]string{
		"autovacuum": "off", "maintenance_work_mem": "512MB", "wal_level": "minimal", "max_wal_senders": "0",
	}})
	s := source{db: server.NewDatabase(t)}
	s.Session = harness.Connect(t, s.db.URL())
	rows, err := os.Open(generatedLineitem(t))
	harness.Check(t, err)
	defer rows.Close()
	// Frozen rows spare the first reader the work of setting hint bits.
	s.Exec(t, "BEGIN; "+lineitemTable)
	_, err = s.Conn.PgConn().CopyFrom(t.Context(), rows, "COPY lineitem FROM STDIN (FORMAT csv, FREEZE)")
	harness.Check(t, err)
	s.Exec(t, "ALTER TABLE lineitem ADD PRIMARY KEY (l_orderkey, l_linenumber); COMMIT; ANALYZE lineitem")
	return s
}

// generatedLineitem returns the path of the table as CSV, made by DuckDB's dbgen the first time.
func generatedLineitem(t testing.TB) string {
	t.Helper()
	path := filepath.Join(testpeer.CacheDir(t), fmt.Sprintf("lineitem-%g.csv", *scale))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false")
	harness.Check(t, err)
	partial := fmt.Sprintf("%s.%d", path, os.Getpid())
	_, err = db.ExecContext(t.Context(),
		fmt.Sprintf("CALL dbgen(sf = %g); COPY lineitem TO %s (FORMAT csv, HEADER false)", *scale, harness.Literal(partial)))
	harness.Check(t, errors.Join(err, db.Close()))
	harness.Check(t, os.Rename(partial, path))
	return path
}

// compare has PyIceberg compare a table, value by value, with the answer of a query on the source.
func (s source) compare(t testing.TB, metadataLocation, query string) testpeer.IcebergComparison {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "expected.csv"))
	harness.Check(t, err)
	buffered := bufio.NewWriterSize(file, 1<<20)
	_, err = s.Conn.PgConn().CopyTo(t.Context(), buffered, "COPY ("+query+") TO STDOUT (FORMAT csv)")
	harness.Check(t, errors.Join(err, buffered.Flush(), file.Close()))
	comparison := testpeer.CompareIceberg(t, metadataLocation, file.Name())
	harness.Check(t, os.Remove(file.Name()))
	return comparison
}

func (s source) expectSameRows(t testing.TB, metadataLocation, query string) {
	t.Helper()
	comparison := s.compare(t, metadataLocation, query)
	if comparison.Difference != "" || comparison.Rows == 0 {
		t.Fatalf("PyIceberg read %d rows: %s", comparison.Rows, comparison.Difference)
	}
	t.Logf("PyIceberg read %d rows, equal to the source's", comparison.Rows)
}
