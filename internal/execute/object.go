package execute

import (
	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/policy"
	"github.com/headgatedb/headgate/secrets"
)

func (r *Run) define(define *command.Define) error {
	for _, record := range define.Records {
		if err := r.store(record); err != nil {
			return err
		}
	}
	for _, notice := range define.Notices {
		r.Notify(notice)
	}
	return nil
}

func (r *Run) store(record command.Record) (err error) {
	object := record.Object
	if record.Secret != nil {
		hosts := object.Secret.Hosts
		if object.Secret.Record, err = r.sealSecret(object.ID, record.Secret); err != nil {
			return err
		}
		object.Secret.Hosts = hosts
	}
	if record.Password != nil {
		if object.Role.Verifier, err = policy.NewVerifier(*record.Password); err != nil {
			return err
		}
	}
	if record.Exists {
		return r.Txn.Update(object.ID, func(stored *catalog.Object) { *stored = object })
	}
	_, err = r.Txn.Create(object)
	for i := 0; i < len(record.MemberOf) && err == nil; i++ {
		_, err = r.Txn.AddMember(catalog.Membership{Member: object.ID, Role: record.MemberOf[i]})
	}
	return err
}

func (r *Run) sealSecret(id string, source *ast.SecretSource) (secrets.Record, error) {
	switch {
	case source.Env != "":
		return r.Keyring.FromEnv(source.Env)
	case source.File != "":
		return r.Keyring.FromFile(source.File)
	}
	return r.Keyring.Seal(id, source.Literal)
}

func (r *Run) drop(drop *command.Drop) error {
	for _, id := range drop.IDs {
		// An earlier one may have taken it along.
		if _, exists := r.Txn.Get(id); !exists {
			continue
		}
		if err := r.Txn.Drop(id, drop.Cascade); err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) grant(grant *command.Grant) error {
	revoked := false
	for _, each := range grant.Grants {
		var err error
		if grant.Revoke {
			var held bool
			held, err = r.Txn.Revoke(each)
			revoked = revoked || held
		} else {
			err = r.Txn.Grant(each)
		}
		if err != nil {
			return err
		}
	}
	if grant.Revoke && !revoked && len(grant.Grants) > 0 {
		r.Notify(sqlerr.Warningf(pgerrcode.PrivilegeNotRevoked, "no privileges could be revoked").
			WithHint("A privilege may come from ownership, a role, or a grant on a schema or catalog: see system.grants."))
	}
	return nil
}

func (r *Run) grantRole(grant *command.GrantRole) error {
	change, unchanged := r.Txn.AddMember, "role %s is already a member of role %s"
	if grant.Revoke {
		change, unchanged = r.Txn.RemoveMember, "role %s is not a member of role %s"
	}
	for _, membership := range grant.Memberships {
		changed, err := change(membership)
		if err != nil {
			return err
		}
		if !changed {
			r.Notify(sqlerr.Noticef(unchanged, r.Txn.FullName(membership.Member), r.Txn.FullName(membership.Role)))
		}
	}
	return nil
}
