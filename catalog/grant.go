package catalog

import (
	"errors"
	"slices"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/policy"
)

// Grant is one privilege on one object, held by the role with the id Grantee or by policy.Public.
type Grant struct {
	On        policy.Target
	Grantee   string
	Privilege policy.Privilege
}

// Membership gives the role with the id Member all that the role with the id Role has.
type Membership struct {
	Member string
	Role   string
}

// Grant stores a grant.
func (t *Txn) Grant(grant Grant) error {
	if err := t.checkGrant(grant); err != nil {
		return err
	}
	kind := t.get(grant.On.ID).Kind
	return t.apply(func(d *draft) error {
		if err := d.require(reference{grant.On.ID, kind}); err != nil {
			return err
		}
		if grant.Grantee != policy.Public {
			if err := d.require(reference{grant.Grantee, policy.Role}); err != nil {
				return err
			}
		}
		d.setGrant(grant, true)
		return nil
	})
}

// Revoke removes exactly one grant and reports whether it was there. Grants on the objects above
// and below stay.
func (t *Txn) Revoke(grant Grant) (bool, error) {
	if err := t.checkGrant(grant); err != nil || !t.view.grants.Has(grant) {
		return false, err
	}
	return true, t.apply(func(d *draft) error {
		d.setGrant(grant, false)
		return nil
	})
}

func (t *Txn) checkGrant(grant Grant) error {
	if t.get(grant.On.ID) == nil {
		return missing(grant.On.ID)
	}
	if kind, _ := t.Describe(grant.On); kind == "" {
		return errors.New("catalog: only a foreign catalog has objects without a record")
	}
	return nil
}

// Grants lists the workspace's grants, object by object.
func (t *Txn) Grants() []Grant {
	var grants []Grant
	for _, object := range t.everything() {
		grants = append(grants, t.view.grantsUnder(object.ID)...)
	}
	return grants
}

// AddMember stores a membership and reports whether it is new. One that would close a cycle is 0LP01.
func (t *Txn) AddMember(membership Membership) (bool, error) {
	existed := t.view.memberships.Has(membership)
	err := t.apply(func(d *draft) error {
		for _, id := range []string{membership.Member, membership.Role} {
			if err := d.require(reference{id, policy.Role}); err != nil {
				return err
			}
		}
		if slices.Contains(d.roleClosure(membership.Role), membership.Member) {
			return sqlerr.New(pgerrcode.InvalidGrantOperation, `role "%s" is a member of role "%s"`, d.get(membership.Role).Name, d.get(membership.Member).Name).
				WithHint("A role cannot be a member of itself, directly or through others.")
		}
		d.setMembership(membership, true)
		return nil
	})
	return err == nil && !existed, err
}

// RemoveMember removes a direct membership and reports whether it was there.
func (t *Txn) RemoveMember(membership Membership) (bool, error) {
	if t.get(membership.Role) == nil || !t.view.memberships.Has(membership) {
		return false, nil
	}
	return true, t.apply(func(d *draft) error {
		d.setMembership(membership, false)
		return nil
	})
}

// Memberships lists the workspace's direct memberships, by the member's name.
func (t *Txn) Memberships() []Membership {
	var memberships []Membership
	for _, role := range t.view.children(t.workspace, policy.Role) {
		memberships = append(memberships, t.view.membershipsOf(role.ID)...)
	}
	return memberships
}
