package bench

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/headgatedb/headgate/test/harness"
)

var repeats = flag.Int("repeats", 3, "how often the benchmark measures each step")

// The targets, which hold from scale 1 up. Below that, fixed costs decide.
const (
	maxLoadToFloor = 1.8
	maxLoadMB      = 600
	maxMergeToLoad = 0.1
)

// makeDelta takes about 1% of the rows, from all over the table. Nine in ten are changed, and the rest get new keys.
const makeDelta = `
CREATE TABLE delta AS SELECT * FROM lineitem ORDER BY hashint8(l_orderkey * 8 + l_linenumber) LIMIT %d;
UPDATE delta SET l_quantity = l_quantity + 1, l_comment = 'changed',
	l_orderkey = CASE WHEN l_partkey %% 10 = 0 THEN l_orderkey + 1e12 ELSE l_orderkey END;
ALTER TABLE delta ADD PRIMARY KEY (l_orderkey, l_linenumber);
ANALYZE delta`

const (
	load   = "CREATE TABLE lineitem AS SELECT * FROM shop.public.lineitem"
	upsert = "MERGE INTO lineitem t USING shop.public.delta s ON " + sameKey +
		" WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
	afterUpsert = "TABLE delta UNION ALL SELECT * FROM lineitem t WHERE NOT EXISTS (SELECT FROM delta s WHERE " + sameKey + ")"
)

// samples holds one measure's value in each repeat.
type samples []float64

func (s samples) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// cost is what one statement takes: seconds and megabytes.
type cost struct{ wall, cpu, peak, written samples }

// measure runs a statement on a gateway started for it alone, and returns the table's new metadata location.
func (c *cost) measure(b *testing.B, gateway *harness.Gateway, sql, wantTag string) string {
	gateway.Start(b)
	admin := gateway.Admin(b)
	before := parquetMB(b, gateway.DataDir)
	start := time.Now()
	tag := admin.Exec(b, sql).Tag
	wall := time.Since(start)
	if tag != wantTag {
		b.Fatalf("%s: got %s, want %s", sql, tag, wantTag)
	}
	location := admin.MetadataLocation(b, "lineitem")
	cpu, peak := gateway.StopAndMeasure(b)
	c.wall, c.cpu, c.peak = append(c.wall, wall.Seconds()), append(c.cpu, cpu.Seconds()), append(c.peak, float64(peak)/1e6)
	c.written = append(c.written, parquetMB(b, gateway.DataDir)-before)
	return location
}

func parquetMB(b *testing.B, dir string) (total float64) {
	harness.Check(b, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && strings.HasSuffix(path, ".parquet") {
			total += float64(info.Size()) / 1e6
		}
		return err
	}))
	return total
}

// BenchmarkLineitem takes its measures in turns, so that a change in the machine's load touches all of them.
func BenchmarkLineitem(b *testing.B) {
	source := loadLineitem(b)
	deltaRows := int(60000 * *scale)
	source.Exec(b, fmt.Sprintf(makeDelta, deltaRows))
	rows := source.drain(b) // This first read also warms the source's cache.

	var floor samples
	var loading, merging cost
	var loaded, merged string
	for range max(*repeats, 1) {
		start := time.Now()
		source.drain(b)
		floor = append(floor, time.Since(start).Seconds())

		gateway := harness.StartGateway(b)
		gateway.Admin(b).Exec(b, harness.AttachShop(source.db, source.db.Server.Port))
		gateway.Stop(b)
		loaded = loading.measure(b, gateway, load, fmt.Sprint("SELECT ", rows))
		merged = merging.measure(b, gateway, upsert, fmt.Sprint("MERGE ", deltaRows))
	}
	source.expectSameRows(b, loaded, "TABLE lineitem")
	source.expectSameRows(b, merged, afterUpsert)

	fmt.Printf("\nTPC-H lineitem at scale %g: %d rows, a delta of %d, %d cores shared with the source\n\n",
		*scale, rows, deltaRows, runtime.GOMAXPROCS(0))
	report(b, floor, loading, merging)
	b.ReportMetric(loading.wall.median()*1e9, "ns/op")
}

func report(b *testing.B, floor samples, loading, merging cost) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(name string, s samples) { fmt.Fprintf(table, "%s\t%.2f\t%.2f\n", name, s.median(), []float64(s)) }
	rows := func(name string, c cost) {
		row(name+" wall, s", c.wall)
		row(name+" CPU, s", c.cpu)
		row(name+" peak RSS, MB", c.peak)
		row(name+" Parquet, MB", c.written)
	}
	target := func(name string, got, limit float64) {
		verdict := "met"
		switch {
		case *scale < 1:
			verdict = "not judged below scale 1"
		case got > limit:
			verdict = "MISSED"
			b.Errorf("%s is %.3f; the target is at most %g", name, got, limit)
		}
		fmt.Fprintf(table, "%s\t%.3f\tat most %g: %s\n", name, got, limit, verdict)
	}

	fmt.Fprintln(table, "measure\tmedian\teach repeat")
	row("drain wall, s", floor)
	rows("CTAS", loading)
	rows("MERGE", merging)
	fmt.Fprintln(table, "\t\t")
	target("CTAS / drain", loading.wall.median()/floor.median(), maxLoadToFloor)
	target("highest CTAS peak RSS, MB", slices.Max(loading.peak), maxLoadMB)
	target("MERGE / CTAS", merging.wall.median()/loading.wall.median(), maxMergeToLoad)
	harness.Check(b, table.Flush())
}
