package policy

import (
	"context"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

type fixedFacts Facts

func (f fixedFacts) Facts(string, Need) Facts { return Facts(f) }

var (
	ana      = Principal{ID: "ana", Name: "Ana", Roles: []string{"ana", "loaders"}}
	deputy   = Principal{ID: "bo", Name: "bo", Roles: []string{"bo", "admin"}}
	operator = Principal{ID: "admin", Name: "admin", Roles: []string{"admin"}, Operator: true}
)

// object belongs to a stranger and has no grants, apart from what the links say.
func object(kind Kind, links ...Link) Object {
	return Object{ID: "x", Kind: kind, Name: "x", Chain: append(links, Link{Kind: kind, Owner: "stranger"}, Link{Kind: Workspace, Owner: "admin"})}
}

func role(id string) Object {
	return Object{ID: id, Kind: Role, Name: id, Operator: id == "admin", Chain: []Link{{Kind: Role}, {Kind: Workspace, Owner: "admin"}}}
}

func granted(kind Kind, grantee string, privilege Privilege) Link {
	return Link{Kind: kind, Owner: "stranger", Grants: []Grant{{grantee, privilege}}}
}

func holding(inside Link) Object {
	schema := object(Schema)
	schema.Inside = []Link{inside}
	return schema
}

func newDecider(t testing.TB) *Decider {
	t.Helper()
	decider, err := NewDecider(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return decider
}

func TestRules(t *testing.T) {
	const allowed = ""
	decider := newDecider(t)
	for _, c := range []struct {
		name      string
		principal Principal
		privilege Privilege
		object    Object
		hint      string
	}{
		{"nothing by default", ana, Select, object(Table), `GRANT SELECT ON TABLE x TO "Ana";`},
		{"own grant", ana, Select, object(Table, granted(Table, "ana", Select)), allowed},
		{"role's grant above", ana, Insert, object(Table, granted(Catalog, "loaders", Insert)), allowed},
		{"public grant", ana, Read, object(Secret, granted(Secret, Public, Read)), allowed},
		{"another's grant", ana, Select, object(Table, granted(Table, "bo", Select)), "GRANT SELECT"},
		{"workspace privilege", ana, CreateSecret, object(Workspace), `GRANT CREATE SECRET ON WORKSPACE TO "Ana";`},
		{"role owns what is above", ana, Truncate, object(Table, Link{Kind: Schema, Owner: "loaders"}), allowed},
		{"owner alters", ana, Own, object(Table, Link{Kind: Table, Owner: "ana"}), allowed},
		{"grantee does not alter", ana, Own, object(Table, granted(Table, "ana", Select)), `ALTER TABLE x OWNER TO "Ana";`},
		{"admin owns all", deputy, Own, object(Connection), allowed},
		{"unknown privilege", operator, "FLY", object(Table), "GRANT FLY"},
		{"listed by a grant", ana, Any, object(Table, granted(Schema, "ana", Delete)), allowed},
		{"listed by ownership", ana, Any, object(Secret, Link{Kind: Secret, Owner: "ana"}), allowed},
		{"not listed by CREATE above", ana, Any, object(Table, granted(Schema, "ana", Create)), "GRANT SELECT"},
		{"not listed by a workspace grant", ana, Any, object(Secret, granted(Workspace, "ana", CreateSecret)), "GRANT READ ON SECRET"},
		{"listed by a grant inside", ana, Any, holding(granted(Table, "loaders", Select)), allowed},
		{"listed by ownership inside", ana, Any, holding(Link{Kind: Table, Owner: "ana"}), allowed},
		{"not listed by another's inside", ana, Any, holding(granted(Table, "bo", Select)), "GRANT SELECT ON SCHEMA"},
		{"inside gives only the listing", ana, Select, holding(granted(Table, "ana", Select)), "GRANT SELECT ON SCHEMA"},
		{"own role listed", ana, Any, role("loaders"), allowed},
		{"other role not listed", ana, Any, role("bo"), "admin"},
		{"member", ana, Member, role("loaders"), allowed},
		{"no member", ana, Member, role("bo"), `GRANT bo TO "Ana";`},
		{"admin gives to anyone", deputy, Member, role("ana"), allowed},
		{"admin creates roles", deputy, ManageRoles, object(Workspace), allowed},
		{"admin alters roles", deputy, Own, role("ana"), allowed},
		{"user creates none", ana, ManageRoles, object(Workspace), "admin"},
		{"member does not manage", ana, ManageRoles, role("loaders"), "admin"},
		{"own password", ana, SetPassword, role("ana"), allowed},
		{"own role's password", ana, SetPassword, role("loaders"), "admin"},
		{"admin sets passwords", deputy, SetPassword, role("ana"), allowed},
		{"but not the operator's", deputy, SetPassword, role("admin"), "Only the operator"},
		{"nor alters that role", deputy, Own, role("admin"), "Only the operator"},
		{"operator manages that role", operator, ManageRoles, role("admin"), allowed},
		{"operator", operator, Operate, object(Workspace), allowed},
		{"admin is no operator", deputy, Operate, object(Workspace), "first workspace"},
		{"dropped user", Principal{}, Select, object(Table, granted(Table, Public, Select)), "another user"},
		{"dropped object", operator, Operate, Object{}, "again"},
	} {
		need := Need{Privilege: c.privilege}
		permit, _, err := decider.Decide(t.Context(), fixedFacts{c.principal, c.object}, c.principal.ID, []Need{need})
		switch {
		case permit.Valid() != (c.hint == allowed), permit.Covers(need) != permit.Valid(), (err == nil) != permit.Valid():
			t.Errorf("%s: permit %+v, error %v", c.name, permit, err)
		case err != nil && (sqlerr.From(err).Code != pgerrcode.InsufficientPrivilege || !strings.Contains(sqlerr.From(err).Hint, c.hint)):
			t.Errorf("%s: %+v", c.name, *sqlerr.From(err))
		}
	}
}

func TestAGrantGivesOnlyItself(t *testing.T) {
	decider := newDecider(t)
	for kind := range grantable {
		for _, held := range Grantable(kind) {
			for _, wanted := range append(Grantable(kind), Own, ManageRoles, Operate) {
				facts := fixedFacts{ana, object(kind, granted(kind, "ana", held))}
				if got := decider.Allows(t.Context(), facts, ana.ID, Need{Privilege: wanted}); got != (held == wanted) {
					t.Errorf("%s on a %s allows %s: %v", held, kind, wanted, got)
				}
			}
		}
	}
}

func TestOneDenialWithholdsThePermit(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	facts := fixedFacts{ana, object(Table, granted(Table, "ana", Select))}
	permit, verdicts, err := newDecider(t).Decide(ended, facts, ana.ID, []Need{{Privilege: Insert}, {Privilege: Select}, {Privilege: Delete}})
	if permit.Valid() || permit.Covers(Need{Privilege: Select}) || err == nil || !strings.Contains(sqlerr.From(err).Hint, "INSERT") {
		t.Errorf("permit %+v, error %v", permit, err)
	}
	if verdicts[0].Denial == nil || verdicts[1].Denial != nil || verdicts[2].Denial == nil {
		t.Errorf("verdicts %+v", verdicts)
	}
}

func TestEvaluationErrorDenies(t *testing.T) {
	decider, err := compile(t.Context(), accessRules+"\nallow := false if input.principal.operator\n")
	if err != nil {
		t.Fatal(err)
	}
	permit, _, err := decider.Decide(t.Context(), fixedFacts{operator, object(Table)}, operator.ID, []Need{{Privilege: Select}})
	if permit.Valid() || err == nil || !strings.Contains(sqlerr.From(err).Detail, "could not be evaluated") {
		t.Errorf("permit %+v, error %v", permit, err)
	}
}

func TestCheckGrantable(t *testing.T) {
	if err := CheckGrantable(Connection, UseConnection); err != nil {
		t.Error(err)
	}
	for privilege, hint := range map[Privilege]string{Create: "The privileges on a table are SELECT", Own: "The privileges on a table are SELECT"} {
		err := CheckGrantable(Table, privilege)
		if err == nil || sqlerr.From(err).Code != pgerrcode.InvalidGrantOperation || !strings.HasPrefix(sqlerr.From(err).Hint, hint) {
			t.Errorf("%s: %#v", privilege, err)
		}
	}
}

func BenchmarkDecision(b *testing.B) {
	decider, facts := newDecider(b), fixedFacts{ana, object(Table, granted(Schema, "loaders", Select))}
	for b.Loop() {
		if !decider.Allows(b.Context(), facts, ana.ID, Need{Privilege: Select}) {
			b.Fatal("denied")
		}
	}
}
