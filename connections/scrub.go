package connections

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/headgatedb/headgate/internal/plan"
	"github.com/headgatedb/headgate/internal/sqlerr"
	"github.com/headgatedb/headgate/internal/sqltype"
	"github.com/headgatedb/headgate/secrets"
)

// scrubbedSource keeps credentials out of whatever a server or a driver says, for every kind at once.
type scrubbedSource struct {
	Source
	credentials map[string]secrets.Value
}

func (s scrubbedSource) Tables(ctx context.Context) ([]plan.Name, error) {
	names, err := s.Source.Tables(ctx)
	return names, s.scrubError(ctx, err)
}

func (s scrubbedSource) Describe(ctx context.Context, table plan.Name) (plan.Shape, error) {
	shape, err := s.Source.Describe(ctx, table)
	return shape, s.scrubError(ctx, err)
}

func (s scrubbedSource) DescribeQuery(ctx context.Context, query string) (plan.Shape, error) {
	shape, err := s.Source.DescribeQuery(ctx, query)
	return shape, s.scrubError(ctx, err)
}

func (s scrubbedSource) MeasureNumerics(ctx context.Context, scan *plan.Scan, reads []int) ([]sqltype.NumericExtent, error) {
	extents, err := s.Source.MeasureNumerics(ctx, scan, reads)
	return extents, s.scrubError(ctx, err)
}

func (s scrubbedSource) Scan(ctx context.Context, request ScanRequest) error {
	return s.scrubError(ctx, s.Source.Scan(ctx, request))
}

func (s scrubbedSource) Validate(ctx context.Context) []Check {
	checks := s.Source.Validate(ctx)
	for i := range checks {
		checks[i].Detail, checks[i].Remedy = s.scrub(checks[i].Detail), s.scrub(checks[i].Remedy)
	}
	return checks
}

func (s scrubbedSource) scrubError(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return sqlerr.From(context.Cause(ctx))
	}
	e := sqlerr.From(err)
	clean := &sqlerr.Error{Code: e.Code, Message: s.scrub(e.Message), Detail: s.scrub(e.Detail), Hint: s.scrub(e.Hint)}
	if clean.Message == e.Message && clean.Detail == e.Detail && clean.Hint == e.Hint {
		return e
	}
	return clean
}

func (s scrubbedSource) scrub(text string) string {
	for _, credential := range s.credentials {
		for _, spelling := range spellings(credential.Reveal()) {
			text = redact(text, spelling)
		}
	}
	return text
}

// spellings returns a credential as a driver or a server might have quoted it, longest first.
func spellings(credential string) []string {
	quoted := strconv.Quote(credential)
	all := []string{
		credential, quoted[1 : len(quoted)-1], strings.ReplaceAll(credential, "'", "''"),
		url.QueryEscape(credential), url.User(credential).String(),
	}
	slices.SortStableFunc(all, func(a, b string) int { return len(b) - len(a) })
	return slices.Compact(all)
}

// shortCredential is the length under which a credential is redacted only as a whole word:
// blanking each "x" in a message would spell the credential out.
const shortCredential = 6

func redact(text, credential string) string {
	if credential == "" {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, credential)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		left, _ := utf8.DecodeLastRuneInString(out.String())
		right, _ := utf8.DecodeRuneInString(after)
		if len(credential) < shortCredential && (isWordRune(left) || isWordRune(right)) {
			out.WriteString(credential)
		} else {
			out.WriteString(secrets.Redacted)
		}
		text = after
	}
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
