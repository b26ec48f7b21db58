package parser

import (
	"slices"
	"strings"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

var (
	supportedVerbs = strings.Fields(`select values table with insert update delete merge begin start commit
		rollback abort set reset deallocate truncate create alter drop comment grant revoke reassign validate
		describe show explain`)

	// otherVerbs start statements of PostgreSQL or of other lakehouse dialects.
	otherVerbs = strings.Fields(`analyse analyze call checkpoint close cluster copy declare discard do execute
		fetch import listen load lock move notify optimize prepare refresh register reindex release restore
		savepoint security sync undrop unlisten use vacuum verify`)

	// objectWords follow a verb in the name of a statement.
	objectWords = strings.Fields(`or replace refresh access method aggregate cast catalog collation connection
		constraint constraints conversion data wrapper database default privileges domain event trigger extension
		external foreign function global group index label language large object local mask materialized operator
		owned policy procedural procedure publication recursive role routine rule schedule schema secret sequence
		server statistics stream streaming subscription system table tablespace temp temporary text search
		transform trusted type unique unlogged user view workspace`)
)

// remedies are hints for unsupported features, by a word in the feature's name. The first match wins.
var remedies = []struct{ word, hint string }{
	{"TEMP", "Create an ordinary table, and DROP it afterwards."},
	{"TEMPORARY", "Create an ordinary table, and DROP it afterwards."},
	{"STREAMING", "Load with CREATE TABLE ... AS, and follow changes with MERGE."},
	{"STREAM", "Load with CREATE TABLE ... AS, and follow changes with MERGE."},
	{"SYNC", "Load each table with CREATE TABLE ... AS or MERGE."},
	{"SCHEDULE", "Run the statement from an outside scheduler."},
	{"VERIFY", "Compare the tables with EXCEPT ALL."},
	{"DATABASE", "A database is a catalog here: write CATALOG."},
	{"DATABASES", "A database is a catalog here: write CATALOGS."},
	{"OWNED", "Use REASSIGN OWNED. DROP ROLE removes a role's grants with it."},
	{"PRIVILEGES", "A grant on a schema or catalog also covers the tables made later."},
	{"NOLOGIN", "PASSWORD NULL keeps a user from logging in."},
	{"LOGIN", "CREATE USER, and GRANT the role to that user."},
	{"SERVER", "Use CREATE CONNECTION and CREATE FOREIGN CATALOG."},
	{"COPY", "Load with INSERT or CREATE TABLE ... AS, and read with SELECT."},
	{"PREPARE", "Prepare statements through your driver, which uses the extended protocol."},
	{"EXECUTE", "Prepare statements through your driver, which uses the extended protocol."},
	{"DECLARE", "Set a fetch size in your driver to read a result in parts."},
	{"SAVEPOINT", "ROLLBACK the whole transaction and run it again."},
	{"SERIALIZABLE", "Use REPEATABLE READ."},
	{"CHAIN", "Start the next transaction with BEGIN."},
	{"INTO", "Use CREATE TABLE ... AS SELECT."},
	{"EVOLUTION", "Use CREATE OR REPLACE TABLE ... AS to change a table's columns."},
	{"GRANTS", "Query system.grants."},
	{"COLUMNS", "Use DESCRIBE."},
	{"OPTION", "Have the owner or an administrator make each grant."},
	{"SUPERUSER", "GRANT the privileges that the user needs."},
}

// unsupported fails with 0A000 for a feature, whose name must hold none of the user's own text.
func (c *cursor) unsupported(feature string, offset int32) {
	err := sqlerr.Unsupported("%s", feature).At(offset)
	words := strings.Fields(feature)
	for _, remedy := range remedies {
		if slices.Contains(words, remedy.word) {
			err = err.WithHint("%s", remedy.hint)
			break
		}
	}
	c.fail(err)
}

// refuse fails if one of the phrases is next.
func (c *cursor) refuse(phrases ...string) {
	for _, phrase := range phrases {
		if c.at(phrase) {
			c.unsupported(c.title()+" ... "+strings.ToUpper(phrase), c.peek().start)
		}
	}
}

// refuseClause fails for whatever is next, named by its keywords.
func (c *cursor) refuseClause() {
	var words []string
	for i := 0; i < 3 && c.ahead(i).isKeyword() && c.ahead(i).start < c.quotableBefore; i++ {
		words = append(words, strings.ToUpper(c.ahead(i).word))
	}
	if len(words) == 0 {
		c.unsupported("this form of "+c.title(), c.peek().start)
		return
	}
	c.unsupported(c.title()+" ... "+strings.Join(words, " "), c.peek().start)
}

// title names the statement by its first words, as in CREATE MATERIALIZED VIEW.
func (c *cursor) title() string {
	words := []string{c.tokens[0].word}
	for _, t := range c.tokens[1:min(len(c.tokens), 6)] {
		if !slices.Contains(objectWords, t.word) {
			break
		}
		words = append(words, t.word)
		if slices.Contains([]string{"table", "view", "schema", "user", "role", "secret", "connection", "catalog"}, t.word) {
			break // what follows is the object's name
		}
	}
	return strings.ToUpper(strings.Join(words, " "))
}

func (c *cursor) unknownStatement() {
	if slices.Contains(otherVerbs, c.peek().word) {
		c.unsupported(c.title(), c.peek().start)
	}
	c.noteExpected(c.next, supportedVerbs...)
	c.form = "a statement such as SELECT, CREATE, MERGE or SHOW"
	c.unexpected()
}

// unknownObject fails where CREATE, ALTER or DROP is not followed by a kind of object that we have.
func (c *cursor) unknownObject() {
	if slices.Contains(objectWords, c.peek().word) {
		c.unsupported(c.title(), c.tokens[0].start)
	}
	c.form = c.title() + " and then TABLE, SCHEMA, CATALOG, FOREIGN CATALOG, CONNECTION, SECRET, USER or ROLE"
	c.unexpected()
}

// laterSyntax is what other lakehouse dialects add to queries. PostgreSQL's grammar rejects all of it.
var laterSyntax = []struct{ phrase, feature string }{
	{"version as of", "time travel (VERSION AS OF)"},
	{"timestamp as of", "time travel (TIMESTAMP AS OF)"},
	{"system_time as of", "time travel (SYSTEM_TIME AS OF)"},
	{"with schema evolution", "MERGE WITH SCHEMA EVOLUTION"},
	{"insert overwrite", "INSERT OVERWRITE"},
}

// refuseLaterSyntax explains a syntax error by such a feature, if the statement uses one.
func (c *cursor) refuseLaterSyntax() {
	for i, t := range c.tokens {
		rest := c.tokens[i:]
		for _, syntax := range laterSyntax {
			if matches(rest, syntax.phrase) {
				c.unsupported(syntax.feature, t.start)
			}
		}
		if matches(rest, "from stream") && len(rest) > 3 && rest[2].isName() && (rest[3].word == "." || rest[3].word == "(") {
			c.unsupported("FROM STREAM", t.start)
		}
	}
}
