package pgcatalog

import (
	"context"
	"maps"
	"slices"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/policy"
)

// eachVisible reads a view that has rows for each object of a kind that the user may see.
func eachVisible(kind policy.Kind, read func(context.Context, Viewer, catalog.Object, Emit) error) func(context.Context, Viewer, Emit) error {
	return func(ctx context.Context, viewer Viewer, emit Emit) error {
		for _, object := range viewer.Visible(ctx, viewer.Txn.All(kind)) {
			if err := read(ctx, viewer, object, emit); err != nil {
				return err
			}
		}
		return nil
	}
}

var catalogs = view{
	columns: slices.Concat(of(text, "catalog_name", "connection_name", "owner", "comment"), of(moment, "created_at")),
	read: eachVisible(policy.Catalog, func(_ context.Context, v Viewer, o catalog.Object, emit Emit) error {
		return emit(o.Name, v.NameOf(o.Foreign.ConnectionID), v.NameOf(o.Owner), TextOrNull(o.Comment), o.CreatedAt.UnixMicro())
	}),
}

var schemas = view{
	columns: slices.Concat(of(text, "catalog_name", "schema_name", "owner", "comment"), of(moment, "created_at")),
	read: eachVisible(policy.Schema, func(_ context.Context, v Viewer, o catalog.Object, emit Emit) error {
		return emit(v.NameOf(o.Parent), o.Name, v.NameOf(o.Owner), TextOrNull(o.Comment), o.CreatedAt.UnixMicro())
	}),
}

var connectionsView = view{
	columns: slices.Concat(of(text, "connection_name", "type", "owner"), of(jsonb, "options"), of(text, "comment"), of(moment, "created_at", "updated_at")),
	read: eachVisible(policy.Connection, func(_ context.Context, v Viewer, o catalog.Object, emit Emit) error {
		options, err := objectOf(ConnectionOptions(v.Txn, o.Connection))
		if err != nil {
			return err
		}
		return emit(o.Name, o.Connection.Type, v.NameOf(o.Owner), options, TextOrNull(o.Comment), o.CreatedAt.UnixMicro(), o.UpdatedAt.UnixMicro())
	}),
}

// ConnectionOptions returns a connection's options, with each credential as secret('name').
func ConnectionOptions(txn *catalog.Txn, definition connections.Definition) map[string]string {
	options := map[string]string{}
	maps.Copy(options, definition.Options)
	for option, id := range definition.Secrets {
		secret, _ := txn.Get(id)
		options[option] = "secret(" + sqltype.QuoteLiteral(secret.Name) + ")"
	}
	return options
}

var secretsView = view{
	columns: slices.Concat(of(text, "secret_name", "owner", "source"), of(textList, "hosts"), of(text, "comment"), of(moment, "created_at", "updated_at")),
	read: eachVisible(policy.Secret, func(_ context.Context, v Viewer, o catalog.Object, emit Emit) error {
		source := "stored"
		if o.Secret.Env != "" {
			source = "env"
		} else if o.Secret.File != "" {
			source = "file"
		}
		return emit(o.Name, v.NameOf(o.Owner), source, listOf(o.Secret.Hosts), TextOrNull(o.Comment), o.CreatedAt.UnixMicro(), o.UpdatedAt.UnixMicro())
	}),
}

var roles = view{
	columns: slices.Concat(of(text, "role_name"), of(boolean, "can_login"), of(textList, "member_of"), of(text, "comment"), of(moment, "created_at")),
	read: func(ctx context.Context, v Viewer, emit Emit) error {
		memberOf := map[string][]string{}
		for _, membership := range v.Txn.Memberships() {
			role, _ := v.Txn.Get(membership.Role)
			memberOf[membership.Member] = append(memberOf[membership.Member], role.Name)
		}
		return eachVisible(policy.Role, func(_ context.Context, _ Viewer, o catalog.Object, emit Emit) error {
			slices.Sort(memberOf[o.ID])
			return emit(o.Name, o.Role.Login, listOf(memberOf[o.ID]), TextOrNull(o.Comment), o.CreatedAt.UnixMicro())
		})(ctx, v, emit)
	},
}

// grants shows what a user holds, and all that is granted on what they own.
var grants = view{
	columns: of(text, "grantee", "privilege", "object_kind", "object_name"),
	read: func(ctx context.Context, v Viewer, emit Emit) error {
		everyone := v.audits(ctx)
		for _, grant := range v.Txn.Grants() {
			grantee := v.NameOf(grant.Grantee)
			if grant.Grantee == policy.Public {
				grantee = policy.Public
			} else if !everyone && !v.Allows(ctx, policy.Member, policy.Target{ID: grant.Grantee}) && !v.Allows(ctx, policy.Own, grant.On) {
				continue
			}
			kind, name := v.Txn.Describe(grant.On)
			if err := emit(grantee, string(grant.Privilege), string(kind), name); err != nil {
				return err
			}
		}
		return nil
	},
}
