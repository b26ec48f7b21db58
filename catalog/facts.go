package catalog

import (
	"slices"

	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/policy"
)

// Describe returns the kind and full name of what a target names, or nothing if it names nothing.
func (t *Txn) Describe(target policy.Target) (policy.Kind, string) {
	switch object := t.get(target.ID); {
	case object == nil:
		return "", ""
	case target == object.Target():
		return object.Kind, t.view.fullName(object)
	case !object.IsForeign() || target.Schema == "":
		return "", ""
	case target.Table == "":
		return policy.Schema, sqltype.QuoteName(object.Name, target.Schema)
	default:
		return policy.Table, sqltype.QuoteName(object.Name, target.Schema, target.Table)
	}
}

// Facts implements policy.FactSource.
func (t *Txn) Facts(principalID string, need policy.Need) policy.Facts {
	var facts policy.Facts
	operator := t.view.get(t.catalog.workspace).Owner
	if role := t.get(principalID); role != nil && role.Kind == policy.Role {
		facts.Principal = policy.Principal{ID: role.ID, Name: role.Name, Roles: t.view.roleClosure(role.ID), Operator: role.ID == operator}
	}
	kind, name := t.Describe(need.On)
	if kind == "" {
		return facts
	}
	gather := gatherer{t.view, facts.Principal.Roles}
	facts.Object = policy.Object{ID: need.On.ID, Kind: kind, Name: name, Operator: need.On.ID == operator, Chain: gather.chain(need.On)}
	if need.Privilege == policy.Any && kind != policy.Table {
		facts.Object.Inside = gather.inside(need.On)
	}
	return facts
}

// gatherer collects the owners and grants that bear on a principal with certain roles.
type gatherer struct {
	*state
	roles []string
}

func (g gatherer) chain(target policy.Target) []policy.Link {
	var chain []policy.Link
	if target.Table != "" {
		chain = append(chain, policy.Link{Kind: policy.Table, Grants: g.relevant(g.grantsOn(target))})
	}
	if target.Schema != "" {
		schema := policy.Target{ID: target.ID, Schema: target.Schema}
		chain = append(chain, policy.Link{Kind: policy.Schema, Grants: g.relevant(g.grantsOn(schema))})
	}
	for object := g.get(target.ID); object != nil; object = g.get(object.Parent) {
		chain = append(chain, g.link(object))
	}
	return chain
}

// inside finds one thing below a target that the principal's roles own or hold a grant on.
func (g gatherer) inside(target policy.Target) []policy.Link {
	for _, grant := range g.grantsUnder(target.ID) {
		below := grant.On != target && (target.Schema == "" || grant.On.Schema == target.Schema)
		if held := g.relevant([]Grant{grant}); below && len(held) > 0 {
			kind := policy.Table
			if grant.On.Table == "" {
				kind = policy.Schema
			}
			return []policy.Link{{Kind: kind, Grants: held}}
		}
	}
	for _, child := range g.children(target.ID, "") {
		if link := g.link(child); len(link.Grants) > 0 || slices.Contains(g.roles, link.Owner) {
			return []policy.Link{link}
		}
		if deeper := g.inside(child.Target()); deeper != nil {
			return deeper
		}
	}
	return nil
}

func (g gatherer) link(object *Object) policy.Link {
	return policy.Link{Kind: object.Kind, Owner: object.Owner, Grants: g.relevant(g.grantsOn(object.Target()))}
}

func (g gatherer) relevant(grants []Grant) []policy.Grant {
	var relevant []policy.Grant
	for _, grant := range grants {
		if grant.Grantee == policy.Public || slices.Contains(g.roles, grant.Grantee) {
			relevant = append(relevant, policy.Grant{Grantee: grant.Grantee, Privilege: grant.Privilege})
		}
	}
	return relevant
}
