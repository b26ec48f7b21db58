package session

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/session/settings"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/planner"
)

// idempotencyKey follows a transaction's writes under a key. If the key is already committed, they
// must be the same writes in the same order, and none of them runs.
type idempotencyKey struct {
	name      string
	committed []catalog.KeyedStatement
	// seen counts the transaction's writes so far.
	seen int
	// refused says that the writes were not the committed ones.
	refused bool
}

// repeats reports whether a write has already been committed under the transaction's key.
// Otherwise, if there is a key, it has the commit store the write under it.
func (r *running) repeats(ctx context.Context, params []plan.Const) (bool, error) {
	txn, name := r.session.txn, r.session.settings.Get(settings.IdempotencyKey)
	if txn.key == nil && name == "" {
		return false, nil
	}
	if (txn.key == nil && txn.wrote) || (txn.key != nil && txn.key.name != name) {
		return false, sqlerr.New(pgerrcode.ActiveSQLTransaction, "%s changed after the transaction's first write", settings.IdempotencyKey).
			WithHint("A key covers a whole transaction. Set it before the first write, and COMMIT before setting another.")
	}
	if txn.key == nil {
		if err := r.session.awaitTurn(ctx, subject{key: name}); err != nil {
			return false, err
		}
		committed, err := txn.view.KeyedStatements(ctx, name)
		if err != nil {
			return false, err
		}
		txn.key = &idempotencyKey{name: name, committed: committed}
	}
	fingerprint, err := r.fingerprint(params)
	if err != nil {
		return false, err
	}
	key := txn.key
	if key.seen++; len(key.committed) == 0 {
		txn.view.AddKeyedStatement(name, fingerprint, r.record.ID)
		return false, nil
	}
	if key.seen > len(key.committed) || key.committed[key.seen-1].Fingerprint != fingerprint {
		return false, key.mismatch()
	}
	return true, nil
}

// skip answers a write that an idempotency key has already seen. Its names may have gone since, as
// after a DROP, but if they resolve it passes the gate like any other.
func (r *running) skip(ctx context.Context, statement *Statement, result *Result, failure error) error {
	describing := r.env
	describing.Describing = true
	if resolved, err := planner.Resolve(ctx, statement, describing); err == nil {
		permit, err := r.authorise(ctx, resolved)
		if err != nil {
			return err
		}
		// The client expects the columns, though no row comes.
		if failure == nil && ast.ReturnsRows(statement.Node) {
			described, err := resolved.Plan(ctx, permit, r.run)
			if err != nil {
				return err
			}
			result.Columns, result.ReturnsRows = described.Columns, true
		}
	}
	if failure != nil {
		return failure
	}
	notice := r.session.txn.key.skipped()
	if r.session.notify(notice); r.completion != nil {
		r.completion.Reason = notice.Message
	}
	result.Affected = new(int64)
	return nil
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
	k.refused = true
	return sqlerr.New(pgerrcode.UniqueViolation, "idempotency key %s was already used for a different statement", sqltype.QuoteLiteral(k.name)).
		WithDetail("It was committed by statement %s.", k.committed[0].StatementID).
		WithHint("Use a new key, or repeat the same statements with the same parameters.")
}

// fingerprint identifies a statement by its words, its parameters and where its names are looked up.
func (r *running) fingerprint(params []plan.Const) (string, error) {
	parts, err := words(r.record.Text)
	if err != nil {
		return "", err
	}
	parts = append(parts, r.session.client.Database, strings.Join(r.env.SearchPath, ","))
	for _, param := range params {
		if param.Value == nil {
			parts = append(parts, "NULL")
		} else {
			parts = append(parts, "="+sqltype.FormatText(param.Of, param.Value, time.UTC))
		}
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:]), nil
}

// words returns a statement's tokens without what cannot change its meaning: spacing, comments, and
// the case of unquoted words.
func words(sql string) ([]string, error) {
	scanned, err := pg.Scan(sql)
	if err != nil {
		return nil, err
	}
	var words []string
	for _, token := range scanned.Tokens {
		switch word := sql[token.Start:token.End]; {
		case token.Token == pg.Token_SQL_COMMENT, token.Token == pg.Token_C_COMMENT:
		case token.KeywordKind != pg.KeywordKind_NO_KEYWORD, token.Token == pg.Token_IDENT && word[0] != '"':
			words = append(words, strings.Map(lowerASCII, word))
		default:
			words = append(words, word)
		}
	}
	return words, nil
}

func lowerASCII(r rune) rune {
	if r > unicode.MaxASCII {
		return r
	}
	return unicode.ToLower(r)
}
