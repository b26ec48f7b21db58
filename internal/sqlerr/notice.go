package sqlerr

import (
	"fmt"

	"github.com/jackc/pgerrcode"
)

// Notice is a message that does not stop the statement.
type Notice struct {
	Severity string
	Code     string
	Message  string
	Hint     string
}

// Noticef returns a NOTICE.
func Noticef(format string, args ...any) Notice {
	return Notice{Severity: "NOTICE", Code: pgerrcode.SuccessfulCompletion, Message: fmt.Sprintf(format, args...)}
}

// Warningf returns a WARNING.
func Warningf(code, format string, args ...any) Notice {
	return Notice{Severity: "WARNING", Code: code, Message: fmt.Sprintf(format, args...)}
}

// WithHint returns n with its HINT set.
func (n Notice) WithHint(format string, args ...any) Notice {
	n.Hint = fmt.Sprintf(format, args...)
	return n
}
