package catalog

import (
	"cmp"
	"slices"
	"sync"

	"github.com/google/btree"

	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/policy"
)

// state is the whole catalog at one moment. Once published it never changes, nor do its objects.
type state struct {
	objects     *btree.BTreeG[*Object]
	names       *btree.BTreeG[*Object]
	grants      *btree.BTreeG[Grant]
	memberships *btree.BTreeG[Membership]

	// A tree may be read while it is cloned, but not cloned twice at once.
	cloning sync.Mutex
}

func newState() *state {
	const degree = 16
	return &state{
		objects: btree.NewG(degree, func(a, b *Object) bool { return a.ID < b.ID }),
		names: btree.NewG(degree, func(a, b *Object) bool {
			return cmp.Or(cmp.Compare(a.Parent, b.Parent), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) < 0
		}),
		grants: btree.NewG(degree, func(a, b Grant) bool {
			return cmp.Or(cmp.Compare(a.On.ID, b.On.ID), cmp.Compare(a.On.Schema, b.On.Schema), cmp.Compare(a.On.Table, b.On.Table),
				cmp.Compare(a.Grantee, b.Grantee), cmp.Compare(a.Privilege, b.Privilege)) < 0
		}),
		memberships: btree.NewG(degree, func(a, b Membership) bool {
			return cmp.Or(cmp.Compare(a.Member, b.Member), cmp.Compare(a.Role, b.Role)) < 0
		}),
	}
}

func (s *state) clone() *state {
	s.cloning.Lock()
	defer s.cloning.Unlock()
	return &state{objects: s.objects.Clone(), names: s.names.Clone(), grants: s.grants.Clone(), memberships: s.memberships.Clone()}
}

func (s *state) get(id string) *Object {
	object, _ := s.objects.Get(&Object{ID: id})
	return object
}

func (s *state) lookup(parent string, kind policy.Kind, name string) *Object {
	object, _ := s.names.Get(&Object{Parent: parent, Kind: kind, Name: name})
	return object
}

// children lists a parent's objects by kind and name; those of every kind if kind is empty.
func (s *state) children(parent string, kind policy.Kind) []*Object {
	return takeWhile(s.names, &Object{Parent: parent, Kind: kind}, func(o *Object) bool {
		return o.Parent == parent && (kind == "" || o.Kind == kind)
	})
}

// subtree lists an object and everything below it, parents first.
func (s *state) subtree(root *Object) []*Object {
	all := []*Object{root}
	for i := 0; i < len(all); i++ {
		if all[i].Kind != policy.Table {
			all = append(all, s.children(all[i].ID, "")...)
		}
	}
	return all
}

// dependents lists the objects that refer directly to one.
func (s *state) dependents(object *Object) []*Object {
	var candidates []*Object
	switch object.Kind {
	case policy.Role:
		candidates = s.subtree(s.get(object.Workspace))
	case policy.Secret, policy.Connection:
		candidates = s.children(object.Workspace, "")
	default:
		return s.children(object.ID, "")
	}
	return slices.DeleteFunc(candidates, func(o *Object) bool { return !o.dependsOn(object.ID) })
}

func (s *state) path(object *Object) []string {
	if object.Kind == policy.Schema || object.Kind == policy.Table {
		return append(s.path(s.get(object.Parent)), object.Name)
	}
	return []string{object.Name}
}

func (s *state) fullName(object *Object) string { return sqltype.QuoteName(s.path(object)...) }

func (s *state) grantsOn(target policy.Target) []Grant {
	return takeWhile(s.grants, Grant{On: target}, func(g Grant) bool { return g.On == target })
}

// grantsUnder lists the grants on an object and, for a foreign catalog, on what is inside it.
func (s *state) grantsUnder(id string) []Grant {
	return takeWhile(s.grants, Grant{On: policy.Target{ID: id}}, func(g Grant) bool { return g.On.ID == id })
}

func (s *state) membershipsOf(member string) []Membership {
	return takeWhile(s.memberships, Membership{Member: member}, func(m Membership) bool { return m.Member == member })
}

// roleClosure lists a role and all that it is a member of, however indirectly.
func (s *state) roleClosure(id string) []string {
	roles := []string{id}
	for i := 0; i < len(roles); i++ {
		for _, membership := range s.membershipsOf(roles[i]) {
			if !slices.Contains(roles, membership.Role) {
				roles = append(roles, membership.Role)
			}
		}
	}
	return roles
}

func takeWhile[T any](tree *btree.BTreeG[T], from T, wanted func(T) bool) []T {
	var items []T
	tree.AscendGreaterOrEqual(from, func(item T) bool {
		if !wanted(item) {
			return false
		}
		items = append(items, item)
		return true
	})
	return items
}

func filter[T any](tree *btree.BTreeG[T], wanted func(T) bool) []T {
	var items []T
	tree.Ascend(func(item T) bool {
		if wanted(item) {
			items = append(items, item)
		}
		return true
	})
	return items
}
