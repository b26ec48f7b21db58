package execute

import (
	"fmt"
	"sync"
	"time"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// Progress counts the rows of a statement's current step. It is safe for concurrent use.
type Progress struct {
	mu      sync.Mutex
	current Step
}

// Step is how far one step of a statement has come.
type Step struct {
	// Name is empty until the statement starts to move rows.
	Name    string
	Started time.Time
	Rows    int64
	// Expected is the source's estimate of the rows, or 0.
	Expected int64
}

// Current returns the step under way.
func (p *Progress) Current() Step {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.current
}

func (p *Progress) begin(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.current = Step{Name: fmt.Sprintf(format, args...), Started: time.Now()}
}

func (p *Progress) expect(rows int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.current.Expected = rows
}

func (p *Progress) add(rows int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.current.Rows += int64(rows)
}

type countingSink struct {
	connections.Sink
	progress *Progress
}

func (s countingSink) Write(batch *sqltype.Batch) error {
	s.progress.add(batch.Rows)
	return s.Sink.Write(batch)
}

// Rate returns the rows per second since the step began.
func (s Step) Rate() int64 {
	return int64(float64(s.Rows) / max(time.Since(s.Started), time.Millisecond).Seconds())
}

// Percent returns the share of the expected rows, if there is an estimate. Estimates can be low,
// so it stays below 100.
func (s Step) Percent() (int64, bool) {
	if s.Expected <= 0 {
		return 0, false
	}
	return min(s.Rows*100/s.Expected, 99), true
}

func (s Step) String() string {
	text := fmt.Sprintf("%s: %d rows, %d rows/s", s.Name, s.Rows, s.Rate())
	if percent, ok := s.Percent(); ok {
		text += fmt.Sprintf(", %d%%", percent)
	}
	return text
}
