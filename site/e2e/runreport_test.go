package e2e

import (
	"testing"

	"glasslink/internal/lang"
)

const measuresNull = `printf '%s\n' 'unsigned long strlen(const char *);' 'int measure(char *name) {' '  return strlen(name) + 1;' '}' ` +
	`'int main(void) { return measure(0); }' > crash.c && gcc -g -o crash crash.c && ./crash`

func TestAFailedRunOffersAFixOrTheDebugger(t *testing.T) {
	leaveToTestAll(t)
	t.Parallel()
	for _, v := range visitors(visitor{}, opposite, visitor{Phone: true}, visitor{Lang: lang.Chinese}) {
		t.Run(v.String(), func(t *testing.T) {
			v.Pack = true
			b := open(t, v)
			b.Example("shared-library")
			b.View("loader")
			b.try("shared-library", 2)
			b.Want("#result .problem", "library-not-loaded", "LD_LIBRARY_PATH=. ./prog", "-Wl,-rpath,'$ORIGIN' && ./prog")
			b.Want("#view .problem", b.Say("There is such a library at ./libvector.so", "这个库位于 ./libvector.so"))
			b.Accessible("a failure to load")
			b.Snap("not-loaded-" + v.String())
			b.Click("#result .fix:last-child .button", b.Say("Apply this fix", "应用此修复"))
			b.Want("#output", "z = [4 6]")
			b.WantNoElement(".problem")

			b.Run(measuresNull)
			b.Want("#result .problem", "`strlen'", "crash.c:3", "return strlen(name) + 1;")
			b.Snap("crashed-" + v.String())
			b.Reload()
			b.Click("#result .problem .button", b.Say("Debug this call", "调试这次调用"))
			b.Want(".disassembly .selected", "call", "strlen@plt")
			b.Want(".calls", "main measure")
			b.Snap("at-the-call-" + v.String())
		})
	}
}
