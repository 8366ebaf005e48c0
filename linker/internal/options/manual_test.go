package options

import (
	testflag "flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = testflag.Bool("update", false, "rewrite the tables in docs/flags.md")

func TestTheManualListsEveryFlag(t *testing.T) {
	const path, mark = "../../../docs/flags.md", "<!-- go test ./linker/internal/options -update writes the rest -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	head, got, _ := strings.Cut(string(page), mark)
	var want strings.Builder
	for _, table := range Tables() {
		fmt.Fprintf(&want, "\n## %s\n\n| Flag | Meaning |\n|---|---|\n", table.Title)
		for _, row := range table.Rows {
			line := "`" + strings.ReplaceAll(row[0], ", ", "`, `") + "`\x00" + row[1]
			fmt.Fprintf(&want, "| %s |\n", strings.NewReplacer("|", `\|`, "\x00", " | ").Replace(line))
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(head+mark+want.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want.String(), got); diff != "" {
		t.Errorf("docs/flags.md is out of date; run this test with -update (-want +got):\n%s", diff)
	}
}
