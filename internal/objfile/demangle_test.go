package objfile

import "testing"

func TestDemangle(t *testing.T) {
	for name, want := range map[string]string{
		"main":         "main",
		"_Zebra":       "_Zebra",
		"size_Z4areai": "size_Z4areai",
		"_Z4areai":     "area(int)",
		"_ZN33_$LT$a..B$u20$as$u20$a..Shape$GT$4area17h0123456789abcdefE": "<a::B as a::Shape>::area",
		"_ZSt4cout@GLIBCXX_3.4":       "std::cout@GLIBCXX_3.4",
		"_Z4areai.cold":               "{area(int)}.cold",
		".rela.text._Z4areai":         ".rela.text.{area(int)}",
		"_GLOBAL__sub_I__Z4areai":     "_GLOBAL__sub_I_{area(int)}",
		".data.rel.ro._ZTV5Shape":     ".data.rel.ro.{vtable for Shape}",
		"_ZN5ShapeC2Ev":               "Shape::Shape() [C2]",
		"_ZN5ShapeD0Ev":               "Shape::~Shape() [D0]",
		"_ZN4ADC14readEv":             "ADC1::read()",
		"_ZN5Board4ADC1Ev":            "Board::ADC1()",
		"_ZN3BoxIiEC1IdEET_":          "Box<int>::Box<double>(double) [C1]",
		"_ZNSt8ios_base4InitD1Ev@plt": "std::ios_base::Init::~Init() [D1]@plt",
	} {
		if got := Demangle(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}
