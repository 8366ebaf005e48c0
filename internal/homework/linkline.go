package homework

import (
	"debug/elf"
	"fmt"
	"path"
	"slices"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/shellword"
	"glasslink/linker/record"
)

const (
	inputsMark = "{inputs}"
	// maxSearched bounds the links that the search for the shortest line makes.
	maxSearched = 2000
)

// linkLineForm asks for the shortest list of inputs that links.
type linkLineForm struct {
	link               string // with inputsMark
	objects, libraries []string
}

func readLinkLine(t *table, x *Exercise) form {
	f := &linkLineForm{t.word("link", "gcc -o prog "+inputsMark), t.words("objects"), t.words("libraries")}
	t.require("objects", "libraries")
	x.need(t, "objects", f.objects...)
	x.need(t, "libraries", f.libraries...)
	if !strings.Contains(f.link, inputsMark) {
		t.fail("link", lang.M("link must hold {inputs}, where the answer goes", "link 中必须含有 {inputs}，用来放入答案"))
	}
	return f
}

func (f *linkLineForm) line(inputs []string) string {
	return strings.ReplaceAll(f.link, inputsMark, shellword.Line(inputs))
}

func (f *linkLineForm) pose(g *Grader, s *Sheet) error {
	shortest, err := f.shortest(g, s)
	if err != nil {
		return err
	}
	s.Task = Say(lang.M("Give the shortest list of inputs that links. It must hold %s, and may name a library more than once.",
		"写出能链接成功的最短输入列表。其中必须包含 %s；同一个库可以出现多次。"), strings.Join(f.objects, " "))
	s.give(Say(lang.M("Command", "命令")), "%s", strings.ReplaceAll(f.link, inputsMark, "…"))
	for _, name := range slices.Concat(f.objects, f.libraries) {
		data := s.exercise.files[name]
		if !objfile.IsArchive(data) {
			s.giveSymbols(name, data)
			continue
		}
		for _, member := range objfile.ReadArchive(data).Members {
			if objfile.IsELF(member.Data) {
				s.giveSymbols(name+"("+member.Name+")", member.Data)
			}
		}
	}
	blank := Blank{ID: s.blankID(), Key: strings.Join(shortest, " "), Example: f.objects[0] + " lib….a …"}
	s.ask(Say(lang.M("Inputs", "输入文件")), blank, func(g *Grader, answer string) Verdict { return f.judge(g, s, answer, len(shortest)) })
	return nil
}

// giveSymbols tells the student what an object defines and needs, which are the edges of the dependency graph.
func (s *Sheet) giveSymbols(name string, data []byte) {
	object := objfile.Read(data)
	var defined, needed []string
	for _, symbol := range object.Symbols(object.SymbolTable()) {
		if symbol.Bind != elf.STB_LOCAL && symbol.IsDefined() {
			defined = append(defined, symbol.Name)
		} else if symbol.Bind == elf.STB_GLOBAL {
			needed = append(needed, symbol.Name)
		}
	}
	s.give(verbatim(name), "D = {%s}   U = {%s}", strings.Join(defined, ", "), strings.Join(needed, ", "))
}

// shortest searches breadth first for the shortest line, and asks the linker whether each one links. Lines
// that extract the same members behave alike from then on, so only one of them is extended.
func (f *linkLineForm) shortest(g *Grader, s *Sheet) ([]string, error) {
	var t *trial
	seen := map[string]bool{}
	for queue, searched := [][]string{f.objects}, 0; len(queue) > 0 && g.failure == nil; queue = queue[1:] {
		searched++
		if searched > maxSearched {
			return nil, s.mistake("libraries", lang.M("there are too many orders to try: use fewer libraries", "需要尝试的顺序太多：请减少库的数量"))
		}
		inputs := queue[0]
		t = g.build(s.exercise, f.line(inputs), nil)
		if t.status == 0 {
			return inputs, nil
		}
		if t.record() == nil {
			break
		}
		if taken := members(t.record()); !seen[taken] {
			seen[taken] = true
			for _, library := range f.libraries {
				queue = append(queue, append(slices.Clip(inputs), library))
			}
		}
	}
	return nil, s.notLinked(t)
}

func members(r *record.Record) string {
	var names []string
	for _, file := range r.Files {
		if file.Included {
			names = append(names, file.Name)
		}
	}
	slices.Sort(names)
	return fmt.Sprint(names)
}

