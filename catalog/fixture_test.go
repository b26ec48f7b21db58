package catalog

import (
	"context"
	"database/sql"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"

	"github.com/headgatedb/headgate/internal/audit"
	"github.com/headgatedb/headgate/internal/metastore"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/storage"
	"github.com/headgatedb/headgate/policy"
	"github.com/headgatedb/headgate/secrets"
)

const adminPassword = "planted-admin-password"

// fixture is a catalog on a real metastore and warehouse, with the ids of what the first start made.
type fixture struct {
	*Catalog
	t                   testing.TB
	dir                 string
	admin, main, public string
}

func newFixture(t testing.TB) *fixture {
	t.Helper()
	f := &fixture{t: t, dir: t.TempDir()}
	if created := f.open(); !created {
		t.Fatal("a new metastore was not reported")
	}
	t.Cleanup(func() { _ = f.store.Close() })
	txn := f.begin()
	admin, _ := txn.Lookup(f.workspace, policy.Role, adminUser)
	main, _ := txn.Lookup(f.workspace, policy.Catalog, DefaultCatalog)
	public, _ := txn.Lookup(main.ID, policy.Schema, DefaultSchema)
	f.admin, f.main, f.public = admin.ID, main.ID, public.ID
	return f
}

func (f *fixture) open() (created bool) {
	f.t.Helper()
	store, err := metastore.Open(f.t.Context(), f.dir)
	f.must(err)
	warehouse, err := storage.OpenWarehouse(filepath.Join(f.dir, "warehouse"))
	f.must(err)
	f.Catalog, created, err = Open(f.t.Context(), Config{Store: store, Events: audit.NewLog(store), Warehouse: warehouse, AdminPassword: secrets.NewValue(adminPassword)})
	f.must(err)
	return created
}

func (f *fixture) reopen() {
	f.t.Helper()
	f.must(f.store.Close())
	if f.open() {
		f.t.Fatal("an existing metastore was reported as new")
	}
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatalf("%+v", *sqlerr.From(err))
	}
}

func (f *fixture) wantCode(err error, code string) {
	f.t.Helper()
	if err == nil || sqlerr.From(err).Code != code {
		f.t.Fatalf("got %#v, want %s", err, code)
	}
}

func (f *fixture) begin() *Txn {
	txn := f.Begin(f.workspace)
	f.t.Cleanup(txn.Rollback)
	return txn
}

func (f *fixture) commit(work func(*Txn)) {
	f.t.Helper()
	txn := f.begin()
	work(txn)
	f.must(txn.Commit(f.t.Context()))
}

// create makes an object that belongs to the admin unless it says otherwise.
func (f *fixture) create(txn *Txn, object Object) string {
	f.t.Helper()
	if object.Owner == "" {
		object.Owner = f.admin
	}
	created, err := txn.Create(object)
	f.must(err)
	return created.ID
}

func (f *fixture) newMetadata(location string, properties iceberg.Properties) table.Metadata {
	f.t.Helper()
	schema := iceberg.NewSchema(0, iceberg.NestedField{ID: 1, Name: "id", Type: iceberg.PrimitiveTypes.Int64})
	metadata, err := table.NewMetadata(schema, iceberg.UnpartitionedSpec, table.UnsortedSortOrder, location, properties)
	f.must(err)
	return metadata
}

func (f *fixture) createTable(txn *Txn, schema, name string) string {
	f.t.Helper()
	id := NewID()
	_, err := txn.CreateTable(Object{ID: id, Parent: schema, Name: name, Owner: f.admin}, f.newMetadata(txn.Location(id), nil))
	f.must(err)
	return id
}

func (f *fixture) newTable(name string) (id string) {
	f.t.Helper()
	f.commit(func(txn *Txn) { id = f.createTable(txn, f.public, name) })
	return id
}

// The tests' tables have no data files: a number in the snapshot's summary stands for their rows.
const totalKey = "total"

func total(metadata table.Metadata) int {
	if snapshot := metadata.CurrentSnapshot(); snapshot != nil {
		return snapshot.Summary.Properties.GetInt(totalKey, 0)
	}
	return 0
}

func snapshotUpdates(base table.Metadata, summary iceberg.Properties) []table.Update {
	snapshot := &table.Snapshot{
		SnapshotID: rand.Int64(), SequenceNumber: base.LastSequenceNumber() + 1, TimestampMs: time.Now().UnixMilli(),
		ManifestList: base.Location() + "/metadata/list.avro", Summary: &table.Summary{Operation: table.OpAppend, Properties: summary},
	}
	if parent := base.CurrentSnapshot(); parent != nil {
		snapshot.ParentSnapshotID = &parent.SnapshotID
	}
	return []table.Update{table.NewAddSnapshotUpdate(snapshot), table.NewSetSnapshotRefUpdate(table.MainBranch, snapshot.SnapshotID, table.BranchRef, -1, -1, -1)}
}

func appending(rows int) TableChange {
	return TableChange{Rebases: true, Apply: func(_ context.Context, base table.Metadata) ([]table.Update, error) {
		return snapshotUpdates(base, iceberg.Properties{totalKey: strconv.Itoa(total(base) + rows)}), nil
	}}
}

func rewriting(rows int) TableChange {
	return TableChange{Apply: func(_ context.Context, base table.Metadata) ([]table.Update, error) {
		return snapshotUpdates(base, iceberg.Properties{totalKey: strconv.Itoa(rows)}), nil
	}}
}

func updating(updates ...table.Update) TableChange {
	return TableChange{Apply: func(context.Context, table.Metadata) ([]table.Update, error) { return updates, nil }}
}

func by(statement string) Attribution {
	return Attribution{Principal: "ana", StatementID: statement, Operation: "INSERT", Via: "sql"}
}

func (f *fixture) change(txn *Txn, id string, change TableChange) *int64 {
	f.t.Helper()
	snapshot, err := txn.ChangeTable(f.t.Context(), id, change, by("statement"))
	f.must(err)
	return snapshot
}

func (f *fixture) read(txn *Txn, id string) table.Metadata {
	f.t.Helper()
	metadata, err := txn.Metadata(f.t.Context(), id)
	f.must(err)
	return metadata
}

func (f *fixture) wantTotal(txn *Txn, id string, want int) {
	f.t.Helper()
	if got := total(f.read(txn, id)); got != want {
		f.t.Fatalf("the table has %d rows, want %d", got, want)
	}
}

func (f *fixture) exec(statement string) {
	f.t.Helper()
	f.must(f.store.Write(f.t.Context(), func(tx *metastore.Tx) error {
		_, err := tx.Exec(statement)
		return err
	}))
}

func (f *fixture) count(from string) (count int) {
	f.t.Helper()
	f.must(f.store.Query(f.t.Context(), func(rows *sql.Rows) error { return rows.Scan(&count) }, "SELECT count(*) FROM "+from))
	return count
}

func (f *fixture) files(dir string) (paths []string) {
	f.t.Helper()
	f.must(filepath.WalkDir(filepath.Join(f.dir, dir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}
