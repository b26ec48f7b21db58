package planner

import (
	"context"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/command"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/policy"
)

func (r *resolver) createSecret(create *ast.CreateSecret) build {
	record := r.creatingInWorkspace(policy.Secret, create.Name, create.Existing, policy.CreateSecret)
	if record == nil {
		return define()
	}
	record.Object.Secret = catalog.Secret{}
	record.Object.Secret.Hosts = create.Hosts
	r.setSecret(record, &create.Source)
	return define(*record)
}

func (r *resolver) alterSecret(ctx context.Context, alter *ast.AlterSecret) (build, error) {
	record, err := r.owned(ctx, ast.Secret, alter.Name, alter.IfExists)
	if record == nil {
		return define(), err
	}
	var refusal error
	if alter.Source != nil {
		r.setSecret(record, alter.Source)
	} else {
		refusal = record.Object.Secret.CheckRepin(record.Object.Name, alter.Hosts)
	}
	if alter.Hosts != nil {
		record.Object.Secret.Hosts = alter.Hosts
	}
	return readyUnless(refusal, &command.Define{Records: []command.Record{*record}}), nil
}

func (r *resolver) setSecret(record *command.Record, source *ast.SecretSource) {
	if record.Secret = source; source.Env != "" || source.File != "" {
		r.actsThrough(policy.Secret, sqltype.QuoteIdent(record.Object.Name), policy.Operate, r.workspace())
	}
}
