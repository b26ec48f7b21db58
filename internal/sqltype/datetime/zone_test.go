package datetime

import (
	"strings"
	"testing"
)

func TestEveryListedZoneLoadsInAnyCase(t *testing.T) {
	for name := range strings.FieldsSeq(zoneNames) {
		if zone, ok := LoadZone(strings.ToUpper(name)); !ok || zone.String() != name {
			t.Errorf("%s: got %v", name, zone)
		}
	}
}
