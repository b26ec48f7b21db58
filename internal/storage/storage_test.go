package storage_test

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/storage"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newTable returns a table that has the file data/a.
func newTable(t *testing.T, warehouse *storage.Warehouse, id string) *storage.FS {
	t.Helper()
	table, err := warehouse.FS(warehouse.Location("1", id))
	check(t, err)
	check(t, table.WriteFile(table.Location()+"/data/a", []byte(id)))
	return table
}

func TestWarehouseAtAnOddPath(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my wäre%20house", "it's [here]")
	for i, address := range []string{dir, (&url.URL{Scheme: "file", Path: dir + "/"}).String()} {
		warehouse, err := storage.OpenWarehouse(address)
		check(t, err)
		id := string(rune('a' + i))
		table := newTable(t, warehouse, id)
		contents, err := os.ReadFile(filepath.Join(dir, "w_1", "ds_"+id, "data", "a"))
		if check(t, err); string(contents) != id || table.Location() != "file://"+dir+"/w_1/ds_"+id {
			t.Errorf("%s holds %q", table.Location(), contents)
		}
	}
}

func TestWarehousesRefused(t *testing.T) {
	for address, code := range map[string]string{
		"":                    pgerrcode.InvalidParameterValue,
		"file://relative/dir": pgerrcode.InvalidParameterValue,
		t.TempDir() + "/a#b":  pgerrcode.InvalidParameterValue,
		"s3://bucket/prefix":  pgerrcode.FeatureNotSupported,
	} {
		if _, err := storage.OpenWarehouse(address); err == nil || sqlerr.From(err).Code != code {
			t.Errorf("%q: got %v, want %s", address, err, code)
		}
	}
}

func TestFSIsConfined(t *testing.T) {
	warehouse, err := storage.OpenWarehouse(t.TempDir())
	check(t, err)
	mine, other := newTable(t, warehouse, "1"), newTable(t, warehouse, "10")
	tables := filepath.Join(warehouse.LocalDir(), "w_1")
	check(t, os.Symlink("../ds_10/data", filepath.Join(tables, "ds_1", "linked")))
	check(t, os.Symlink("../ds_10/data/a", filepath.Join(tables, "ds_1", "link")))
	check(t, os.Symlink("ds_10", filepath.Join(tables, "ds_2")))

	for _, location := range []string{
		other.Location() + "/data/a", mine.Location() + "/../ds_10/data/a", mine.Location() + "/linked/a", mine.Location() + "/linked/new",
		mine.Location() + "/link", mine.Location(), mine.Location() + "/.", "data/a",
	} {
		_, opening := mine.Open(location)
		_, reading := mine.ReadFile(location)
		for _, err := range []error{opening, reading, mine.WriteFile(location, nil), mine.Remove(location)} {
			if !errors.Is(err, storage.ErrOutsideTable) {
				t.Errorf("%s: got %v", location, err)
			}
		}
	}
	for _, location := range []string{warehouse.Location("1", ""), warehouse.Location("1", "1/.."), "file://" + tables, "file:///w_1/ds_1"} {
		if _, err := warehouse.FS(location); err == nil {
			t.Errorf("%s was taken for a table", location)
		}
	}
	alias, err := warehouse.FS(warehouse.Location("1", "2"))
	if check(t, err); !errors.Is(alias.RemoveAll(), storage.ErrOutsideTable) {
		t.Error("a table's directory may be a link")
	}

	check(t, mine.RemoveAll())
	if _, err := mine.Open(mine.Location() + "/data/a"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("after RemoveAll: %v", err)
	}
	if err := other.WriteFile(other.Location()+"/data/a", nil); !errors.Is(err, fs.ErrExist) {
		t.Errorf("overwriting a file: %v", err)
	}
	if contents, err := other.ReadFile(other.Location() + "/data/a"); string(contents) != "10" {
		t.Errorf("the other table holds %q, %v", contents, err)
	}
}

func TestSpoolClearsOnlyItsOwn(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "notes"), nil, 0o600))
	spool, err := storage.OpenSpool(dir)
	check(t, err)
	removed, remove, err := spool.NewDir()
	check(t, err)
	remove()
	if _, err := os.Stat(removed); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("after remove: %v", err)
	}
	_, _, err = spool.NewDir()
	check(t, err)
	_, err = storage.OpenSpool(dir)
	check(t, err)
	if entries, err := os.ReadDir(dir); len(entries) != 1 || entries[0].Name() != "notes" {
		t.Errorf("the spool holds %v, %v", entries, err)
	}
}
