package outline

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// describe writes each declaration as name/parameters, with a letter for each trait.
func describe(file *File) string {
	var all []string
	for _, d := range file.Declarations {
		text := d.Name
		switch d.Kind {
		case Function:
			text += fmt.Sprint("/", len(d.Parameters))
		case Class:
			text = "class " + text + fmt.Sprint(d.Bases)
		case Macro:
			text = "#" + text
		case Variable:
			text = strings.TrimSpace(d.Type + " " + text)
		}
		text += " "
		for i, letter := range "DSITOVPFCNi" {
			if d.Is(1 << i) {
				text += string(letter)
			}
		}
		all = append(all, strings.TrimSpace(text+" "+d.Condition))
	}
	return strings.Join(all, "; ")
}

var samples = map[string]string{
	`int f(n, count) int n; int count; { return n; } int g(T) NOTHROW;`:                                                           "f/2 D; g/1",
	"int f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n} }\nint g() {}":                                                        "f/0 D; g/0 D",
	`int f(void); static int g(int a, char *b) { return f(); }`:                                                                   "f/0; g/2 DS",
	`extern int a, *b; int c = f(1), d[2] = {1, 2}; int (*e)(int);`:                                                               "int a; b; int c Di; d Di; e D",
	`/* int f() {} */ char *s = "int g() {}"; // int h() {}`:                                                                      "char* s Di",
	`auto s = R"x(}" int g() {})x"; long n = 1'000; int h() {}`:                                                                   "auto s Di; long n Di; h/0 D",
	`typedef struct { int x; } P; struct Q; struct R { int y; } r;`:                                                               "int ::x C; class R[] D; int R::y C; struct type r D",
	`__attribute__((noinline)) inline int f(void) { if (g()) { h(); } }`:                                                          "f/0 DI",
	"int main() { int a;\nint inner(int n) { return n; } }":                                                                       "main/0 D; inner/0 DN",
	"#ifndef H\n#define H\nint f();\n#if 0\nint g() {}\n#endif\n#endif":                                                           "#H; f/0; g/0 D #if 0",
	"#ifdef A\n#else\nint g() {}\n#endif\n#define M(x) \\\n int h() {}\n":                                                         "#M; g/0 D #ifdef A … #else",
	`namespace a::b { extern "C" { int f() {} } namespace { int g() {} } }`:                                                       "a::b::f/0 D; a::b::g/0 DS",
	`class D final : public n::B<int>, E { public: virtual ~D(); int f() const override; virtual void p() = 0; D() = default; };`: "class D[n::B E] D; D::~D/0 VC; D::f/0 VC; D::p/0 VPC; D::D/0 DC",
	`A::A(int x) : m{x}, n(1) {} A::~A() {} int A::n = 0; std::string A::s("x");`:                                                 "A::A/1 D; A::~A/0 D; int A::n Di; A::s D",
	`template <class T, int N = 2> T Box<T, N>::get(std::map<T, T> m) {} template <> int f<int>(int) {}`:                          "Box::get/1 DTO; f/1 D",
	`template <class T> struct B { friend O &operator<<(O &, B); friend bool operator== <>(B, B); static const int n = 1; };`:     "class B[] DT; operator<</2 TFC; operator==/2 TOFC; const int B::n STCi",
	`A &A::operator=(const A &) {} int A::operator()(int, int) {} A::operator bool() const {} bool operator<(A, A) {}`:            "A::operator=/1 D; A::operator()/2 D; A::operator bool/0 D; operator</2 D",
}

func TestDeclarationsAreFound(t *testing.T) {
	for source, want := range samples {
		asSaved := "\xef\xbb\xbf// \xd6\xd0\xce\xc4\r\n" + strings.ReplaceAll(source, "\n", "\r\n") // a BOM, GBK and CRLF
		for _, text := range []string{source, asSaved, strings.ReplaceAll(source, "\n", "\r")} {
			if got := describe(Read("a.cc", []byte(text))); got != want {
				t.Errorf("%q\n got %s\nwant %s", text, got, want)
			}
		}
	}
}

func TestOverloadsAreToldApart(t *testing.T) {
	for _, c := range []struct {
		written, actual string
		fits            bool
	}{
		{"const char *s", "char const*", true}, {"char *const s", "char*", true}, {"const int n = 1", "int", true},
		{"long unsigned int n", "unsigned long", true}, {"size_t n", "unsigned long", true}, {"int a[3]", "int*", true},
		{"const string &s", "std::__cxx11::basic_string<char, std::char_traits<char> > const&", true},
		{"struct ns::Node *", "ns::Node*", true}, {"void (*f)(int)", "void (*)(int)", true},
		{"double", "int", false}, {"char *s", "char const*", false}, {"C a", "V", false}, {"V &v", "V", false}, {"unsigned n", "int", false},
	} {
		if got := ParameterOf(c.written).CouldBe(ParameterOf(c.actual)); got != c.fits {
			t.Errorf("%s could be %s: got %v", c.written, c.actual, got)
		}
	}
}

func TestLabelsAreFound(t *testing.T) {
	source := "global f:function, g ; h\r\n\t.globl i\r\nf: ret\r\ng db 1\r\nh:\r\n/* k:\r\n*/\r\n%ifdef X\r\n  i: call j\r\n%endif"
	if got, want := describe(Read("a.asm", []byte(source))), "f D; g D; h DS; i D %ifdef X"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBrokenSourcesGiveNamedDeclarationsOrNone(t *testing.T) {
	words := strings.Fields(`{ } ( ) [ ] < > ; , : :: = ~ * 0 "C" R" a b operator template class namespace extern friend static #if #else #endif #define`)
	words = append(words, "\n")
	random := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		var source strings.Builder
		for range random.IntN(14) {
			source.WriteString(words[random.IntN(len(words))] + " ")
		}
		for _, d := range Read("a.cc", []byte(source.String()+";")).Declarations {
			if d.Name == "" && d.Kind != Macro {
				t.Fatalf("%q declares something with no name", source.String())
			}
		}
	}
}
