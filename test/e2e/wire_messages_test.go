package e2e

import (
	"testing"

	"github.com/jackc/pgproto3/v2"

	"github.com/headgatedb/headgate/internal/testpeer"
	"github.com/headgatedb/headgate/test/harness"
)

// An exchange is messages sent in one write, and the summaries of all that must come back.
type exchange struct {
	send []wireMessage
	want string
}

func answers(want string, send ...wireMessage) exchange { return exchange{send: send, want: want} }

func queryMessage(sql string) wireMessage { return &pgproto3.Query{String: sql} }

func parseMessage(name, sql string, oids ...uint32) wireMessage {
	return &pgproto3.Parse{Name: name, Query: sql, ParameterOIDs: oids}
}

func bindMessage(portal, statement string, params ...string) wireMessage {
	message := &pgproto3.Bind{DestinationPortal: portal, PreparedStatement: statement}
	for _, param := range params {
		message.Parameters = append(message.Parameters, []byte(param))
	}
	return message
}

func executeMessage(portal string, rows uint32) wireMessage {
	return &pgproto3.Execute{Portal: portal, MaxRows: rows}
}

var (
	syncMessage  = &pgproto3.Sync{}
	flushMessage = &pgproto3.Flush{}
	bindUnnamed  = bindMessage("", "")
	runUnnamed   = executeMessage("", 0)
)

const threeRows = "VALUES (1), (2), (3)"

var conversations = map[string][]exchange{
	"empty query": {
		answers("EmptyQueryResponse, Ready I", queryMessage(" ; -- nothing")),
		answers("ParseComplete, BindComplete, NoData, EmptyQueryResponse, Ready I",
			parseMessage("", ""), bindUnnamed, &pgproto3.Describe{ObjectType: 'P'}, runUnnamed, syncMessage),
	},
	"several statements are one transaction": {
		answers("CREATE TABLE, INSERT 0 1, ERROR 42P01 at 79, Ready I",
			queryMessage("CREATE TABLE undone (a text); INSERT INTO undone VALUES ('éé'); SELECT * FROM missing")),
		answers("ERROR 42P01 at 7, Ready I", queryMessage("TABLE undone")),
	},
	"syntax is checked before anything runs": {
		answers("ERROR 42601 at 13, Ready I", queryMessage("SELECT 'é'; SELEC 1")),
	},
	"failed transaction": {
		answers("BEGIN, Ready T", queryMessage("BEGIN")),
		answers("ERROR 42601 at 1, Ready E", queryMessage("nonsense")),
		answers("ERROR 25P02, Ready E", parseMessage("", "SELECT 1"), bindUnnamed, runUnnamed, syncMessage),
		answers("ParseComplete, BindComplete, ROLLBACK, Ready I", parseMessage("", "COMMIT"), bindUnnamed, runUnnamed, syncMessage),
	},
	"notices and settings": {
		answers("WARNING 25P01, COMMIT, Ready I", queryMessage("COMMIT")),
		answers("SET, application_name=loader, Ready I", queryMessage("SET application_name = loader")),
	},
	"parameter types are declared or inferred": {
		answers("ParseComplete, Params[20 23 16], Columns[a:20:0 b:23:0], Ready I",
			parseMessage("s", "SELECT $1 AS a, $2 + 1 AS b", 20, 0, 16), &pgproto3.Describe{ObjectType: 'S', Name: "s"}, syncMessage),
		answers(`BindComplete, ["7" "9"], SELECT 1, Ready I`, bindMessage("", "s", "7", "8", "t"), runUnnamed, syncMessage),
		answers("ERROR 22P02, Ready I", bindMessage("", "s", "x", "8", "t"), runUnnamed, syncMessage),
		answers("ERROR 22021, Ready I", bindMessage("", "s", "\xff", "8", "t"), syncMessage),
		answers("ERROR 08P01, Ready I", bindMessage("", "s", "7"), syncMessage),
	},
	"formats are chosen for each value": {
		answers(`ParseComplete, BindComplete, Columns[a:23:0 b:21:1 c:25:1 d:25:0], ["258" "\x00\x05" "" NULL], SELECT 1, Ready I`,
			parseMessage("", "SELECT $1::int4 AS a, $2::int2 AS b, $3::text AS c, $4::text AS d"),
			&pgproto3.Bind{
				ParameterFormatCodes: []int16{1, 0, 0, 0},
				Parameters:           [][]byte{{0, 0, 1, 2}, []byte("5"), {}, nil},
				ResultFormatCodes:    []int16{0, 1, 1, 0},
			},
			&pgproto3.Describe{ObjectType: 'P'}, runUnnamed, syncMessage),
		answers("ParseComplete, ERROR 08P01, Ready I",
			parseMessage("", "SELECT 1"), &pgproto3.Bind{ResultFormatCodes: []int16{0, 0}}, syncMessage),
	},
	"a portal is suspended and resumed": {
		answers(`ParseComplete, BindComplete, ["1"], ["2"], PortalSuspended`,
			parseMessage("", threeRows), bindUnnamed, executeMessage("", 2), flushMessage),
		answers(`["3"], PortalSuspended, SELECT 0, SELECT 0, Ready I`, executeMessage("", 1), runUnnamed, runUnnamed, syncMessage),
		answers("ERROR 34000, Ready I", runUnnamed, syncMessage),
	},
	"portals interleave and end with their transaction": {
		answers("BEGIN, Ready T", queryMessage("BEGIN")),
		answers(`ParseComplete, BindComplete, BindComplete, ["1"], PortalSuspended, ["1"], PortalSuspended, Ready T`,
			parseMessage("s", threeRows), bindMessage("a", "s"), bindMessage("b", "s"),
			executeMessage("a", 1), executeMessage("b", 1), syncMessage),
		answers(`["2"], ["3"], SELECT 2, Ready T`, executeMessage("a", 0), syncMessage),
		answers("COMMIT, BEGIN, Ready T", queryMessage("COMMIT; BEGIN")),
		answers("ERROR 34000, Ready E", executeMessage("b", 0), syncMessage),
	},
	"an error stops a suspended portal": {
		answers("BEGIN, Ready T", queryMessage("BEGIN")),
		answers(`ParseComplete, BindComplete, ["1"], PortalSuspended, ERROR 42P03, Ready E`,
			parseMessage("", threeRows), bindMessage("a", ""), executeMessage("a", 1), bindMessage("a", ""), syncMessage),
		answers("ERROR 25P02, Ready E", executeMessage("a", 1), syncMessage),
	},
	"a pipeline is undone and skipped up to its Sync": {
		answers("CREATE TABLE, Ready I", queryMessage("CREATE TABLE piped (a int)")),
		answers("ParseComplete, BindComplete, INSERT 0 1, ERROR 55000, Ready I, BindComplete, INSERT 0 1, Ready I",
			parseMessage("s", "INSERT INTO piped VALUES ($1)"), bindMessage("", "s", "1"), runUnnamed, runUnnamed,
			bindMessage("", "s", "2"), runUnnamed, queryMessage("DROP TABLE piped"), syncMessage,
			bindMessage("", "s", "3"), runUnnamed, syncMessage),
		answers(`Columns[a:23:0], ["3"], SELECT 1, Ready I`, queryMessage("TABLE piped")),
	},
	"statements are named, closed and deallocated": {
		answers("ParseComplete, ERROR 42P05, Ready I", parseMessage("s", "SELECT 1"), parseMessage("s", "SELECT 2"), syncMessage),
		answers("CloseComplete, CloseComplete, ERROR 26000, Ready I", &pgproto3.Close{ObjectType: 'S', Name: "s"},
			&pgproto3.Close{ObjectType: 'P', Name: "absent"}, bindMessage("", "s"), syncMessage),
		answers("ParseComplete, ParseComplete, Ready I", parseMessage("s", "SELECT 1"), parseMessage("u", "SELECT 1"), syncMessage),
		answers("DEALLOCATE, ERROR 26000, Ready I", queryMessage("DEALLOCATE s; DEALLOCATE s")),
		answers("DEALLOCATE ALL, Ready I", queryMessage("DEALLOCATE ALL")),
		answers("ERROR 26000, Ready I", bindMessage("", "u"), syncMessage),
		answers("ERROR 42601, Ready I", parseMessage("", "SELECT 1; SELECT 2"), syncMessage),
	},
	"malformed messages leave the session usable": {
		answers("ERROR 08P01, Ready I", rawMessage('Q', "SELECT 1")),
		answers("ERROR 08P01, Ready I", rawMessage('P', "\x00SELECT 1\x00\x7f\xff"), runUnnamed, syncMessage),
		answers("ERROR 08P01, Ready I", rawMessage('D', "X\x00"), syncMessage),
		answers("ERROR 08P01, Ready I", rawMessage('E', ""), syncMessage),
		answers("Ready I", &pgproto3.CopyData{Data: []byte("1")}, &pgproto3.CopyDone{}, syncMessage),
	},
	"an unknown message ends the session": {answers("FATAL 08P01, closed", rawMessage('?', ""))},
	"Terminate ends the session":          {answers("closed", &pgproto3.Terminate{})},
}

