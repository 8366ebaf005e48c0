package engine

import (
	"regexp"
	"testing"

	"glasslink/internal/view"
)

func TestEveryTermOnThePageHasItsEntry(t *testing.T) {
	v := teach(t, "An [addend](term:addend), and a [slip](term:nothing).")
	v.run(badLink)
	v.do(view.Open("resolve"))
	v.want("lesson", `popovertarget="term-addend"`)
	v.want("result", `popovertarget="term-undefined-reference"`)
	v.want("view", `popovertarget="term-archive"`)
	for _, markup := range v.panels {
		for _, found := range regexp.MustCompile(`popovertarget=("term-[^"]*")`).FindAllStringSubmatch(markup, -1) {
			if !regexp.MustCompile(` id=` + found[1]).MatchString(v.panels[termsPanel]) {
				t.Errorf("nothing is called %s", found[1])
			}
		}
	}
	v.want(termsPanel, "<strong>addend</strong>", "加数", `href="#lesson=relocation-x86-64&amp;step=1"`)
	v.perform("language", "value", "zh")
	v.want(termsPanel, "<strong>加数</strong>")
}
