package parser

import (
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/ast"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

// query reads SELECT, INSERT, UPDATE, DELETE or MERGE.
func (c *cursor) query() ast.Node {
	stars := c.mergeStars()
	var result ast.Node
	switch node := c.parseRest(stars).GetNode().(type) {
	case *pg.Node_SelectStmt:
		result = &ast.Query{Select: node.SelectStmt}
	case *pg.Node_InsertStmt:
		result = &ast.Insert{Stmt: node.InsertStmt}
	case *pg.Node_UpdateStmt:
		result = &ast.Update{Stmt: node.UpdateStmt}
	case *pg.Node_DeleteStmt:
		result = &ast.Delete{Stmt: node.DeleteStmt}
	case *pg.Node_MergeStmt:
		merge := markStars(node.MergeStmt, stars)
		if len(merge.Star) == len(stars) {
			return merge
		}
	}
	if len(stars) > 0 {
		c.unsupported("MERGE inside another statement", stars[0].start)
	}
	return result
}

// mergeStars returns edits that turn the * of UPDATE SET * and INSERT * into something PostgreSQL accepts.
func (c *cursor) mergeStars() []edit {
	var edits []edit
	for i := c.next; i < len(c.tokens); i++ {
		star := c.tokens[i]
		if star.word != "*" || i+1 < len(c.tokens) && !slices.Contains([]string{"when", "returning", ")"}, c.tokens[i+1].word) {
			continue
		}
		switch {
		case i >= 3 && matches(c.tokens[i-3:], "then update set"):
			edits = append(edits, edit{star.start, star.end, " x=1 "})
		case i >= 2 && matches(c.tokens[i-2:], "then insert"):
			edits = append(edits, edit{star.start, star.end, " VALUES(1) "})
		}
	}
	return edits
}

// markStars finds the clauses that mergeStars edited, by the location of what it put there.
func markStars(statement *pg.MergeStmt, stars []edit) *ast.Merge {
	edited := make(map[int32]bool, len(stars))
	for _, star := range stars {
		edited[star.start] = true
	}
	merge := &ast.Merge{Stmt: statement, Star: map[int]bool{}}
	for i, node := range statement.MergeWhenClauses {
		clause := node.GetMergeWhenClause()
		if len(clause.TargetList) == 1 && edited[clause.TargetList[0].GetResTarget().GetLocation()] ||
			len(clause.Values) == 1 && edited[clause.Values[0].GetAConst().GetLocation()] {
			merge.Star[i] = true
			clause.TargetList, clause.Values = nil, nil
		}
	}
	return merge
}

func (c *cursor) explain() ast.Node {
	c.form = "EXPLAIN [ANALYZE] [VERBOSE] and then SELECT, INSERT, UPDATE, DELETE, MERGE or CREATE TABLE ... AS"
	c.expect("explain")
	explain := &ast.Explain{}
	if option := c.ahead(1); c.at("(") && (option.isName() && option.word != "values" || isAnalyze(option.word)) {
		c.expect("(")
		list(c, func() bool { return c.explainOption(explain) })
		c.expect(")")
	} else {
		explain.Analyze = c.accept("analyze") || c.accept("analyse")
		c.accept("verbose")
	}
	switch c.peek().word {
	case "select", "values", "table", "with", "(", "insert", "update", "delete", "merge":
		explain.Node = c.query()
	case "create":
		offset := c.peek().start
		explain.Node = c.create()
		if table, ok := explain.Node.(*ast.CreateTable); !ok || table.Query == nil {
			c.unsupported("EXPLAIN of a statement without a query", offset)
		}
	default:
		c.noteExpected(c.next, supportedVerbs...)
		c.unexpected()
	}
	return explain
}

func isAnalyze(word string) bool { return word == "analyze" || word == "analyse" }

// explainOptions are PostgreSQL's further options. A plan shows none of them, so they may only be off.
var explainOptions = strings.Fields("costs settings generic_plan buffers serialize wal timing summary memory")

// explainOption reads one option and returns whether it is on.
func (c *cursor) explainOption(explain *ast.Explain) bool {
	offset := c.peek().start
	name, value := c.label(), "true"
	if !c.at(",") && !c.at(")") {
		value = strings.ToLower(c.optionValue())
	}
	on := slices.Contains([]string{"true", "on", "1"}, value)
	switch {
	case name == "format":
		if value != "text" {
			c.unsupported("an EXPLAIN format other than TEXT", offset)
		}
	case !isAnalyze(name) && name != "verbose" && !slices.Contains(explainOptions, name):
		c.fail(sqlerr.New(pgerrcode.SyntaxError, "unrecognized EXPLAIN option").
			WithHint("The options are ANALYZE and VERBOSE.").At(offset))
	case !on && !slices.Contains([]string{"false", "off", "0"}, value):
		c.fail(sqlerr.New(pgerrcode.SyntaxError, "%s requires a Boolean value", name).
			WithHint("Write true or false.").At(offset))
	case isAnalyze(name):
		explain.Analyze = on
	case on && name != "verbose":
		c.unsupported("EXPLAIN ("+strings.ToUpper(name)+")", offset)
	}
	return on
}
