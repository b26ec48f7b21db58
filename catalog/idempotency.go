package catalog

import (
	"context"
	"database/sql"

	"github.com/headgatedb/headgate/internal/metastore"
)

// KeyedStatement is one writing statement of a transaction that ran under an idempotency key.
type KeyedStatement struct {
	// Fingerprint tells whether a retry is the same statement. It is stored as it is, so it must
	// reveal no secret.
	Fingerprint string
	StatementID string
}

// KeyedStatements returns, in order, the statements committed under an idempotency key in this
// workspace; none if the key is unused.
func (t *Txn) KeyedStatements(ctx context.Context, key string) ([]KeyedStatement, error) {
	var statements []KeyedStatement
	err := t.catalog.store.Query(ctx, func(rows *sql.Rows) error {
		var s KeyedStatement
		err := rows.Scan(&s.Fingerprint, &s.StatementID)
		statements = append(statements, s)
		return err
	}, `SELECT fingerprint, statement_id FROM keyed_statements
		WHERE workspace_id = $1 AND idempotency_key = $2 ORDER BY ordinal`, t.workspace, key)
	if err != nil {
		return nil, err
	}
	return statements, nil
}

// AddKeyedStatement appends a statement to those that Commit stores under an idempotency key. If
// another transaction has committed that key by then, Commit fails with 40001.
func (t *Txn) AddKeyedStatement(key, fingerprint, statementID string) {
	t.keyed[key] = append(t.keyed[key], KeyedStatement{Fingerprint: fingerprint, StatementID: statementID})
}

func (t *Txn) writeKeys(tx *metastore.Tx) error {
	committedAt := now().UnixMicro()
	for key, statements := range t.keyed {
		for ordinal, s := range statements {
			inserted, err := tx.Exec(`
				INSERT INTO keyed_statements (workspace_id, idempotency_key, ordinal, fingerprint, statement_id, committed_at)
				VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
				t.workspace, key, ordinal, s.Fingerprint, s.StatementID, committedAt)
			if err != nil {
				return err
			}
			if inserted == 0 {
				return conflict(`Another transaction committed under the idempotency key "%s" first.`, key)
			}
		}
	}
	return nil
}
