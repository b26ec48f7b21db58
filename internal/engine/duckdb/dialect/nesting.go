package dialect

import "strings"

const (
	// maxNesting is the deepest that brackets may go. The engine parses and binds by recursion on a native stack.
	maxNesting = 900
	// lambdaNesting is what a lambda counts for, since the time to plan nested ones grows with the cube of their depth.
	lambdaNesting = 6
	// maxBodies is how many lambdas may stand each in the body of the last. Each doubles the memory that planning takes.
	maxBodies = 12
)

// bracket is an open bracket of printed SQL.
type bracket struct {
	depth, outerBodies int
	// inParameters and inBody say which part of a lambda has been reached directly inside it.
	inParameters, inBody bool
}

func (b *bracket) bodies() int {
	if b.inBody {
		return b.outerBodies + 1
	}
	return b.outerBodies
}

func nestsTooDeeply(sql string) bool {
	open, quoted := []bracket{{}}, false
	for i, c := range []byte(sql) {
		switch top := &open[len(open)-1]; {
		case top.depth > maxNesting || top.bodies() > maxBodies:
			return true
		case c == '\'':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '[':
			depth := top.depth + 1
			if strings.HasPrefix(sql[i:], "(lambda ") {
				depth += lambdaNesting - 1
			}
			open = append(open, bracket{depth: depth, outerBodies: top.bodies()})
		case c == ')' || c == ']':
			open = open[:len(open)-1]
		case strings.HasPrefix(sql[i:], "lambda "):
			top.inParameters = true
		case c == ':' && top.inParameters:
			top.inParameters, top.inBody = false, true
		case c == ',':
			top.inBody = false
		}
	}
	return false
}
