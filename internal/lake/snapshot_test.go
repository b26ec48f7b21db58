package lake_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/engine"
	"github.com/headgatedb/headgate/internal/lake"
)

func rowID(file int, position int64) int64 { return int64(file)<<engine.RowIDShift + position }

func (f *fixture) deleting(rowIDs ...int64) lake.Edit {
	f.t.Helper()
	deletes := f.plan().NewDeletes()
	for _, id := range rowIDs {
		must(deletes.Add(id))(f.t)
	}
	return must(deletes.Write(f.t.Context()))(f.t)
}

func TestOperationsAndTotals(t *testing.T) {
	f := newFixture(t, shapeOf(bigint), nil)
	f.commit(lake.Edit{})
	f.wantRows()
	f.insert(numbered(0, 3)...)
	f.insert(numbered(3, 6)...)
	f.commit(f.deleting(rowID(0, 1), rowID(1, 0)))
	f.wantRows(row{int64(0)}, row{int64(2)}, row{int64(4)}, row{int64(5)})
	update := f.deleting(rowID(0, 0), rowID(0, 2))
	update.AddData = f.write(numbered(6, 7)...)
	f.commit(update)
	f.wantRows(numbered(4, 7)...)
	f.commit(lake.Edit{RemoveAll: true})
	f.commit(lake.Edit{RemoveAll: true})

	var got []string
	for _, snapshot := range f.wantRows().Snapshots {
		s := snapshot.Summary
		got = append(got, fmt.Sprintf("%s: %s rows in %s files, less %s in %s", snapshot.Operation,
			s["total-records"], s["total-data-files"], s["total-position-deletes"], s["total-delete-files"]))
	}
	want := []string{
		"append: 0 rows in 0 files, less 0 in 0",
		"append: 3 rows in 1 files, less 0 in 0",
		"append: 6 rows in 2 files, less 0 in 0",
		"delete: 6 rows in 2 files, less 2 in 2",
		"overwrite: 4 rows in 2 files, less 1 in 1",
		"delete: 0 rows in 0 files, less 0 in 0",
		"delete: 0 rows in 0 files, less 0 in 0",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestOnlyAppendsRebase(t *testing.T) {
	f := newFixture(t, shapeOf(bigint), nil)
	f.insert(numbered(0, 2)...)
	appending, _ := lake.Snapshot(f.metadata, f.fs, lake.Edit{AddData: f.write(numbered(2, 3)...)})
	deleting, _ := lake.Snapshot(f.metadata, f.fs, f.deleting(rowID(0, 1)))
	must(appending(t.Context(), f.metadata))(t)
	f.commit(f.deleting(rowID(0, 0)))

	_, err := deleting(t.Context(), f.metadata)
	wantError(t, err, pgerrcode.SerializationFailure, "concurrent update")
	before := f.filesOnDisk()
	if f.apply(appending); f.filesOnDisk() != before {
		t.Error("the first attempt's manifests stayed")
	}
	f.wantRows(numbered(1, 3)...)
}

func TestFailedWritesLeaveNoFile(t *testing.T) {
	f := newFixture(t, shapeOf(bigint), nil)
	f.insert(numbered(0, 3)...)
	before := f.filesOnDisk()
	edit := f.deleting(rowID(0, 1))
	edit.AddData = f.write(numbered(3, 4)...)
	change, discard := lake.Snapshot(f.metadata, f.fs, edit)
	must(change(t.Context(), f.metadata))(t)
	check(t, discard())

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	change, _ = lake.Snapshot(f.metadata, f.fs, lake.Edit{RemoveAll: true})
	if _, err := change(cancelled, f.metadata); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled change gave %v", err)
	}
	if after := f.filesOnDisk(); after != before {
		t.Errorf("%d files became %d", before, after)
	}
	f.wantRows(numbered(0, 3)...)
}

func TestDeletesAreASet(t *testing.T) {
	f := newFixture(t, shapeOf(bigint), nil)
	f.insert(numbered(0, 3)...)
	deletes := f.plan().NewDeletes()
	if first, second := must(deletes.Add(2))(t), must(deletes.Add(2))(t); !first || second || deletes.Len() != 1 {
		t.Errorf("adding a row twice gave %v, %v and %d rows", first, second, deletes.Len())
	}
	for _, id := range []int64{-1, 3, rowID(1, 0)} {
		if _, err := deletes.Add(id); err == nil {
			t.Errorf("row id %d was accepted", id)
		}
	}
}

func TestLargeDeleteFileIsNotRewritten(t *testing.T) {
	f := newFixture(t, shapeOf(bigint), nil)
	f.insert(numbered(0, 5003)...)
	var most []int64
	for position := range int64(5000) {
		most = append(most, position)
	}
	f.commit(f.deleting(most...))
	f.commit(f.deleting(5000))
	f.commit(f.deleting(5001))
	if files := f.wantRows(numbered(5002, 5003)...).DeleteFiles; len(files) != 2 || len(f.plan().Input.Deletes) != 2 {
		t.Errorf("got delete files %v, want the large one and one more", files)
	}
	f.commit(f.deleting(5002))
	if read := f.wantRows(); len(read.DataFiles)+len(read.DeleteFiles) > 0 {
		t.Errorf("an empty table keeps %v and %v", read.DataFiles, read.DeleteFiles)
	}
}

func TestPlanAfterShowsTheUncommittedTable(t *testing.T) {
	f := newFixture(t, shapeOf(bigint), nil)
	f.insert(numbered(0, 2)...)
	f.insert(numbered(2, 4)...)
	f.commit(f.deleting(rowID(0, 0)))
	edit := f.deleting(rowID(0, 1), rowID(1, 0))
	edit.AddData = f.write(numbered(4, 5)...)

	preview := must(lake.PlanAfter(t.Context(), f.metadata, f.fs, f.scan(), edit))(t).Input
	added := must(lake.InputOf(edit.AddData, f.fs, f.scan()))(t)
	f.commit(edit)
	after := f.plan().Input
	if !slices.Equal(preview.Files, after.Files) || !slices.Equal(preview.Deletes, after.Deletes) || !slices.Equal(added.Files, after.Files[1:]) {
		t.Errorf("before the commit %+v and %+v, after it %+v", preview, added, after)
	}
	if len(after.Files) != 2 || !after.Files[0].HasDeletes || after.Files[1].HasDeletes || after.Columns[0].FieldID != 1 {
		t.Errorf("got %+v", after)
	}
}

func TestRandomEditsReadBack(t *testing.T) {
	g, f := newGenerator(1), newFixture(t, shapeOf(bigint), nil)
	// files holds each data file's rows by position, with nil for those deleted.
	files := map[string][]row{}
	for step := range int64(60) {
		var ids []int64
		for i, file := range f.plan().Input.Files {
			for position, r := range files[file.Location] {
				if r != nil && step%20 > 9 && g.IntN(8) == 0 {
					ids, files[file.Location][position] = append(ids, rowID(i, int64(position))), nil
				}
			}
		}
		edit, rows := f.deleting(ids...), numbered(10*step, 10*step+g.Int64N(6))
		if edit.AddData = f.write(rows...); len(rows) > 0 {
			files[edit.AddData[0].FilePath()] = rows
		}
		f.commit(edit)
		if manifests := must(f.metadata.CurrentSnapshot().Manifests(f.fs))(t); len(manifests) > 16 {
			t.Fatalf("step %d has %d manifests", step, len(manifests))
		}
		if step%10 == 9 {
			var live []row
			for _, rows := range files {
				live = append(live, rows...)
			}
			f.wantRows(slices.DeleteFunc(live, func(r row) bool { return r == nil })...)
		}
	}
}
