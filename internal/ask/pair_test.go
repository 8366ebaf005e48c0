package ask

import (
	"slices"
	"strings"
	"testing"
)

// The names are as gcc 12 and rustc 1.95 make them.
func TestNamesThatChangeFromBuildToBuild(t *testing.T) {
	for _, c := range []struct {
		steady func(string) string
		a, b   string
		alike  bool
	}{
		{steadyName, "parse.constprop.0", "parse.constprop.12", true},
		{steadyName, ".text.parse.part.0.cold", ".text.parse.part.3.cold", true},
		{steadyName, "parse.part.0", "parse", false},
		{steadyName, "parse.part.0", "parse.isra.0", false},
		{steadyName, "sha1", "sha2", false},
		{steadyName, "_ZN1m2sq17h5fc3de9918ae39b8E", "_ZN1m2sq17h5235dc31abcaa190E.llvm.1234", true},
		{steadyName, ".Lanon.4f17e6c4ba5afbf36390e488bc5e81ff.10", ".Lanon.97b0579dba5cc79836bf3481dea9bd73.3", true},
		{steadyName, ".text._RNvCsfwV0EX4VkI2_1m4main", ".text._RNvCs4kzx5ahNlI1_1m4main", true},
		{steadyName, "_RNvCsfwV0EX4VkI2_1m4main", "_RNvCsfwV0EX4VkI2_1m4mean", false},
		{steadyFileName, "a/libcore-120cbae4e86ec454.rlib", "b/libcore-0123456789abcdef.rlib", true},
		{steadyFileName, "m.m.763e62a2b8ac0fe2-cgu.0.rcgu.o", "m.m.b4e61a2b8ac0fe14-cgu.0.rcgu.o", true},
		{steadyFileName, "m.m.763e62a2b8ac0fe2-cgu.0.rcgu.o", "m.m.763e62a2b8ac0fe2-cgu.1.rcgu.o", false},
		{steadyFileName, "m.193hmcxa21mxwsbhbs90i97n3.1olh7u7.rcgu.o", "m.3vt81sh3jej5tz636jpn3tr69.057rmdm.rcgu.o", true},
	} {
		if a, b := c.steady(c.a), c.steady(c.b); (a == b) != c.alike || a == "" {
			t.Errorf("%s is taken as %q, and %s as %q", c.a, a, c.b, b)
		}
	}
}

func TestFlagsThatDiffer(t *testing.T) {
	older := strings.Fields("-plugin /a/lto.so -plugin-opt=-fresolution=/tmp/cc1.res -o one -L a -La/lib -T a/link.ld -l m -z lazy --gc-sections -e start a/main.o")
	newer := strings.Fields("-plugin /b/lto.so -plugin-opt=-fresolution=/tmp/cc2.res -otwo -L b -Lb/lib -Tb/link.ld -lm -z now -gc-sections -static -s -s b/main.o --explain=x.json")
	if got := flagsOnlyIn(older, newer); !slices.Equal(got, []string{"-z lazy", "-e start"}) {
		t.Errorf("only the older has %q", got)
	}
	if got := flagsOnlyIn(newer, older); !slices.Equal(got, []string{"-z now", "-static", "-s"}) {
		t.Errorf("only the newer has %q", got)
	}
}
