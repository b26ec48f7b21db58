package metastore

import (
	"bufio"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

func open(t *testing.T, dir string) *Store {
	t.Helper()
	store, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func write(t *testing.T, store *Store, statements ...string) error {
	return store.Write(t.Context(), func(tx *Tx) error {
		for _, statement := range statements {
			if _, err := tx.Exec(statement); err != nil {
				return err
			}
		}
		return nil
	})
}

func countMemberships(t *testing.T, store *Store) (count int) {
	t.Helper()
	if err := store.Query(t.Context(), func(rows *sql.Rows) error { return rows.Scan(&count) }, `SELECT count(*) FROM memberships`); err != nil {
		t.Fatal(err)
	}
	return count
}

const addMembership = `INSERT INTO memberships VALUES ('w', 'a', 'b')`

func TestFilesArePrivateAndDurable(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd ?#%41 name")
	store := open(t, dir)
	if err := write(t, store, addMembership); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{databaseFile, databaseFile + "-wal", databaseFile + "-shm", lockFile} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2"} {
		var got string
		if err := store.writer.QueryRowContext(t.Context(), "PRAGMA "+pragma).Scan(&got); err != nil || got != want {
			t.Errorf("%s = %q, %v", pragma, got, err)
		}
	}
	if err := store.Close(); err != nil {
		t.Fatal(err)
	}
	if got := countMemberships(t, open(t, dir)); got != 1 {
		t.Errorf("%d rows after reopening", got)
	}
}

func TestFailedWriteStoresNothing(t *testing.T) {
	store := open(t, t.TempDir())
	err := write(t, store, addMembership, addMembership)
	if err == nil || errors.Is(err, ErrOutcomeUnknown) || countMemberships(t, store) != 0 {
		t.Fatalf("got %v and %d rows", err, countMemberships(t, store))
	}
}

func TestFullDiskIsNamed(t *testing.T) {
	store := open(t, t.TempDir())
	err := write(t, store, `PRAGMA max_page_count = 1`, `INSERT INTO memberships VALUES ('w', 'a', hex(zeroblob(100000)))`)
	if err == nil || sqlerr.From(err).Code != pgerrcode.DiskFull {
		t.Fatalf("got %v", err)
	}
}

func TestNewerSchemaIsRefused(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	if err := errors.Join(write(t, store, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`), store.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Fatalf("got %v", err)
	}
}

func TestLockDiesWithItsProcess(t *testing.T) {
	const holdVariable = "METASTORE_TEST_HOLD"
	if dir := os.Getenv(holdVariable); dir != "" {
		if err := write(t, open(t, dir), addMembership); err != nil {
			t.Fatal(err)
		}
		fmt.Println("holding")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	dir := t.TempDir()
	holder := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	holder.Env = append(os.Environ(), holdVariable+"="+dir)
	_, inErr := holder.StdinPipe()
	out, outErr := holder.StdoutPipe()
	if err := errors.Join(inErr, outErr, holder.Start()); err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(out).ReadString('\n'); line != "holding\n" {
		t.Fatalf("the holder said %q, %v", line, err)
	}
	want := fmt.Sprintf("in use by another gateway (process %d)", holder.Process.Pid)
	if _, err := Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
	if err := holder.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = holder.Wait()
	if got := countMemberships(t, open(t, dir)); got != 1 {
		t.Errorf("%d rows after the kill", got)
	}
}
