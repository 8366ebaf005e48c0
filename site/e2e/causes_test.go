package e2e

import (
	"testing"

	"glasslink/internal/lang"
)

const (
	buildsParts = `printf '%s\n' 'int one(void), two(void);' 'int main(void) { return one() + two(); }' > m.c && ` +
		`printf '%s\n' 'int one(void) { return 0; }' 'int two(void) { return 0; }' '__attribute__((constructor)) static void enrol(void) {}' > parts.c && ` +
		`gcc -c m.c parts.c`
	leavesOutAConstructor = `ar rcs libparts.a parts.o && gcc -o prog main.o area.o -no-pie -L. -lparts`
)

func TestOneCauseIsOneCardAndAHazardHasAFix(t *testing.T) {
	leaveToTestAll(t)
	t.Parallel()
	for _, v := range visitors(visitor{}, opposite, visitor{Lang: lang.Chinese}) {
		t.Run(v.String(), func(t *testing.T) {
			v.Pack = true
			b, apply := open(t, v), "#result .fix .button"
			b.Example("undefined-reference")
			b.Run(buildsParts)
			b.Run("gcc -o app m.o")
			b.Want("#result .problem", "`one'", "`two'", b.Say("parts.o defines", "parts.o 定义了"), "gcc -o app m.o parts.o")
			b.WantNoElement("#result .problem + .problem")
			b.Accessible("errors with one cause")
			b.Snap("one-cause-" + v.String())
			b.Click(apply, b.Say("Apply this fix", "应用此修复"))
			b.WantNoElement("#result .problem")

			b.Run(leavesOutAConstructor)
			b.View("overview")
			b.Want("#view .hazards", "constructor-left-out", "--whole-archive")
			b.Snap("hazard-" + v.String())
		})
	}
}
