package story

import (
	"testing"

	"glasslink/internal/lang"
	"glasslink/linker/record"
)

func TestStoringSaysWhenHighBitsAreLost(t *testing.T) {
	for value, want := range map[int64]lang.Message{
		0xffff: msgStored, -0x8000: msgStoredNegative, -0x8001: msgStoredLowBits, 0xffff0008: msgStoredLowBits,
	} {
		if got := storing(&record.Relocation{Width: 2, Value: uint64(value)}).message; got != want {
			t.Errorf("%#x is told with %v, want %v", value, got, want)
		}
	}
}
