package session

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/headgatedb/headgate/internal/execute"
	"github.com/headgatedb/headgate/internal/pgcatalog"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

// sessionList holds what each open session is doing, for system.activity.
type sessionList struct {
	mu      sync.Mutex
	lastID  int32
	entries map[int32]*sessionEntry
}

type sessionEntry struct {
	pgcatalog.Activity
	progress *execute.Progress
}

func (l *sessionList) add(activity pgcatalog.Activity) int32 {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.entries == nil {
		l.entries = map[int32]*sessionEntry{}
	}
	for activity.PID == 0 || l.entries[activity.PID] != nil {
		l.lastID = max(l.lastID+1, 1)
		activity.PID = l.lastID
	}
	l.entries[activity.PID] = &sessionEntry{Activity: activity}
	return activity.PID
}

func (l *sessionList) remove(id int32) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.entries, id)
}

func (l *sessionList) update(id int32, change func(*sessionEntry)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if entry := l.entries[id]; entry != nil {
		change(entry)
	}
}

func (l *sessionList) list() []pgcatalog.Activity {
	l.mu.Lock()
	defer l.mu.Unlock()
	var all []pgcatalog.Activity
	for _, entry := range l.entries {
		activity := entry.Activity
		if entry.progress != nil {
			step := entry.progress.Current()
			activity.Step, activity.Rows, activity.Rate = step.Name, step.Rows, step.Rate()
			if percent, known := step.Percent(); known {
				activity.Percent = &percent
			}
		}
		all = append(all, activity)
	}
	slices.SortFunc(all, func(a, b pgcatalog.Activity) int { return cmp.Compare(a.PID, b.PID) })
	return all
}

func (s *Session) showActive(statement *running) {
	s.gate.sessions.update(s.id, func(entry *sessionEntry) {
		entry.State, entry.StatementID, entry.Statement = "active", statement.record.ID, statement.record.Text
		entry.ApplicationName, entry.StatementStart = statement.record.ApplicationName, time.Now()
		entry.progress = statement.run.Progress
	})
}

func (s *Session) showIdle() {
	state := map[byte]string{'I': "idle", 'T': "idle in transaction", 'E': "idle in transaction (aborted)"}[s.TxStatus()]
	s.gate.sessions.update(s.id, func(entry *sessionEntry) { entry.State, entry.progress = state, nil })
}

// reportProgress sends a NOTICE at intervals while a statement moves rows. None follows stop.
func (s *Session) reportProgress(progress *execute.Progress) (stop func()) {
	interval := s.gate.config.ProgressInterval
	if interval <= 0 {
		return func() {}
	}
	done := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				if step := progress.Current(); step.Name != "" {
					s.notify(sqlerr.Noticef("%s", step))
				}
			}
		}
	})
	return func() {
		close(done)
		reporter.Wait()
	}
}
