// Package pgcatalog holds the views through which SQL reads the gateway's own state. Each shows a
// user only what they have some privilege on.
package pgcatalog

import (
	"context"
	"slices"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/audit"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/policy"
)

// Viewer is one user's sight of the gateway, within a transaction.
type Viewer struct {
	Txn         *catalog.Txn
	PrincipalID string
	Decider     *policy.Decider
	Events      *audit.Log
	Sessions    func() []Activity
}

// Allows reports whether the user has a privilege. It records no event, so it is only for listings.
func (v Viewer) Allows(ctx context.Context, privilege policy.Privilege, on policy.Target) bool {
	return v.Decider.Allows(ctx, v.Txn, v.PrincipalID, policy.Need{Privilege: privilege, On: on})
}

// Visible keeps the objects that the user has some privilege on.
func (v Viewer) Visible(ctx context.Context, objects []catalog.Object) []catalog.Object {
	return slices.DeleteFunc(objects, func(object catalog.Object) bool { return !v.Allows(ctx, policy.Any, object.Target()) })
}

// NameOf returns an object's own name, or NULL if there is none of that id.
func (v Viewer) NameOf(id string) sqltype.Value {
	object, _ := v.Txn.Get(id)
	return TextOrNull(object.Name)
}

// audits reports whether the user may see what everyone does.
func (v Viewer) audits(ctx context.Context) bool {
	return v.Allows(ctx, policy.Audit, policy.Target{ID: v.Txn.Workspace()})
}

// TextOrNull returns NULL for an empty string.
func TextOrNull(text string) sqltype.Value {
	if text == "" {
		return nil
	}
	return text
}
