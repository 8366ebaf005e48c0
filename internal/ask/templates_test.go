package ask

import "testing"

func TestATemplateIsNamedWithoutItsArguments(t *testing.T) {
	for symbol, want := range map[string]string{
		"_ZNSt6vectorIiSaIiEE9push_backERKi": "std::vector<>::push_back",
		"_Z3maxIiET_S0_S0_":                  "max<>",
		"_Z3maxIiET_S0_S0_.cold":             "max<>",
		"_ZNK3BoxIiEltERKS0_":                "Box<>::operator<",
		"_ZlsIiEvR6StreamT_":                 "operator<< <>",
		"_ZNK3BoxIiEptEv":                    "Box<>::operator->",
		"_ZN12_GLOBAL__N_13BoxIiE4areaEv":    "(anonymous namespace)::Box<>::area",
		"_ZTV3BoxIiE":                        "vtable for Box<>",
		"_ZZN3BoxIiE4areaEvE5cache":          "Box<>::area()::cache",
		"_Z4takeSt6vectorIiSaIiEE":           "", // only a parameter is of a template
		"_ZZ4takeSt6vectorIiSaIiEEE5cache":   "",
		"_ZN4llvm5APInt4udivEm":              "",
		"_ZN33_$LT$a..B$u20$as$u20$a..Shape$GT$4area17h0123456789abcdefE":          "", // that names a trait's method, and no template
		"_ZN42_$LT$a..B$LT$T$GT$$u20$as$u20$a..Shape$GT$4area17h0123456789abcdefE": "<a::B<> as a::Shape>::area",
		"Initialise": "",
		"_ZN3Vec12Vec$LT$T$GT$4push17h0123456789abcdefE": "Vec::Vec<>::push",
	} {
		if got := templateOf(symbol); got != want {
			t.Errorf("%s (%s) is of %q, want %q", symbol, Demangle(symbol), got, want)
		}
	}
}

func TestARustMethodIsFoundByItsType(t *testing.T) {
	if got := withoutArguments("_ZN42_$LT$a..B$LT$T$GT$$u20$as$u20$a..Shape$GT$4area17h0123456789abcdefE"); got != "a::B::area" {
		t.Errorf("it is spelt %q", got)
	}
}

func TestAShortNameKeepsEachFirstArgument(t *testing.T) {
	for name, want := range map[string]string{
		"std::vector<double, std::allocator<double> >::push_back": "std::vector<double, …>::push_back",
		"Map<Pair<int, long>, Less<int, int> >::at<char>":         "Map<Pair<int, …>, …>::at<char>",
		"Call<void (int, long)>::operator<":                       "Call<void (int, long)>::operator<",
	} {
		if got := withFirstArguments(name); got != want {
			t.Errorf("%s is shortened to %q, want %q", name, got, want)
		}
	}
}
