package lake_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"
	"github.com/parquet-go/parquet-go"

	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

func TestRandomTablesReadBack(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := newGenerator(seed)
			types := slices.Clone(primitiveTypes)
			for range 5 {
				types = append(types, g.nestedType(2))
			}
			rows, shape := g.rows(types, oneOf(g, 1, 9, 400, 1000)), shapeOf(types...)
			for i := range types {
				shape.Columns[i].NotNull = g.IntN(2) == 0 && !slices.ContainsFunc(rows, func(r row) bool { return r[i] == nil })
			}
			f := newFixture(t, shape, map[string]string{
				"write.parquet.compression-codec": []string{"zstd", "gzip", "snappy", "uncompressed"}[seed%4],
				"write.target-file-size-bytes":    oneOf(g, "100000", "100000000"),
			})
			f.insert(rows...)
			for i, field := range f.wantRows(rows...).Fields {
				if want := strings.ReplaceAll(lake.IcebergType(types[i]), `"`, ""); field.Type != want {
					t.Errorf("PyIceberg has %s as %s, want %s", types[i], field.Type, want)
				}
			}
		})
	}
}

func TestManyPagesAndRowGroupsReadBack(t *testing.T) {
	f := newFixture(t, shapeOf(bigint, text), nil)
	var rows []row
	for n := range int64(130_000) {
		rows = append(rows, row{n, oneOf[sqltype.Value](newGenerator(uint64(n)), nil, fmt.Sprintf("%030d", n))})
	}
	files := f.write(rows...)
	if len(files) != 1 || len(files[0].SplitOffsets()) != 2 || files[0].SplitOffsets()[0] != 4 {
		t.Fatalf("got %d files, the first split at %v; want one of two row groups", len(files), files[0].SplitOffsets())
	}
	f.commit(lake.Edit{AddData: files})
	f.wantRows(rows...)
}

func TestLongListsReadBack(t *testing.T) {
	f := newFixture(t, shapeOf(sqltype.ArrayOf(text)), nil)
	var long row
	for n := range 3000 {
		long = append(long, fmt.Sprintf("%0500d", n), nil)
	}
	rows := []row{{long}, {nil}, {row{}}, {long[1:]}, {row{"x"}}}
	f.insert(rows...)
	f.wantRows(rows...)
}

func TestMetrics(t *testing.T) {
	top := strings.Repeat("\U0010ffff", 17)
	for _, c := range []struct {
		of           sqltype.Type
		values       row
		lower, upper string
		nulls, nans  int64
	}{
		{sqltype.Of(sqltype.Int2), row{int64(3), nil, int64(-2)}, "\xfe\xff\xff\xff", "\x03\x00\x00\x00", 1, 0},
		{sqltype.Of(sqltype.Bool), row{true, true}, "\x01", "\x01", 0, 0},
		{sqltype.Of(sqltype.Float4), row{0.0, math.NaN(), math.Copysign(0, -1)}, "\x00\x00\x00\x80", "\x00\x00\x00\x00", 0, 1},
		{sqltype.Of(sqltype.Float8), slices.Repeat(row{math.NaN()}, 50), "", "", 0, 50},
		{sqltype.Decimal(9, 2), row{"1.28", "-1.28"}, "\x80", "\x00\x80", 0, 0},
		{sqltype.Decimal(38, 0), row{"-129", "0"}, "\xff\x7f", "\x00", 0, 0},
		{text, row{strings.Repeat("é", 200)}, strings.Repeat("é", 16), strings.Repeat("é", 15) + "ê", 0, 0},
		{text, row{"a" + top}, "a" + top[:60], "b", 0, 0},
		{text, row{top}, top[:64], "", 0, 0},
		{sqltype.Of(sqltype.Bytea), row{"a" + strings.Repeat("\xff", 16)}, "a" + strings.Repeat("\xff", 15), "b", 0, 0},
		{text, row{nil, nil}, "", "", 2, 0},
	} {
		f := newFixture(t, shapeOf(c.of), nil)
		file := f.write(slices.Collect(slices.Chunk(c.values, 1))...)[0]
		got := fmt.Sprintf("%q %q %d %d %d", file.LowerBoundValues()[1], file.UpperBoundValues()[1],
			file.ValueCounts()[1], file.NullValueCounts()[1], file.NaNValueCounts()[1])
		if want := fmt.Sprintf("%q %q %d %d %d", c.lower, c.upper, len(c.values), c.nulls, c.nans); got != want {
			t.Errorf("%s: got %s, want %s", c.of, got, want)
		}
		if size := must(os.Stat(must(f.fs.LocalPath(file.FilePath()))(t)))(t).Size(); size != file.FileSizeBytes() {
			t.Errorf("%s: the file has %d bytes, not %d", c.of, size, file.FileSizeBytes())
		}
	}
}

func openParquet(t *testing.T, path string) *parquet.File {
	contents := must(os.ReadFile(path))(t)
	return must(parquet.OpenFile(bytes.NewReader(contents), int64(len(contents))))(t)
}

func TestNullListOfStructsIsNotEmpty(t *testing.T) {
	point := sqltype.Type{Kind: sqltype.Struct, Fields: []sqltype.Field{{Name: "x", Type: bigint}}}
	f := newFixture(t, shapeOf(sqltype.ArrayOf(point)), nil)
	f.insert(row{nil}, row{row{}}, row{row{nil}}, row{row{row{nil}}}, row{row{row{int64(1)}}})
	rows := make([]parquet.Row, 5)
	if count, err := parquet.NewReader(openParquet(t, f.plan().Input.Files[0].Path)).ReadRows(rows); count != len(rows) {
		t.Fatalf("read %d rows: %v", count, err)
	}
	for want, values := range rows {
		if got := values[0].DefinitionLevel(); got != want {
			t.Errorf("row %d has definition level %d", want, got)
		}
	}
}

