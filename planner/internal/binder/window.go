package binder

import (
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// The bits of the parser's frame options.
const frameGiven = 0x1

var (
	frameModes  = map[int32]string{0x2: "RANGE", 0x4: "ROWS", 0x8: "GROUPS"}
	frameStarts = map[int32]string{0x20: "UNBOUNDED PRECEDING", 0x200: "CURRENT ROW", 0x800: "PRECEDING", 0x2000: "FOLLOWING"}
	frameEnds   = map[int32]string{0x100: "UNBOUNDED FOLLOWING", 0x400: "CURRENT ROW", 0x1000: "PRECEDING", 0x4000: "FOLLOWING"}
	exclusions  = map[int32]string{0x8000: "CURRENT ROW", 0x10000: "GROUP", 0x20000: "TIES"}
)

func frameKeyword(keywords map[int32]string, options int32) string {
	for bit, keyword := range keywords {
		if options&bit != 0 {
			return keyword
		}
	}
	return ""
}

func (b *Binder) namedWindows(nodes []*pg.Node, p place) error {
	for _, node := range nodes {
		definition := node.GetWindowDef()
		if p.level.windows[definition.Name] != nil {
			return errorAt(definition.Location, pgerrcode.WindowingError, `window "%s" is already defined`, definition.Name)
		}
		window, err := b.window(definition, p)
		if err != nil {
			return positioned(err, definition.Location)
		}
		p.level.windows[definition.Name] = window
	}
	return nil
}

func (b *Binder) over(definition *pg.WindowDef, p place) (*plan.Window, error) {
	if definition.Name != "" {
		return p.level.namedWindow(definition.Name)
	}
	return b.window(definition, p)
}

func (level *queryLevel) namedWindow(name string) (*plan.Window, error) {
	if window := level.windows[name]; window != nil {
		return window, nil
	}
	return nil, sqlerr.New(pgerrcode.UndefinedObject, `window "%s" does not exist`, name)
}

func (b *Binder) window(definition *pg.WindowDef, p place) (_ *plan.Window, err error) {
	p.clause, p.windows, p.sets = "window definitions", false, false
	bind := func(node *pg.Node) (plan.Expr, error) { return b.bindTyped(node, p) }
	window := &plan.Window{}
	if window.PartitionBy, err = mapAll(definition.PartitionClause, bind); err != nil {
		return nil, err
	}
	for _, key := range window.PartitionBy {
		if err := checkEquality(key.Type()); err != nil {
			return nil, err
		}
	}
	if window.OrderBy, err = sortKeys(definition.OrderClause, bind); err != nil {
		return nil, err
	}
	if definition.Refname != "" {
		if err := p.level.inherit(window, definition.Refname); err != nil {
			return nil, err
		}
	}
	if definition.FrameOptions&frameGiven != 0 {
		window.Frame, err = b.frame(definition, window.OrderBy, p.scope)
	}
	return window, err
}

func (level *queryLevel) inherit(window *plan.Window, name string) error {
	base, err := level.namedWindow(name)
	switch {
	case err != nil:
		return err
	case len(window.PartitionBy) > 0:
		return sqlerr.New(pgerrcode.WindowingError, `cannot override PARTITION BY clause of window "%s"`, name)
	case len(window.OrderBy) > 0 && len(base.OrderBy) > 0:
		return sqlerr.New(pgerrcode.WindowingError, `cannot override ORDER BY clause of window "%s"`, name)
	case base.Frame != nil:
		return sqlerr.New(pgerrcode.WindowingError, `cannot copy window "%s" because it has a frame clause`, name)
	}
	window.PartitionBy, window.OrderBy = base.PartitionBy, append(window.OrderBy, base.OrderBy...)
	return nil
}

func (b *Binder) frame(definition *pg.WindowDef, order []plan.SortKey, s *scope) (_ *plan.Frame, err error) {
	options := definition.FrameOptions
	frame := &plan.Frame{
		Mode:    frameKeyword(frameModes, options),
		Start:   plan.FrameBound{Kind: frameKeyword(frameStarts, options)},
		End:     plan.FrameBound{Kind: frameKeyword(frameEnds, options)},
		Exclude: frameKeyword(exclusions, options),
	}
	if frame.Mode == "GROUPS" && len(order) == 0 {
		return nil, sqlerr.New(pgerrcode.WindowingError, "GROUPS mode requires an ORDER BY clause")
	}
	if frame.Start.Offset, err = b.frameOffset(definition.StartOffset, frame.Mode, order, s); err != nil {
		return nil, err
	}
	frame.End.Offset, err = b.frameOffset(definition.EndOffset, frame.Mode, order, s)
	return frame, err
}

func (b *Binder) frameOffset(node *pg.Node, mode string, order []plan.SortKey, s *scope) (plan.Expr, error) {
	if node == nil {
		return nil, nil
	}
	offset, err := b.expr(node, s, "window "+mode)
	if err != nil {
		return nil, err
	}
	if mode == "RANGE" {
		offset, err = b.rangeOffset(offset, order)
	} else {
		offset, err = b.argument(offset, sqltype.Int8, mode)
	}
	if err != nil {
		return nil, err
	}
	c, ok := offset.(*plan.Const)
	switch {
	case !ok:
		return nil, sqlerr.Unsupported("a computed frame offset").WithHint("Write it as a constant.")
	case c.Value == nil && !b.env.Describing:
		return nil, sqlerr.New(pgerrcode.NullValueNotAllowedDataException, "frame offset must not be null")
	case c.Value != nil && strings.Contains(sqltype.FormatText(c.Of, c.Value, b.env.Zone), "-"):
		return nil, sqlerr.New(pgerrcode.InvalidPrecedingOrFollowingSize, "frame offset must not be negative")
	}
	return offset, nil
}

func (b *Binder) rangeOffset(offset plan.Expr, order []plan.SortKey) (plan.Expr, error) {
	if len(order) != 1 {
		return nil, sqlerr.New(pgerrcode.WindowingError, "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column")
	}
	key, want := order[0].Expr.Type(), sqltype.Type{}
	switch {
	case key.IsInteger():
		want = sqltype.Of(sqltype.Int8)
	case key.IsDecimal():
		want = plainNumeric
	case key.Kind == sqltype.Date, key.Kind == sqltype.Timestamp, key.Kind == sqltype.TimestampTZ && b.env.Zone.String() == "UTC":
		want = sqltype.Of(sqltype.Interval)
	}
	refusal := sqlerr.Unsupported("RANGE with an offset of type %s over a column of type %s", typeLabel(offset.Type()), typeLabel(key))
	if isUnknown(want) || !isImplicit(offset.Type(), want) {
		return nil, refusal
	}
	offset, err := b.coerce(offset, want)
	if c, ok := offset.(*plan.Const); ok && key.IsDecimal() {
		if c = b.narrow(c, key); c == nil {
			return nil, refusal
		}
		return c, nil
	}
	return offset, err
}
