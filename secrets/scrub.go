package secrets

import (
	"net/url"
	"strconv"
	"strings"
)

// Scrub replaces each of the values in text with Redacted, also where it is quoted or escaped as in
// a URL. It is for text that came from elsewhere, such as a source's error message.
func Scrub(text string, values ...Value) string {
	// Marking first and replacing afterwards leaves no part of values that overlap.
	hidden := make([]bool, len(text))
	for _, value := range values {
		for _, spelling := range spellings(value.Reveal()) {
			markAll(hidden, text, spelling)
		}
	}
	var scrubbed strings.Builder
	for i := range len(text) {
		switch {
		case !hidden[i]:
			scrubbed.WriteByte(text[i])
		case i == 0 || !hidden[i-1]:
			scrubbed.WriteString(Redacted)
		}
	}
	return scrubbed.String()
}

func spellings(value string) []string {
	if value == "" {
		return nil
	}
	quoted := strconv.Quote(value)
	return []string{
		value,
		quoted[1 : len(quoted)-1],
		strings.ReplaceAll(value, "'", "''"),
		strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(value),
		url.QueryEscape(value),
		url.PathEscape(value),
		url.User(value).String(),
	}
}

func markAll(marks []bool, text, part string) {
	for start := 0; ; start++ {
		offset := strings.Index(text[start:], part)
		if offset < 0 {
			return
		}
		start += offset
		for i := range len(part) {
			marks[start+i] = true
		}
	}
}
