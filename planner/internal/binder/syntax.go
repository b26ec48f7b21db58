package binder

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// stringsOf returns the text of a list of String nodes.
func stringsOf(nodes []*pg.Node) []string {
	texts := make([]string, len(nodes))
	for i, node := range nodes {
		texts[i] = node.GetString_().GetSval()
	}
	return texts
}

// builtinName returns the name of a function, operator or type without the schema pg_catalog.
func builtinName(nodes []*pg.Node) string {
	parts := stringsOf(nodes)
	if len(parts) == 2 && parts[0] == "pg_catalog" {
		return parts[1]
	}
	return strings.Join(parts, ".")
}

// contentOf returns the message that a node wraps, or nil.
func contentOf(node *pg.Node) protoreflect.Message {
	message := node.ProtoReflect()
	field := message.WhichOneof(message.Descriptor().Oneofs().Get(0))
	if field == nil {
		return nil
	}
	return message.Get(field).Message()
}

// locationOf returns where an expression starts.
func locationOf(node *pg.Node) int32 {
	for {
		left := node.GetAExpr().GetLexpr()
		if cast := node.GetTypeCast(); cast.GetLocation() > 0 {
			left = cast.Arg
		}
		if left == nil {
			break
		}
		node = left
	}
	if content := contentOf(node); content != nil {
		if field := content.Descriptor().Fields().ByName("location"); field != nil {
			return int32(content.Get(field).Int())
		}
	}
	return nowhere
}

// featureNames words the kinds of node that users are likely to try.
var featureNames = map[protoreflect.Name]string{
	"GroupingSet":      "GROUPING SETS, ROLLUP or CUBE",
	"GroupingFunc":     "GROUPING",
	"NamedArgExpr":     "a named argument",
	"RangeTableSample": "TABLESAMPLE",
	"CurrentOfExpr":    "WHERE CURRENT OF",
}

// featureOf names the syntax that a node stands for.
func featureOf(node *pg.Node) string {
	if content := contentOf(node); content != nil {
		name := content.Descriptor().Name()
		switch {
		case featureNames[name] != "":
			return featureNames[name]
		case strings.HasPrefix(string(name), "Json"):
			return "SQL/JSON syntax"
		case strings.HasPrefix(string(name), "Xml"), name == "RangeTableFunc":
			return "XML"
		}
	}
	return "this syntax"
}

const anonymousColumn = "?column?"

// outputName returns the name that PostgreSQL gives an output with no alias. A weak name, that of
// a type or of CASE, gives way to one from around it.
func outputName(node *pg.Node) (name string, strong bool) {
	switch n := node.GetNode().(type) {
	case *pg.Node_ColumnRef:
		return lastName(n.ColumnRef.Fields), true
	case *pg.Node_AIndirection:
		if name := lastName(n.AIndirection.Indirection); name != "" {
			return name, true
		}
		return outputName(n.AIndirection.Arg)
	case *pg.Node_FuncCall:
		return lastName(n.FuncCall.Funcname), true
	case *pg.Node_AExpr:
		if n.AExpr.Kind == pg.A_Expr_Kind_AEXPR_NULLIF {
			return "nullif", true
		}
	case *pg.Node_TypeCast:
		return strongNameOr(n.TypeCast.Arg, lastName(n.TypeCast.TypeName.Names))
	case *pg.Node_CaseExpr:
		return strongNameOr(n.CaseExpr.Defresult, "case")
	case *pg.Node_CollateClause:
		return outputName(n.CollateClause.Arg)
	case *pg.Node_SubLink:
		return subqueryName(n.SubLink)
	case *pg.Node_AArrayExpr:
		return "array", true
	case *pg.Node_RowExpr:
		return "row", true
	case *pg.Node_CoalesceExpr:
		return "coalesce", true
	case *pg.Node_MinMaxExpr:
		return extremeName(n.MinMaxExpr), true
	case *pg.Node_SqlvalueFunction:
		return keywordName(n.SqlvalueFunction), true
	}
	return anonymousColumn, false
}

func strongNameOr(node *pg.Node, weak string) (string, bool) {
	if name, strong := outputName(node); strong {
		return name, true
	}
	return weak, false
}

func subqueryName(link *pg.SubLink) (string, bool) {
	switch link.SubLinkType {
	case pg.SubLinkType_EXISTS_SUBLINK:
		return "exists", true
	case pg.SubLinkType_ARRAY_SUBLINK:
		return "array", true
	case pg.SubLinkType_EXPR_SUBLINK:
		stmt := link.Subselect.GetSelectStmt()
		for stmt.Larg != nil {
			stmt = stmt.Larg
		}
		if len(stmt.TargetList) == 0 {
			return "column1", true
		}
		return targetName(stmt.TargetList[0].GetResTarget()), true
	}
	return anonymousColumn, false
}

func targetName(target *pg.ResTarget) string {
	if target.Name != "" {
		return target.Name
	}
	name, _ := outputName(target.Val)
	return name
}

func extremeName(expr *pg.MinMaxExpr) string {
	return strings.ToLower(strings.TrimPrefix(expr.Op.String(), "IS_"))
}

// keywordName returns the keyword of a function that is written with no brackets, such as current_date.
func keywordName(function *pg.SQLValueFunction) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(function.Op.String(), "SVFOP_"), "_N"))
}

func lastName(nodes []*pg.Node) (name string) {
	for _, node := range nodes {
		if text := node.GetString_(); text != nil {
			name = text.Sval
		}
	}
	return name
}

func endsInStar(nodes []*pg.Node) bool {
	return len(nodes) > 0 && nodes[len(nodes)-1].GetAStar() != nil
}
