package catalog

import (
	"bytes"
	"encoding/base64"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/policy"
	"github.com/headgatedb/headgate/secrets"
)

// world is one object of each kind, tied together.
type world struct {
	ana, loaders, secret, connection, foreign, schema, table string
}

func (f *fixture) newWorld() (w world) {
	f.commit(func(txn *Txn) {
		w.ana = f.create(txn, Object{Kind: policy.Role, Name: "ana", Role: Role{Login: true, Verifier: "v"}})
		w.loaders = f.create(txn, Object{Kind: policy.Role, Name: "loaders"})
		w.secret = f.create(txn, Object{Kind: policy.Secret, Name: "pw", Secret: Secret{Record: secrets.Record{Env: "X", Hosts: []string{"db"}}}})
		w.connection = f.create(txn, connection("db", w.secret))
		w.foreign = f.create(txn, Object{Kind: policy.Catalog, Name: "shop", Foreign: Foreign{ConnectionID: w.connection, Options: map[string]string{"database": "d"}}})
		w.schema = f.create(txn, Object{Kind: policy.Schema, Parent: f.main, Name: "Raw", Comment: "as loaded"})
		w.table = f.createTable(txn, w.schema, "q1.sales")
		_, err := txn.AddMember(Membership{Member: w.ana, Role: w.loaders})
		f.must(err)
	})
	return w
}

func connection(name, secret string) Object {
	return Object{Kind: policy.Connection, Name: name, Connection: connections.Definition{
		Type: "POSTGRESQL", Options: map[string]string{"host": "db"}, Secrets: map[string]string{"password": secret},
	}}
}

func rename(name string) func(*Object) { return func(o *Object) { o.Name = name } }

func contents(txn *Txn) []any {
	return []any{txn.presentAll(txn.everything()), txn.Grants(), txn.Memberships()}
}

// wantStored checks that the metastore holds exactly what memory does.
func (f *fixture) wantStored() {
	f.t.Helper()
	before := contents(f.begin())
	f.reopen()
	if after := contents(f.begin()); !reflect.DeepEqual(before, after) {
		f.t.Fatalf("before reopening: %+v\nafter: %+v", before, after)
	}
}

func TestEverythingSurvivesReopening(t *testing.T) {
	f := newFixture(t)
	w := f.newWorld()
	f.commit(func(txn *Txn) {
		f.must(txn.Grant(Grant{policy.Target{ID: w.foreign, Schema: "public", Table: "orders"}, policy.Public, policy.Select}))
		f.must(txn.Update(w.ana, rename("swap")))
		f.must(txn.Update(w.loaders, rename("ana")))
		f.must(txn.Update(w.ana, rename("loaders")))
	})
	verifiers := func() (all []string) {
		for _, user := range []string{"loaders", "ana", "nobody"} {
			verifier, err := f.Verifier(f.FirstWorkspace(), user)
			f.must(err)
			all = append(all, verifier)
		}
		return all
	}
	before := verifiers()
	f.wantStored()
	if !slices.Equal(before, verifiers()) || before[0] != "v" || before[1] == "" || before[1] == before[2] {
		t.Errorf("verifiers %q, then %q", before, verifiers())
	}
	if got := f.begin().FullName(w.table); got != `main."Raw"."q1.sales"` {
		t.Errorf("full name %s", got)
	}
}

func TestCallersGetCopies(t *testing.T) {
	f := newFixture(t)
	w := f.newWorld()
	txn := f.begin()
	got, _ := txn.Get(w.connection)
	got.Connection.Options["host"] = "changed"
	f.must(txn.Update(w.connection, func(o *Object) { o.Connection.Options["host"] = "rolled back" }))
	txn.Rollback()
	if got, _ := f.begin().Get(w.connection); got.Connection.Options["host"] != "db" {
		t.Errorf("host is %q", got.Connection.Options["host"])
	}
	if _, found := f.Begin("another workspace").Get(w.connection); found {
		t.Error("another workspace sees the connection")
	}
}

