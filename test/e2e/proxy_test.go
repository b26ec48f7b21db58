package e2e

import (
	"io"
	"math"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/test/harness"
)

// A proxy stands between the gateway and a source, to count connections and to inject faults.
type proxy struct {
	port        int
	connections atomic.Int64
	// dead makes it hang up on every new connection.
	dead atomic.Bool
	// allowance is how many more bytes of the source's replies may pass before it stalls.
	allowance atomic.Int64
	resumed   chan struct{}
	resume    func()

	mu   sync.Mutex
	open []net.Conn
}

func startProxy(t *testing.T, source *testpeer.Postgres) *proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Check(t, err)
	p := &proxy{port: listener.Addr().(*net.TCPAddr).Port, resumed: make(chan struct{})}
	p.resume = sync.OnceFunc(func() { close(p.resumed) })
	p.allowance.Store(math.MaxInt64)
	t.Cleanup(func() {
		_ = listener.Close()
		p.cut()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.connections.Add(1)
			go p.forward(client, source.Address())
		}
	}()
	return p
}

func (p *proxy) stalled() bool { return p.allowance.Load() < 0 }

// cut breaks every open connection.
func (p *proxy) cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.open {
		_ = conn.Close()
	}
	p.resume()
}

func (p *proxy) forward(client net.Conn, address string) {
	defer client.Close()
	if p.dead.Load() {
		return
	}
	p.mu.Lock()
	p.open = append(p.open, client)
	p.mu.Unlock()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	buffer := make([]byte, 32<<10)
	for {
		n, err := server.Read(buffer)
		if p.allowance.Add(-int64(n)) < 0 {
			<-p.resumed
		}
		if _, writeErr := client.Write(buffer[:n]); err != nil || writeErr != nil {
			return
		}
	}
}
