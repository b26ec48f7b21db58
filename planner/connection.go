package planner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/policy"
)

func (r *resolver) createConnection(ctx context.Context, create *ast.CreateConnection) (build, error) {
	record := r.creatingInWorkspace(policy.Connection, create.Name, create.Existing, policy.CreateConnection)
	if record == nil {
		return define(), nil
	}
	return r.configure(ctx, record, connections.Definition{Type: create.Type}, create.Options)
}

func (r *resolver) alterConnection(ctx context.Context, alter *ast.AlterConnection) (build, error) {
	record, err := r.owned(ctx, ast.Connection, alter.Name, alter.IfExists)
	if record == nil {
		return define(), err
	}
	return r.configure(ctx, record, record.Object.Connection, alter.Options)
}

// configure gives a connection a base definition with some options changed.
func (r *resolver) configure(ctx context.Context, record *command.Record, base connections.Definition, options []ast.Option) (build, error) {
	definition := connections.Definition{Type: base.Type, Options: map[string]string{}, Secrets: map[string]string{}}
	maps.Copy(definition.Options, base.Options)
	maps.Copy(definition.Secrets, base.Secrets)
	// given holds the secrets that the statement names, and kept those that it leaves in place.
	given, kept := map[string]string{}, maps.Clone(definition.Secrets)
	planned := &command.Define{}
	var refusal error
	for _, option := range options {
		_, wasPlain := definition.Options[option.Name]
		_, wasSecret := definition.Secrets[option.Name]
		delete(definition.Options, option.Name)
		delete(definition.Secrets, option.Name)
		delete(kept, option.Name)
		switch {
		case option.Drop && !wasPlain && !wasSecret:
			refusal = sqlerr.New(pgerrcode.UndefinedObject, `option "%s" not found`, option.Name).At(option.Offset).
				WithHint("DESCRIBE CONNECTION lists the options that are set.")
		case option.Drop:
		case option.Secret != "":
			secret, ok := r.Txn.Lookup(r.Txn.Workspace(), policy.Secret, option.Secret)
			if !ok {
				return nil, r.undefinedSecret(ctx, option)
			}
			definition.Secrets[option.Name], given[option.Name] = secret.ID, secret.ID
		case r.Kinds.IsCredential(definition.Type, option.Name):
			definition.Secrets[option.Name] = r.keepLiteral(ctx, planned, record.Object, option)
		default:
			definition.Options[option.Name] = option.Value.Reveal()
		}
	}
	r.usesSecrets(policy.References, given)
	if r.Kinds.Repoints(record.Object.Connection, definition) {
		r.usesSecrets(policy.References, kept)
	}
	record.Object.Connection = definition
	planned.Records = append(planned.Records, *record)
	return func(context.Context, *planning) (command.Command, error) {
		return planned, cmp.Or(refusal, r.checkDefinition(definition))
	}, nil
}

// undefinedSecret does not repeat the name, which is a password if someone wrote secret('the password').
func (r *resolver) undefinedSecret(ctx context.Context, option ast.Option) error {
	missing := sqlerr.New(pgerrcode.UndefinedObject, `the secret named in option "%s" does not exist`, option.Name).At(option.Offset).
		WithHint("secret() takes the name of a secret made with CREATE SECRET.")
	return r.suggest(ctx, missing, option.Secret, r.Txn.Children(r.Txn.Workspace(), policy.Secret))
}

// checkDefinition follows authorisation, since its errors tell about the gateway's files and about pins.
func (r *resolver) checkDefinition(definition connections.Definition) error {
	if err := r.Kinds.Check(definition); err != nil {
		return err
	}
	for _, option := range slices.Sorted(maps.Keys(definition.Secrets)) {
		secret, _ := r.Txn.Get(definition.Secrets[option])
		if err := secret.Secret.CheckHost(secret.Name, r.Kinds.Host(definition)); err != nil {
			return err
		}
	}
	return nil
}

