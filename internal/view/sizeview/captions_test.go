package sizeview

import "testing"

func TestANarrowTileKeepsWhatTellsItApart(t *testing.T) {
	for _, c := range []struct {
		name    string
		columns int
		want    string
	}{
		{"std::vector<>::push_back × 2", 40, "std::vector<>::push_back × 2"},
		{"std::vector<>::push_back × 2", 25, "…vector<>::push_back × 2"},
		{"std::vector<std::string>::at(std::size_t)", 5, "…at(std::size_t)"},
		{"(anonymous namespace)::f()", 5, "…f()"},
		{"vtable for std::exception", 5, "vtable for std::exception"},
	} {
		if got := withoutScopes(c.name, c.columns); got != c.want {
			t.Errorf("%s in %d columns is %s, not %s", c.name, c.columns, got, c.want)
		}
	}
	archives := []string{"libLLVMCore.a", "libLLVMCodeGen.a", "libLLVMX86.a", "libLLVMMC.a", "libz.a"}
	for name, want := range map[string]string{"libLLVMCore.a": "…Core.a", "libz.a": "libz.a"} {
		if got := withoutCommonStart(name, archives, 5); got != want {
			t.Errorf("%s is %s, not %s", name, got, want)
		}
	}
}
