package datetime

import (
	_ "embed"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a host may have no zone files
)

// zoneNames lists the IANA zones, so that a name is found in any case and is never taken for a path.
//
//go:embed zone_names.txt
var zoneNames string

var namedZones = sync.OnceValue(func() map[string]func() (*time.Location, error) {
	zones := map[string]func() (*time.Location, error){}
	for name := range strings.FieldsSeq(zoneNames) {
		zones[strings.ToLower(name)] = sync.OnceValues(func() (*time.Location, error) { return time.LoadLocation(name) })
	}
	return zones
})

var (
	posixZone = regexp.MustCompile(`^(?:[A-Za-z]*|<[^<>'"\\]*>)([+-]?)(\d{1,3})(?::([0-5]?\d)(?::([0-5]?\d))?)?$`)
	hoursZone = regexp.MustCompile(`^[+-]?(?:\d+\.?\d*|\.\d+)$`)
)

// offsetLimit is the first offset that PostgreSQL refuses, in seconds.
const offsetLimit = 7 * secondsPerDay

// abbreviations holds the common fixed offsets that a timestamp may name, in minutes east of UTC.
var abbreviations = map[string]int{
	"z": 0, "zulu": 0, "ut": 0, "utc": 0, "uct": 0, "gmt": 0, "wet": 0, "bst": 60, "wat": 60, "cet": 60, "met": 60, "mez": 60,
	"cest": 120, "mest": 120, "mesz": 120, "eet": 120, "sast": 120, "ist": 120, "eest": 180, "eat": 180, "idt": 180,
	"pkt": 300, "ict": 420, "hkt": 480, "awst": 480, "pht": 480, "jst": 540, "kst": 540, "acst": 570, "acdt": 630,
	"aest": 600, "aedt": 660, "nzst": 720, "nzdt": 780, "brst": -120, "ndt": -150, "brt": -180, "adt": -180, "nst": -210,
	"ast": -240, "edt": -240, "est": -300, "cdt": -300, "cst": -360, "mdt": -360, "mst": -420, "pdt": -420, "pst": -480,
	"akdt": -480, "akst": -540, "hst": -600,
}

// LoadZone reads a value of the TimeZone setting: an IANA name, hours east of UTC, or a POSIX offset, which
// counts west. The zone's String is what SHOW prints, and loads the same zone.
func LoadZone(name string) (zone *time.Location, ok bool) {
	if !hoursZone.MatchString(name) {
		return zoneByName(name)
	}
	hours, err := strconv.ParseFloat(name, 64)
	if err != nil || math.Abs(hours*3600) >= offsetLimit {
		return nil, false
	}
	offset := int(hours * 3600)
	east, west := string(appendOffset(nil, offset)), "-"
	if offset < 0 {
		west = "+"
	}
	return time.FixedZone("<"+east+">"+west+east[1:], offset), true
}

func zoneByName(name string) (zone *time.Location, ok bool) {
	if load, known := namedZones()[strings.ToLower(name)]; known {
		zone, err := load()
		return zone, err == nil
	}
	match := posixZone.FindStringSubmatch(name)
	if match == nil {
		return nil, false
	}
	west := 0
	for _, part := range match[2:] {
		count, _ := strconv.Atoi(part)
		west = west*60 + count
	}
	if west >= offsetLimit {
		return nil, false
	}
	if match[1] == "-" {
		west = -west
	}
	return time.FixedZone(strings.ToUpper(name), -west), true
}

// offsetAt returns a zone's seconds east of UTC at an instant. A nil zone is UTC.
func offsetAt(seconds int64, zone *time.Location) int {
	if zone == nil || zone == time.UTC {
		return 0
	}
	_, offset := time.Unix(seconds, 0).In(zone).Zone()
	return offset
}

func offsetAtMicros(micros int64, zone *time.Location) int {
	seconds, _ := floorDiv(micros, Second)
	return offsetAt(seconds, zone)
}

// offsetOfLocal returns the offset of a wall-clock time. As in PostgreSQL, a time that a change of offset
// skips takes the offset before the change, and one that it repeats takes the offset after.
func offsetOfLocal(days, clock int64, zone *time.Location) int {
	local := days*secondsPerDay + clock/Second
	before, after := offsetAt(local-secondsPerDay, zone), offsetAt(local+secondsPerDay, zone)
	if before == after || offsetAt(local-int64(after), zone) == after {
		return after
	}
	return before
}
