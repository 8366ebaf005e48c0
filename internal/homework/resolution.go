package homework

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/toolchain"
	"glasslink/internal/userfile"
	"glasslink/linker/diag"
	"glasslink/linker/record"
)

// resolutionForm asks which definition each module's references to a name reach.
type resolutionForm struct{ link, name string }

func readResolution(t *table, _ *Exercise) form {
	f := &resolutionForm{t.word("link", ""), t.word("name", "")}
	t.require("link", "name")
	return f
}

// A contest is what the modules of a link say of one name.
type contest struct {
	name    string
	modules []record.File
	states  []record.State // how each module mentions the global name
	statics []bool         // which have a local symbol of that name
	winner  int            // index in modules, or None
	commons int
	largest bool // the winning COMMON is larger than every other
	failed  bool
	fault   diag.Code // of the first error, if the link failed
	// offered says that a member which was not taken defines the name.
	offered bool
	// uncompiled says that there was no link, since a source does not compile.
	uncompiled bool
}

func (f *resolutionForm) pose(g *Grader, s *Sheet) error {
	t := g.build(s.exercise, f.link, nil)
	var c *contest
	var selections []selection.Selection
	switch r := t.record(); {
	case t.doesNotCompile():
		c, s.reason = f.uncompiled(t.files), t.rejected
		selections = make([]selection.Selection, len(c.modules))
	case r == nil || r.Reached < record.Resolved || slices.ContainsFunc(t.link.Diagnostics, f.isOtherError):
		return cmp.Or(s.setupError(t), s.notLinked(t))
	default:
		c, selections = f.contest(r, t.link.Failed)
	}
	if faults := t.errors(); len(faults) > 0 && !c.uncompiled {
		if err := s.setupError(t); err != nil {
			return err
		}
		c.fault, s.reason = faults[0].Code, t.stderr
	}
	s.Line = f.link
	s.Task = Say(lang.M("Which definition of “%s” does each module reach? Write DEF(%[1]s.k) for module k's, ERROR if the link fails, or UNKNOWN if the linker is free to choose among COMMON definitions.",
		"各模块中的 %s 引用的是哪个定义？若是模块 k 的定义，写 DEF(%[1]s.k)；若链接失败，写 ERROR（错误）；若链接器可在多个 COMMON 定义中任选一个，写 UNKNOWN（未知）。"), f.name)
	s.offerDoesNotCompile(f.link)
	for i, module := range c.modules {
		number := strconv.Itoa(i + 1)
		s.give(Say(lang.M("Module %d", "模块 %d"), i+1), "%s", f.asTyped(module.Name))
		if c.states[i] == record.Unseen && !c.statics[i] {
			continue
		}
		if !c.failed && !c.statics[i] && c.winner == record.None {
			return s.mistake("name", lang.M("none of the exercise's own objects defines %s", "练习自己的目标文件都没有定义 %s"), f.name)
		}
		blank := Blank{ID: s.blankID(number), Key: c.key(i), Example: "DEF(" + f.name + ".k) / ERROR / UNKNOWN"}
		s.ask(verbatim("REF("+f.name+"."+number+") →"), blank, func(_ *Grader, answer string) Verdict {
			return c.judge(i, answer).showing(Show{f.link, "resolve", selections[i]})
		})
	}
	if len(s.Items) == 0 {
		return s.mistake("name", lang.M("no module has a symbol %s", "没有哪个模块含有符号 %s"), f.name)
	}
	return nil
}

func (f *resolutionForm) words() []string {
	return strings.FieldsFunc(f.link, func(r rune) bool { return strings.ContainsRune(" \t\n;&|", r) })
}

// asTyped gives the source of one of gcc's temporary objects, and any other module's own name.
func (f *resolutionForm) asTyped(module string) string {
	for _, word := range f.words() {
		if toolchain.IsSource(word) && module == "/tmp/"+userfile.Stem(word)+".o" {
			return word
		}
	}
	return module
}

// isOtherError tells whether an error is about something other than the question's name. ERROR would then
// be the answer for the wrong reason.
func (f *resolutionForm) isOtherError(d diag.Diagnostic) bool {
	return d.Severity == diag.Error && d.Facts["symbol"] != f.name
}

