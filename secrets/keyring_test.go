package secrets

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/metastore"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

const planted = `pl@nted 'pass"/word`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if err == nil || sqlerr.From(err).Code != code {
		t.Errorf("got %v, want %s", err, code)
	}
}

func newStore(t *testing.T) (*metastore.Store, Config) {
	t.Helper()
	dir := t.TempDir()
	store, err := metastore.Open(t.Context(), dir)
	must(t, err)
	t.Cleanup(func() { _ = store.Close() })
	return store, Config{KeyFile: filepath.Join(dir, "master.key")}
}

func openKeyring(t *testing.T, store *metastore.Store, config Config) *Keyring {
	t.Helper()
	keyring, err := OpenKeyring(t.Context(), store, config)
	must(t, err)
	return keyring
}

func wantValue(t *testing.T, keyring *Keyring, record Record, host, want string) {
	t.Helper()
	if value, err := keyring.Open("id", "s", record, host); err != nil || value.Reveal() != want {
		t.Errorf("opened %q, %v; want %q", value.Reveal(), err, want)
	}
}

func TestGeneratedKey(t *testing.T) {
	store, config := newStore(t)
	record, err := openKeyring(t, store, config).Seal("id", NewValue(planted))
	must(t, err)
	if info, err := os.Stat(config.KeyFile); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("key file: %v, %v", info, err)
	}
	wantValue(t, openKeyring(t, store, config), record, "", planted)

	key, err := os.ReadFile(config.KeyFile)
	must(t, errors.Join(err, os.Remove(config.KeyFile)))
	if _, err := OpenKeyring(t.Context(), store, config); err == nil || !strings.Contains(err.Error(), "master key is missing") {
		t.Errorf("without a key: %v", err)
	}
	if _, err := os.Stat(config.KeyFile); err == nil {
		t.Error("a new key replaced the missing one")
	}
	config.MasterKey = NewValue("another key")
	if _, err := OpenKeyring(t.Context(), store, config); err == nil || !strings.Contains(err.Error(), "wrong master key: HEADGATE_MASTER_KEY") {
		t.Errorf("with a wrong key: %v", err)
	}
	config.MasterKey = NewValue(string(key))
	wantValue(t, openKeyring(t, store, config), record, "", planted)
}

func TestGivenKeyIsNotWritten(t *testing.T) {
	store, config := newStore(t)
	config.MasterKey = NewValue("a chosen master key")
	record, err := openKeyring(t, store, config).Seal("id", NewValue(""))
	must(t, err)
	wantValue(t, openKeyring(t, store, config), record, "", "")
	if _, err := os.Stat(config.KeyFile); err == nil {
		t.Error("a key file was written")
	}
}

func TestRecordIsBoundToItsSecretAndHosts(t *testing.T) {
	store, config := newStore(t)
	keyring := openKeyring(t, store, config)
	record, err := keyring.Seal("id", NewValue(planted))
	must(t, err)
	_, err = keyring.Open("other id", "s", record, "")
	wantCode(t, err, pgerrcode.DataCorrupted)

	record.Hosts = []string{"kiosk.example", "db"}
	wantValue(t, keyring, record, "Kiosk.Example", planted)
	for _, host := range []string{"", "db2", "db.example", "db,other", "\u212Aiosk.example"} {
		_, err = keyring.Open("id", "s", record, host)
		wantCode(t, err, pgerrcode.InsufficientPrivilege)
	}
	record.Sealed[len(record.Sealed)-1]++
	_, err = keyring.Open("id", "s", record, "db")
	wantCode(t, err, pgerrcode.DataCorrupted)
}

func TestFromEnv(t *testing.T) {
	store, config := newStore(t)
	closed := openKeyring(t, store, config)
	config.EnvPrefix = "HEADGATE_"
	keyring := openKeyring(t, store, config)
	for _, variable := range []string{"", "HOME", "HEADGATE_MASTER_KEY", "HEADGATE_ADMIN_PASSWORD"} {
		_, err := keyring.FromEnv(variable)
		wantCode(t, err, pgerrcode.InsufficientPrivilege)
	}
	record, err := keyring.FromEnv("HEADGATE_TEST_SHOP")
	must(t, err)
	_, err = keyring.Open("id", "s", record, "")
	wantCode(t, err, pgerrcode.ObjectNotInPrerequisiteState)
	for _, value := range []string{"first", "second"} {
		t.Setenv("HEADGATE_TEST_SHOP", value)
		wantValue(t, keyring, record, "", value)
	}
	_, err = closed.Open("id", "s", record, "")
	wantCode(t, err, pgerrcode.InsufficientPrivilege)
}

func TestFromFile(t *testing.T) {
	store, config := newStore(t)
	closed := openKeyring(t, store, config)
	config.FileDir = filepath.Dir(config.KeyFile)
	keyring := openKeyring(t, store, config)
	inside, outside := filepath.Join(config.FileDir, "shop"), filepath.Join(t.TempDir(), "outside")
	must(t, errors.Join(os.WriteFile(outside, []byte("x"), 0o600), os.Symlink(outside, filepath.Join(config.FileDir, "link"))))

	for _, path := range []string{"", "../outside", outside} {
		_, err := keyring.FromFile(path)
		wantCode(t, err, pgerrcode.InsufficientPrivilege)
	}
	for path, code := range map[string]string{"absent": pgerrcode.UndefinedFile, "link": pgerrcode.IOError, ".": pgerrcode.IOError, "master.key": pgerrcode.IOError} {
		_, err := keyring.Open("id", "s", Record{File: path}, "")
		wantCode(t, err, code)
	}
	for _, path := range []string{"shop", inside} {
		record, err := keyring.FromFile(path)
		must(t, errors.Join(err, os.WriteFile(inside, []byte(" for "+path+"\r\n"), 0o600)))
		wantValue(t, keyring, record, "", " for "+path)
		_, err = closed.Open("id", "s", record, "")
		wantCode(t, err, pgerrcode.InsufficientPrivilege)
	}
}

func TestValueIsNeverPrinted(t *testing.T) {
	value := NewValue("planted")
	holder := struct{ Shown, hidden Value }{value, value}
	var out bytes.Buffer
	fmt.Fprintf(&out, "%v %+v %#v %s %q", holder, holder, holder, value, value)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "value", value, "holder", holder)
	must(t, json.NewEncoder(&out).Encode(holder))
	if strings.Contains(out.String(), "planted") {
		t.Error(out.String())
	}
}
