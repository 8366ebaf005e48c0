package homework

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/toolchain"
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
}

func (f *resolutionForm) pose(g *Grader, s *Sheet) error {
	t := g.build(s.exercise, f.link, nil)
	r := t.record()
	if r == nil || r.Reached < record.Resolved || slices.ContainsFunc(t.link.Diagnostics, f.isOtherError) {
		return s.notLinked(t)
	}
	c, selections := f.contest(r, t.link.Failed)
	s.Line = f.link
	s.Task = Say(lang.M("Which definition of “%s” does each module reach? Write DEF(%[1]s.k) for module k's, ERROR if the link fails, or UNKNOWN if the linker is free to choose among COMMON definitions.",
		"各模块中的 %s 引用的是哪个定义？若是模块 k 的定义，写 DEF(%[1]s.k)；若链接失败，写 ERROR（错误）；若链接器可在多个 COMMON 定义中任选一个，写 UNKNOWN（未知）。"), f.name)
	for i, module := range c.modules {
		number := strconv.Itoa(i + 1)
		s.give(Say(lang.M("Module %d", "模块 %d"), i+1), "%s", module.Name)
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

// isOtherError tells an error that is not about the name, which would make ERROR a false lesson.
func (f *resolutionForm) isOtherError(d diag.Diagnostic) bool {
	return d.Severity == diag.Error && d.Facts["symbol"] != f.name
}

func (f *resolutionForm) contest(r *record.Record, failed bool) (*contest, []selection.Selection) {
	c := &contest{name: f.name, winner: record.None, failed: failed, largest: true}
	var selections []selection.Selection
	for id, file := range r.Files {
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
				if state = m.State; state == record.Common {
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

func (c *contest) amongCommons() bool {
	return c.winner != record.None && c.states[c.winner] == record.Common && c.commons > 1
}

func (c *contest) key(module int) string {
	switch {
	case c.failed:
		return "ERROR"
	case c.statics[module]:
		return fmt.Sprintf("DEF(%s.%d)", c.name, module+1)
	case c.amongCommons():
		return "UNKNOWN"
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
	switch {
	case chosen == record.None && !isError && !isUnknown:
		return slip("form", lang.M("Write DEF(%s.k) with a module's number for k, or ERROR, or UNKNOWN.", "请写 DEF(%s.k)（k 为模块编号）、ERROR 或 UNKNOWN。"), c.name)
	case c.failed && isError, c.statics[module] && chosen == module:
		return right
	case c.failed && c.winner == record.None:
		return slip("no-definition", lang.M("Is there a definition that other modules can see? extern defines nothing, and static hides a name.", "存在其他模块可见的定义吗？extern 不是定义，而 static 会隐藏名字。"))
	case c.failed:
		return slip("two-strong", lang.M("Count the strong definitions. Functions and initialised variables are strong, and so is “int x;” unless it was compiled with -fcommon.",
			"数一数强定义的个数。函数和已初始化的变量是强符号；“int x;”若不是用 -fcommon 编译的，也是强符号。"))
	case c.statics[module], chosen != record.None && c.statics[chosen]:
		return slip("static-is-private", lang.M("A static name belongs to its own module: that module always means it, and no other module can.", "static 名字只属于本模块：本模块引用的总是它，其他模块则无法引用它。"))
	case c.amongCommons() && (isUnknown || chosen == c.winner && c.largest), !c.amongCommons() && chosen == c.winner:
		return right
	case isError:
		return slip("not-an-error", lang.M("This links. Only two strong global definitions clash: COMMON, weak and static ones do not, even if the types differ.",
			"这是可以链接的。只有两个全局强定义才会冲突：COMMON、weak 和 static 定义都不会，即使类型不同。"))
	case c.amongCommons():
		return slip("among-commons", lang.M("No definition is strong here, and several are COMMON. The textbook's rule lets the linker take any of those.", "这里没有强定义，却有多个 COMMON 定义。按教材的规则，链接器可以任选其一。"))
	case chosen != record.None && !slices.Contains([]record.State{record.Strong, record.Common, record.Weak}, c.states[chosen]):
		return slip("not-a-definition", lang.M("Module %d does not define %s.", "模块 %d 并没有定义 %s。"), chosen+1, c.name)
	case c.states[c.winner] == record.Strong:
		return slip("strong-wins", lang.M("One definition is strong. It wins for every module, whatever the order, size or type of the others.", "有一个定义是强定义。无论其他定义的顺序、大小和类型如何，所有模块引用的都是它。"))
	}
	return slip("weak-loses", lang.M("A definition marked __attribute__((weak)) loses to a COMMON one. Among weak ones, the first wins.", "带 __attribute__((weak)) 的定义会输给 COMMON 定义；多个 weak 定义中，第一个胜出。"))
}
