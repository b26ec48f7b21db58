package datetime

import (
	"math"
	"strconv"
	"strings"
)

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyz"
	spaces  = " \t\n\r\v\f"
	// maxTokens is how many fields PostgreSQL reads in one value.
	maxTokens = 25
)

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' }

func allDigits(text string) bool { return text != "" && span(text, 0, digits) == len(text) }

// span returns the first index from start whose character is not in set.
func span(text string, start int, set string) int {
	for start < len(text) && strings.IndexByte(set, text[start]) >= 0 {
		start++
	}
	return start
}

// at returns a character of text, or 0 beyond its end.
func at(text string, i int) byte {
	if i < len(text) {
		return text[i]
	}
	return 0
}

// tokenize cuts a date, time or interval into lower-case fields. Other punctuation only separates them.
// isKeyword tells the words that a digit or a plus sign ends from the start of a zone name such as utc+3.
func tokenize(text string, isKeyword func(string) bool) ([]string, error) {
	tokens := make([]string, 0, 4)
	for rest := strings.ToLower(text); rest != ""; {
		var end int
		switch c := rest[0]; {
		case isDigit(c):
			end = numberEnd(rest)
		case c == '.':
			end = span(rest, 1, digits)
		case isLetter(c):
			end = wordEnd(rest, isKeyword)
		case c == '+' || c == '-':
			body := strings.TrimLeft(rest[1:], spaces)
			if end = span(body, 0, letters); isDigit(at(body, 0)) {
				end = span(body, 0, digits+":.-")
			}
			if end == 0 {
				return nil, errFormat
			}
			tokens, rest = append(tokens, rest[:1]+body[:end]), body[end:]
			end = 0
		case c > '~' || c < ' ' && strings.IndexByte(spaces, c) < 0:
			return nil, errFormat
		default:
			rest, end = rest[1:], 0
		}
		if end > 0 {
			tokens, rest = append(tokens, rest[:end]), rest[end:]
		}
		if len(tokens) > maxTokens {
			return nil, errFormat
		}
	}
	return tokens, nil
}

func numberEnd(text string) int {
	end := span(text, 0, digits)
	switch separator := at(text, end); separator {
	case ':':
		return span(text, end, digits+":.")
	case '-', '/', '.':
		if !isDigit(at(text, end+1)) {
			return span(text, end, digits+letters+string(separator))
		}
		if end = span(text, end+1, digits); at(text, end) == separator {
			return span(text, end, digits+string(separator))
		}
	}
	return end
}

func wordEnd(text string, isKeyword func(string) bool) int {
	end := span(text, 0, letters)
	next := at(text, end)
	if next == '-' || next == '/' || next == '.' || (next == '+' || isDigit(next)) && !isKeyword(text[:end]) {
		return span(text, end, digits+letters+"+-/_.:")
	}
	return end
}

// count reads the digits of a field, which must fit 32 bits. No digits are zero.
func count(text string) (int64, error) {
	if text == "" {
		return 0, nil
	}
	if !allDigits(text) {
		return 0, errFormat
	}
	value, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return 0, errField
	}
	return value, nil
}

// fractionOf reads the digits after a decimal point.
func fractionOf(decimals string) (float64, error) {
	if decimals == "" {
		return 0, nil
	}
	if !allDigits(decimals) {
		return 0, errFormat
	}
	return strconv.ParseFloat("."+decimals, 64)
}

// readClock reads h:m, h:m:s[.f] or m:s.f into hours and the microseconds beyond them.
func readClock(token string) (hours, micros int64, err error) {
	whole, decimals, hasPoint := strings.Cut(token, ".")
	parts := strings.Split(whole, ":")
	switch {
	case len(parts) == 2 && hasPoint:
		parts = []string{"0", parts[0], parts[1]}
	case len(parts) == 2:
		parts = append(parts, "0")
	case len(parts) != 3:
		return 0, 0, errFormat
	}
	fraction, err := fractionOf(decimals)
	if err != nil {
		return 0, 0, err
	}
	minutes, err := count(parts[1])
	if err != nil {
		return 0, 0, err
	}
	seconds, err := count(parts[2])
	if err != nil {
		return 0, 0, err
	}
	if hours, err = strconv.ParseInt(parts[0], 10, 64); err != nil || minutes > 59 || seconds > 60 {
		return 0, 0, errField
	}
	return hours, minutes*Minute + seconds*Second + int64(math.RoundToEven(fraction*Second)), nil
}
