package sqlerr

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"testing"
)

func TestFromGivesEveryErrorACode(t *testing.T) {
	for code, err := range map[string]error{
		"42601": fmt.Errorf("parse: %w", New("42601", "bad")),
		"0A000": Unsupported("%s", "LISTEN"),
		"57014": fmt.Errorf("read: %w", context.Canceled),
		"53100": &os.PathError{Op: "write", Path: "f", Err: syscall.ENOSPC},
		"XX000": io.ErrUnexpectedEOF,
	} {
		if got := From(err); got.Code != code || !errors.Is(got, err) && !errors.Is(err, got) {
			t.Errorf("%v: got %#v, want %s with its cause", err, got, code)
		}
	}
}

func TestAdditionsLeaveTheOriginalAlone(t *testing.T) {
	original := New("22000", "failed: %w", io.EOF)
	changed := original.WithDetail("row %d", 1).WithHint("retry").At(0)
	if want := (Error{"22000", "failed: EOF", "row 1", "retry", 1, io.EOF}); *changed != want {
		t.Errorf("got %#v", changed)
	}
	if want := (Error{Code: "22000", Message: "failed: EOF", cause: io.EOF}); *original != want || *original.At(-1) != want {
		t.Errorf("the original became %#v", original)
	}
}

func TestSuggestNamesOnlyACloseCandidate(t *testing.T) {
	candidates := []string{"orders", "order_items", "b", "Users"}
	for name, hint := range map[string]string{
		"ordrs": `Did you mean "orders"?`, "users": `Did you mean "Users"?`, "invoices": "", "a": "",
	} {
		if got := New("42P01", "missing").Suggest(name, candidates).Hint; got != hint {
			t.Errorf("%s: got %q, want %q", name, got, hint)
		}
	}
}