// keepLiteral plans the secret for a credential that was typed as a literal, and returns its id. One
// made for the same option before takes the new value, so that its grants stay, unless it is
// another user's or has come to serve another connection too.
func (r *resolver) keepLiteral(ctx context.Context, planned *command.Define, connection catalog.Object, option ast.Option) string {
	record := command.Record{Secret: &ast.SecretSource{Literal: option.Value}}
	previous, _ := r.Txn.Get(connection.Connection.Secrets[option.Name])
	if r.isLiteralOf(previous, connection) && r.Allows(ctx, policy.Own, previous.Target()) {
		record.Object, record.Exists = previous, true
		r.actsOn(previous.Target(), policy.Own)
	} else {
		record.Object = r.newObject(policy.Secret, r.Txn.Workspace(), r.freeSecretName(connection.Name, option.Name))
		record.Object.Secret.Implicit = true
		// Whatever allows the connection allows its secret.
		if allowing := r.Accesses[0].Need; r.Allows(ctx, allowing.Privilege, allowing.On) {
			r.actsThrough(policy.Secret, sqltype.QuoteIdent(record.Object.Name), allowing.Privilege, allowing.On)
		}
	}
	name := sqltype.QuoteIdent(record.Object.Name)
	planned.Records = append(planned.Records, record)
	planned.Notices = append(planned.Notices, sqlerr.Noticef(`the value of "%s" is stored as the secret %s`, option.Name, name).
		WithHint("Others need READ on that secret to use the connection. Change it with ALTER SECRET %s AS '...'.", name))
	return record.Object.ID
}

// isLiteralOf reports whether a secret was made for a literal and serves this connection alone.
func (r *resolver) isLiteralOf(secret, connection catalog.Object) bool {
	return secret.Secret.Implicit && !slices.ContainsFunc(r.Txn.Dependents(secret.ID), func(user catalog.Object) bool {
		return user.Kind == policy.Connection && user.ID != connection.ID
	})
}

// literalSecretsOf returns the secrets that go when a connection is dropped.
func (r *resolver) literalSecretsOf(connection catalog.Object) (literals []catalog.Object) {
	for _, option := range slices.Sorted(maps.Keys(connection.Connection.Secrets)) {
		if secret, _ := r.Txn.Get(connection.Connection.Secrets[option]); r.isLiteralOf(secret, connection) {
			literals = append(literals, secret)
		}
	}
	return literals
}

func (r *resolver) freeSecretName(connection, option string) string {
	for attempt := 1; ; attempt++ {
		stem, suffix := []rune(connection), "_"+option
		if attempt > 1 {
			suffix += fmt.Sprint("_", attempt)
		}
		for len(string(stem)+suffix) > sqltype.MaxNameBytes {
			stem = stem[:len(stem)-1]
		}
		if _, taken := r.Txn.Lookup(r.Txn.Workspace(), policy.Secret, string(stem)+suffix); !taken {
			return string(stem) + suffix
		}
	}
}

func (r *resolver) createForeignCatalog(ctx context.Context, create *ast.CreateForeignCatalog) (build, error) {
	connection, err := r.named(ctx, policy.Connection, create.Connection)
	if err != nil {
		return nil, err
	}
	need := policy.Need{Privilege: policy.CreateForeignCatalog, On: connection.Target()}
	record := r.creating(policy.Catalog, r.Txn.Workspace(), create.Name, create.Existing, need)
	r.uses(need.Privilege, need.On)
	if record == nil {
		return define(), nil
	}
	if record.Exists && !record.Object.IsForeign() {
		return nil, sqlerr.New(pgerrcode.WrongObjectType, `"%s" is not a foreign catalog`, record.Object.Name).WithHint("Choose another name.")
	}
	options, _, err := plainOptions(create.Options)
	record.Object.Foreign = catalog.Foreign{ConnectionID: connection.ID, Options: options}
	return func(context.Context, *planning) (command.Command, error) {
		return &command.Define{Records: []command.Record{*record}}, r.Kinds.CheckCatalogOptions(connection.Connection, options)
	}, err
}

func (r *resolver) validateConnection(ctx context.Context, validate *ast.ValidateConnection) (build, error) {
	connection, err := r.named(ctx, policy.Connection, validate.Name)
	r.actsOn(connection.Target(), policy.UseConnection)
	r.usesSecrets(policy.Read, connection.Connection.Secrets)
	return func(_ context.Context, p *planning) (command.Command, error) {
		p.returnsText("check", "ok", "detail", "remedy")
		p.result.Columns[1].Type = sqltype.Of(sqltype.Bool)
		return &command.Validate{Table: &plan.Table{ConnectionID: connection.ID}}, nil
	}, err
}
