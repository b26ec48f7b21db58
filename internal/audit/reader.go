package audit

import (
	"context"
	"database/sql"
	"time"
)

// Filter selects the events of a workspace.
type Filter struct {
	Workspace string
	// PrincipalID says whose events to read, unless Everyone is set.
	PrincipalID string
	Everyone    bool
}

const selectEvents = `
	SELECT d.event_id, d.event_time, d.action, d.object_kind, d.object_name, d.outcome, d.reason,
	       s.workspace_id, s.statement_id, s.principal_id, s.principal, s.via, s.statement, s.client_addr, s.application_name, s.tags,
	       coalesce(c.outcome, ''), coalesce(c.reason, ''), coalesce(c.target_name, ''), c.row_count, t.snapshot_id
	FROM audit_decisions d
	JOIN audit_statements s ON s.workspace_id = d.workspace_id AND s.statement_id = d.statement_id
	LEFT JOIN audit_completions c ON c.workspace_id = d.workspace_id AND c.statement_id = d.statement_id
	LEFT JOIN audit_snapshots t ON t.workspace_id = d.workspace_id AND t.statement_id = d.statement_id AND t.table_name = d.object_name
	WHERE d.workspace_id = $1 AND ($2 OR s.principal_id = $3)
	ORDER BY d.event_id`

// Events calls each for the selected events, oldest first, holding one at a time in memory. It
// stops at the first error from each and returns it.
func (l *Log) Events(ctx context.Context, filter Filter, each func(Event) error) error {
	return l.store.Query(ctx, func(rows *sql.Rows) error {
		event, err := l.scanEvent(rows)
		if err != nil {
			return err
		}
		return each(event)
	}, selectEvents, filter.Workspace, filter.Everyone, filter.PrincipalID)
}

func (l *Log) scanEvent(rows *sql.Rows) (Event, error) {
	var (
		e      Event
		c      Completion
		micros int64
	)
	s := &e.Statement
	err := rows.Scan(&e.ID, &micros, &e.Action, &e.ObjectKind, &e.ObjectName, &e.Outcome, &e.Reason,
		&s.Workspace, &s.ID, &s.PrincipalID, &s.Principal, &s.Via, &s.Text, &s.ClientAddr, &s.ApplicationName, &s.Tags,
		&c.Outcome, &c.Reason, &c.Target, &c.RowCount, &e.SnapshotID)
	if err != nil {
		return Event{}, err
	}
	e.Time = time.UnixMicro(micros).UTC()
	switch {
	case e.Outcome != Allowed:
	case c.Outcome != "":
		e.Outcome, e.Reason = c.Outcome, c.Reason
		if c.Target == "" || c.Target == e.ObjectName {
			e.RowCount = c.RowCount
		}
	case e.Time.Before(l.opened) && e.Action != Login && e.Action != Prepare:
		e.Outcome, e.Reason = Failed, "the gateway stopped before the statement or its transaction ended"
	}
	return e, nil
}
