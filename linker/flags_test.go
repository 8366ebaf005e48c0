package linker_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"glasslink/linker"
	"glasslink/linker/record"
)

// oneMore adds a file to others.
type oneMore struct {
	linker.Files
	name string
	data []byte
}

func (f oneMore) ReadFile(path string) ([]byte, error) {
	if path == f.name {
		return f.data, nil
	}
	return f.Files.ReadFile(path)
}

func withFile(name string, data []byte) func(*linker.Request) {
	return func(r *linker.Request) { r.Files = oneMore{r.Files, name, data} }
}

func TestTheRecordTellsOfAConvertedFile(t *testing.T) {
	program := link(goodLine + " -N").Output
	for flags, want := range map[string]record.Conversion{" -b binary given": record.FromBinary, " -R given": record.FromSymbols} {
		result := link(goodLine+flags, withFile("given", program))
		if result.Failed {
			t.Fatal(flags, result.Diagnostics)
		}
		files := result.Record.Files
		f := files[slices.IndexFunc(files, func(f record.File) bool { return f.Name == "given" })]
		if f.Conversion != want || f.Kind != record.ObjectFile || !f.Included || !bytes.Equal(f.Original, program) {
			t.Errorf("%s: the file is a %s, converted by %q", flags, f.Kind, f.Conversion)
		}
		if holds := bytes.Contains(result.Output, program); holds != (want == record.FromBinary) {
			t.Errorf("%s: that the output holds the file's bytes is %v", flags, holds)
		}
	}
}

func TestJustSymbolsSurvivesADamagedFile(t *testing.T) {
	program := link(goodLine + " -N").Output
	for at := 0; at < len(program); at += 7 {
		damaged := bytes.Clone(program)
		damaged[at] ^= 0xff
		result := link("-r -R given", withFile("given", damaged))
		for _, d := range result.Diagnostics {
			if d.Code == "internal-error" {
				t.Fatalf("with byte %d changed: %s", at, d.English())
			}
		}
	}
}

func TestTheDependencyFileIsFitForMake(t *testing.T) {
	const odd = "my $1 #2.ld"
	addOdd := func(r *linker.Request) { r.Args = append(r.Args, odd) }
	result := link(goodLine+" --dependency-file=prog.d", withFile(odd, []byte("x = 1;")), addOdd)
	want := "prog: \\\n  crt0.o \\\n  main.o \\\n  libvector.a \\\n  libmini.a \\\n  my\\ $$1\\ \\#2.ld\n\ncrt0.o:\n"
	if files := result.SideFiles; len(files) != 1 || files[0].Path != "prog.d" || !strings.HasPrefix(string(files[0].Data), want) {
		t.Errorf("the side files are %q", files)
	}
	result = link(goodLine+" --version-script=v.map --dependency-file=v.map", withFile("v.map", []byte("{ local: *; };")))
	if !result.Failed || result.SideFiles != nil {
		t.Error("the dependency file would replace an input")
	}
}

func TestVerboseSpeaksTheUsersLanguage(t *testing.T) {
	inChina := func(r *linker.Request) { r.Language = "zh_CN.UTF-8" }
	english, chinese := link("--verbose").Stdout, link("--verbose --lang=zh").Stdout
	if english == chinese || link("--verbose", inChina).Stdout != chinese || link("--verbose --lang=en", inChina).Stdout != english {
		t.Error("--lang should choose the comments' language, and otherwise the locale")
	}
}

func TestNoinhibitExecStillSuggestsOnlyRealFixes(t *testing.T) {
	result := link("--noinhibit-exec -o prog crt0.o libvector.a main.o libmini.a")
	if result.Failed || result.Output == nil || len(result.Diagnostics) == 0 || result.Diagnostics[0].Fix == nil {
		t.Fatalf("failed %v, with %v", result.Failed, result.Diagnostics)
	}
	if mended := link(strings.Join(result.Diagnostics[0].Fix, " ")); len(mended.Diagnostics) > 0 {
		t.Errorf("the fix leaves %v", mended.Diagnostics)
	}
}
