package wire

import (
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
)

// queryError is an error together with the text that its position refers to.
type queryError struct {
	error
	sql string
}

func (e *queryError) Unwrap() error { return e.error }

func inQuery(sql string, err error) error {
	if err == nil {
		return nil
	}
	return &queryError{error: err, sql: sql}
}

func errorResponse(severity string, err *sqlerr.Error, sql string) *pgproto3.ErrorResponse {
	response := &pgproto3.ErrorResponse{
		Severity:            severity,
		SeverityUnlocalized: severity,
		Code:                err.Code,
		Message:             fieldText(err.Message),
		Detail:              fieldText(err.Detail),
		Hint:                fieldText(err.Hint),
	}
	if sql != "" && err.Position > 0 && err.Position <= len(sql)+1 {
		response.Position = int32(utf8.RuneCountInString(sql[:err.Position-1]) + 1)
	}
	return response
}

func noticeResponse(notice sqlerr.Notice) *pgproto3.NoticeResponse {
	return &pgproto3.NoticeResponse{
		Severity:            notice.Severity,
		SeverityUnlocalized: notice.Severity,
		Code:                notice.Code,
		Message:             fieldText(notice.Message),
		Hint:                fieldText(notice.Hint),
	}
}

// fieldText makes text that quotes a source's data safe to send: a zero byte would end the field.
func fieldText(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", `\x00`), string(utf8.RuneError))
}

func rowDescription(columns []sqltype.Field, formats formatCodes) *pgproto3.RowDescription {
	fields := make([]pgproto3.FieldDescription, len(columns))
	for i, column := range columns {
		fields[i] = pgproto3.FieldDescription{
			Name:         []byte(fieldText(column.Name)),
			DataTypeOID:  column.Type.OID(),
			DataTypeSize: column.Type.Size(),
			TypeModifier: column.Type.Modifier(),
			Format:       formats.of(i),
		}
	}
	return &pgproto3.RowDescription{Fields: fields}
}