func TestBadDefinitions(t *testing.T) {
	f := newFixture(t)
	w := f.newWorld()
	txn := f.begin()
	for _, c := range []struct {
		object Object
		code   string
	}{
		{Object{Kind: policy.Schema, Parent: f.main, Name: "public"}, pgerrcode.DuplicateSchema},
		{Object{Kind: policy.Role, Name: "ana"}, pgerrcode.DuplicateObject},
		{Object{Kind: policy.Schema, Parent: f.main, Name: "system"}, pgerrcode.ReservedName},
		{Object{Kind: policy.Role, Name: "public"}, pgerrcode.ReservedName},
		{Object{Kind: policy.Secret}, pgerrcode.InvalidName},
		{Object{Kind: policy.Schema, Parent: w.foreign, Name: "s"}, pgerrcode.WrongObjectType},
		{connection("c", w.ana), pgerrcode.UndefinedObject},
	} {
		c.object.Owner = f.admin
		_, err := txn.Create(c.object)
		f.wantCode(err, c.code)
	}
	f.wantCode(txn.Update(w.schema, rename("public")), pgerrcode.DuplicateSchema)
	f.wantCode(txn.Update(f.workspace, func(o *Object) { o.Owner = w.ana }), pgerrcode.FeatureNotSupported)
	for _, member := range []string{w.ana, w.loaders} {
		_, err := txn.AddMember(Membership{Member: member, Role: w.ana})
		f.wantCode(err, pgerrcode.InvalidGrantOperation)
	}
	if !reflect.DeepEqual(contents(txn), contents(f.begin())) {
		t.Error("a refused change left something")
	}
}

func TestDrop(t *testing.T) {
	f := newFixture(t)
	w := f.newWorld()
	f.commit(func(txn *Txn) {
		f.must(txn.Update(w.table, func(o *Object) { o.Owner = w.ana }))
		f.must(txn.Grant(Grant{policy.Target{ID: w.table}, policy.Public, policy.Select}))
		f.must(txn.Grant(Grant{policy.Target{ID: w.foreign, Schema: "public"}, policy.Public, policy.Select}))
		f.must(txn.Grant(Grant{policy.Target{ID: f.main}, w.ana, policy.Create}))
	})
	f.commit(func(txn *Txn) {
		for _, id := range []string{w.ana, w.secret, w.connection, w.schema, f.main} {
			f.wantCode(txn.Drop(id, false), pgerrcode.DependentObjectsStillExist)
		}
		f.wantCode(txn.Drop(f.admin, true), pgerrcode.DependentObjectsStillExist)
		if got := txn.Dependents(w.secret); len(got) != 2 || got[0].ID != w.foreign || got[1].ID != w.connection {
			t.Errorf("dependents %+v", got)
		}
		if got := txn.OwnedBy(w.ana); len(got) != 1 || got[0].ID != w.table {
			t.Errorf("owned %+v", got)
		}
		f.must(txn.Drop(w.secret, true))
		f.must(txn.Drop(w.table, false))
		f.must(txn.Drop(w.ana, false))
		f.createTable(txn, w.schema, "q1.sales")
	})
	f.wantStored()
	txn := f.begin()
	if tables := txn.All(policy.Table); len(tables) != 1 || tables[0].ID == w.table || len(txn.Children(f.workspace, policy.Catalog)) != 1 {
		t.Errorf("left: %+v", contents(txn))
	}
	if f.count("grants")+f.count("memberships") != 0 || f.count("dropped_tables WHERE metadata_location <> ''") != 1 || len(f.files("warehouse")) != 2 {
		t.Errorf("grants %v, files %v", txn.Grants(), f.files("warehouse"))
	}
}

func TestImplicitSecretGoesWithItsLastConnection(t *testing.T) {
	f := newFixture(t)
	w := f.newWorld()
	txn := f.begin()
	implicit := f.create(txn, Object{Kind: policy.Secret, Name: "implicit", Secret: Secret{Implicit: true}})
	first, second := f.create(txn, connection("first", implicit)), f.create(txn, connection("second", implicit))
	f.must(txn.Drop(first, false))
	if _, kept := txn.Get(implicit); !kept {
		t.Error("dropped while still in use")
	}
	f.must(txn.Update(second, func(o *Object) { o.Connection.Secrets["password"] = w.secret }))
	f.must(txn.Drop(second, false))
	f.must(txn.Drop(w.connection, true))
	f.must(txn.Commit(t.Context()))
	if left := f.begin().All(policy.Secret); len(left) != 1 || left[0].ID != w.secret {
		t.Errorf("left: %+v", left)
	}
}

