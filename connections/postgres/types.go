package postgres

import (
	"context"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/headgatedb/headgate/connections"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// conversion says what the server must do to a value before the gateway can take it as its own type.
type conversion uint8

const (
	asIs conversion = iota
	// viaOutput takes the text of the type's output function, which a cast to text does not always give.
	viaOutput
	viaNumeric
	// narrowed is a plain numeric that numeric_as presents as a decimal.
	narrowed
)

const (
	moneyOID       = 790
	moneyPrecision = 19
	modifierHeader = 4
)

// sourceType is a type of the server beside the gateway's type for it.
type sourceType struct {
	gateway    sqltype.Type
	conversion conversion
	// members holds an array's element type or a composite's field types.
	members []*sourceType
	// commaDelimited says that an array's text separates its elements as text[] does.
	commaDelimited bool
}

var plainKinds = map[uint32]sqltype.Kind{
	pgtype.BoolOID: sqltype.Bool, pgtype.Int2OID: sqltype.Int2, pgtype.Int4OID: sqltype.Int4, pgtype.Int8OID: sqltype.Int8,
	pgtype.OIDOID: sqltype.OID, pgtype.Float4OID: sqltype.Float4, pgtype.Float8OID: sqltype.Float8,
	pgtype.TextOID: sqltype.Text, pgtype.VarcharOID: sqltype.Varchar, pgtype.BPCharOID: sqltype.Char, pgtype.NameOID: sqltype.Name,
	pgtype.ByteaOID: sqltype.Bytea, pgtype.UUIDOID: sqltype.UUID, pgtype.JSONOID: sqltype.JSON, pgtype.JSONBOID: sqltype.JSONB,
	pgtype.DateOID: sqltype.Date, pgtype.TimeOID: sqltype.Time, pgtype.TimestampOID: sqltype.Timestamp,
	pgtype.TimestamptzOID: sqltype.TimestampTZ,
}

func outputText() *sourceType {
	return &sourceType{gateway: sqltype.Of(sqltype.Text), conversion: viaOutput}
}

func (s *source) resolveType(ctx context.Context, oid uint32, modifier int32) (*sourceType, error) {
	if kind, plain := plainKinds[oid]; plain {
		return &sourceType{gateway: withModifier(kind, modifier)}, nil
	}
	switch oid {
	case pgtype.NumericOID:
		return numericType(modifier, s.config.PlainNumeric), nil
	case pgtype.IntervalOID:
		return &sourceType{gateway: sqltype.Of(sqltype.Interval), conversion: viaOutput}, nil
	case moneyOID:
		row, err := s.lead.queryRow(ctx, "SELECT scale(0::money::numeric)")
		return &sourceType{gateway: sqltype.Decimal(moneyPrecision, int(row.number("scale"))), conversion: viaNumeric}, err
	}
	return s.lookUpType(ctx, oid, modifier)
}

func withModifier(kind sqltype.Kind, modifier int32) sqltype.Type {
	t := sqltype.Of(kind)
	switch {
	case modifier < 0:
	case t.IsString():
		t.Length = int(modifier - modifierHeader)
	default:
		t.Fraction = new(int(modifier))
	}
	return t
}

func numericType(modifier int32, plain sqltype.Type) *sourceType {
	switch {
	case modifier >= modifierHeader:
		packed := int(modifier - modifierHeader)
		precision, scale := packed>>16, (packed&0x7ff^0x400)-0x400
		// A scale below zero or above the precision stands for zeros that the precision does not count.
		return &sourceType{gateway: sqltype.Decimal(max(precision-min(scale, 0), scale), max(scale, 0))}
	case plain.Kind == sqltype.Text:
		return outputText()
	case plain.IsDecimal():
		return &sourceType{gateway: plain, conversion: narrowed}
	}
	return &sourceType{gateway: plain}
}

const typeQuery = `
	SELECT t.typtype, t.typbasetype, t.typtypmod, t.typrelid, e.oid AS element, e.typdelim
	FROM pg_type t LEFT JOIN pg_type e ON e.oid = t.typelem AND e.typarray = t.oid
	WHERE t.oid = $1`

func (s *source) lookUpType(ctx context.Context, oid uint32, modifier int32) (*sourceType, error) {
	rows, err := s.lead.query(ctx, typeQuery, strconv.FormatUint(uint64(oid), 10))
	if err != nil || len(rows) == 0 {
		return outputText(), err
	}
	switch row := rows[0]; {
	case row["typtype"] == "d":
		return s.resolveType(ctx, uint32(row.number("typbasetype")), int32(row.number("typtypmod")))
	case row["typtype"] == "c":
		return s.compositeType(ctx, row["typrelid"])
	case row["element"] != "":
		element, err := s.resolveType(ctx, uint32(row.number("element")), modifier)
		if err != nil {
			return nil, err
		}
		if element.gateway.Kind == sqltype.Array {
			element = outputText()
		}
		return &sourceType{gateway: sqltype.ArrayOf(element.gateway), members: []*sourceType{element}, commaDelimited: row["typdelim"] == ","}, nil
	}
	return outputText(), nil
}

func (s *source) compositeType(ctx context.Context, relationOID string) (*sourceType, error) {
	rows, err := s.lead.query(ctx, `SELECT attname, atttypid, atttypmod FROM pg_attribute
		WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped ORDER BY attnum`, relationOID)
	if err != nil || len(rows) == 0 {
		return outputText(), err
	}
	composite := &sourceType{gateway: sqltype.Of(sqltype.Struct)}
	for _, row := range rows {
		member, err := s.resolveType(ctx, uint32(row.number("atttypid")), int32(row.number("atttypmod")))
		if err != nil {
			return nil, err
		}
		composite.members = append(composite.members, member)
		composite.gateway.Fields = append(composite.gateway.Fields, sqltype.Field{Name: row["attname"], Type: member.gateway})
	}
	return composite, nil
}

// holds reports whether t or a type within it is of a kind.
func (t *sourceType) holds(kind sqltype.Kind) bool {
	return t.gateway.Kind == kind || slices.ContainsFunc(t.members, func(member *sourceType) bool { return member.holds(kind) })
}

// mayMisfit reports whether a column of a type can hold a value that the gateway's type cannot.
func (s *source) mayMisfit(t sqltype.Type) bool {
	switch t.Kind {
	case sqltype.Date, sqltype.Time, sqltype.Timestamp, sqltype.TimestampTZ, sqltype.Interval, sqltype.Array, sqltype.Struct:
		return true
	}
	return t.IsDecimal() || s.hasUncheckedText(t)
}

// hasUncheckedText reports whether the server stores a type's text without checking its encoding.
func (s *source) hasUncheckedText(t sqltype.Type) bool {
	return s.encoding == "SQL_ASCII" && t.IsString()
}

// mayReplace reports whether on_unrepresentable can change a value of a type.
func (s *source) mayReplace(t *sourceType) bool {
	switch s.config.OnUnrepresentable {
	case connections.Refuse:
		return false
	case connections.Clamp:
		if t.gateway.IsString() || t.gateway.Kind == sqltype.Numeric {
			return t.conversion == narrowed
		}
	}
	return t.conversion != viaNumeric && s.mayMisfit(t.gateway)
}
