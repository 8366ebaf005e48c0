package e2e

import (
	"strings"
	"testing"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/matrix"
)

// With no toolchain pack, a student takes a lesson on scripts, edits the script, and answers a question about one.
func TestLearningLinkerScripts(t *testing.T) {
	leaveToTestAll(t)
	t.Parallel()
	for _, v := range []visitor{{Lang: lang.Chinese, Dark: true}, {}}[:matrix.Size(1, 2)] {
		b := open(t, v)
		b.part("ROM and RAM/"+v.String(), takeROMAndRAM)
		b.part("layout/"+v.String(), runAScriptByHand)
	}
}

func takeROMAndRAM(b *tab) {
	example, _ := examples.Find("rom-and-ram")
	b.Example(example.ID)
	b.Click("#start-lesson", "")
	b.Click(".choice", b.Say("In both", "两处都占"))
	b.Click(".lesson .tries button", "")
	b.Click(".pointer", b.Say("two addresses", "两个地址"))
	b.Want("#view", "0x20000000", "0x8000062")
	b.Snap("rom-two-addresses-" + b.visitor.String())

	// Larger type must not push the current line out of the script's box, nor must a pointer leave it out.
	const isInSight = `((box, line) => line.top >= box.top - 1 && line.bottom <= box.bottom + 1)(
		document.querySelector("#script-lines").getBoundingClientRect(), document.querySelector("#script-lines .current").getBoundingClientRect())`
	b.Click("#lecture", "")
	b.trigger("#pane-views", 0)
	inLecture := eval[bool](b, isInSight)
	eval[int](b, `document.querySelector("#script-lines").scrollTop = 0`)
	b.trigger(".answer .pointer", 0)
	if again := eval[bool](b, isInSight); !inLecture || !again {
		b.t.Errorf("the current line is in sight in lecture mode: %t; and after its pointer: %t", inLecture, again)
	}
	b.Snap("rom-lecture-" + b.visitor.String())
	b.Click("#lecture", "")

	steps := lesson.Parse(example.Lesson.In(b.Lang))
	for _, step := range steps[1 : len(steps)-1] { // The edit below belongs to the step before the recap.
		b.trigger(".onward .primary", 0)
		b.Want(".lesson h2", step.Title)
		b.walk(step)
		if last := step.Commands[len(step.Commands)-1]; last.Status == 0 {
			b.Want(outcome, last.Prints...)
		} else {
			b.Want("#result .verdict.failed", "")
			b.Snap("rom-failed-" + b.visitor.String())
		}
	}

	b.Click(".pointer", "rom.ld")
	b.Edit(strings.Replace(string(example.Files["rom.ld"]), "LOADADDR", "ADDR", 1))
	b.Click(".lesson .tries button", "rom.bin")
	b.Want(outcome, "speed = 0xa5a5a5a5", "errors = 0x1")
	b.Snap("rom-edited-" + b.visitor.String())
}

func runAScriptByHand(b *tab) {
	b.Example("exercise-layout-script")
	b.Want("#view", ">ram AT>rom", "0x12, 16")
	b.Snap("layout-script-" + b.visitor.String())
	b.Answer("2.2", "0x40000")
	b.Click(".bar button", b.Say("Check all", "全部检查"))
	b.Want("#view", b.Say("Its bytes are stored elsewhere", "它的字节存放在别处"))
	b.Snap("layout-script-wrong-" + b.visitor.String())
	b.Click("#view a, #view button", b.Say("Show me", "带我去看"))
	b.Want("#view-script", "0x8064")
	b.Snap("layout-script-shown-" + b.visitor.String())
}