func (f *resolutionForm) contest(r *record.Record, failed bool) (*contest, []selection.Selection) {
	c := &contest{name: f.name, winner: record.None, failed: failed, largest: true}
	var selections []selection.Selection
	for id, file := range r.Files {
		c.offered = c.offered || !file.Included && slices.Contains(file.Offers, f.name)
		if !file.Included || file.Kind == record.SharedFile || toolchain.IsRuntime(file.Path) {
			continue
		}
		state, static, chosen := record.Unseen, false, selection.Selection{}
		for index, symbolID := range file.Symbols {
			if symbolID == record.None || r.Symbols[symbolID].Name != f.name {
				continue
			}
			symbol := r.Symbols[symbolID]
			static, chosen = symbol.Local, selection.Selection{Kind: selection.Symbol, File: file.Name, Index: index}
			for i, m := range symbol.Mentions {
				if static || m.File != record.FileID(id) {
					continue
				}
				state = m.State
				if state == record.Common {
					c.commons++
				}
				if i == symbol.Winner {
					c.winner = len(c.modules)
				} else if state == record.Common && m.Size == symbol.Size {
					c.largest = false
				}
			}
		}
		c.modules, c.states, c.statics, selections = append(c.modules, file), append(c.states, state), append(c.statics, static), append(selections, chosen)
	}
	return c, selections
}

// uncompiled takes the modules from the line's words, as no link has listed them. An object that
// the line names stands for its source, so the question reads as it would if all compiled.
func (f *resolutionForm) uncompiled(files map[string][]byte) *contest {
	c := &contest{name: f.name, winner: record.None, failed: true, uncompiled: true}
	words := f.words()
	for _, word := range words {
		stem := strings.TrimSuffix(word, path.Ext(word))
		isModule := path.Ext(word) == ".o" || toolchain.IsSource(word) && !slices.Contains(words, userfile.Stem(word)+".o")
		if !isModule || toolchain.IsRuntime(word) || slices.ContainsFunc(c.modules, func(m record.File) bool { return m.Name == word }) {
			continue
		}
		state, text := record.Unseen, string(files[word])+" "+string(files[stem+".c"])
		if objfile.Read(files[word]).SymbolNamed(f.name) != nil || slices.Contains(token().FindAllString(text, -1), f.name) {
			state = record.Undefined
		}
		c.modules, c.states, c.statics = append(c.modules, record.File{Name: word, Path: word}), append(c.states, state), append(c.statics, false)
	}
	return c
}

func (c *contest) amongCommons() bool {
	return c.winner != record.None && c.states[c.winner] == record.Common && c.commons > 1
}

func (c *contest) key(module int) string {
	switch {
	case c.uncompiled:
		return keyUncompiled
	case c.failed:
		return keyError
	case c.statics[module]:
		return fmt.Sprintf("DEF(%s.%d)", c.name, module+1)
	case c.amongCommons():
		return keyUnknown
	}
	return fmt.Sprintf("DEF(%s.%d)", c.name, c.winner+1)
}

var definition = regexp.MustCompile(`^(?:def)?\(?(?:(.+)[.,]|module|模块)?(\d{1,3})\)?\.?$`)

// chosen gives the module that an answer names, or None.
func (c *contest) chosen(answer string) int {
	if parts := definition.FindStringSubmatch(answer); parts != nil && (parts[1] == "" || strings.EqualFold(parts[1], c.name) || strings.EqualFold("def"+parts[1], c.name)) {
		if k, _ := strconv.Atoi(parts[2]); k >= 1 && k <= len(c.modules) {
			return k - 1
		}
	}
	return slices.IndexFunc(c.modules, func(f record.File) bool { return namesFile(answer, f) })
}

func (c *contest) judge(module int, answer string) Verdict {
	answer = squeeze(answer)
	if _, after, whole := strings.Cut(answer, "->"); whole {
		answer = after
	}
	if inner, ok := strings.CutPrefix(answer, "def("); ok { // the book's blank is DEF(___)
		answer = strings.TrimSuffix(inner, ")")
	}
	chosen, isError, isUnknown := c.chosen(answer), says(answer, "error"), says(answer, "unknown")
	isUncompiled := says(answer, keyUncompiled)
	switch {
	case chosen == record.None && !isError && !isUnknown && !isUncompiled:
		return slip("form", lang.M("Write DEF(%s.k) with a module's number for k, or ERROR, or UNKNOWN.", "请写 DEF(%s.k)（k 为模块编号）、ERROR 或 UNKNOWN。"), c.name)
	case c.uncompiled && isUncompiled:
		return right
	case c.uncompiled:
		return slipNeverLinks
	case isUncompiled:
		return slipCompiles
	case c.failed && isError, c.statics[module] && chosen == module:
		return right
	case c.failed:
		return c.whyError()
	case c.statics[module], chosen != record.None && c.statics[chosen]:
		return slip("static-is-private", lang.M("A static name belongs to its own module: that module always means it, and no other module can.", "static 名字只属于本模块：本模块引用的总是它，其他模块则无法引用它。"))
	case c.amongCommons() && (isUnknown || chosen == c.winner && c.largest), !c.amongCommons() && chosen == c.winner && chosen != record.None:
		return right
	case isError:
		return slip("not-an-error", lang.M("This links. It would take two strong global definitions of %s to clash, or none at all to leave it undefined.",
			"这是可以链接的。%s 要有两个全局强定义才会冲突，一个定义都没有才会是未定义。"), c.name)
	}
	return c.whyNot(chosen)
}

