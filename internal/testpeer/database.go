package testpeer

import (
	"context"
	"fmt"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Database is an empty database made for one test. It lasts as long as its server.
type Database struct {
	Name   string
	Server *Postgres
}

var databaseCount atomic.Int64

// NewDatabase creates a database with a name of its own.
func (p *Postgres) NewDatabase(t testing.TB) *Database {
	t.Helper()
	d := &Database{Name: fmt.Sprintf("test_%d", databaseCount.Add(1)), Server: p}
	(&Database{Name: "postgres", Server: p}).Exec(t, "CREATE DATABASE "+d.Name)
	return d
}

// URL returns the superuser's connection string.
func (d *Database) URL() string {
	return d.Server.url(d.Name)
}

// Connect opens a superuser's connection, which is closed when the test ends.
func (d *Database) Connect(t testing.TB) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(context.Background(), d.URL())
	check(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// Exec runs one or more statements on a connection of their own, and fails the test on an error.
func (d *Database) Exec(t testing.TB, sql string) {
	t.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, d.URL())
	check(t, err)
	defer conn.Close(ctx)
	if err := conn.PgConn().Exec(ctx, sql).Close(); err != nil {
		t.Fatalf("%v\nin: %.2000s", err, sql)
	}
}

func (p *Postgres) url(database string) string {
	u := url.URL{Scheme: "postgres", User: url.UserPassword(p.User, p.Password), Host: p.Address(), Path: database}
	return u.String() + "?sslmode=disable"
}
