package catalog

import (
	"context"
	"errors"
	"maps"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table"
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/audit"
	"github.com/headgatedb/headgate/internal/metastore"
	"github.com/headgatedb/headgate/policy"
)

func (f *fixture) completion() audit.Completion {
	return audit.Completion{Workspace: f.workspace, StatementID: "statement", Outcome: audit.Allowed}
}

func TestOnlyTheCatalogAttributes(t *testing.T) {
	f := newFixture(t)
	id := f.newTable("t")
	forging := TableChange{Apply: func(_ context.Context, base table.Metadata) ([]table.Update, error) {
		return snapshotUpdates(base, iceberg.Properties{PrincipalKey: "root", connectionKey: "forged", "Headgate.other": "x", totalKey: "1"}), nil
	}}
	attribution := by("s1")
	attribution.Sources, attribution.Tags = []string{"shop.a.b", "main.c.d"}, "dag=nightly"
	f.commit(func(txn *Txn) {
		_, err := txn.ChangeTable(t.Context(), id, forging, attribution)
		f.must(err)
	})
	f.reopen()
	want := iceberg.Properties{PrincipalKey: "ana", StatementIDKey: "s1", operationKey: "INSERT", viaKey: "sql",
		sourcesKey: "shop.a.b,main.c.d", tagsKey: "dag=nightly", totalKey: "1"}
	if got := f.read(f.begin(), id).CurrentSnapshot().Summary.Properties; !maps.Equal(got, want) {
		t.Errorf("summary %v", got)
	}

	disguised := TableChange{Apply: func(_ context.Context, base table.Metadata) ([]table.Update, error) {
		return []table.Update{misnamed{snapshotUpdates(base, nil)[0]}}, nil
	}}
	if _, err := f.begin().ChangeTable(t.Context(), id, disguised, attribution); err == nil {
		t.Error("a snapshot got past the stamp")
	}
	if _, err := f.begin().ChangeTable(t.Context(), id, appending(1), Attribution{}); err == nil {
		t.Error("a snapshot without an author was staged")
	}
}

type misnamed struct{ table.Update }

func (misnamed) Action() string { return table.UpdateSetProperties }

func TestFilesStayAtTheLocation(t *testing.T) {
	f := newFixture(t)
	id, txn, elsewhere := f.newTable("t"), f.begin(), "file://"+t.TempDir()
	pathProperty := iceberg.Properties{table.WriteDataPathKey: elsewhere}
	for _, update := range []table.Update{table.NewSetLocationUpdate(elsewhere), table.NewSetPropertiesUpdate(pathProperty)} {
		_, err := txn.ChangeTable(t.Context(), id, updating(update), by("s"))
		f.wantCode(err, pgerrcode.FeatureNotSupported)
	}
	object := Object{ID: NewID(), Parent: f.public, Name: "u", Owner: f.admin}
	for _, metadata := range []table.Metadata{f.newMetadata(elsewhere, nil), f.newMetadata(txn.Location(object.ID), pathProperty)} {
		_, err := txn.CreateTable(object, metadata)
		f.wantCode(err, pgerrcode.FeatureNotSupported)
	}
}

func TestSeveralChangesMakeOneMetadataFile(t *testing.T) {
	f := newFixture(t)
	id, txn := f.newTable("t"), f.begin()
	first, _ := txn.Get(id)
	f.change(txn, id, appending(1))
	if snapshot := f.change(txn, id, updating(table.NewSetPropertiesUpdate(iceberg.Properties{"k": "v"}))); snapshot != nil {
		t.Errorf("a property made snapshot %d", *snapshot)
	}
	last := f.change(txn, id, appending(2))
	f.wantTotal(txn, id, 3)
	f.wantTotal(f.begin(), id, 0)
	f.must(txn.Commit(t.Context()))
	f.reopen()

	metadata := f.read(f.begin(), id)
	visible, previous := slices.Collect(metadata.SnapshotLogs()), slices.Collect(metadata.PreviousFiles())
	if len(metadata.Snapshots()) != 2 || len(visible) != 1 || visible[0].SnapshotID != *last || metadata.Properties()["k"] != "v" {
		t.Errorf("snapshots %v, log %v", metadata.Snapshots(), visible)
	}
	if len(previous) != 1 || previous[0].MetadataFile != first.Table.MetadataLocation || len(f.files("warehouse")) != 2 {
		t.Errorf("previous %v, files %v", previous, f.files("warehouse"))
	}
}

func TestRebasedSnapshotReachesItsEvent(t *testing.T) {
	f := newFixture(t)
	id, txn := f.newTable("t"), f.begin()
	f.must(f.events.Record(t.Context(), audit.Statement{Workspace: f.workspace, ID: "statement"}, audit.Decision{ObjectName: "main.public.t", Outcome: audit.Allowed}))
	staged := f.change(txn, id, appending(1))
	txn.AddKeyedStatement("batch", "first", "statement")
	txn.AddKeyedStatement("batch", "second", "other")
	txn.OnAbort(func() { t.Error("a clean-up ran after the commit") })
	f.commit(func(rival *Txn) { f.change(rival, id, rewriting(10)) })
	f.must(txn.Commit(t.Context(), f.completion()))
	f.reopen()

	f.wantTotal(f.begin(), id, 11)
	final := f.read(f.begin(), id).CurrentSnapshot().SnapshotID
	var recorded *int64
	f.must(f.events.Events(t.Context(), audit.Filter{Workspace: f.workspace, Everyone: true}, func(e audit.Event) error {
		recorded = e.SnapshotID
		return nil
	}))
	if recorded == nil || *recorded != final || final == *staged {
		t.Errorf("the event has snapshot %v; the table has %d", recorded, final)
	}
	keyed, err := f.begin().KeyedStatements(t.Context(), "batch")
	if want := []KeyedStatement{{"first", "statement"}, {"second", "other"}}; err != nil || !reflect.DeepEqual(keyed, want) {
		t.Errorf("keyed %+v, %v", keyed, err)
	}
	if keyed, err := f.Begin("another workspace").KeyedStatements(t.Context(), "batch"); err != nil || len(keyed) > 0 {
		t.Errorf("another workspace has %+v, %v", keyed, err)
	}
}

