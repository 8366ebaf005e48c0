package hexedit

import (
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// This file reads what is typed in the editor's boxes.

var (
	msgNotBytes = lang.M("“%s” is neither bytes nor text. Write bytes as 48 89 e5, and text in quotes as \"hello\\0\".",
		"“%s”既不是字节也不是文本。字节请写成 48 89 e5，文本请加引号，如 \"hello\\0\"。")
	msgNotAByte = lang.M("%s is a number, and not one byte. Write its bytes in the order that the file has them: on x86, the lowest first.",
		"%s 是一个数，而不是一个字节。请按文件中的顺序写出它的各个字节：x86 是低位字节在前。")
	msgNoEscape   = lang.M("%s is not one of C's escapes.", "%s 不是 C 语言的转义序列。")
	msgLongEscape = lang.M("C reads %s as one escape, which does not fit a byte. To end an escape early, close the quotes and open them again: \"\\x01\" \"23\".",
		"C 语言把 %s 读作一个转义序列，而它超出了一个字节。要提前结束转义序列，请先闭合引号再另起一段：\"\\x01\" \"23\"。")
)

// readBytes reads "48 89 e5", "0x48, 0x89", "4889e5", or text in quotes.
func readBytes(typed string) (data []byte, fault *homework.Phrase) {
	typed = homework.Narrow(typed)
	read := readHex
	if strings.HasPrefix(typed, `"`) {
		read = readStrings
	}
	data, fault = read(typed)
	if fault == nil && len(data) == 0 {
		fault = homework.Say(msgNotBytes, typed)
	}
	return data, fault
}

func readHex(typed string) (data []byte, fault *homework.Phrase) {
	for _, word := range strings.Fields(strings.NewReplacer(",", " ", "0x", " 0x", `\x`, " 0x").Replace(strings.ToLower(typed))) {
		digits, isNumber := strings.CutPrefix(word, "0x")
		if isNumber && len(digits)%2 == 1 {
			digits = "0" + digits
		}
		piece, err := hex.DecodeString(digits)
		switch {
		case err != nil || len(piece) == 0:
			return nil, homework.Say(msgNotBytes, typed)
		case isNumber && len(piece) > 1:
			return nil, homework.Say(msgNotAByte, word)
		}
		data = append(data, piece...)
	}
	return data, nil
}

var (
	stringLiteral  = regexp.MustCompile(`^"((?:[^"\\]|\\.)*)"\s*`)
	characterOrRun = regexp.MustCompile(`\\(?:[0-7]{1,3}|x[[:xdigit:]]+|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|.)|[^\\]+`)
)

// readStrings reads adjacent string literals as C does, but adds no zero byte at the end.
// strconv.Unquote will not do: Go's octal and hexadecimal escapes have a fixed length, and C's do not.
func readStrings(typed string) (data []byte, fault *homework.Phrase) {
	for rest := typed; rest != ""; {
		literal := stringLiteral.FindStringSubmatch(rest)
		if literal == nil {
			return nil, homework.Say(msgNotBytes, typed)
		}
		rest = rest[len(literal[0]):]
		for _, piece := range characterOrRun.FindAllString(literal[1], -1) {
			meant, fault := unescape(piece)
			if fault != nil {
				return nil, fault
			}
			data = append(data, meant...)
		}
	}
	return data, nil
}

// unescape gives the bytes of one escape, or of a run of text that has none.
func unescape(piece string) ([]byte, *homework.Phrase) {
	const letters, meanings = `abefnrtv\'"?`, "\a\b\x1b\f\n\r\t\v\\'\"?" // \e is gcc's
	escape, isEscape := strings.CutPrefix(piece, `\`)
	if !isEscape {
		return []byte(piece), nil
	}
	digits, base := escape[1:], 16
	switch first := escape[0]; {
	case strings.IndexByte(letters, first) >= 0:
		return []byte{meanings[strings.IndexByte(letters, first)]}, nil
	case '0' <= first && first <= '7':
		digits, base = escape, 8
	case first == 'x' && digits != "":
	default:
		code, err := strconv.ParseInt(digits, 16, 32)
		if err != nil || !utf8.ValidRune(rune(code)) {
			return nil, homework.Say(msgNoEscape, piece)
		}
		return utf8.AppendRune(nil, rune(code)), nil
	}
	value, err := strconv.ParseUint(digits, base, 8)
	if err != nil {
		return nil, homework.Say(msgLongEscape, piece)
	}
	return []byte{byte(value)}, nil
}

// decimalMark begins a decimal number.
const decimalMark = "#"

// readNumber reads 1c, 0x1c, 1ch or #28. Bare digits are hexadecimal, like every number that the
// editor, readelf and objdump show.
func readNumber(typed string) (magnitude uint64, negative bool, err error) {
	digits, negative := strings.CutPrefix(strings.ToLower(strings.ReplaceAll(homework.Narrow(typed), " ", "")), "-")
	if decimal, ok := strings.CutPrefix(digits, decimalMark); ok {
		decimal, minus := strings.CutPrefix(decimal, "-")
		magnitude, err = strconv.ParseUint(decimal, 10, 64)
		return magnitude, negative != minus, err
	}
	magnitude, err = strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(digits, "0x"), "h"), 16, 64)
	return magnitude, negative, err
}
