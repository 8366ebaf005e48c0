package lesson

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestACommandGoesOnAsInAShell(t *testing.T) {
	for block, want := range map[string]string{
		"$ ld -o prog \\\n    a.o \\\n\tb.o":  "ld -o prog a.o b.o",
		"$ ld -o prog \\ \n> a.o":             "ld -o prog a.o",
		"$ ld -o pr\\\nog":                    "ld -o prog",
		"$ cat a.c \\\n  > b.c":               "cat a.c > b.c",
		"$ ld a.o &&\n  ./a.out":              "ld a.o &&\n  ./a.out",
		"$ cat > a.s <<E\n\tpush \\\n$1\n\nE": "cat > a.s <<E\n\tpush \\\n$1\n\nE",
		"$ cat > a.c <<'E'\n> int x;\n>\n> E": "cat > a.c <<'E'\nint x;\n\nE",
		"$ echo a\\\\":                        "echo a\\\\",
		"$ echo it's":                         "echo it's",
		"＄ ls":                                "ls",
	} {
		got := Parse("```console\n" + block + "\nprinted\n[3]\n$ pwd\n$\n```")[0].Commands
		if diff := cmp.Diff([]Command{{Line: want, Prints: []string{"printed"}, Status: 3}, {Line: "pwd"}}, got); diff != "" {
			t.Errorf("%q:\n%s", block, diff)
		}
	}
}

func TestAPointerIsReadAsALinkIs(t *testing.T) {
	got := Parse(`[a](view:file?file=a\_b.o&amp;symbol=x&section=.text "&lt;main&gt;:|\"x\"")`)[0].Pointers
	if diff := cmp.Diff([]Pointer{{Address: "file?file=a_b.o&symbol=x&section=.text", Shows: []string{"<main>:", `"x"`}}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAMarkHoldsToTheEndOfItsStep(t *testing.T) {
	var got []bool
	for _, step := range Parse("## A\n```console\n$ a\n```\n```Console pack\n$ b\n```\n```console\n$ c\n```\n" +
		"## B\n```console\n$ gcc a.c\n```\n## C\n[stages](view:pipeline?do=trace)") {
		got = append(got, step.NeedsPack)
		for _, command := range step.Commands {
			got = append(got, command.NeedsPack)
		}
	}
	if diff := cmp.Diff([]bool{true, false, true, true, false, false, true}, got); diff != "" {
		t.Error(diff)
	}
}

func TestProgress(t *testing.T) {
	first := Progress{}.Pick(1, 2)
	for want, progress := range map[string]Progress{
		`{}`:                            Progress{}.Pick(-1, 1).Pick(0, 0).Pick(1<<30, 1).Pick(0, 1<<30),
		`{"picks":[0,2]}`:               first,
		`{"picks":[3,1]}`:               first.Pick(0, 3).Pick(1, 1),
		`{"picks":[1],"revealed":true}`: Progress{Picks: []int{1}, Revealed: true}.Pick(0, 2),
	} {
		if got, _ := json.Marshal(progress); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
