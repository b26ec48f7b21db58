package plan

// Reads is what push-down learnt about a tree, beyond what it wrote into the scans.
type Reads struct {
	// Root is the tree for the engine.
	Root Relation
	// Direct says that Root is a single scan whose Reads are the result, so no engine is needed.
	Direct *Scan
	// Preludes run first, in order.
	Preludes []Prelude
	// Pending holds conditions that stay in the tree, and that a scan may also use once the
	// preludes have given their constants a value.
	Pending map[*Scan][]Expr
}

// Prelude computes a constant of the tree, such as the high-water mark of an incremental load.
type Prelude struct {
	// Query yields one row of one column.
	Query  *Reads
	Result *Const
}

// Volatile reports whether a call may give another answer each time.
func (c *Call) Volatile() bool {
	return c.Func == "random" || c.Func == "gen_random_uuid" || c.Func == "pg_sleep"
}
