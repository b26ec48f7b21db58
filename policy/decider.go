package policy

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

//go:embed access.rego
var accessRules string

// Decider evaluates the rules. It is safe for concurrent use.
type Decider struct {
	query rego.PreparedEvalQuery
}

// NewDecider compiles the rules.
func NewDecider(ctx context.Context) (*Decider, error) { return compile(ctx, accessRules) }

func compile(ctx context.Context, rules string) (*Decider, error) {
	query, err := rego.New(
		rego.Query("data.headgate.access.allow"),
		rego.Module("access.rego", rules),
		rego.StrictBuiltinErrors(true),
	).PrepareForEval(ctx)
	if err != nil {
		return nil, fmt.Errorf("compile the access rules: %w", err)
	}
	return &Decider{query: query}, nil
}

// Verdict is the answer to one need.
type Verdict struct {
	// Denial is nil if the need is met, and otherwise 42501 with the remedy as its hint.
	Denial *sqlerr.Error
}

// Permit proves that a principal was allowed a list of needs. Only Decide makes a valid one.
type Permit struct {
	valid bool
	needs []Need
}

// Valid reports whether the permit came from a decision that allowed everything asked.
func (p Permit) Valid() bool { return p.valid }

// Covers reports whether a need was among those allowed.
func (p Permit) Covers(need Need) bool { return slices.Contains(p.needs, need) }

// Decide returns a verdict for each need, in order. If all are met it also returns a valid Permit;
// otherwise the error is the first denial, with every GRANT that is missing as its hint.
func (d *Decider) Decide(ctx context.Context, source FactSource, principalID string, needs []Need) (Permit, []Verdict, error) {
	var denials []*sqlerr.Error
	verdicts := make([]Verdict, len(needs))
	for i, need := range needs {
		facts := source.Facts(principalID, need)
		allowed, err := d.evaluate(ctx, need.Privilege, facts)
		if allowed {
			continue
		}
		verdicts[i].Denial = denial(need.Privilege, facts)
		if err != nil {
			verdicts[i].Denial = verdicts[i].Denial.WithDetail("The access rules could not be evaluated: %v.", err)
		}
		denials = append(denials, verdicts[i].Denial)
	}
	if len(denials) > 0 {
		return Permit{}, verdicts, withAllGrants(denials)
	}
	return Permit{valid: true, needs: slices.Clone(needs)}, verdicts, nil
}

// Allows reports whether one need is met. It is for filtering listings and suggestions.
func (d *Decider) Allows(ctx context.Context, source FactSource, principalID string, need Need) bool {
	allowed, _ := d.evaluate(ctx, need.Privilege, source.Facts(principalID, need))
	return allowed
}

func (d *Decider) evaluate(ctx context.Context, privilege Privilege, facts Facts) (bool, error) {
	input := struct {
		Facts
		Privilege Privilege   `json:"privilege"`
		Grantable []Privilege `json:"grantable"`
	}{facts, privilege, grantable[facts.Object.Kind]}
	// A decision takes microseconds, and a cancelled statement must not be recorded as a denied one.
	results, err := d.query.Eval(context.WithoutCancel(ctx), rego.EvalInput(input))
	return err == nil && results.Allowed(), err
}
