package e2e

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/test/harness"
)

// A shop is a gateway whose foreign catalog "shop" reaches a PostgreSQL database through a proxy.
type shop struct {
	gateway       *harness.Gateway
	proxy         *proxy
	db            *testpeer.Database
	admin, source *harness.Session
}

const (
	fewOrders = `
CREATE TABLE orders (id int PRIMARY KEY, status text NOT NULL, total numeric(10,2));
INSERT INTO orders VALUES (1, 'open', 10.50), (2, 'open', 20.00), (3, 'shipped', NULL)`

	// manyOrders takes about 14 MB on the wire.
	manyOrders = `
CREATE TABLE orders (id int PRIMARY KEY, note text);
INSERT INTO orders SELECT i, md5(i::text) || md5((-i)::text) FROM generate_series(1, 180000) i;
ANALYZE orders`
	manyOrdersDigest = "SELECT count(*), sum(id), min(note), max(note) FROM orders"
	halfOfManyOrders = 7 << 20
)

func openShop(t *testing.T, sourceSQL string, flags ...string) *shop {
	t.Helper()
	s := &shop{gateway: harness.StartGateway(t, flags...), db: testpeer.SharedPostgres(t).NewDatabase(t)}
	s.proxy = startProxy(t, s.db.Server)
	s.source = harness.Connect(t, s.db.URL())
	s.source.Exec(t, sourceSQL)
	s.admin = s.gateway.Admin(t)
	s.admin.Exec(t, harness.AttachShop(s.db, s.proxy.port))
	return s
}

// stallHalfway starts a statement that reads manyOrders, and returns once half of them have been sent.
func (s *shop) stallHalfway(t *testing.T, sql string) <-chan error {
	t.Helper()
	s.proxy.allowance.Store(halfOfManyOrders)
	done := s.admin.Background(sql)
	harness.Eventually(t, "half of the source is read", func() bool { return s.proxy.stalled() || len(done) > 0 })
	if len(done) > 0 {
		t.Fatalf("the statement ended early: %s", harness.DescribeError(<-done))
	}
	return done
}

// expectSameAnswer fails unless the gateway and the source answer a query alike.
func (s *shop) expectSameAnswer(t *testing.T, sql string) {
	t.Helper()
	s.admin.Expect(t, sql, harness.Lines(s.source.Exec(t, sql).Rows)...)
}

func expectSameRows(t *testing.T, what string, got, want [][]*string) {
	t.Helper()
	if got, want := harness.SortedLines(got), harness.SortedLines(want); !slices.Equal(got, want) {
		t.Errorf("%s\n got: %q\nwant: %q", what, got, want)
	}
}

func expectContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func filesUnder(t *testing.T, dir, suffix string) (paths []string) {
	t.Helper()
	harness.Check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(path, suffix) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}
