package sqltype

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/headgatedb/headgate/internal/sqltype/datetime"
)

// typeNamed reads such names as int4, numeric(5,2) and _char(2).
func typeNamed(t testing.TB, spelled string) Type {
	t.Helper()
	if spelled == "record" {
		return pair
	}
	words := strings.FieldsFunc(strings.Replace(spelled, "char(", "bpchar(", 1), func(r rune) bool { return strings.ContainsRune("(,)", r) })
	var modifiers []int
	for _, word := range words[1:] {
		modifier, _ := strconv.Atoi(word)
		modifiers = append(modifiers, modifier)
	}
	named, err := Lookup(strings.Replace(words[0], "varbp", "var", 1), modifiers)
	if err != nil {
		t.Fatal(err)
	}
	return named
}

func TestInputsReadAsInPostgres(t *testing.T) {
	o := newOracle(t)
	data, err := os.ReadFile("testdata/inputs.txt")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for line := range strings.SplitSeq(string(data), "\n") {
		if heading, ok := strings.CutPrefix(line, "= "); ok {
			names = strings.Fields(heading)
		} else if line != "" && line[0] != '#' {
			for text := range strings.SplitSeq(strings.NewReplacer("¶", "\n", "→", "\t").Replace(line), " | ") {
				for _, name := range names {
					o.checkText(typeNamed(t, name), text)
				}
			}
		}
	}
	for _, text := range []string{"a\x00", "\xff", "\xc3", "\xed\xa0\x80"} {
		o.checkText(Of(Text), text)
	}
}

func TestRandomFloatsPrintAsInPostgres(t *testing.T) {
	o, random := newOracle(t), rand.New(rand.NewPCG(1, 1))
	var doubles, singles []string
	for i := range 30000 {
		double, single := math.Float64frombits(random.Uint64()), math.Float32frombits(random.Uint32())
		if i%2 == 0 {
			// Short decimals are the ones that fall exactly between two floats.
			double = float64(random.IntN(100000)) * math.Pow10(random.IntN(40)-12)
			single = float32(double)
		}
		if !math.IsNaN(double + float64(single)) {
			doubles, singles = append(doubles, fmt.Sprint(double)), append(singles, fmt.Sprint(single))
		}
	}
	for kind, texts := range map[Kind][]string{Float8: doubles, Float4: singles} {
		printed := o.ask(`SELECT array_to_string($1::`+Of(kind).String()+`[], ',')`, "{"+strings.Join(texts, ",")+"}")
		for i, want := range strings.Split(printed, ",") {
			if value, err := ParseText(Of(kind), texts[i], nil); o.answer(Of(kind), value, err) != want {
				t.Fatalf("%s %s: got %s, want %s", Of(kind), texts[i], o.answer(Of(kind), value, err), want)
			}
		}
	}
}

func TestRandomTimestampsInZones(t *testing.T) {
	o, random := newOracle(t), rand.New(rand.NewPCG(2, 2))
	for _, zone := range []string{"utc", "america/new_york", "Australia/Lord_Howe", "Europe/Dublin", "-7", "5.5", "UTC+3", "+02:00", "GMT-01:30", "<+02>-02"} {
		o.setZone(zone)
		for range 15 {
			micros := random.Int64N(20000*365*datetime.Day) - 6000*365*datetime.Day
			o.checkText(Of(TimestampTZ), FormatText(Of(Timestamp), micros, nil))
		}
		// Wall-clock times on both sides of a change of offset, and within it.
		_, change := time.Date(1990+random.IntN(60), time.Month(1+random.IntN(12)), 1, 0, 0, 0, 0, o.zone).ZoneBounds()
		for range 2 {
			for minutes := -75; minutes <= 75 && !change.IsZero(); minutes += 15 {
				_, offset := change.Zone()
				o.checkText(Of(TimestampTZ), change.UTC().Add(time.Duration(offset+60*minutes)*time.Second).Format(time.DateTime))
			}
			_, change = change.ZoneBounds()
		}
	}
}

