package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// A script is a parsed scenario file. docs/development.md describes the format.
type script struct {
	steps []step
	// trailer holds the comments after the last step.
	trailer []string
}

// A step is one statement or directive, with the output that it must give.
type step struct {
	line     int
	comments []string
	input    []string
	output   []string
}

func parseScript(text string) (script, error) {
	var s script
	open := false
	for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		switch {
		case open:
			last := &s.steps[len(s.steps)-1]
			last.input = append(last.input, line)
			open = !last.complete()
		case strings.HasPrefix(line, ">"):
			if len(s.steps) == 0 || len(s.trailer) > 0 {
				return s, fmt.Errorf("line %d: output must come right after its statement", i+1)
			}
			last := &s.steps[len(s.steps)-1]
			last.output = append(last.output, strings.TrimPrefix(line[1:], " "))
		case strings.TrimSpace(line) == "" || strings.HasPrefix(line, "--"):
			s.trailer = append(s.trailer, line)
		default:
			next := step{line: i + 1, comments: s.trailer, input: []string{line}}
			s.steps, s.trailer, open = append(s.steps, next), nil, !next.complete()
		}
	}
	if open {
		return s, fmt.Errorf("line %d: the statement never ends with a semicolon", s.steps[len(s.steps)-1].line)
	}
	return s, nil
}

func (s step) text() string { return strings.Join(s.input, "\n") }

func (s step) complete() bool {
	text := strings.TrimSpace(s.text())
	return strings.HasPrefix(text, `\`) || strings.HasSuffix(text, ";") && strings.Count(text, "$$")%2 == 0
}

func (s script) String() string {
	var lines []string
	for _, st := range s.steps {
		lines = slices.Concat(lines, st.comments, st.input)
		for _, line := range st.output {
			lines = append(lines, strings.TrimSuffix("> "+line, " "))
		}
	}
	return strings.Join(append(lines, s.trailer...), "\n") + "\n"
}

func TestScriptSurvivesRewriting(t *testing.T) {
	const text = "-- A comment.\n\\use postgres\nDO $$ BEGIN\n  PERFORM 1;\nEND $$;\n> DO\n\nSELECT ''\n> 'a' AS v;\n> v\n>\n> SELECT 1\n-- The end.\n"
	s, err := parseScript(text)
	if err != nil || len(s.steps) != 3 || s.String() != text {
		t.Errorf("got %d steps, error %v and:\n%s", len(s.steps), err, s)
	}
	for _, broken := range []string{"SELECT 1\n", "> 1\n", "SELECT 1;\n\n> 1\n"} {
		if _, err := parseScript(broken); err == nil {
			t.Errorf("%q was accepted", broken)
		}
	}
}
