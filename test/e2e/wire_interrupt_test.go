package e2e

import (
	"encoding/binary"
	"testing"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgproto3/v2"

	"github.com/headgatedb/headgate/test/harness"
)

const blockedRead = "SELECT count(note) FROM shop.public.orders"

func (s *shop) awaitBlockedQueries(t *testing.T, count string) {
	t.Helper()
	harness.Eventually(t, count+" queries wait at the source", func() bool { return s.source.Text(t, blockedQueries) == count })
}

func TestWireCancelNeedsTheKey(t *testing.T) {
	s := openShop(t, blockedOrders)
	conn := s.admin.Conn.PgConn()
	request := func(key uint32) {
		client := dialRaw(t, s.gateway.Address)
		client.send(&pgproto3.CancelRequest{ProcessID: conn.PID(), SecretKey: key})
		client.expect("closed")
	}
	key := binary.BigEndian.Uint32(conn.SecretKey())

	done := s.admin.Background(blockedRead)
	s.awaitBlockedQueries(t, "1")
	request(key)
	if err := <-done; harness.SQLState(err) != pgerrcode.QueryCanceled {
		t.Fatalf("got %v", err)
	}
	s.awaitBlockedQueries(t, "0")

	request(key) // finds the session idle
	done = s.admin.Background(blockedRead)
	s.awaitBlockedQueries(t, "1")
	request(key + 1)
	s.source.Exec(t, "SELECT pg_advisory_unlock(1)")
	harness.Check(t, <-done)
}

func TestWireStatementTimeout(t *testing.T) {
	s := openShop(t, blockedOrders)
	s.admin.Exec(t, "SET statement_timeout = '500ms'")
	if err := s.admin.Refuse(t, blockedRead, pgerrcode.QueryCanceled); err.Message != "canceling statement due to statement timeout" {
		t.Errorf("got %v", err)
	}
	if _, err := extendedProtocol(s.admin, blockedRead); harness.SQLState(err) != pgerrcode.QueryCanceled {
		t.Errorf("got %v", err)
	}
}

func TestWireDisconnectCancelsTheStatement(t *testing.T) {
	s := openShop(t, blockedOrders)
	client := loginRaw(t, adminURL(s.gateway))
	client.send(parseMessage("", blockedRead), bindUnnamed, runUnnamed, syncMessage)
	s.awaitBlockedQueries(t, "1")
	harness.Check(t, client.socket.Close())
	s.awaitBlockedQueries(t, "0")
}

func TestWireShutdownLetsAStatementFinish(t *testing.T) {
	s := openShop(t, blockedOrders)
	idle, busy := loginRaw(t, adminURL(s.gateway)), loginRaw(t, adminURL(s.gateway))
	busy.send(queryMessage(blockedRead))
	s.awaitBlockedQueries(t, "1")

	s.gateway.Terminate(t)
	idle.expect("FATAL 57P01, closed")
	s.source.Exec(t, "SELECT pg_advisory_unlock(1)")
	busy.expect(`Columns[count:20:0], ["50000"], SELECT 1, Ready I, FATAL 57P01, closed`)
	if code := s.gateway.Wait(t); code != 0 {
		t.Errorf("exit code %d", code)
	}
}

func TestWireShutdownCancelsWhatOutlastsIt(t *testing.T) {
	s := openShop(t, blockedOrders, "--shutdown-timeout", "100ms")
	done := s.admin.Background(blockedRead)
	s.awaitBlockedQueries(t, "1")
	s.gateway.Stop(t)
	if err := <-done; harness.SQLState(err) != pgerrcode.AdminShutdown {
		t.Errorf("got %v", err)
	}
	s.awaitBlockedQueries(t, "0")
}