// inputs reads an answer, which may be a whole command, as a list of the question's files.
func (f *linkLineForm) inputs(answer string) (inputs []string, unknown string) {
	known := slices.Concat(f.objects, f.libraries)
	harmless := append(strings.Fields("$ > linux> unix> gcc cc ld clang -static --static -no-pie -m32 -m64 -L. -L./"), strings.Fields(f.link)...)
	words := strings.Fields(strings.ReplaceAll(Narrow(answer), ",", " "))
	for i := range words {
		words[i] = unquote(words[i])
	}
	for i := 0; i < len(words); i++ {
		word := words[i]
		if slices.Contains([]string{"-o", "-L", "-l"}, word) && i+1 < len(words) {
			i++
			if word != "-l" {
				continue
			}
			word += words[i]
		}
		name := path.Clean(word)
		if library, ok := strings.CutPrefix(word, "-l"); ok {
			name = "lib" + library + ".a"
		}
		if k := slices.IndexFunc(known, func(file string) bool { return strings.EqualFold(file, name) }); k >= 0 {
			inputs = append(inputs, known[k])
		} else if !slices.ContainsFunc(harmless, func(other string) bool { return strings.EqualFold(other, word) }) {
			return nil, word
		}
	}
	return inputs, ""
}

func (f *linkLineForm) judge(g *Grader, s *Sheet, answer string, shortest int) Verdict {
	inputs, unknown := f.inputs(answer)
	if strings.Contains(unknown, "-start-group") || strings.Contains(unknown, "-(") || strings.Contains(answer, "-end-group") {
		return slip("group", lang.M("This question is about order alone: name a library again instead of making a group.", "本题只考顺序：请重复写出库名，而不要使用组。"))
	}
	if unknown != "" {
		return slip("form", lang.M("%s is not one of this question's files.", "%s 不是本题的文件。"), unknown)
	}
	for _, object := range f.objects {
		if !slices.Contains(inputs, object) {
			return slip("object-missing", lang.M("The line must hold %s.", "命令行中必须包含 %s。"), object)
		}
	}
	for i, input := range inputs {
		if slices.Contains(f.objects, input) && slices.Contains(inputs[:i], input) {
			return slip("object-twice", lang.M("%s is named twice. An object is linked whole each time that it is named; only a library is worth naming again.",
				"%s 出现了两次。目标文件每出现一次都会被整个链接进来；只有库才值得重复写出。"), input)
		}
	}
	show := Show{Line: f.line(inputs), View: "resolve"}
	switch t := g.build(s.exercise, show.Line, nil); {
	case t.status != 0:
		return f.whyNot(t, inputs).showing(show)
	case len(inputs) > shortest:
		return slip("too-long", lang.M("That links, but a shorter line does too. Does each library on yours give a member, and could one visit do the work of two?",
			"这样可以链接，但还有更短的写法。你写的每个库都贡献了成员吗？能否用一次扫描完成两次的工作？")).showing(show)
	}
	return right
}

func (f *linkLineForm) whyNot(t *trial, inputs []string) Verdict {
	for _, d := range t.errors() {
		if d.Code != "undefined-reference" {
			continue
		}
		name, files := d.Facts["symbol"], t.record().Files
		offerer := slices.IndexFunc(files, func(file record.File) bool { return slices.Contains(file.Offers, name) })
		if offerer < 0 {
			return slip("library-missing", lang.M("%s is still in U at the end, and nothing on your line defines it.", "扫描结束时 %s 仍在 U 中，而你的命令行里没有文件定义它。"), name)
		}
		library := files[offerer].Path
		firstObject := slices.IndexFunc(inputs, func(input string) bool { return slices.Contains(f.objects, input) })
		gave := slices.ContainsFunc(files, func(file record.File) bool { return file.Path == library && file.Included })
		if !gave && slices.Contains(inputs[:firstObject], library) && !slices.Contains(inputs[firstObject:], library) {
			return slip("library-first", lang.M("%s is searched while none of its symbols is wanted yet, so it gives nothing. A library goes after what uses it.",
				"扫描 %s 时还没有人需要它的符号，所以它不会贡献任何成员。库要放在使用它的文件之后。"), library)
		}
		return slip("library-too-early", lang.M("%s is still in U at the end. %s defines it, but was searched before it was wanted, and the linker never goes back.",
			"扫描结束时 %s 仍在 U 中。%s 定义了它，但在它被需要之前就已扫描完毕，而链接器不会回头。"), name, library)
	}
	return slip("does-not-link", msgDoesNotLink).quoting(t.stderr)
}

var msgDoesNotLink = lang.M("It does not build.", "构建失败。")
