package lake_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func lineitemTypes() []sqltype.Type {
	integer, money, date := sqltype.Of(sqltype.Int4), sqltype.Decimal(15, 2), sqltype.Of(sqltype.Date)
	return []sqltype.Type{bigint, integer, integer, integer, money, money, money, money, text, text, date, date, date, text, text, text}
}

// lineitems generates rows that are distributed much as TPC-H's at scale factor 1.
func lineitems(batches, rows int) []*sqltype.Batch {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	words := strings.Fields(`the the slyly carefully furiously quickly blithely fluffily regular regular final ironic even bold
		special express pending unusual silent deposits requests accounts packages foxes ideas theodolites instructions
		pinto beans dependencies excuses platelets asymptotes sleep wake are cajole haggle nag use boost above against across`)
	var prose []byte
	for len(prose) < 4<<20 {
		prose = append(append(prose, pick(words...)...), pick(" ", " ", " ", " ", " ", ". ", ", ")...)
	}
	var all []*sqltype.Batch
	var order int64
	var line, lines, ordered int32
	for range batches {
		batch := sqltype.NewBatch(lineitemTypes())
		for c := batch.Columns; batch.Rows < rows; batch.Rows++ {
			if line++; line > lines {
				order, line, lines, ordered = order+1, 1, 1+random.Int32N(7), 8035+random.Int32N(2406)
			}
			part, quantity, shipped := 1+random.Int32N(200_000), 1+random.Int64N(50), ordered+1+random.Int32N(121)
			price := quantity * int64(90_000+part/10%20_001+100*(part%1000))
			for i, n := range map[int]int64{0: order, 4: quantity * 100, 5: price, 6: random.Int64N(11), 7: random.Int64N(9)} {
				c[i].Int64s = append(c[i].Int64s, n)
			}
			for i, n := range map[int]int32{
				1: part, 2: 1 + random.Int32N(10_000), 3: line, 10: shipped, 11: ordered + 30 + random.Int32N(61), 12: shipped + 1 + random.Int32N(30),
			} {
				c[i].Int32s = append(c[i].Int32s, n)
			}
			c[8].AppendBytes([]byte(pick("A", "N", "N", "R")))
			c[9].AppendBytes([]byte(pick("F", "O")))
			c[13].AppendBytes(fmt.Appendf(nil, "%-25s", pick("DELIVER IN PERSON", "COLLECT COD", "NONE", "TAKE BACK RETURN")))
			c[14].AppendBytes(fmt.Appendf(nil, "%-10s", pick("REG AIR", "AIR", "RAIL", "SHIP", "TRUCK", "MAIL", "FOB")))
			c[15].AppendBytes(prose[random.IntN(len(prose)-43):][:10+random.IntN(34)])
		}
		all = append(all, batch)
	}
	return all
}

func cpuTime(t testing.TB) time.Duration {
	var usage syscall.Rusage
	check(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkWriteLineitem reports CPU time and file size, scaled to the 6 million rows of TPC-H's lineitem.
func BenchmarkWriteLineitem(b *testing.B) {
	const batchCount, batchRows = 120, 2048
	batches, f := lineitems(batchCount, batchRows), newFixture(b, shapeOf(lineitemTypes()...), nil)
	writer := must(lake.NewWriter(f.metadata, f.fs))(b)
	start := cpuTime(b)
	for b.Loop() {
		for _, batch := range batches {
			check(b, writer.Write(batch))
		}
	}
	var size int64
	for _, file := range must(writer.Close())(b) {
		size += file.FileSizeBytes()
	}
	scale := 6e6 / float64(b.N*batchCount*batchRows)
	b.ReportMetric((cpuTime(b)-start).Seconds()*scale, "cpu-s/6Mrows")
	b.ReportMetric(float64(size)/1e6*scale, "MB/6Mrows")
}
