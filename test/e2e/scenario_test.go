package e2e

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/headgatedb/headgate/test/harness"
)

var update = flag.Bool("update", false, "rewrite the expected output of the scenarios that run")

// TestScenarios plays every file under testdata, once in each protocol, each time on a fresh gateway.
func TestScenarios(t *testing.T) {
	t.Parallel()
	harness.Check(t, fs.WalkDir(os.DirFS("testdata"), ".", func(path string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(path, ".sql"); ok {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				path := filepath.Join("testdata", path)
				if t.Run("simple", func(t *testing.T) { play(t, path, simpleProtocol, *update) }) {
					t.Run("extended", func(t *testing.T) { play(t, path, extendedProtocol, false) })
				}
			})
		}
		return err
	}))
}

func play(t *testing.T, path string, send protocol, rewrite bool) {
	text, err := os.ReadFile(path)
	harness.Check(t, err)
	s, err := parseScript(string(text))
	harness.Check(t, err)
	stage := newStage(t, send)
	for i, st := range s.steps {
		got := stage.perform(path, st)
		if !rewrite && !slices.Equal(got, st.output) {
			t.Errorf("%s:%d\n%s\ngot:\n  %s\nwant:\n  %s", path, st.line, st.text(),
				strings.Join(got, "\n  "), strings.Join(st.output, "\n  "))
		}
		s.steps[i].output = got
	}
	if rewrite {
		harness.Check(t, os.WriteFile(path, []byte(s.String()), 0o644))
	}
}