func TestUnchangedTxnNeedsNoMetastore(t *testing.T) {
	f := newFixture(t)
	id := f.newTable("t")
	f.must(f.store.Close())
	f.commit(func(txn *Txn) {
		f.must(txn.LockTable(t.Context(), id))
		f.change(txn, id, updating())
		f.wantTotal(txn, id, 0)
	})
}

// busyTxn writes to every table of the metastore that a commit can.
func (f *fixture) busyTxn(w world, cleanup func()) *Txn {
	txn := f.begin()
	f.change(txn, f.createTable(txn, f.public, "new"), appending(1))
	f.change(txn, w.table, appending(1))
	f.must(txn.Drop(f.createTable(txn, f.public, "brief"), false))
	f.must(txn.Grant(Grant{policy.Target{ID: w.table}, w.ana, policy.Select}))
	_, err := txn.AddMember(Membership{Member: w.ana, Role: f.admin})
	f.must(err)
	txn.AddKeyedStatement("batch", "print", "statement")
	txn.OnAbort(cleanup)
	return txn
}

func TestFailedCommitLeavesNothing(t *testing.T) {
	f := newFixture(t)
	w := f.newWorld()
	before, files := contents(f.begin()), f.files("warehouse")
	for _, name := range []string{"objects", "dropped_tables", "grants", "memberships", "keyed_statements", "audit_completions"} {
		f.exec("CREATE TRIGGER fault BEFORE INSERT ON " + name + " BEGIN SELECT RAISE(ABORT, 'injected'); END")
		cleanups := 0
		txn := f.busyTxn(w, func() { cleanups++ })
		f.wantCode(txn.Commit(t.Context(), f.completion()), pgerrcode.IOError)
		txn.Rollback()
		f.exec("DROP TRIGGER fault")
		f.wantStored()
		rows := f.count("dropped_tables") + f.count("keyed_statements") + f.count("audit_completions")
		if cleanups != 1 || rows != 0 || !reflect.DeepEqual(before, contents(f.begin())) || !slices.Equal(files, f.files("warehouse")) {
			t.Errorf("fault in %s: %d clean-ups, %d rows, files %v", name, cleanups, rows, f.files("warehouse"))
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	f.wantCode(f.busyTxn(w, func() {}).Commit(ended), pgerrcode.QueryCanceled)
	f.must(f.busyTxn(w, func() {}).Commit(t.Context(), f.completion()))
	f.wantStored()
	f.wantTotal(f.begin(), w.table, 1)
}

func TestUnconfirmedCommitKeepsItsFiles(t *testing.T) {
	f := newFixture(t)
	w := f.newWorld()
	// A deferred constraint makes COMMIT itself fail.
	f.exec("COMMIT; PRAGMA foreign_keys = ON; BEGIN")
	f.exec(`CREATE TABLE orphans (id TEXT REFERENCES objects (id) DEFERRABLE INITIALLY DEFERRED);
		CREATE TRIGGER fault AFTER INSERT ON grants BEGIN INSERT INTO orphans VALUES ('none'); END`)
	err := f.busyTxn(w, func() { t.Error("a clean-up ran while the outcome was unknown") }).Commit(t.Context())
	if !errors.Is(err, metastore.ErrOutcomeUnknown) || len(f.files("warehouse")) != 4 {
		t.Fatalf("got %v, files %v", err, f.files("warehouse"))
	}
	f.commit(func(txn *Txn) { f.change(txn, w.table, appending(5)) })
	f.wantStored()
	f.wantTotal(f.begin(), w.table, 5)
}

func TestRowChangedBehindTheCatalogIsNotOverwritten(t *testing.T) {
	f := newFixture(t)
	f.exec("UPDATE objects SET version = version + 1, name = 'renamed' WHERE kind = 'schema'")
	for range 2 {
		txn := f.begin()
		f.must(txn.Update(f.public, rename("mine")))
		f.wantCode(txn.Commit(t.Context()), pgerrcode.SerializationFailure)
	}
	if got := f.begin().FullName(f.public); got != "main.renamed" {
		t.Errorf("the schema is %s", got)
	}
}

func TestDamagedMetadataIsNamed(t *testing.T) {
	f := newFixture(t)
	id := f.newTable("t")
	f.reopen()
	path := f.files("warehouse")[0]
	f.must(os.WriteFile(path, []byte("{"), 0o600))
	_, err := f.begin().Metadata(t.Context(), id)
	f.wantCode(err, pgerrcode.DataCorrupted)
	f.must(os.Remove(path))
	_, err = f.begin().Metadata(t.Context(), id)
	f.wantCode(err, pgerrcode.IOError)
	f.commit(func(txn *Txn) { f.must(txn.Drop(id, false)) })
}

func BenchmarkUnchangedTxn(b *testing.B) {
	f := newFixture(b)
	f.newTable("t")
	for b.Loop() {
		txn := f.Begin(f.workspace)
		if _, found := txn.Lookup(f.public, policy.Table, "t"); !found || txn.Commit(b.Context()) != nil {
			b.Fatal("the lookup or the commit failed")
		}
	}
}