func TestRandomIntervals(t *testing.T) {
	o, random := newOracle(t), rand.New(rand.NewPCG(3, 3))
	units := []string{"years", "mon", "weeks", "d", "hours", "min", "s", "ms", "us", "decades"}
	for range 400 {
		var text string
		for _, i := range random.Perm(len(units))[:1+random.IntN(4)] {
			text += fmt.Sprintf("%.*f %s ", random.IntN(3)*random.IntN(5), random.NormFloat64()*50, units[i])
		}
		o.checkText(Of(Interval), text)
	}
}

// Damaged texts find the disagreements that nobody thought of, and any panic.
func TestDamagedInputs(t *testing.T) {
	o, random := newOracle(t), rand.New(rand.NewPCG(4, 4))
	for _, c := range []struct{ name, text, alphabet string }{
		{"numeric", "-12_3.450e-2", "019._e+- "},
		{"int4", "-12_345", "019_x+- "},
		{"jsonb", `{"a":[1.0,"\u00e9\n"],"b":null}`, `{}[]",:\u01. `},
		{"_text", `{a b,"c\"d",NULL, e }`, `}",\ a`},
		{"record", `(1,"a""b\\",{c})`, `()",\ a`},
		{"bytea", `a\\b\001`, `\x017 `},
	} {
		for range 300 {
			at, letter := random.IntN(len(c.text)), random.IntN(len(c.alphabet))
			o.checkText(typeNamed(t, c.name), c.text[:at]+c.alphabet[letter:letter+random.IntN(2)]+c.text[at+random.IntN(2):])
		}
	}
}

// PostgreSQL reads some damaged dates that we refuse, but whatever we accept must mean the same.
func TestDamagedDatesNeverChangeMeaning(t *testing.T) {
	o, random := newOracle(t), rand.New(rand.NewPCG(5, 5))
	const alphabet = "0129 -+:./TZ"
	for _, c := range [][2]string{
		{"timestamptz", "2024-01-05T04:05:06.78+02:30"}, {"timestamptz", "Jan 8 1999 4:05 pm"}, {"timestamp", "20240105 040506"},
		{"date", "1/8/1999"}, {"time", "04:05:06.7-08"}, {"interval", "1-2 3 -4:05:06.7"}, {"interval", "P1Y2M3DT4H5.5S"}, {"interval", "1 mon 2.5 days ago"},
	} {
		for range 400 {
			text := c[1]
			for range 1 + random.IntN(2) {
				at, letter := random.IntN(len(text)), random.IntN(len(alphabet))
				text = text[:at] + alphabet[letter:letter+random.IntN(2)] + text[at+random.IntN(2):]
			}
			if _, err := ParseText(typeNamed(t, c[0]), text, nil); err == nil {
				o.checkText(typeNamed(t, c[0]), text)
			}
		}
	}
}

func TestInputsBeyondOurLimits(t *testing.T) {
	for _, c := range [][3]string{
		{"_int4", "{{1},{2}}", "0A000"}, {"_int4", "[0:1]={1,2}", "0A000"}, {"_int4", "[1:1][1:1]={{1}}", "0A000"},
		{"timestamp", "294247-01-10 04:00:54.775807", "22008"}, {"timestamp(0)", "294247-01-10 04:00:54.7", "22008"},
		{"jsonb", strings.Repeat("[", 100000), "54001"}, {"_char(10000000)", "{" + strings.Repeat("a,", 30) + "a}", "54000"},
		{"varchar(2)", "abc", "22001"}, {"_char(2)", "{abc}", "22001"},
	} {
		if _, err := ParseText(typeNamed(t, c[0]), c[1], nil); answer("", false, err) != "ERROR "+c[2] {
			t.Errorf("%s %.40s: got %v, want %s", c[0], c[1], err, c[2])
		}
	}
	for _, zone := range []string{"", "Local", "../etc/passwd", "Mars/Base", "999", "UTC+200"} {
		if _, err := LoadZone(zone); answer("", false, err) != "ERROR 22023" {
			t.Errorf("zone %q: got %v", zone, err)
		}
	}
}
