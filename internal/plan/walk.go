package plan

// Operands returns the places of an expression's direct operands, so that a caller can read or
// replace them. It does not enter a subquery's Query.
func Operands(expr Expr) []*Expr {
	var places places
	switch e := expr.(type) {
	case *Cast:
		places.add(&e.Arg)
	case *Call:
		places.addAll(e.Args)
	case *Case:
		for i := range e.Whens {
			places.add(&e.Whens[i].Condition, &e.Whens[i].Result)
		}
		places.add(&e.Else)
	case *Let:
		places.add(&e.Value, &e.Body)
	case *Aggregate:
		places.addAll(e.Args)
		places.add(&e.Filter)
		places.addKeys(e.OrderBy)
		if e.Over != nil {
			places.addAll(e.Over.PartitionBy)
			places.addKeys(e.Over.OrderBy)
			if frame := e.Over.Frame; frame != nil {
				places.add(&frame.Start.Offset, &frame.End.Offset)
			}
		}
	case *Subquery:
		places.addAll(e.Left)
	}
	return places
}

// Clauses returns the places of the expressions that a relation itself holds.
func Clauses(relation Relation) []*Expr {
	var places places
	switch r := relation.(type) {
	case *Select:
		places.add(&r.Where, &r.Having, &r.Limit, &r.Offset)
		places.addAll(r.GroupBy)
		places.addAll(r.DistinctOn)
		places.addKeys(r.OrderBy)
		for i := range r.Outputs {
			places.add(&r.Outputs[i].Expr)
		}
	case *Join:
		places.add(&r.On)
	case *Values:
		for _, row := range r.Rows {
			places.addAll(row)
		}
	case *TableFunction:
		places.addAll(r.Args)
	}
	return places
}

// Inputs returns the relations that a relation reads directly. A CTE's query is an input of its With.
func Inputs(relation Relation) []Relation {
	switch r := relation.(type) {
	case *Select:
		if r.From != nil {
			return []Relation{r.From}
		}
	case *Join:
		return []Relation{r.Left, r.Right}
	case *SetOp:
		return []Relation{r.Left, r.Right}
	case *With:
		var inputs []Relation
		for _, cte := range r.CTEs {
			inputs = append(inputs, cte.Query)
		}
		return append(inputs, r.Body)
	}
	return nil
}

// WalkExpr calls visit on an expression and, while visit returns true, on its operands.
// It does not enter a subquery's Query.
func WalkExpr(expr Expr, visit func(Expr) bool) {
	if expr == nil || !visit(expr) {
		return
	}
	for _, operand := range Operands(expr) {
		WalkExpr(*operand, visit)
	}
}

// Walk calls visit on a relation and on all below it, those of subqueries included, parents first.
func Walk(relation Relation, visit func(Relation)) {
	visit(relation)
	for _, input := range Inputs(relation) {
		Walk(input, visit)
	}
	// ORDER BY and GROUP BY share an expression with the output that they name.
	seen := map[*Subquery]bool{}
	for _, clause := range Clauses(relation) {
		WalkExpr(*clause, func(expr Expr) bool {
			if subquery, ok := expr.(*Subquery); ok && !seen[subquery] {
				seen[subquery] = true
				Walk(subquery.Query, visit)
			}
			return true
		})
	}
}

// Scans returns every scan in a tree.
func Scans(root Relation) []*Scan {
	var scans []*Scan
	Walk(root, func(relation Relation) {
		if scan, ok := relation.(*Scan); ok {
			scans = append(scans, scan)
		}
	})
	return scans
}

type places []*Expr

func (p *places) add(candidates ...*Expr) {
	for _, place := range candidates {
		if *place != nil {
			*p = append(*p, place)
		}
	}
}

func (p *places) addAll(exprs []Expr) {
	for i := range exprs {
		p.add(&exprs[i])
	}
}

func (p *places) addKeys(keys []SortKey) {
	for i := range keys {
		p.add(&keys[i].Expr)
	}
}
