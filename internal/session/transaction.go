package session

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/audit"
	"github.com/headgatedb/headgate/internal/metastore"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

var errRolledBack = errors.New("the transaction was rolled back")

// transaction is a block that BEGIN opened, or else the statements up to the next Sync.
type transaction struct {
	// view is nil until a statement needs the catalog, so that BEGIN alone pins no table.
	view    *catalog.Txn
	started time.Time

	explicit, failed bool
	// wrote says that a writing statement has run, or has been skipped.
	wrote bool
	// completions are those of the writing statements, which share the transaction's fate.
	completions []audit.Completion
	key         *idempotencyKey
	// turns holds what ends each turn that the transaction has taken.
	turns map[subject]func()
}

// TxStatus returns I, T or E, as ReadyForQuery reports it.
func (s *Session) TxStatus() byte {
	switch {
	case s.txn == nil || !s.txn.explicit:
		return 'I'
	case s.txn.failed:
		return 'E'
	}
	return 'T'
}

// enter starts a transaction if there is none, and refuses a statement that a failed one cannot take.
func (s *Session) enter(node ast.Node) error {
	if s.txn == nil {
		s.txn = &transaction{started: time.Now(), turns: map[subject]func(){}}
		s.settings.StartTransaction()
	}
	switch node.(type) {
	case *ast.Commit, *ast.Rollback:
		return nil
	}
	if s.txn.failed {
		return sqlerr.New(pgerrcode.InFailedSQLTransaction, "current transaction is aborted, commands ignored until end of transaction block").
			WithHint("Run ROLLBACK.")
	}
	return nil
}

// currentView returns the catalog as the next statement sees it.
func (s *Session) currentView() (*catalog.Txn, error) {
	if s.txn.view == nil {
		s.txn.view = s.gate.catalog.Begin(s.workspace)
		return s.txn.view, nil
	}
	return s.txn.view, s.txn.view.StartStatement()
}

// Fail aborts the transaction. The door calls it for every error that it sends.
func (s *Session) Fail() {
	s.abort()
	s.showIdle()
}

// Sync ends the implicit transaction, committing it unless it failed. Inside BEGIN it does nothing.
func (s *Session) Sync(ctx context.Context) (err error) {
	defer s.guard(ctx, &err)
	if s.txn == nil || s.txn.explicit {
		return nil
	}
	return s.end(ctx)
}

// abort undoes the transaction at once, so that its locks and files go, and leaves it waiting for its end.
func (s *Session) abort() {
	if s.txn == nil || s.txn.failed {
		return
	}
	if s.txn.view != nil {
		s.txn.view.Rollback()
	}
	s.settle(errRolledBack)
}

func (s *Session) end(ctx context.Context) (err error) {
	txn := s.txn
	defer func() {
		s.txn = nil
		s.showIdle()
	}()
	if txn.failed {
		return nil
	}
	if err = txn.key.checkComplete(); err != nil {
		s.abort()
		return err
	}
	err = s.commit(ctx)
	s.settle(err)
	return err
}

// commit has a guard of its own, so that the transaction is settled even after a panic.
func (s *Session) commit(ctx context.Context) (err error) {
	defer s.guard(ctx, &err)
	if s.txn.view == nil {
		return nil
	}
	return s.txn.view.Commit(ctx, s.txn.completions...)
}

// settle brings settings and events in line with how the transaction ended.
func (s *Session) settle(failure error) {
	txn := s.txn
	txn.failed = failure != nil
	s.settings.EndTransaction(failure == nil)
	// A key that committed nothing stays set, so that it covers the retry.
	if txn.key != nil && (failure == nil || txn.key.refused) {
		s.settings.Spend(txn.key.name)
	}
	for _, release := range txn.turns {
		release()
	}
	clear(txn.turns)
	if failure == nil || errors.Is(failure, metastore.ErrOutcomeUnknown) {
		return
	}
	for i := range txn.completions {
		completion := &txn.completions[i]
		completion.Outcome, completion.Reason, completion.RowCount = audit.Failed, failure.Error(), nil
	}
	// The client is told of the failure itself.
	_ = s.complete(txn.completions...)
}

// complete stores completions that join no commit.
func (s *Session) complete(completions ...audit.Completion) error {
	err := s.gate.events.Complete(context.Background(), completions...)
	if err != nil {
		s.gate.config.Logger.Error("could not record how a statement ended", "error", err)
	}
	return err
}
