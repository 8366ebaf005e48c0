package runner

import (
	"bytes"
	"unicode/utf8"

	"glasslink/internal/lang"
)

var msgLeftOut = lang.M(" … (%d bytes of this line are not shown) … ", " ……（这一行有 %d 字节未显示）…… ")

const (
	maxOutput = 256 << 10 // the page shows the end of a longer output
	// A longer line keeps its start and its end, so that it does not push the other lines out.
	lineStart, lineEnd = 4000, 200
)

// A transcript is what is kept of a command's output.
type transcript struct {
	lang    lang.Lang
	text    []byte
	dropped int // bytes that came before text

	column  int    // how many bytes of the last line are in text
	held    []byte // the end of that line, once it is too long
	leftOut int    // bytes between the two
}

func (t *transcript) add(data []byte) {
	for len(data) > 0 {
		// A program that draws may never end a line, so a return or an escape counts as an end too.
		end := bytes.IndexAny(data, "\n\r\x1b")
		if end < 0 {
			t.addToLine(data)
			break
		}
		t.addToLine(data[:end])
		t.release()
		t.text, t.column, data = append(t.text, data[end]), 0, data[end+1:]
	}
	if excess := len(t.text) - maxOutput; excess > 0 {
		excess += bytes.IndexByte(t.text[excess:excess+2*lineStart], '\n') + 1
		t.text, t.dropped = t.text[excess:], t.dropped+excess
	}
}

func (t *transcript) addToLine(data []byte) {
	if len(t.held) == 0 {
		fits := characterAt(data, lineStart-t.column)
		t.text, t.column, data = append(t.text, data[:fits]...), t.column+fits, data[fits:]
	}
	t.held = append(t.held, data...)
	excess := characterAt(t.held, len(t.held)-lineEnd)
	t.held, t.leftOut = t.held[excess:], t.leftOut+excess
}

// release shows the end of a long line.
func (t *transcript) release() {
	if len(t.held) == 0 {
		return
	}
	if t.leftOut > 0 {
		t.text = append(t.text, lang.Say(t.lang, msgLeftOut, t.leftOut)...)
	}
	t.text = append(t.text, t.held...)
	t.column, t.held, t.leftOut = 0, nil, 0
}

// characterAt moves an offset into data, and then on to the start of a character.
func characterAt(data []byte, offset int) int {
	offset = min(max(offset, 0), len(data))
	for last := min(offset+utf8.UTFMax-1, len(data)); offset < last && !utf8.RuneStart(data[offset]); {
		offset++
	}
	return offset
}