func TestRowGroupBoundsAreExactOrAbsent(t *testing.T) {
	f := newFixture(t, shapeOf(text, text, sqltype.Of(sqltype.Float8)), nil)
	f.insert(row{"", "a", 1.0}, row{"z", strings.Repeat("z", 300), math.NaN()})
	chunks := openParquet(t, f.plan().Input.Files[0].Path).Metadata().RowGroups[0].Columns
	if s := chunks[0].MetaData.Statistics; s.MinValue == nil || len(s.MinValue) > 0 || string(s.MaxValue) != "z" {
		t.Errorf("got %#v, want bounds from the empty string to z", s)
	}
	for _, chunk := range chunks[1:] {
		if s := chunk.MetaData.Statistics; s.MinValue != nil || s.MaxValue != nil {
			t.Errorf("%v has bounds that leave out a value", chunk.MetaData.PathInSchema)
		}
	}
}

func TestWriterRollsAndAborts(t *testing.T) {
	f := newFixture(t, shapeOf(bigint), map[string]string{"write.target-file-size-bytes": "2048"})
	if files := f.write(); len(files) != 0 || f.filesOnDisk() != 0 {
		t.Fatal("no rows made a file")
	}
	for _, closed := range []bool{false, true} {
		writer := must(lake.NewWriter(f.metadata, f.fs))(t)
		check(t, writer.Write(batchOf(t, f.types(), numbered(0, 5000)...)))
		if closed {
			must(writer.Close())(t)
		}
		if f.filesOnDisk() < 2 {
			t.Error("the writer did not start a second file")
		}
		if check(t, writer.Abort()); f.filesOnDisk() != 0 {
			t.Error("Abort left files")
		}
	}
}

func TestWriterRefusesWhatItCannotStore(t *testing.T) {
	write := func(column plan.TableColumn, of sqltype.Type, value sqltype.Value) error {
		f := newFixture(t, plan.Shape{Columns: []plan.TableColumn{column}}, nil)
		writer := must(lake.NewWriter(f.metadata, f.fs))(t)
		if err := writer.Write(batchOf(t, []sqltype.Type{of}, row{value})); err != nil {
			return err
		}
		_, err := writer.Close()
		return err
	}
	wantError(t, write(plan.TableColumn{Name: "id", Type: text, NotNull: true}, text, nil), pgerrcode.NotNullViolation, `"id"`)
	for _, c := range []struct {
		of      sqltype.Type
		value   sqltype.Value
		mention string
	}{
		{sqltype.Of(sqltype.Date), int64(-sqltype.DateInfinity), "'-infinity'"},
		{sqltype.Of(sqltype.Time), int64(sqltype.EndOfDay), "'24:00:00'"},
		{sqltype.ArrayOf(sqltype.Of(sqltype.Timestamp)), row{int64(sqltype.TimestampInfinity)}, "'infinity'"},
	} {
		wantError(t, write(plan.TableColumn{Name: "at", Type: c.of}, c.of, c.value), pgerrcode.DatetimeFieldOverflow, c.mention)
	}
	if write(plan.TableColumn{Name: "n", Type: sqltype.Decimal(10, 2)}, sqltype.Decimal(10, 3), "1.000") == nil {
		t.Error("a decimal of another scale was written")
	}
}

func TestWriterMemoryIsBounded(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	f := newFixture(t, shapeOf(slices.Repeat([]sqltype.Type{text}, 6)...), map[string]string{"write.parquet.compression-codec": "snappy"})
	writer, before := must(lake.NewWriter(f.metadata, f.fs))(t), heap()
	for column := range 6 {
		values := make(row, 6)
		values[column] = strings.Repeat("x", 2<<20)
		batch := batchOf(t, f.types(), values)
		for range 16 {
			check(t, writer.Write(batch))
		}
		if grown := heap() - before; grown > 100<<20 {
			t.Fatalf("the writer holds %d MB", grown>>20)
		}
	}
	check(t, writer.Abort())
}

func TestSpool(t *testing.T) {
	pair := sqltype.Type{Kind: sqltype.Struct, Fields: []sqltype.Field{{Name: "a", Type: text}, {Name: "a", Type: bigint}}}
	for _, c := range []struct {
		types []sqltype.Type
		rows  []row
		ids   []int32
	}{
		{[]sqltype.Type{pair, sqltype.Of(sqltype.Date)}, []row{{row{"x", nil}, int64(sqltype.DateInfinity)}}, []int32{0, 1, 3, 4, 2}},
		{nil, make([]row, 1000), []int32{0, 1}},
	} {
		var columns []*plan.Column
		for _, of := range c.types {
			columns = append(columns, &plan.Column{Of: of})
		}
		if empty := must(must(lake.NewSpoolWriter(t.TempDir(), columns))(t).Close())(t); len(empty.Files) != 0 {
			t.Error("no rows made a file")
		}
		writer := must(lake.NewSpoolWriter(t.TempDir(), columns))(t)
		check(t, writer.Write(batchOf(t, c.types, c.rows...)))
		input := must(writer.Close())(t)
		file := openParquet(t, input.Files[0].Path)
		var ids []int32
		for _, element := range file.Metadata().Schema {
			ids = append(ids, element.FieldID)
		}
		if file.NumRows() != int64(len(c.rows)) || !slices.Equal(ids, c.ids) || len(input.Columns) != len(columns) {
			t.Errorf("got %d rows of fields %v as %+v, want %d of %v", file.NumRows(), ids, input.Columns, len(c.rows), c.ids)
		}
	}
}
