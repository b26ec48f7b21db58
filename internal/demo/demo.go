// Package demo shows a first load from end to end. It is an ordinary client of a running gateway.
package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/url"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/headgatedb/headgate/internal/sqltype"
)

// Tour says where the demo runs.
type Tour struct {
	// Address is the host:port of a gateway that has just started for the first time.
	Address       string
	AdminPassword string
	// ShopPath is a database made by CreateShop, which the gateway is allowed to read.
	ShopPath string
	Out      io.Writer
}

// The actors, each named by its prompt.
const (
	admin   = "admin"
	analyst = "ana"
	shop    = "sqlite"
)

type step struct {
	// note, if set, starts a new part.
	note   string
	actor  string
	sql    string
	denied bool
}

func (t Tour) steps(analystPassword string) []step {
	return []step{
		{note: "A source is a catalog object. Queries on it are live; nothing is copied yet.", actor: admin,
			sql: "CREATE CONNECTION shop_db TYPE SQLITE OPTIONS (path " + sqltype.QuoteLiteral(t.ShopPath) + ")"},
		{actor: admin, sql: "CREATE FOREIGN CATALOG shop USING CONNECTION shop_db"},
		{actor: admin, sql: "SELECT * FROM shop.main.orders WHERE id <= 3 ORDER BY id"},

		{note: "A load is a statement. This one commits an Iceberg table.", actor: admin,
			sql: "CREATE TABLE orders AS SELECT * FROM shop.main.orders"},

		{note: "Meanwhile the shop ships one order, cancels another and takes a new one.", actor: shop,
			sql: "UPDATE orders SET status = 'shipped' WHERE id = 1"},
		{actor: shop, sql: "DELETE FROM orders WHERE id = 2"},
		{actor: shop, sql: "INSERT INTO orders VALUES (10001, 4, 'open', 42.50, '2026-12-01')"},

		{note: "MERGE follows all three changes, and writes only the rows that differ.", actor: admin,
			sql: "MERGE INTO orders t USING shop.main.orders s ON t.id = s.id\n" +
				"  WHEN MATCHED THEN UPDATE SET *\n" +
				"  WHEN NOT MATCHED THEN INSERT *\n" +
				"  WHEN NOT MATCHED BY SOURCE THEN DELETE"},
		{actor: admin, sql: "SELECT * FROM orders WHERE id <= 3 OR id > 10000 ORDER BY id"},

		{note: "One query can join the lake with the source.", actor: admin,
			sql: "SELECT c.name, count(*) AS orders, sum(o.total) AS revenue\n" +
				"  FROM orders o JOIN shop.main.customers c ON c.id = o.customer_id\n" +
				"  GROUP BY c.name ORDER BY revenue DESC"},

		{note: "A second user may read the lake table, but not the source behind it.", actor: admin,
			sql: "CREATE USER ana PASSWORD " + sqltype.QuoteLiteral(analystPassword)},
		{actor: admin, sql: "GRANT SELECT ON TABLE orders TO ana"},
		{actor: analyst, sql: "SELECT count(*) FROM orders"},
		{actor: analyst, sql: "SELECT * FROM shop.main.customers", denied: true},

		{note: "Every snapshot names its author, and every access is on record.", actor: admin,
			sql: "SELECT table_name, snapshot_id, operation, principal FROM system.snapshots ORDER BY committed_at"},
		{actor: admin, sql: "SELECT principal, action, object_name, outcome FROM system.access_events ORDER BY event_id"},
		{note: "Any Iceberg reader can open the table from here.", actor: admin,
			sql: "SELECT metadata_location FROM system.tables WHERE table_name = 'orders'"},
	}
}

// Run prints each statement of the tour, runs it and prints its result. It stops at the first surprise.
func (t Tour) Run(ctx context.Context) error {
	passwords := map[string]string{admin: t.AdminPassword, analyst: rand.Text()}
	sessions := map[string]*pgconn.PgConn{}
	defer func() {
		for _, conn := range sessions {
			_ = conn.Close(ctx)
		}
	}()
	for _, s := range t.steps(passwords[analyst]) {
		if s.note != "" {
			fmt.Fprintf(t.Out, "\n-- %s\n", s.note)
		}
		fmt.Fprintf(t.Out, "%s=> %s;\n", s.actor, s.sql)
		if s.actor == shop {
			if err := changeShop(ctx, t.ShopPath, s.sql); err != nil {
				return err
			}
			continue
		}
		if sessions[s.actor] == nil {
			conn, err := t.connect(ctx, s.actor, passwords[s.actor])
			if err != nil {
				return err
			}
			sessions[s.actor] = conn
		}
		if err := t.send(ctx, sessions[s.actor], s); err != nil {
			return err
		}
	}
	return nil
}

// AdminURL returns the connection string with which a user can carry on after the tour.
func (t Tour) AdminURL() string {
	return t.url(admin, t.AdminPassword)
}

func (t Tour) url(user, password string) string {
	u := url.URL{Scheme: "postgresql", User: url.UserPassword(user, password), Host: t.Address, Path: "main"}
	return u.String()
}

func (t Tour) connect(ctx context.Context, user, password string) (*pgconn.PgConn, error) {
	config, err := pgconn.ParseConfig(t.url(user, password) + "?sslmode=disable")
	if err != nil {
		return nil, err
	}
	// This also drops what the user's PG* variables asked for, which was meant for other servers.
	config.RuntimeParams = map[string]string{"application_name": "headgate demo"}
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { printMessage(t.Out, (*pgconn.PgError)(notice)) }
	return pgconn.ConnectConfig(ctx, config)
}

func (t Tour) send(ctx context.Context, conn *pgconn.PgConn, s step) error {
	results, err := conn.Exec(ctx, s.sql).ReadAll()
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	switch {
	case s.denied && refused && refusal.Code == pgerrcode.InsufficientPrivilege:
		printMessage(t.Out, refusal)
	case err != nil:
		return err
	case s.denied:
		return errors.New("the statement should have been denied")
	default:
		printResult(t.Out, results[0])
	}
	return nil
}
