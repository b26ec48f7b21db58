package session

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/session/settings"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// idempotencyKey follows a transaction's writes under a key. If the key is already committed, they
// must be the same writes in the same order, and none of them runs.
type idempotencyKey struct {
	name      string
	committed []catalog.KeyedStatement
	// seen counts the transaction's writes so far.
	seen int
}

// repeats reports whether a write has already been committed under the transaction's key.
// Otherwise, if there is a key, it has the commit store the write under it.
func (r *running) repeats(ctx context.Context, params []plan.Const) (bool, error) {
	txn, name := r.session.txn, r.session.settings.Get(settings.IdempotencyKey)
	if txn.key == nil && name == "" {
		return false, nil
	}
	if (txn.key == nil && len(txn.completions) > 0) || (txn.key != nil && txn.key.name != name) {
		return false, sqlerr.New(pgerrcode.ActiveSQLTransaction, "%s changed after the transaction's first write", settings.IdempotencyKey).
			WithHint("A key covers a whole transaction. Set it before the first write, and COMMIT before setting another.")
	}
	if txn.key == nil {
		committed, err := txn.view.KeyedStatements(ctx, name)
		if err != nil {
			return false, err
		}
		txn.key = &idempotencyKey{name: name, committed: committed}
	}
	key, fingerprint := txn.key, r.fingerprint(params)
	if key.seen++; len(key.committed) == 0 {
		txn.view.AddKeyedStatement(name, fingerprint, r.record.ID)
		return false, nil
	}
	if key.seen > len(key.committed) || key.committed[key.seen-1].Fingerprint != fingerprint {
		return false, key.mismatch()
	}
	return true, nil
}

func (k *idempotencyKey) skipped() sqlerr.Notice {
	return sqlerr.Noticef("skipped: statement %s already committed this under the idempotency key %s",
		k.committed[k.seen-1].StatementID, sqltype.QuoteLiteral(k.name))
}

// checkComplete refuses a retry that stops short of the committed transaction.
func (k *idempotencyKey) checkComplete() error {
	if k != nil && k.seen < len(k.committed) {
		return k.mismatch()
	}
	return nil
}

func (k *idempotencyKey) mismatch() error {
	return sqlerr.New(pgerrcode.UniqueViolation, "idempotency key %s was already used for a different statement", sqltype.QuoteLiteral(k.name)).
		WithDetail("It was committed by statement %s.", k.committed[0].StatementID).
		WithHint("Use a new key, or repeat the same statements with the same parameters.")
}

// fingerprint identifies a statement by its text, its parameters and where its names are looked up.
func (r *running) fingerprint(params []plan.Const) string {
	parts := []string{r.session.client.Database, strings.Join(r.env.SearchPath, ","), strings.TrimSpace(r.record.Text)}
	for _, param := range params {
		if param.Value == nil {
			parts = append(parts, "NULL")
		} else {
			parts = append(parts, "="+sqltype.FormatText(param.Of, param.Value, time.UTC))
		}
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:])
}