// count gives the number of modules that mention the global name in one of these ways.
func (c *contest) count(states ...record.State) (n int) {
	for _, state := range c.states {
		if slices.Contains(states, state) {
			n++
		}
	}
	return n
}

var definitions = []record.State{record.Strong, record.Common, record.Weak}

// whyError explains a wrong answer when the link fails. Like whyNot, it mentions only the kinds of
// definition that the question has.
func (c *contest) whyError() Verdict {
	switch {
	case c.fault == "multiple-definition":
		return slip("two-strong", lang.M("Count the strong definitions. Functions and initialised variables are strong, and so is “int x;” unless it was compiled with -fcommon.",
			"数一数强定义的个数。函数和已初始化的变量是强符号；“int x;”若不是用 -fcommon 编译的，也是强符号。"))
	case c.fault != "undefined-reference":
		return slip("unusable-definition", lang.M("Can each module use the definition of %s in the way that it was compiled to?", "每个模块都能按它编译时的方式使用 %s 的定义吗？"), c.name)
	case c.offered:
		return slip("library-too-early", lang.M("A library defines %s. Was the name wanted yet when that library was searched?", "有一个库定义了 %s。扫描那个库时，这个名字已经被需要了吗？"), c.name)
	case slices.Contains(c.statics, true):
		return slip("no-definition", lang.M("Is there a definition that other modules can see? A declaration defines nothing, and static hides a name.", "存在其他模块可见的定义吗？声明不是定义，而 static 会隐藏名字。"))
	}
	return slip("no-definition", lang.M("Does any module define %s? A declaration defines nothing.", "有哪个模块定义了 %s 吗？声明不是定义。"), c.name)
}

// whyNot explains a wrong choice of module, or UNKNOWN for None, in a link that succeeds.
func (c *contest) whyNot(chosen int) Verdict {
	switch winner := c.states[c.winner]; {
	case chosen != record.None && !slices.Contains(definitions, c.states[chosen]):
		return slip("not-a-definition", lang.M("Module %d does not define %s.", "模块 %d 并没有定义 %s。"), chosen+1, c.name)
	case c.count(definitions...) == 1:
		return slip("one-definition", lang.M("Only one definition of %s can be seen from other modules, so the linker has nothing to choose among.", "%s 只有一个对其他模块可见的定义，链接器没有选择的余地。"), c.name)
	case c.count(record.Strong) > 1:
		return slip("first-wins", lang.M("This link allows several strong definitions, and keeps the first that it meets.", "本次链接允许存在多个强定义，并保留最先遇到的那一个。"))
	case winner == record.Strong:
		return slip("strong-wins", lang.M("One definition is strong. It wins for every module, whatever the order, size or type of the others.", "有一个定义是强定义。无论其他定义的顺序、大小和类型如何，所有模块引用的都是它。"))
	case c.amongCommons():
		return slip("among-commons", lang.M("No definition is strong here, and several are COMMON. CS:APP's rule lets the linker take any of those.", "这里没有强定义，却有多个 COMMON 定义。按 CS:APP 的规则，链接器可以任选其一。"))
	case winner == record.Common:
		return slip("weak-loses", lang.M("A definition marked __attribute__((weak)) loses to a COMMON one.", "带 __attribute__((weak)) 的定义会输给 COMMON 定义。"))
	}
	return slip("weak-loses", lang.M("Each definition here is marked __attribute__((weak)). Among those, the first that the linker meets wins.", "这里的定义都带有 __attribute__((weak))，其中链接器最先遇到的那个胜出。"))
}
