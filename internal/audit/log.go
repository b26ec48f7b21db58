package audit

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/headgatedb/headgate/internal/metastore"
)

// Log appends and reads access events. It is safe for concurrent use.
type Log struct {
	store *metastore.Store
	// opened is later than every event of an earlier run of the gateway.
	opened time.Time

	// writing is held while a group is stored. Whoever arrives meanwhile joins the next one.
	writing sync.Mutex
	mu      sync.Mutex
	next    *group
}

// group is the appends that share one metastore transaction, and so one fsync.
type group struct {
	appends []func(*metastore.Tx) error
	write   sync.Once
	err     error
}

var errInterrupted = errors.New("storing access events was interrupted")

// NewLog returns the log kept in a metastore.
func NewLog(store *metastore.Store) *Log {
	return &Log{store: store, opened: time.Now().Truncate(time.Microsecond), next: &group{}}
}

// Record stores decisions and returns once they are durable. Decisions of one call on the same
// object become one event, which is their first denial, or else the first of them. It may be called again for the same
// statement, whose text is stored only once. It works even when ctx has ended.
func (l *Log) Record(ctx context.Context, statement Statement, decisions ...Decision) error {
	if len(decisions) == 0 {
		return nil
	}
	decisions = onePerObject(decisions)
	return l.append(ctx, func(tx *metastore.Tx) error { return insertDecisions(tx, statement, decisions) })
}

// Complete stores completions that have no catalog commit to join, and returns once they are
// durable. It works even when ctx has ended.
func (l *Log) Complete(ctx context.Context, completions ...Completion) error {
	if len(completions) == 0 {
		return nil
	}
	return l.append(ctx, func(tx *metastore.Tx) error { return CompleteIn(tx, completions) })
}

func (l *Log) append(ctx context.Context, insert func(*metastore.Tx) error) error {
	l.mu.Lock()
	joined := l.next
	joined.appends = append(joined.appends, insert)
	l.mu.Unlock()

	joined.write.Do(func() { l.writeNext(ctx) })
	return joined.err
}

func (l *Log) writeNext(ctx context.Context) {
	l.writing.Lock()
	defer l.writing.Unlock()
	l.mu.Lock()
	closed := l.next
	l.next = &group{}
	l.mu.Unlock()

	// Should the write panic, the rest of the group must not take it for a success.
	closed.err = errInterrupted
	closed.err = l.store.Write(ctx, func(tx *metastore.Tx) error {
		for _, insert := range closed.appends {
			if err := insert(tx); err != nil {
				return err
			}
		}
		return nil
	})
}

func onePerObject(decisions []Decision) []Decision {
	var merged []Decision
	positions := map[[2]string]int{}
	for _, decision := range decisions {
		object := [2]string{decision.ObjectKind, decision.ObjectName}
		position, seen := positions[object]
		if !seen {
			positions[object] = len(merged)
			merged = append(merged, decision)
			continue
		}
		if merged[position].Outcome == Allowed && decision.Outcome != Allowed {
			merged[position] = decision
		}
	}
	return merged
}

func insertDecisions(tx *metastore.Tx, s Statement, decisions []Decision) error {
	_, err := tx.Exec(`
		INSERT INTO audit_statements (workspace_id, statement_id, principal_id, principal, via, statement, client_addr, application_name, tags)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING`,
		s.Workspace, s.ID, s.PrincipalID, field(s.Principal), s.Via, storable(s.Text, maxStatementBytes),
		field(s.ClientAddr), field(s.ApplicationName), field(s.Tags))
	if err != nil {
		return err
	}
	now := time.Now().UnixMicro()
	for _, d := range decisions {
		_, err := tx.Exec(`
			INSERT INTO audit_decisions (workspace_id, event_id, event_time, statement_id, action, object_kind, object_name, outcome, reason)
			VALUES ($1, (SELECT coalesce(max(event_id), 0) + 1 FROM audit_decisions WHERE workspace_id = $1), $2, $3, $4, $5, $6, $7, $8)`,
			s.Workspace, now, s.ID, d.Action, d.ObjectKind, field(d.ObjectName), d.Outcome, field(d.Reason))
		if err != nil {
			return err
		}
	}
	return nil
}

// CompleteIn adds completions to a transaction, so that they are stored with the commit that they describe.
func CompleteIn(tx *metastore.Tx, completions []Completion) error {
	now := time.Now().UnixMicro()
	for _, c := range completions {
		_, err := tx.Exec(`
			INSERT INTO audit_completions (workspace_id, statement_id, completed_at, outcome, reason, target_name, row_count)
			VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
			c.Workspace, c.StatementID, now, c.Outcome, field(c.Reason), field(c.Target), c.RowCount)
		if err != nil {
			return err
		}
		for table, snapshot := range c.Snapshots {
			_, err := tx.Exec(`INSERT INTO audit_snapshots (workspace_id, statement_id, table_name, snapshot_id) VALUES ($1, $2, $3, $4)`,
				c.Workspace, c.StatementID, field(table), snapshot)
			if err != nil {
				return err
			}
		}
	}
	return nil
}
