package homework

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"glasslink/linker/record"
)

// This file reads the number in a short question's key, which tools often print with no 0x.

var (
	// Hex digits that begin with a letter, such as f1, may be a name, so they count as a number only at the
	// length of an address.
	wholeNumber   = regexp.MustCompile(`^-?(0x[0-9a-f]+|\d[0-9a-f]*|[0-9a-f]{8}|[0-9a-f]{16})$`)
	groupedNumber = regexp.MustCompile(`^-?[1-9]\d{0,2}(,\d{3})+\b`)
	twoNumbers    = regexp.MustCompile(`\d[ ,]+\d`)

	printsHex     = regexp.MustCompile(`(^|[\s;&|(])(objdump|nm)\s`)
	printsDecimal = regexp.MustCompile(`\bwc\b|\bgrep( -\w+)* (-\w*[cn]|--count)|\bnm\b.* (-t ?d|--radix=d)|\$\(\(`)
)

// baseOf gives the base of the bare digits that a line prints.
func baseOf(run string) int {
	if printsHex.MatchString(run) && !printsDecimal.MatchString(run) {
		return 16
	}
	return 10
}

// isAddressIn tells whether some digits, read as hexadecimal, are an address in a link's output. A PIE's
// addresses are too small to tell from a count.
func isAddressIn(r *record.Record, digits string) bool {
	n, err := strconv.ParseUint(digits, 16, 64)
	return r != nil && err == nil && n >= 0x100000 && slices.ContainsFunc(r.Sections, func(s record.Section) bool {
		return s.Output != record.None && n-s.Address <= s.Size
	})
}

func valueSpelling(n uint64) string { return fmt.Sprint("#", n) }

// numberSpellings gives the value of a key that is a number, and then the other ways to write it that
// an answer's value does not show. base is that of digits which could be either.
func numberSpellings(key string, base int) []string {
	if groupedNumber.FindString(key) == key {
		key = strings.ReplaceAll(key, ",", "")
	}
	if !wholeNumber.MatchString(key) {
		return nil
	}
	digits, isNegative := strings.CutPrefix(key, "-")
	digits, isMarked := strings.CutPrefix(digits, "0x")
	if isMarked || digits[0] == '0' || strings.ContainsAny(digits, "abcdef") {
		base = 16
	}
	n, err := strconv.ParseUint(digits, base, 64)
	switch {
	case err != nil:
		return nil
	case isNegative && n <= -math.MinInt32:
		return []string{valueSpelling(-n), fmt.Sprintf("%#x", uint32(-n)), fmt.Sprintf("%x", uint32(-n))}
	case isNegative:
		return []string{valueSpelling(-n)}
	}
	all := []string{valueSpelling(n)}
	if base == 16 && !isMarked { // the spelling that the tool prints, without leading zeros
		all = append(all, fmt.Sprintf("%x", n))
	}
	if base == 16 && n>>31 == 1 { // 0xfffffffc is -4
		all = append(all, valueSpelling(uint64(int32(n))))
	}
	return all
}

// answerValues gives the spellings of the numbers that an answer may mean.
func answerValues(answer string) (all []string) {
	answer = strings.ToLower(Narrow(answer))
	numbers := readings(answer)
	switch grouped := groupedNumber.FindString(answer); {
	case numbers == nil:
	case grouped != "" && !twoNumbers.MatchString(answer[len(grouped)-1:]):
		return []string{valueSpelling(numbers[0])}
	case twoNumbers.MatchString(answer), !strings.ContainsAny(answer, "0123456789") && !wholeNumber.MatchString(answer):
		return nil
	}
	for _, n := range numbers {
		all = append(all, valueSpelling(n))
	}
	if digits, isMarked := strings.CutPrefix(answer, "0x"); isMarked && strings.IndexAny(digits, "abcdef") == 0 {
		all = append(all, digits) // a key such as e8 is stored as a word
	}
	return all
}
