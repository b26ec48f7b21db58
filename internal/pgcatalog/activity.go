package pgcatalog

import (
	"context"
	"slices"
	"time"

	"github.com/headgatedb/headgate/internal/audit"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Activity is what one session is doing.
type Activity struct {
	PID                         int32
	Workspace                   string
	PrincipalID, Principal      string
	ClientAddr, ApplicationName string
	State                       string
	StatementID, Statement      string
	StatementStart              time.Time
	// Step is empty unless rows are moving.
	Step       string
	Rows, Rate int64
	Percent    *int64
}

var activity = view{
	columns: slices.Concat(
		of(sqltype.Of(sqltype.Int4), "pid"), of(text, "principal", "client_addr", "application_name", "state", "statement_id", "statement"),
		of(moment, "statement_start"), of(text, "step"), of(bigint, "row_count", "rows_per_second", "percent"),
	),
	read: func(ctx context.Context, viewer Viewer, emit Emit) error {
		everyone := viewer.audits(ctx)
		for _, a := range viewer.Sessions() {
			if a.Workspace != viewer.Txn.Workspace() || (!everyone && a.PrincipalID != viewer.PrincipalID) {
				continue
			}
			var rows, rate sqltype.Value
			if a.Step != "" {
				rows, rate = a.Rows, a.Rate
			}
			err := emit(int64(a.PID), a.Principal, a.ClientAddr, a.ApplicationName, a.State, TextOrNull(a.StatementID), TextOrNull(a.Statement),
				momentOrNull(a.StatementStart), TextOrNull(a.Step), rows, rate, numberOrNull(a.Percent))
			if err != nil {
				return err
			}
		}
		return nil
	},
}

var accessEvents = view{
	columns: slices.Concat(
		of(bigint, "event_id"), of(moment, "event_time"),
		of(text, "principal", "via", "action", "object_kind", "object_name", "outcome", "reason", "statement_id", "statement", "client_addr", "application_name"),
		of(bigint, "snapshot_id", "row_count"), of(text, "tags"),
	),
	read: func(ctx context.Context, viewer Viewer, emit Emit) error {
		filter := audit.Filter{Workspace: viewer.Txn.Workspace(), PrincipalID: viewer.PrincipalID, Everyone: viewer.audits(ctx)}
		return viewer.Events.Events(ctx, filter, func(e audit.Event) error {
			s := e.Statement
			return emit(e.ID, e.Time.UnixMicro(), s.Principal, s.Via, e.Action, e.ObjectKind, e.ObjectName, string(e.Outcome), TextOrNull(e.Reason),
				s.ID, TextOrNull(s.Text), s.ClientAddr, s.ApplicationName, numberOrNull(e.SnapshotID), numberOrNull(e.RowCount), TextOrNull(s.Tags))
		})
	},
}
