package connections

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/secrets"
)

type options = map[string]string

func testRegistry() *Registry {
	return NewRegistry(Kind{Name: "SERVER", HostOption: "host", Options: []Option{
		{Name: "host", Required: true, Points: true},
		{Name: "mode", Default: "safe", Allowed: []string{"safe", "open"}, Points: true},
		{Name: "database", PerCatalog: true},
		{Name: "password", Credential: true},
	}})
}

func TestCheck(t *testing.T) {
	for want, definition := range map[string]Definition{
		`42704 Did you mean "SERVER"`:   {Type: "SERVR"},
		`HV00D Did you mean "password"`: {Type: "SERVER", Options: options{"pasword": "planted"}},
		"HV00J Add host":                {Type: "SERVER"},
		"22023 Run CREATE SECRET":       {Type: "SERVER", Options: options{"password": "planted"}},
		"22023 Write its value":         {Type: "SERVER", Secrets: options{"host": "1"}},
		"22023 The value must be one":   {Type: "SERVER", Options: options{"mode": "planted"}},
		"22023 The value must be a":     {Type: "SERVER", Options: options{"max_connections": "0"}},
		"22023 The value must be 'auto": {Type: "SERVER", Options: options{"numeric_as": "decimal(39,2)"}},
		"0A000 Run the SSH tunnel":      {Type: "SERVER", Options: options{"ssh_key": "planted"}},
	} {
		err := sqlerr.From(testRegistry().Check(definition))
		if got := err.Code + " " + err.Hint + err.Message; !strings.HasPrefix(got, want) || strings.Contains(got, "planted") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestQuestionsAboutADefinition(t *testing.T) {
	r := testRegistry()
	server := func(o options) Definition { return Definition{Type: "SERVER", Options: o} }
	before := server(options{"host": "a"})
	if r.Check(before) != nil || r.Host(before) != "a" || !r.IsCredential("SERVER", "password") || r.IsCredential("SERVER", "host") {
		t.Error("a valid definition is misread")
	}
	if r.Repoints(before, server(options{"host": "a", "mode": "SAFE", "max_connections": "2"})) ||
		!r.Repoints(before, server(options{"host": "b"})) || !r.Repoints(before, server(options{"host": "a", "mode": "open"})) {
		t.Error("Repoints is wrong")
	}
	if r.CheckCatalogOptions(before, options{"database": "d"}) != nil || r.CheckCatalogOptions(before, options{"host": "b"}) == nil {
		t.Error("a catalog may set the wrong options")
	}
}

func TestRedact(t *testing.T) {
	for _, c := range [][3]string{{"xhunter22y hunter22", "hunter22", "x[redacted]y [redacted]"}, {`"x" does not exist`, "x", `"[redacted]" does not exist`}} {
		if got := redact(c[0], c[1]); got != c[2] {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
}

func TestScrubFindsQuotedCredentials(t *testing.T) {
	source := scrubbedSource{credentials: map[string]secrets.Value{"password": secrets.NewValue(`it's a "p@ss"`)}}
	for _, spelling := range []string{`it's a "p@ss"`, `it''s a "p@ss"`, `it's a \"p@ss\"`, `it%27s+a+%22p%40ss%22`, `it%27s%20a%20%22p%40ss%22`} {
		if got := source.scrub("<" + spelling + ">"); got != "<[redacted]>" {
			t.Errorf("%s became %s", spelling, got)
		}
	}
}

func TestSlots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter()
		slots := func(connection, statement string) *Slots {
			return l.slots(Use{ID: connection, StatementID: statement}, 1)
		}
		take := func(ctx context.Context, s *Slots) chan error {
			taken := make(chan error, 1)
			go func() { taken <- s.Take(ctx) }()
			synctest.Wait()
			return taken
		}
		first, second := slots("a", "1"), slots("b", "2")
		if !first.TryTake() || !second.TryTake() || first.TryTake() {
			t.Fatal("each connection should have one slot")
		}
		ctx, cancel := context.WithCancel(t.Context())
		impatient, patient := take(ctx, slots("b", "3")), take(t.Context(), slots("b", "1"))
		if err := <-take(t.Context(), slots("a", "2")); sqlerr.From(err).Code != "53300" || len(patient) > 0 {
			t.Errorf("closing a cycle gave %v", err)
		}
		cancel()
		if err := <-impatient; sqlerr.From(err).Code != "57014" {
			t.Errorf("a cancelled wait gave %v", err)
		}
		second.Release()
		if err := <-patient; err != nil || second.TryTake() {
			t.Errorf("the slot did not go to its waiter: %v", err)
		}
	})
}
