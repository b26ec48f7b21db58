package lake_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"

	"github.com/headgatedb/headgate/internal/lake"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/internal/storage"
	"github.com/headgatedb/headgate/internal/testpeer"
)

func TestMain(m *testing.M) { os.Exit(testpeer.Main(m)) }

type row = []sqltype.Value

var (
	bigint = sqltype.Of(sqltype.Int8)
	text   = sqltype.Of(sqltype.Text)
)

// fixture is a table, and stands in for the catalog that commits to it.
type fixture struct {
	t        testing.TB
	dir      string
	fs       *storage.FS
	metadata table.Metadata
	versions int
}

// must returns a result's value. The call is curried because Go spreads a result only over all arguments.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, code, mention string) {
	t.Helper()
	known, ok := errors.AsType[*sqlerr.Error](err)
	if !ok || known.Code != code || known.Hint == "" || !strings.Contains(known.Message+" "+known.Hint, mention) {
		t.Errorf("got %#v, want %s with a hint, mentioning %q", err, code, mention)
	}
}

func shapeOf(types ...sqltype.Type) plan.Shape {
	var shape plan.Shape
	for i, t := range types {
		shape.Columns = append(shape.Columns, plan.TableColumn{Name: fmt.Sprint("c", i), Type: t})
	}
	return shape
}

func newFixture(t testing.TB, shape plan.Shape, properties map[string]string) *fixture {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "wäre house's 100%20 [a=b];c")
	warehouse := must(storage.OpenWarehouse(dir))(t)
	location := warehouse.Location("1", "2")
	return &fixture{t: t, dir: dir, fs: must(warehouse.FS(location))(t), metadata: must(lake.NewMetadata(location, shape, properties))(t)}
}

func batchOf(t testing.TB, types []sqltype.Type, rows ...row) *sqltype.Batch {
	t.Helper()
	batch := sqltype.NewBatch(types)
	for _, values := range rows {
		for i, value := range values {
			if err := batch.Columns[i].Append(value); err != nil {
				t.Fatal(err)
			}
		}
		batch.Rows++
	}
	return batch
}

func (f *fixture) types() []sqltype.Type { return lake.ShapeOf(f.metadata).Types() }

func (f *fixture) write(rows ...row) []iceberg.DataFile {
	f.t.Helper()
	writer := must(lake.NewWriter(f.metadata, f.fs))(f.t)
	for some := range slices.Chunk(rows, 777) {
		check(f.t, writer.Write(batchOf(f.t, f.types(), some...)))
	}
	return must(writer.Close())(f.t)
}

func (f *fixture) apply(change lake.Change) {
	f.t.Helper()
	updated := must(table.UpdateTableMetadata(f.metadata, must(change(f.t.Context(), f.metadata))(f.t), ""))(f.t)
	f.metadata = must(table.ParseMetadataBytes(must(json.Marshal(updated))(f.t)))(f.t)
}

func (f *fixture) commit(edit lake.Edit) {
	f.t.Helper()
	change, _ := lake.Snapshot(f.metadata, f.fs, edit)
	f.apply(change)
}

func (f *fixture) insert(rows ...row) { f.commit(lake.Edit{AddData: f.write(rows...)}) }

// scan reads every column.
func (f *fixture) scan() *plan.Scan {
	scan := &plan.Scan{Table: &plan.Table{Shape: lake.ShapeOf(f.metadata)}}
	for i, column := range scan.Table.Columns {
		field := &plan.Column{ID: 100 + i, Name: column.Name, Of: column.Type}
		scan.Fields, scan.Reads = append(scan.Fields, field), append(scan.Reads, plan.Projection{Column: field, Expr: field})
	}
	return scan
}

func (f *fixture) plan() *lake.ScanPlan {
	return must(lake.Plan(f.t.Context(), f.metadata, f.fs, f.scan()))(f.t)
}

func (f *fixture) readBack() testpeer.IcebergTable {
	f.t.Helper()
	f.versions++
	location := fmt.Sprintf("%s/metadata/%d.metadata.json", f.fs.Location(), f.versions)
	check(f.t, f.fs.WriteFile(location, must(json.Marshal(f.metadata))(f.t)))
	return testpeer.ReadIceberg(f.t, location)
}

// wantRows has PyIceberg read the table, and compares its rows in any order.
func (f *fixture) wantRows(rows ...row) testpeer.IcebergTable {
	f.t.Helper()
	read, types := f.readBack(), f.types()
	got, want := make([]string, len(read.Rows)), make([]string, len(rows))
	for i, values := range read.Rows {
		for _, value := range values {
			if value != nil {
				got[i] += "=" + *value
			}
			got[i] += "|"
		}
	}
	for i, values := range rows {
		for column, value := range values {
			if value != nil {
				want[i] += "=" + sqltype.FormatText(types[column], value, time.UTC)
			}
			want[i] += "|"
		}
	}
	if count := lake.RowCount(f.metadata); len(got) != len(want) || count != int64(len(want)) {
		f.t.Fatalf("PyIceberg reads %d rows and the summary has %d, want %d", len(got), count, len(want))
	}
	slices.Sort(got)
	slices.Sort(want)
	for i := range want {
		if got[i] != want[i] {
			f.t.Fatalf("rows of %v differ:\n got %.2000s\nwant %.2000s", types, got[i], want[i])
		}
	}
	return read
}

func (f *fixture) filesOnDisk() (count int) {
	check(f.t, filepath.WalkDir(f.dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			count++
		}
		return err
	}))
	return count
}

// numbered returns rows of one bigint.
func numbered(from, to int64) (rows []row) {
	for n := from; n < to; n++ {
		rows = append(rows, row{n})
	}
	return rows
}
