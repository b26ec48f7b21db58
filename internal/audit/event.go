// Package audit stores access events: who was allowed or denied what, and how it ended.
//
// Nothing is ever updated. A statement's decisions are stored before it acts and its completion
// afterwards; Events folds the two.
package audit

import (
	"strings"
	"time"
)

// Outcome says how an access ended.
type Outcome string

// The outcomes.
const (
	Allowed Outcome = "allowed"
	Denied  Outcome = "denied"
	Failed  Outcome = "failed"
)

// The actions that are over once decided, and so need no completion.
const (
	Login   = "LOGIN"
	Prepare = "PREPARE"
)

// Statement is what the events of one statement, or of one login, have in common.
type Statement struct {
	Workspace string
	// ID is unique to one execution.
	ID string
	// PrincipalID is empty for the login of an unknown user.
	PrincipalID string
	Principal   string
	Via         string
	// Text must already be redacted.
	Text            string
	ClientAddr      string
	ApplicationName string
	Tags            string
}

// Decision is the verdict on one action on one object.
type Decision struct {
	Action     string
	ObjectKind string
	ObjectName string
	// Outcome is Allowed or Denied.
	Outcome Outcome
	Reason  string
}

// Completion says how a statement ended. Only a statement's first completion is kept.
type Completion struct {
	Workspace   string
	StatementID string
	// Outcome and Reason replace those of the statement's allowed decisions.
	Outcome Outcome
	Reason  string
	// Target is the ObjectName of the event that shows the row count. If it is empty, all the
	// statement's events show it.
	Target   string
	RowCount *int64
	// Snapshots holds the id of the snapshot added to each table, by ObjectName. The catalog's commit fills it in.
	Snapshots map[string]int64
}

// Event is a decision together with its statement and its completion, if there is one.
type Event struct {
	ID        int64
	Time      time.Time
	Statement Statement
	Decision
	SnapshotID *int64
	RowCount   *int64
}

// The most bytes kept of a statement's text, and of any other text that a client can choose.
const (
	maxStatementBytes = 32 << 10
	maxFieldBytes     = 2 << 10
)

const cutMark = " [truncated]"

// storable cuts text to a limit and replaces what a text column cannot hold.
func storable(text string, limit int) string {
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + cutMark
	}
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

func field(text string) string { return storable(text, maxFieldBytes) }
