package sqlerr

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns e with a "did you mean" hint if a candidate is close to name, and e otherwise.
// The candidates must be names that the user may see.
func (e *Error) Suggest(name string, candidates []string) *Error {
	best, bestDistance := "", min(len(name)/3, 3)+2
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance < bestDistance && distance < len(name) && candidate != name {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return e
	}
	return e.WithHint(`Did you mean "%s"?`, best)
}