func converse(t *testing.T, connString string, exchanges ...exchange) {
	t.Helper()
	client := loginRaw(t, connString)
	for _, e := range exchanges {
		client.send(e.send...)
		client.expect(e.want)
	}
}

func converseAll(t *testing.T, connString string) {
	for name, exchanges := range conversations {
		t.Run(name, func(t *testing.T) { converse(t, connString, exchanges...) })
	}
}

func TestWireConversations(t *testing.T) {
	t.Run("PostgreSQL", func(t *testing.T) { converseAll(t, testpeer.SharedPostgres(t).NewDatabase(t).URL()) })
	t.Run("Headgate", func(t *testing.T) { converseAll(t, adminURL(harness.StartGateway(t))) })
}

func adminURL(gateway *harness.Gateway) string {
	return gateway.URL(harness.Admin, harness.AdminPassword)
}

func TestWireRefusals(t *testing.T) {
	url := adminURL(harness.StartGateway(t))
	converse(t, url,
		answers("ERROR 0A000, Ready I", rawMessage('F', "\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00")),
		answers("ERROR 0A000, Ready I", parseMessage("", "SELECT $1", 600), syncMessage),
		answers("ParseComplete, ERROR 22023, Ready I",
			parseMessage("", "SELECT 1"), &pgproto3.Bind{ResultFormatCodes: []int16{2}}, syncMessage),
		answers("FATAL 08P01, closed", rawBytes("Q\x00\x00\x00\x03")))
	converse(t, url, answers("FATAL 54000, closed", rawBytes("Q\x7f\xff\xff\xff")))
	converse(t, url, answers("FATAL 54000, closed", rawMessage('Q', string(make([]byte, 64<<20+1)))))
}

func TestWireChangedResultTypeIsRefused(t *testing.T) {
	converse(t, adminURL(harness.StartGateway(t)),
		answers("CREATE TABLE, Ready I", queryMessage("CREATE TABLE t (a int)")),
		answers("ParseComplete, Ready I", parseMessage("s", "TABLE t"), syncMessage),
		answers("DROP TABLE, CREATE TABLE, Ready I", queryMessage("DROP TABLE t; CREATE TABLE t (a text)")),
		answers("BindComplete, ERROR 0A000, Ready I", bindMessage("", "s"), runUnnamed, syncMessage))
}
