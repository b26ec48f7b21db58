package session

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/audit"
	"github.com/headgatedb/headgate/internal/execute"
	"github.com/headgatedb/headgate/internal/pgcatalog"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/session/settings"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/planner"
	"github.com/headgatedb/headgate/policy"
)

// running is one statement on its way through the gate.
type running struct {
	session *Session
	record  audit.Statement
	env     planner.Env
	run     *execute.Run
	writes  bool
	// completion is nil unless decisions to allow the statement have been stored.
	completion *audit.Completion
}

func (s *Session) start(statement *Statement, params []plan.Const) (*running, error) {
	view, err := s.currentView()
	if err != nil {
		return nil, err
	}
	user, exists := view.Get(s.userID)
	if !exists {
		return nil, sqlerr.New(pgerrcode.InsufficientPrivilege, `permission denied: role "%s" has been dropped`, s.client.User).
			WithHint("Connect as another user.")
	}
	gate := s.gate
	viewer := pgcatalog.Viewer{Txn: view, PrincipalID: user.ID, Decider: gate.decider, Events: gate.events, Sessions: gate.sessions.list}
	r := &running{session: s}
	r.record = audit.Statement{
		Workspace: s.workspace, ID: catalog.NewID(), PrincipalID: user.ID, Principal: user.Name, Via: via, Text: statement.Redacted,
		ClientAddr: s.client.Address, ApplicationName: s.settings.Get(settings.ApplicationName), Tags: s.settings.Get(settings.Tags),
	}
	r.env = planner.Env{
		Viewer: viewer, Kinds: gate.config.Sources, User: user.Name, Catalog: s.client.Database, SearchPath: s.settings.SearchPath(user.Name),
		Zone: s.Zone(), Now: s.txn.started, Version: gate.version(), Params: params,
	}
	r.run = &execute.Run{
		Executor: gate.executor, Viewer: viewer, Zone: r.env.Zone, Progress: &execute.Progress{}, Notify: s.notify,
		By: catalog.Attribution{Principal: user.Name, StatementID: r.record.ID, Via: via, Tags: r.record.Tags},
	}
	s.showActive(r)
	return r, nil
}

func (r *running) execute(ctx context.Context, statement *Statement, result *Result) (err error) {
	s := r.session
	defer s.guard(ctx, &err)
	if r.writes {
		if s.settings.ReadOnly() {
			return sqlerr.New(pgerrcode.ReadOnlySQLTransaction, "cannot execute %s in a read-only transaction", ast.Operation(statement.Node)).
				WithHint("Run it in a transaction that is not READ ONLY.")
		}
		defer func() { s.txn.wrote = true }()
		if repeats, err := r.repeats(ctx, r.env.Params); repeats || err != nil {
			return r.skip(ctx, statement, result, err)
		}
	}
	authorised, err := r.plan(ctx, statement)
	if err != nil {
		return err
	}
	defer s.reportProgress(r.run.Progress)()
	result.Columns, result.ReturnsRows = authorised.Columns, authorised.Columns != nil
	result.Result, err = r.run.Execute(ctx, authorised)
	return err
}

// plan takes a statement through the gate: resolve, decide, record, lock, and only then describe its tables.
func (r *running) plan(ctx context.Context, statement *Statement) (*planner.Authorised, error) {
	resolved, err := r.resolve(ctx, statement)
	if err != nil {
		return nil, err
	}
	permit, err := r.authorise(ctx, resolved)
	if err != nil {
		return nil, err
	}
	// A block that BEGIN opened takes no lock, as it could hold it for as long as its user likes.
	if !r.session.txn.explicit && !r.env.Describing {
		for _, id := range slices.Sorted(slices.Values(resolved.Rewrites)) {
			err := r.env.Txn.LockTable(ctx, id)
			if _, exists := r.env.Txn.Get(id); !exists {
				// It was dropped during the wait, and its name may now mean another table.
				return r.plan(ctx, statement)
			} else if err != nil {
				return nil, err
			}
		}
	}
	by := &r.run.By
	by.Operation, by.Sources, by.Connection = resolved.Operation, resolved.Sources, strings.Join(resolved.Connections, ",")
	return resolved.Plan(ctx, permit, r.run)
}

// resolve looks up a statement's names. OR REPLACE and IF NOT EXISTS must work whether or not a rival
// creates the table first, so they wait for that rival and look again.
func (r *running) resolve(ctx context.Context, statement *Statement) (*planner.Resolved, error) {
	resolved, err := planner.Resolve(ctx, statement, r.env)
	if create, ok := statement.Node.(*ast.CreateTable); err != nil || !ok || create.Existing == ast.FailIfExists || r.env.Describing {
		return resolved, err
	}
	if err := r.session.awaitTurn(ctx, subject{table: resolved.Target}); err != nil {
		return nil, err
	}
	return planner.Resolve(ctx, statement, r.env)
}

// authorise decides what a statement needs, and stores the decisions before anything acts on them.
func (r *running) authorise(ctx context.Context, resolved *planner.Resolved) (policy.Permit, error) {
	needs := make([]policy.Need, len(resolved.Accesses))
	for i, access := range resolved.Accesses {
		needs[i] = access.Need
	}
	permit, verdicts, denial := r.env.Decider.Decide(ctx, r.env.Txn, r.env.PrincipalID, needs)
	var decisions []audit.Decision
	for i, access := range resolved.Accesses {
		decision := audit.Decision{Action: access.Action, ObjectKind: string(access.Kind), ObjectName: access.Name, Outcome: audit.Allowed}
		switch {
		case verdicts[i].Denial != nil:
			decision.Outcome, decision.Reason = audit.Denied, verdicts[i].Denial.Message
		case denial != nil, r.env.Describing && len(resolved.Connections) == 0:
			// This object was not touched after all, or only its columns' types were looked up.
			continue
		case r.env.Describing:
			decision.Action = audit.Prepare
		}
		decisions = append(decisions, decision)
	}
	if err := r.env.Events.Record(ctx, r.record, decisions...); err != nil {
		return policy.Permit{}, err
	}
	if denial == nil && len(decisions) > 0 {
		r.completion = &audit.Completion{Workspace: r.record.Workspace, StatementID: r.record.ID, Outcome: audit.Allowed, Target: resolved.Target}
	}
	return permit, denial
}

// end releases the statement and records how it ended. A write's record waits for the commit.
func (r *running) end(ctx context.Context, rows *int64, failure error) error {
	s := r.session
	r.run.Close()
	s.showIdle()
	failure = withCause(ctx, failure)
	switch {
	case r.completion == nil, r.env.Describing && failure == nil:
		return failure
	case failure != nil:
		r.completion.Outcome, r.completion.Reason = audit.Failed, failure.Error()
		// The client is told of the statement's own failure.
		_ = s.complete(*r.completion)
		return failure
	}
	if r.completion.RowCount = rows; r.writes && s.txn != nil && !s.txn.failed {
		s.txn.completions = append(s.txn.completions, *r.completion)
		return nil
	} else if r.writes {
		r.completion.Outcome, r.completion.Reason, r.completion.RowCount = audit.Failed, errRolledBack.Error(), nil
	}
	return s.complete(*r.completion)
}
