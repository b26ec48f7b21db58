package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/headgatedb/headgate/internal/metastore"
)

func newLog(t *testing.T) *Log {
	t.Helper()
	store, err := metastore.Open(t.Context(), t.TempDir())
	must(t, err)
	t.Cleanup(func() { _ = store.Close() })
	return NewLog(store)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, log *Log, filter Filter) (events []Event) {
	t.Helper()
	must(t, log.Events(t.Context(), filter, func(e Event) error {
		events = append(events, e)
		return nil
	}))
	return events
}

var everyone = Filter{Workspace: "w", Everyone: true}

func statement(id, principal string) Statement {
	return Statement{Workspace: "w", ID: id, PrincipalID: principal + "-id", Principal: principal, Via: "sql", Text: "text of " + id,
		ClientAddr: "127.0.0.1:1", ApplicationName: "psql", Tags: "run=1"}
}

func allow(action, table string) Decision {
	return Decision{Action: action, ObjectKind: "table", ObjectName: table, Outcome: Allowed}
}

func TestEventsFoldDecisionsAndCompletions(t *testing.T) {
	log, ctx := newLog(t), t.Context()
	deny := Decision{Action: "DELETE", ObjectKind: "table", ObjectName: "t", Outcome: Denied, Reason: "no grant"}
	must(t, errors.Join(
		log.Record(ctx, statement("merge", "ana"), allow("INSERT", "t"), allow("UPDATE", "t"), allow("INSERT", "t")),
		log.Record(ctx, statement("merge", "ana"), allow("SELECT", "s")),
		log.Record(ctx, statement("refused", "bo"), allow("SELECT", "t"), deny, allow("UPDATE", "t"), allow("SELECT", "s")),
		log.Record(ctx, statement("query", "ana"), allow("SELECT", "s")),
		log.Record(ctx, statement("running", "ana"), allow("SELECT", "s")),
		log.Complete(ctx,
			Completion{Workspace: "w", StatementID: "merge", Outcome: Allowed, Target: "t", Snapshots: map[string]int64{"t": 77}, RowCount: new(int64(3))},
			Completion{Workspace: "w", StatementID: "refused", Outcome: Failed, Reason: "stopped"},
			Completion{Workspace: "w", StatementID: "query", Outcome: Allowed, RowCount: new(int64(0))}),
		log.Complete(ctx, Completion{Workspace: "w", StatementID: "merge", Outcome: Failed, Reason: "too late"}),
	))
	number := func(n *int64) string {
		if n == nil {
			return "-"
		}
		return fmt.Sprint(*n)
	}
	var got []string
	for _, e := range read(t, log, everyone) {
		if e.Statement != statement(e.Statement.ID, e.Statement.Principal) || e.Time.IsZero() {
			t.Errorf("event %+v", e)
		}
		got = append(got, fmt.Sprintf("%d|%s|%s|%s|%s|%s|%s|%s", e.ID, e.Statement.ID, e.Action, e.ObjectName, e.Outcome, e.Reason, number(e.SnapshotID), number(e.RowCount)))
	}
	want := []string{
		"1|merge|INSERT|t|allowed||77|3",
		"2|merge|SELECT|s|allowed||-|-",
		"3|refused|DELETE|t|denied|no grant|-|-",
		"4|refused|SELECT|s|failed|stopped|-|-",
		"5|query|SELECT|s|allowed||-|0",
		"6|running|SELECT|s|allowed||-|-",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	for filter, want := range map[Filter]int{{Workspace: "w", PrincipalID: "bo-id"}: 2, {Workspace: "w"}: 0, {Workspace: "other", Everyone: true}: 0} {
		if got := len(read(t, log, filter)); got != want {
			t.Errorf("%+v: %d events, want %d", filter, got, want)
		}
	}
}

func TestTextIsCappedAndValid(t *testing.T) {
	log, long := newLog(t), statement("long", "a\x00\xff")
	long.Text = strings.Repeat("€", maxStatementBytes)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	must(t, log.Record(ended, long, allow("SELECT", "t")))
	got := read(t, log, everyone)[0].Statement
	if len(got.Text) > maxStatementBytes+len(cutMark) || !strings.HasSuffix(got.Text, "€"+cutMark) || !utf8.ValidString(got.Text) {
		t.Errorf("kept %d bytes, ending in %q", len(got.Text), got.Text[len(got.Text)-20:])
	}
	if got.Principal != "a\uFFFD\uFFFD" {
		t.Errorf("principal %q", got.Principal)
	}
}

func TestConcurrentRecordsAreStoredOnReturn(t *testing.T) {
	const writers, each = 16, 10
	log := newLog(t)
	var running sync.WaitGroup
	for writer := range writers {
		running.Go(func() {
			name := fmt.Sprint("user", writer)
			for i := range each {
				stored := 0
				err := errors.Join(log.Record(t.Context(), statement(fmt.Sprint(name, "/", i), name), allow("SELECT", "t")),
					log.Events(t.Context(), Filter{Workspace: "w", PrincipalID: name + "-id"}, func(Event) error { stored++; return nil }))
				if err != nil || stored != i+1 {
					t.Errorf("%s sees %d events after %d records: %v", name, stored, i+1, err)
				}
			}
		})
	}
	running.Wait()
	if got := len(read(t, log, everyone)); got != writers*each {
		t.Errorf("%d events", got)
	}
}

func TestEveryMemberOfAFailedGroupIsTold(t *testing.T) {
	log := newLog(t)
	must(t, log.store.Write(t.Context(), func(tx *metastore.Tx) error {
		_, err := tx.Exec(`CREATE TRIGGER fault BEFORE INSERT ON audit_decisions BEGIN SELECT RAISE(ABORT, 'injected'); END`)
		return err
	}))
	var running sync.WaitGroup
	for i := range 16 {
		running.Go(func() {
			if err := log.Record(t.Context(), statement(fmt.Sprint(i), "ana"), allow("SELECT", "t")); err == nil {
				t.Errorf("record %d reported success", i)
			}
		})
	}
	running.Wait()
}
