package session

import (
	"context"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/catalog"
	"github.com/headgatedb/headgate/internal/audit"
	"github.com/headgatedb/headgate/internal/pgcatalog"
	"github.com/headgatedb/headgate/internal/session/settings"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/policy"
)

// via is how events and snapshots name this way in.
const via = "sql"

// Client is who connects, and from where.
type Client struct {
	User, Database, Address string
	Settings                map[string]string
	// Notify may be called from any goroutine, but only while a call on the Session is under way.
	Notify func(sqlerr.Notice)
}

// Session is one user's conversation with the gateway. It is for one goroutine at a time.
type Session struct {
	gate      *Gate
	client    Client
	id        int32
	workspace string
	userID    string
	settings  *settings.Settings
	// txn is nil between transactions.
	txn *transaction
	// severalStatements says that the last query string had more than one, which makes it a block.
	severalStatements bool
}

// Verifier returns what a user's password is checked against: a stable decoy for an unknown user.
func (g *Gate) Verifier(_ context.Context, user string) (string, error) {
	return g.catalog.Verifier(g.catalog.FirstWorkspace(), user)
}

// RefuseLogin records a login that failed.
func (g *Gate) RefuseLogin(ctx context.Context, client Client, reason string) error {
	txn := g.catalog.Begin(g.catalog.FirstWorkspace())
	defer txn.Rollback()
	return g.recordLogin(ctx, txn, client, audit.Denied, reason)
}

func (g *Gate) recordLogin(ctx context.Context, txn *catalog.Txn, client Client, outcome audit.Outcome, reason string) error {
	user, _ := txn.Lookup(txn.Workspace(), policy.Role, client.User)
	return g.events.Record(ctx, audit.Statement{
		Workspace: txn.Workspace(), ID: catalog.NewID(), PrincipalID: user.ID, Principal: client.User, Via: via,
		ClientAddr: client.Address, ApplicationName: client.Settings[settings.ApplicationName],
	}, audit.Decision{Action: audit.Login, ObjectKind: string(policy.Catalog), ObjectName: client.Database, Outcome: outcome, Reason: reason})
}

// Open starts the session of a client that has proved who it is.
func (g *Gate) Open(ctx context.Context, client Client) (*Session, error) {
	txn := g.catalog.Begin(g.catalog.FirstWorkspace())
	defer txn.Rollback()
	// A client that names no database sends its user's name.
	if _, exists := txn.Lookup(txn.Workspace(), policy.Catalog, client.Database); !exists && (client.Database == client.User || client.Database == "") {
		client.Database = catalog.DefaultCatalog
	}
	s := &Session{gate: g, client: client, workspace: txn.Workspace()}
	if refusal := s.admit(txn); refusal != nil {
		if err := g.recordLogin(ctx, txn, client, audit.Denied, refusal.Error()); err != nil {
			return nil, err
		}
		return nil, refusal
	}
	if err := g.recordLogin(ctx, txn, client, audit.Allowed, ""); err != nil {
		return nil, err
	}
	s.id = g.sessions.add(pgcatalog.Activity{
		Workspace: s.workspace, PrincipalID: s.userID, Principal: client.User, State: "idle",
		ClientAddr: client.Address, ApplicationName: s.settings.Get(settings.ApplicationName),
	})
	return s, nil
}

func (s *Session) admit(txn *catalog.Txn) (err error) {
	user, _ := txn.Lookup(s.workspace, policy.Role, s.client.User)
	if s.userID = user.ID; !user.Role.Login {
		return sqlerr.New(pgerrcode.InvalidAuthorizationSpecification, `role "%s" is not permitted to log in`, s.client.User)
	}
	if _, exists := txn.Lookup(s.workspace, policy.Catalog, s.client.Database); !exists {
		return sqlerr.New(pgerrcode.InvalidCatalogName, `database "%s" does not exist`, s.client.Database).
			WithHint(`The database is the name of a catalog. The first one is "%s".`, catalog.DefaultCatalog)
	}
	s.settings, err = settings.New(s.client.User, s.client.Settings)
	return err
}

// ID returns the number that clients know as the backend's process id.
func (s *Session) ID() int32 { return s.id }

// ChangedSettings returns the settings that clients track and that it has not yet returned with that value.
func (s *Session) ChangedSettings() map[string]string { return s.settings.Changed() }

// Zone returns the session's time zone.
func (s *Session) Zone() *time.Location { return s.settings.Zone() }

// StatementTimeout returns how long a statement may run, or 0.
func (s *Session) StatementTimeout() time.Duration { return s.settings.StatementTimeout() }

// Close ends the session and rolls back its transaction.
func (s *Session) Close() {
	s.abort()
	s.gate.sessions.remove(s.id)
}

func (s *Session) notify(notice sqlerr.Notice) {
	if s.client.Notify != nil && s.settings.Shows(notice.Severity) {
		s.client.Notify(notice)
	}
}
