package numeric

import (
	"bytes"
	"encoding/binary"

	"github.com/jackc/pgerrcode"

	"github.com/headgatedb/headgate/internal/sqlerr"
)

// The binary form is four 16-bit words (count, weight, sign, scale), then count digits in base 10000.
const (
	headerSize  = 8
	groupDigits = 4
	groupBase   = 10000

	signPositive    = 0x0000
	signNegative    = 0x4000
	signNaN         = 0xC000
	signInfinity    = 0xD000
	signNegInfinity = 0xF000
)

var groupPowers = [groupDigits + 1]int{1, 10, 100, 1000, groupBase}

// Wire is a checked view of a numeric in PostgreSQL's binary form.
type Wire struct {
	// groups neither begins nor ends with a zero group.
	groups []byte
	weight int
	scale  int
	sign   uint16
}

// Read checks data and makes w a view of it.
func (w *Wire) Read(data []byte) error {
	if len(data) < headerSize || len(data) != headerSize+2*int(binary.BigEndian.Uint16(data)) {
		return errWire("length")
	}
	w.groups, w.weight = data[headerSize:], int(int16(binary.BigEndian.Uint16(data[2:])))
	w.sign, w.scale = binary.BigEndian.Uint16(data[4:]), int(binary.BigEndian.Uint16(data[6:]))
	if !w.isFinite() && w.sign != signNaN && w.sign != signInfinity && w.sign != signNegInfinity {
		return errWire("sign")
	}
	if w.scale > maxScale {
		return errWire("scale")
	}
	for i := range w.count() {
		if w.group(i) >= groupBase {
			return errWire("digit")
		}
	}
	for w.count() > 0 && w.group(0) == 0 {
		w.groups, w.weight = w.groups[2:], w.weight-1
	}
	for w.count() > 0 && w.group(w.count()-1) == 0 {
		w.groups = w.groups[:len(w.groups)-2]
	}
	return nil
}

func errWire(part string) error {
	return sqlerr.New(pgerrcode.InvalidBinaryRepresentation, `invalid %s in external "numeric" value`, part)
}

func (w *Wire) isFinite() bool { return w.sign == signPositive || w.sign == signNegative }

func (w *Wire) count() int { return len(w.groups) / 2 }

func (w *Wire) group(i int) int { return int(binary.BigEndian.Uint16(w.groups[2*i:])) }

// digit returns the decimal digit that stands for 10^exponent.
func (w *Wire) digit(exponent int) byte {
	i := w.weight - exponent>>2
	if i < 0 || i >= w.count() {
		return '0'
	}
	return byte('0' + w.group(i)/groupPowers[exponent&3]%10)
}

// magnitude is as Number.Magnitude, and 0 for zero.
func (w *Wire) magnitude() int {
	if w.count() == 0 {
		return 0
	}
	digits := 1
	for first := w.group(0); first >= groupPowers[digits]; {
		digits++
	}
	return w.weight*groupDigits + digits
}

// AppendText prints the number. As in PostgreSQL, digits beyond its stated scale are dropped.
func (w *Wire) AppendText(dst []byte) []byte {
	switch w.sign {
	case signNaN:
		return append(dst, "NaN"...)
	case signInfinity:
		return append(dst, "Infinity"...)
	case signNegInfinity:
		return append(dst, "-Infinity"...)
	}
	magnitude := w.magnitude()
	if w.sign == signNegative && w.count() > 0 && magnitude > -w.scale {
		dst = append(dst, '-')
	}
	for exponent := max(magnitude, 1) - 1; exponent >= -w.scale; exponent-- {
		if exponent == -1 {
			dst = append(dst, '.')
		}
		dst = append(dst, w.digit(exponent))
	}
	return dst
}

// Fixed returns the number as a decimal(precision, scale), if that holds it exactly.
func (w *Wire) Fixed(precision, scale int) (value Fixed, ok bool) {
	count := w.count()
	if count == 0 || !w.isFinite() {
		return value, w.isFinite()
	}
	// spare is how many zeros follow the last group. Where it is negative, that group must end in zeros.
	spare := (w.weight-count+1)*groupDigits + scale
	if w.magnitude() > precision-scale || spare <= -groupDigits {
		return value, false
	}
	for i := range count - 1 {
		value = value.mulAdd(groupBase, uint64(w.group(i)))
	}
	last := uint32(w.group(count - 1))
	if spare >= 0 {
		value = value.mulAdd(groupBase, uint64(last)).shift(spare)
	} else {
		dropped := uint32(groupPowers[-spare])
		if last%dropped != 0 {
			return value, false
		}
		value = value.mulAdd(uint64(groupPowers[groupDigits+spare]), uint64(last/dropped))
	}
	if w.sign == signNegative {
		value = value.neg()
	}
	return value, true
}

// AppendWire appends the binary form of a numeric, given as Number.String prints it.
func AppendWire(dst, text []byte) []byte {
	// PostgreSQL sends the infinities with a scale of 32, a leftover of how it stores them.
	const infinityScale = 32
	switch string(text) {
	case "NaN":
		return appendHeader(dst, 0, 0, signNaN, 0)
	case "Infinity":
		return appendHeader(dst, 0, 0, signInfinity, infinityScale)
	case "-Infinity":
		return appendHeader(dst, 0, 0, signNegInfinity, infinityScale)
	}
	sign := signPositive
	if len(text) > 0 && text[0] == '-' {
		text, sign = text[1:], signNegative
	}
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	first, last := (len(whole)-1)>>2, -len(fraction)>>2
	for first >= last && textGroup(whole, fraction, first) == 0 {
		first--
	}
	if first < last {
		return appendHeader(dst, 0, 0, signPositive, len(fraction))
	}
	for textGroup(whole, fraction, last) == 0 {
		last++
	}
	dst = appendHeader(dst, first-last+1, first, sign, len(fraction))
	for weight := first; weight >= last; weight-- {
		dst = binary.BigEndian.AppendUint16(dst, textGroup(whole, fraction, weight))
	}
	return dst
}

func appendHeader(dst []byte, count, weight, sign, scale int) []byte {
	for _, word := range [...]int{count, weight, sign, scale} {
		dst = binary.BigEndian.AppendUint16(dst, uint16(word))
	}
	return dst
}

// textGroup returns the four digits that stand for 10000^weight.
func textGroup(whole, fraction []byte, weight int) (group uint16) {
	digits, start := whole, len(whole)-(weight+1)*groupDigits
	if weight < 0 {
		digits, start = fraction, -(weight+1)*groupDigits
	}
	for i := start; i < start+groupDigits; i++ {
		if group *= 10; i >= 0 && i < len(digits) {
			group += uint16(digits[i] - '0')
		}
	}
	return group
}
