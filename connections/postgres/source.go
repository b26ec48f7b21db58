package postgres

import (
	"context"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/connections/internal/fill"
	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// source describes and reads through one lead session, which a large scan joins with workers.
type source struct {
	config *connections.Config
	lead   *session
	// inSnapshot says that the lead has moved from describing to the transaction in which it reads.
	inSnapshot bool
	// encoding is the server's, once the lead has connected.
	encoding  string
	relations map[relationKey]*relation
}

// relationKey is a table's name, or a remote query's text.
type relationKey struct{ schema, table, query string }

func keyOf(table *plan.Table) relationKey {
	if table.Kind == plan.RemoteQuery {
		return relationKey{query: table.Query}
	}
	return relationKey{schema: table.Name.Schema, table: table.Name.Table}
}

func newSource(config connections.Config) *source {
	return &source{config: &config, relations: map[relationKey]*relation{}}
}

func (s *source) connect(ctx context.Context) error {
	if s.lead != nil {
		return nil
	}
	if err := s.config.Slots.Take(ctx); err != nil {
		return err
	}
	lead, err := openSession(ctx, s.config)
	if err != nil {
		return err
	}
	if err := lead.exec(ctx, lead.begin("READ COMMITTED")); err != nil {
		lead.close()
		return err
	}
	s.lead, s.encoding = lead, lead.conn.ParameterStatus("server_encoding")
	return nil
}

// enterSnapshot locks every described table before the snapshot is taken, because a table that is
// truncated or rewritten after a snapshot looks empty in it.
func (s *source) enterSnapshot(ctx context.Context) error {
	if s.inSnapshot {
		return nil
	}
	var waits, locks string
	for key, r := range s.relations {
		if r.lockable {
			locks += "LOCK TABLE " + r.from + " IN ACCESS SHARE MODE;"
		} else if key.query == "" {
			// Only a query can lock this one, and that takes the snapshot first. So wait out any rewrite beforehand.
			waits += "SELECT FROM " + r.from + " LIMIT 0;"
		}
	}
	s.inSnapshot = true
	return s.lead.exec(ctx, waits+"ROLLBACK; "+s.lead.begin("REPEATABLE READ")+locks)
}

// MeasureNumerics implements connections.Source.
func (s *source) MeasureNumerics(ctx context.Context, scan *plan.Scan, reads []int) ([]sqltype.NumericExtent, error) {
	return fill.MeasureNumerics(ctx, s, scan, reads)
}

// Close implements connections.Source.
func (s *source) Close() {
	if s.lead != nil {
		s.lead.close()
	}
	s.lead, s.inSnapshot = nil, false
}
