package parser

import (
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/ast"
)

// utility reads the statements about transactions and settings, DEALLOCATE and TRUNCATE.
func (c *cursor) utility() ast.Node {
	switch node := c.parseRest(nil).GetNode().(type) {
	case *pg.Node_TransactionStmt:
		return c.transaction(node.TransactionStmt)
	case *pg.Node_VariableSetStmt:
		return c.set(node.VariableSetStmt)
	case *pg.Node_VariableShowStmt:
		return &ast.Show{Name: strings.ToLower(node.VariableShowStmt.Name)}
	case *pg.Node_DeallocateStmt:
		return &ast.Deallocate{Name: node.DeallocateStmt.Name}
	case *pg.Node_TruncateStmt:
		return truncate(node.TruncateStmt)
	}
	c.refuseStatement(c.title())
	return nil
}

func (c *cursor) refuseStatement(feature string) { c.unsupported(feature, c.tokens[0].start) }

func (c *cursor) transaction(statement *pg.TransactionStmt) ast.Node {
	if statement.Chain {
		c.refuseStatement(c.title() + " AND CHAIN")
	}
	switch statement.Kind {
	case pg.TransactionStmtKind_TRANS_STMT_BEGIN:
		return c.begin("BEGIN", statement.Options)
	case pg.TransactionStmtKind_TRANS_STMT_START:
		return c.begin("START TRANSACTION", statement.Options)
	case pg.TransactionStmtKind_TRANS_STMT_COMMIT:
		return &ast.Commit{}
	case pg.TransactionStmtKind_TRANS_STMT_ROLLBACK:
		return &ast.Rollback{}
	case pg.TransactionStmtKind_TRANS_STMT_ROLLBACK_TO:
		c.refuseStatement("ROLLBACK TO SAVEPOINT")
	default:
		c.refuseStatement(c.title() + " PREPARED")
	}
	return nil
}

func (c *cursor) begin(tag string, modes []*pg.Node) ast.Node {
	begin := &ast.Begin{Tag: tag}
	for _, mode := range modes {
		// A transaction sees one snapshot, which satisfies the lower isolation levels.
		// DEFERRABLE matters only to SERIALIZABLE.
		if name, value := c.transactionMode(mode); name == "transaction_read_only" {
			begin.Mode = &ast.Set{Name: name, Values: []string{value}, Local: true}
		}
	}
	return begin
}

// transactionMode returns a mode such as READ ONLY as the setting that it stands for.
func (c *cursor) transactionMode(node *pg.Node) (name, value string) {
	mode := node.GetDefElem()
	constant := mode.GetArg().GetAConst()
	switch level := constant.GetSval().GetSval(); {
	case level == "serializable":
		c.unsupported("ISOLATION LEVEL SERIALIZABLE", mode.Location)
		return "", ""
	case level != "":
		return mode.Defname, level
	case constant.GetIval().GetIval() != 0:
		return mode.Defname, "on"
	}
	return mode.Defname, "off"
}

func (c *cursor) set(statement *pg.VariableSetStmt) ast.Node {
	set := &ast.Set{Name: strings.ToLower(statement.Name), Local: statement.IsLocal}
	if set.Name == "role" || set.Name == "session_authorization" {
		c.refuseStatement("changing the session's role")
	}
	switch statement.Kind {
	case pg.VariableSetKind_VAR_RESET, pg.VariableSetKind_VAR_RESET_ALL:
		set.Reset = true
	case pg.VariableSetKind_VAR_SET_CURRENT:
		c.refuseStatement("SET ... FROM CURRENT")
	case pg.VariableSetKind_VAR_SET_MULTI:
		return c.setTransaction(statement)
	default:
		for _, argument := range statement.Args {
			set.Values = append(set.Values, c.settingValue(argument))
		}
	}
	return set
}

func (c *cursor) settingValue(node *pg.Node) string {
	switch value := node.GetAConst().GetVal().(type) {
	case *pg.A_Const_Sval:
		return value.Sval.Sval
	case *pg.A_Const_Ival:
		return strconv.Itoa(int(value.Ival.Ival))
	case *pg.A_Const_Fval:
		return value.Fval.Fval
	}
	c.refuseStatement("SET to anything but a word, a string or a number")
	return ""
}

// setTransaction reduces SET TRANSACTION and SET SESSION CHARACTERISTICS to the setting that they change.
func (c *cursor) setTransaction(statement *pg.VariableSetStmt) ast.Node {
	if statement.Name == "TRANSACTION SNAPSHOT" {
		c.refuseStatement("SET TRANSACTION SNAPSHOT")
		return nil
	}
	if len(statement.Args) > 1 {
		c.refuseStatement("SET " + statement.Name + " with more than one mode")
	}
	name, value := c.transactionMode(statement.Args[0])
	if statement.Name == "TRANSACTION" {
		return &ast.Set{Name: name, Values: []string{value}, Local: true}
	}
	return &ast.Set{Name: "default_" + name, Values: []string{value}, Local: statement.IsLocal}
}
