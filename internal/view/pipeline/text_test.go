package pipeline

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const hello = `#include <stdio.h>
#include <string.h>
static const char *none = NULL;
int main(void) { return puts(none ? none : "hello"); }
`

func gcc(t *testing.T, options ...string) string {
	cmd := exec.Command("gcc", append(options, "-xc", "-", "-o", "-")...)
	cmd.Stdin = strings.NewReader(`#line 1 "hello.c"` + "\n" + hello)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestOnlySystemHeadersAreFolded(t *testing.T) {
	text := gcc(t, "-E")
	var headers, own, all []string
	for _, p := range passages(text) {
		all = append(all, p.lines...)
		if !p.system {
			own = append(own, p.lines...)
		} else if p.header != "" {
			headers = append(headers, p.header)
		}
	}
	shown := strings.Join(own, "\n")
	if fmt.Sprint(headers) != "[stdio.h string.h]" || !strings.Contains(shown, "((void *)0)") || strings.Contains(shown, "extern") {
		t.Errorf("folded %v, and showed\n%s", headers, shown)
	}
	if strings.Join(all, "\n")+"\n" != text {
		t.Error("the passages do not add up to the file")
	}
}

func TestWhatIsLeftOfAssemblyIsWhatGCCWritesForNoDebugger(t *testing.T) {
	instructions := func(options ...string) string {
		lines := essentials(strings.Split(gcc(t, options...), "\n"))
		// With -g, gcc goes back to .text once more, and says who it is in a debug section.
		return strings.NewReplacer("\t.text\n", "").Replace(strings.Join(slices.DeleteFunc(lines, func(l string) bool { return strings.Contains(l, ".ident") }), "\n"))
	}
	got, want := instructions("-S", "-O2", "-g"), instructions("-S", "-O2", "-fno-asynchronous-unwind-tables")
	if got != want || !strings.Contains(got, "puts") {
		t.Errorf("left\n%s\nwant\n%s", got, want)
	}
}