func TestLostRaces(t *testing.T) {
	type action func(*fixture, world, *Txn)
	createTable := func(f *fixture, w world, txn *Txn) { f.createTable(txn, w.schema, "new") }
	createRole := func(f *fixture, _ world, txn *Txn) { f.create(txn, Object{Kind: policy.Role, Name: "new"}) }
	dropSchema := func(f *fixture, w world, txn *Txn) { f.must(txn.Drop(w.schema, true)) }
	dropSecret := func(f *fixture, w world, txn *Txn) { f.must(txn.Drop(w.secret, true)) }
	dropAna := func(f *fixture, w world, txn *Txn) { f.must(txn.Drop(w.ana, false)) }
	useSecret := func(f *fixture, w world, txn *Txn) { f.create(txn, connection("new", w.secret)) }
	comment := func(f *fixture, w world, txn *Txn) {
		f.must(txn.Update(w.table, func(o *Object) { o.Comment = "c" }))
	}
	insert := func(f *fixture, w world, txn *Txn) { f.change(txn, w.table, appending(1)) }
	rewrite := func(f *fixture, w world, txn *Txn) { f.change(txn, w.table, rewriting(1)) }
	grant := func(f *fixture, w world, txn *Txn) {
		f.must(txn.Grant(Grant{policy.Target{ID: w.table}, w.ana, policy.Select}))
	}
	join := func(f *fixture, txn *Txn, member, role string) {
		_, err := txn.AddMember(Membership{member, role})
		f.must(err)
	}
	useKey := func(_ *fixture, _ world, txn *Txn) { txn.AddKeyedStatement("key", "print", NewID()) }
	for name, c := range map[string]struct {
		winner, loser action
		code          string
	}{
		"table name":         {createTable, createTable, pgerrcode.DuplicateTable},
		"role name":          {createRole, createRole, pgerrcode.DuplicateObject},
		"parent dropped":     {dropSchema, createTable, pgerrcode.SerializationFailure},
		"child added":        {createTable, dropSchema, pgerrcode.SerializationFailure},
		"dependency dropped": {dropSecret, useSecret, pgerrcode.SerializationFailure},
		"dependent added":    {useSecret, dropSecret, pgerrcode.SerializationFailure},
		"record changed":     {comment, comment, pgerrcode.SerializationFailure},
		"dropped twice":      {dropSchema, dropSchema, pgerrcode.SerializationFailure},
		"grantee dropped":    {dropAna, grant, pgerrcode.SerializationFailure},
		"table dropped":      {dropSchema, insert, pgerrcode.SerializationFailure},
		"pointer moved":      {insert, rewrite, pgerrcode.SerializationFailure},
		"idempotency key":    {useKey, func(f *fixture, w world, txn *Txn) { insert(f, w, txn); useKey(f, w, txn) }, pgerrcode.SerializationFailure},
		"membership cycle": {
			func(f *fixture, w world, txn *Txn) { join(f, txn, w.loaders, f.admin) },
			func(f *fixture, w world, txn *Txn) { join(f, txn, f.admin, w.ana) }, pgerrcode.SerializationFailure,
		},
		"comment after insert": {insert, comment, ""},
		"insert after comment": {comment, insert, ""},
		"drop after insert":    {insert, dropSchema, ""},
		"drop after grant":     {grant, dropAna, ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			w := f.newWorld()
			loser := f.begin()
			c.loser(f, w, loser)
			f.commit(func(txn *Txn) { c.winner(f, w, txn) })
			before, files := contents(f.begin()), f.files("warehouse")
			if err := loser.Commit(t.Context()); c.code == "" {
				f.must(err)
				if got, ok := f.begin().Get(w.table); ok && got.Comment != "" {
					f.wantTotal(f.begin(), w.table, 1)
				}
				if f.count("grants") != 0 {
					t.Error("a grant outlived its grantee")
				}
			} else {
				f.wantCode(err, c.code)
				if !reflect.DeepEqual(before, contents(f.begin())) || !slices.Equal(files, f.files("warehouse")) {
					t.Error("the loser left something")
				}
			}
			f.wantStored()
		})
	}
}

func TestPlantedSecretsAreInNoFile(t *testing.T) {
	const planted = "planted-source-password"
	f := newFixture(t)
	keyring, err := secrets.OpenKeyring(t.Context(), f.store, secrets.Config{KeyFile: filepath.Join(f.dir, "master.key")})
	f.must(err)
	id := NewID()
	record, err := keyring.Seal(id, secrets.NewValue(planted))
	f.must(err)
	f.commit(func(txn *Txn) {
		f.create(txn, Object{ID: id, Kind: policy.Secret, Name: "pw", Secret: Secret{Record: record}})
	})
	for _, path := range f.files(".") {
		content, err := os.ReadFile(path)
		f.must(err)
		for _, text := range []string{planted, adminPassword, base64.RawStdEncoding.EncodeToString([]byte(planted[:21]))} {
			if bytes.Contains(content, []byte(text)) {
				t.Errorf("%s holds %s", path, text)
			}
		}
	}
	f.reopen()
	stored, _ := f.begin().Get(id)
	if value, err := keyring.Open(id, stored.Name, stored.Secret.Record, "db"); err != nil || value.Reveal() != planted {
		t.Errorf("opened %q, %v", value.Reveal(), err)
	}
}
