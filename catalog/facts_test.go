package catalog

import (
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/policy"
)

func (f *fixture) checker() func(txn *Txn, principal string, privilege policy.Privilege, on policy.Target, want bool) {
	decider, err := policy.NewDecider(f.t.Context())
	f.must(err)
	return func(txn *Txn, principal string, privilege policy.Privilege, on policy.Target, want bool) {
		f.t.Helper()
		if got := decider.Allows(f.t.Context(), txn, principal, policy.Need{Privilege: privilege, On: on}); got != want {
			kind, name := txn.Describe(on)
			f.t.Errorf("%s has %s on %s %s: %v", txn.FullName(principal), privilege, kind, name, got)
		}
	}
}

func TestFactsFollowRolesAndAncestors(t *testing.T) {
	f := newFixture(t)
	w, check, txn := f.newWorld(), f.checker(), f.begin()
	id := func(id string) policy.Target { return policy.Target{ID: id} }
	source := func(schema, table string) policy.Target {
		return policy.Target{ID: w.foreign, Schema: schema, Table: table}
	}
	check(txn, f.admin, policy.Operate, id(f.workspace), true)
	check(txn, f.admin, policy.Select, source("a", "t"), true)
	check(txn, f.admin, policy.Select, policy.Target{ID: f.main, Schema: "a"}, false)
	check(txn, w.ana, policy.Any, id(f.main), false)
	check(txn, w.ana, policy.Any, id(w.foreign), false)

	staff := f.create(txn, Object{Kind: policy.Role, Name: "staff"})
	_, err := txn.AddMember(Membership{Member: w.loaders, Role: staff})
	f.must(err)
	f.must(txn.Grant(Grant{id(w.table), staff, policy.Select}))
	f.must(txn.Grant(Grant{source("a", "t"), w.ana, policy.Select}))
	f.must(txn.Grant(Grant{source("b", ""), policy.Public, policy.Select}))
	check(txn, w.ana, policy.Select, id(w.table), true)
	check(txn, w.ana, policy.Any, id(f.main), true)
	check(txn, w.ana, policy.Any, id(f.public), false)
	check(txn, w.ana, policy.Select, id(w.schema), false)
	check(txn, w.ana, policy.Select, source("a", "t"), true)
	check(txn, w.loaders, policy.Select, source("a", "t"), false)
	check(txn, w.ana, policy.Select, source("a", "u"), false)
	check(txn, w.ana, policy.Select, source("b", "u"), true)
	check(txn, w.ana, policy.Any, source("a", ""), true)
	check(txn, w.ana, policy.Any, source("a", "u"), false)
	check(txn, w.ana, policy.Any, source("c", ""), false)
	check(txn, w.ana, policy.Any, id(w.foreign), true)

	f.must(txn.Update(w.schema, func(o *Object) { o.Owner = w.loaders }))
	check(txn, w.ana, policy.Own, id(w.table), true)
	check(txn, w.ana, policy.Own, id(f.main), false)
	if removed, err := txn.RemoveMember(Membership{Member: w.ana, Role: w.loaders}); err != nil || !removed {
		t.Fatal(removed, err)
	}
	check(txn, w.ana, policy.Select, id(w.table), false)
}

func TestStartStatementSeesRevokesButKeepsPointers(t *testing.T) {
	f := newFixture(t)
	w, check, unread := f.newWorld(), f.checker(), f.newTable("unread")
	table := policy.Target{ID: w.table}
	grant := Grant{table, w.ana, policy.Select}
	f.commit(func(txn *Txn) {
		f.must(txn.Grant(grant))
		f.must(txn.Grant(Grant{table, policy.Public, policy.Insert}))
	})
	open := f.begin()
	own := f.create(open, Object{Kind: policy.Role, Name: "own"})
	f.wantTotal(open, w.table, 0)
	check(open, w.ana, policy.Select, table, true)

	late := f.newTable("late")
	f.commit(func(txn *Txn) {
		if revoked, err := txn.Revoke(grant); err != nil || !revoked {
			t.Fatal(revoked, err)
		}
		for _, id := range []string{w.table, unread, late} {
			f.change(txn, id, appending(1))
		}
	})
	f.must(open.StartStatement())
	check(open, w.ana, policy.Select, table, false)
	check(open, w.ana, policy.Insert, table, true)
	f.wantTotal(open, w.table, 0)
	f.wantTotal(open, unread, 0)
	f.wantTotal(open, late, 1)

	f.commit(func(txn *Txn) {
		f.must(txn.Drop(w.ana, false))
		f.change(txn, late, appending(1))
	})
	f.must(open.StartStatement())
	check(open, w.ana, policy.Insert, table, false)
	check(open, own, policy.Insert, table, true)
	f.wantTotal(open, late, 1)

	f.commit(func(txn *Txn) { f.create(txn, Object{Kind: policy.Role, Name: "own"}) })
	f.wantCode(open.StartStatement(), pgerrcode.DuplicateObject)
}
