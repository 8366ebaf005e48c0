package story

import (
	"testing"

	"glasslink/internal/lang"
)

func TestLoaderTaskFollowsTheTypeAndNotItsSpelling(t *testing.T) {
	for name, want := range map[string]lang.Message{
		"R_X86_64_GLOB_DAT":  taskAddress,
		"R_X86_64_64":        taskAbsolute,
		"R_386_32":           taskAbsolute,
		"R_386_JUMP_SLOT":    taskSlot,
		"R_X86_64_DTPMOD64":  taskThread,
		"R_386_TLS_DESC":     taskThread,
		"R_386_PC32":         taskOther,
		"R_X86_64_GOTPCREL":  taskOther, // it has "TP" in its name
		"R_X86_64_TLS_OTHER": taskOther,
		"0x63":               taskOther,
	} {
		if got := LoaderTask(name); got != want {
			t.Errorf("%s: %s", name, got.In(lang.English))
		}
	}
}
