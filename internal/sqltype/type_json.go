package sqltype

import (
	"encoding/json"
	"fmt"
	"slices"
)

// storedType is a Type as table properties keep it. Its names must never change.
type storedType struct {
	Kind      string        `json:"kind"`
	Precision int           `json:"precision,omitempty"`
	Scale     int           `json:"scale,omitempty"`
	Form      string        `json:"form,omitempty"`
	Length    int           `json:"length,omitempty"`
	Fraction  *int          `json:"fraction,omitempty"`
	Element   *Type         `json:"element,omitempty"`
	Fields    []storedField `json:"fields,omitempty"`
}

type storedField struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
}

var formNames = []string{Declared: "", Computed: "computed", Padded: "padded"}

// MarshalJSON writes t in a stable form, such as {"kind":"numeric","precision":10,"scale":2}.
func (t Type) MarshalJSON() ([]byte, error) {
	stored := storedType{
		Kind: kinds[t.Kind].name, Precision: t.Precision, Scale: t.Scale, Form: formNames[t.Form],
		Length: t.Length, Fraction: t.Fraction, Element: t.Elem,
	}
	for _, field := range t.Fields {
		stored.Fields = append(stored.Fields, storedField(field))
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads what MarshalJSON writes, and refuses what is not a type.
func (t *Type) UnmarshalJSON(data []byte) error {
	var stored storedType
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	kind := Unknown
	for kind <= Struct && kinds[kind].name != stored.Kind {
		kind++
	}
	form := slices.Index(formNames, stored.Form)
	read := Type{
		Kind: kind, Precision: stored.Precision, Scale: stored.Scale, Form: NumericForm(form),
		Length: stored.Length, Fraction: stored.Fraction, Elem: stored.Element,
	}
	for _, field := range stored.Fields {
		read.Fields = append(read.Fields, Field(field))
	}
	if kind > Struct || form < 0 || !read.isWellFormed() {
		return fmt.Errorf("not a SQL type: %s", data)
	}
	*t = read
	return nil
}

func (t Type) isWellFormed() bool {
	return (t.Kind == Array) == (t.Elem != nil) && (t.Kind == Struct || len(t.Fields) == 0) &&
		t.Scale >= 0 && t.Scale <= t.Precision && t.Length >= 0 && t.Length <= maxLength &&
		(t.Fraction == nil || *t.Fraction >= 0 && *t.Fraction <= maxFraction)
}
