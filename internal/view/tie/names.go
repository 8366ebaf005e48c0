package tie

import (
	"slices"
	"strings"

	"glasslink/internal/objfile"
	"glasslink/linker/outline"
)

// This file finds the symbol that a word of a source stands for, and the words that stand for a symbol.

// meaning gives the symbols that the word at i could stand for. There are several only if nothing tells them apart.
func (p pair) meaning(i int) []named {
	if d := p.find(func(d *declaration) bool { return d.at == i }); d != nil {
		return p.declared(d)
	}
	all, within := p.called(p.word(i)), p.around(i)
	switch {
	case len(all) == 0 || !p.isWord(i) || p.isDisabled(i):
		return nil
	case p.isAssembly():
		isMnemonic := i == 0 || p.tokens[i-1].Line < p.tokens[i].Line || within != nil && within.at == i-1
		return only(all, func(named) bool { return !isMnemonic })
	case within == nil || p.isAny(i-1, "struct union enum goto") || p.word(i+1) == "::":
		return nil
	}
	isMember := p.word(i-1) == "." || p.word(i-1) == ">" && p.word(i-2) == "-"
	if within.hasBody() && !isMember && p.word(i-1) != "::" {
		switch kept, at := p.storageOf(within, i); kept {
		case automatic, unstored:
			return nil
		case unsure:
			referents := p.referents(p.extents(p.declared(within)))
			all = only(all, func(n named) bool { return referents[n.Index] })
		case inner:
			return p.innerStatic(within, at)
		}
	}
	written := p.word(i)
	for j := i; p.word(j-1) == "::" && p.isWord(j-2); j -= 2 {
		written = p.word(j-2) + "::" + written
	}
	all = only(all, func(n named) bool {
		isDestructor := strings.Contains(n.qualified, "~")
		return !n.isInner && (!isDestructor || p.word(i-1) == "~") && endsWith(strings.Replace(n.qualified, "~", "", 1), written) &&
			(!isMember || strings.Contains(n.qualified, "::"))
	})
	return p.used(whole(all), within, i)
}

// used picks, among C++ symbols of one name, those that the code at a token refers to.
func (p pair) used(all []named, within *declaration, i int) []named {
	if len(all) == 1 && all[0].spelling == "" && !strings.Contains(within.Name, "::") {
		return all
	}
	for _, code := range [][]part{p.codeOf(p.tokens[i].Line), p.extents(p.declared(within))} {
		referents := p.referents(code)
		if found := only(all, func(n named) bool { return referents[n.Index] }); len(found) > 0 {
			return distinct(found)
		}
	}
	// The call may have been inlined. But the word could as well be a member that has no symbol, or an overload.
	return nil
}

// innerStatic finds the symbol of a function's static variable. gcc numbers those of one name in an order of its own,
// so only the function's references tell which is whose.
func (p pair) innerStatic(f *declaration, at int) []named {
	all := only(p.called(p.word(at)), func(n named) bool { return n.isInner })
	referents := p.referents(p.extents(p.declared(f)))
	if found := only(all, func(n named) bool { return referents[n.Index] }); len(found) > 0 {
		return found
	}
	for i := range p.tokens {
		if i != at && p.word(i) == p.word(at) && p.declaresInner(i) {
			return nil
		}
	}
	return all
}

// declaresInner tells whether the word at i declares a static local variable.
func (t *text) declaresInner(i int) bool {
	f := t.around(i)
	if f == nil || f.Last == 0 || !t.isWord(i) {
		return false
	}
	kept, at := t.storageOf(f, i)
	return kept == inner && at == i
}

// declared gives the symbols of a declaration. A template has one for each instantiation.
func (p pair) declared(d *declaration) []named {
	if d.Kind == outline.Variable && d.Is(outline.InClass) && !d.Is(outline.Static) || p.wasSkipped(d) {
		return nil
	}
	all := only(p.called(wordOf(d.Name)), func(n named) bool { return !n.isInner && (n.IsDefined() || !d.Is(outline.Defined)) })
	found := only(all, func(n named) bool { return n.qualified == d.Name })
	if len(found) == 0 && strings.Contains(d.Name, "::") {
		// The source may leave out a namespace that it is using, and extern "C" leaves all of them out of the symbol.
		found = only(all, func(n named) bool {
			return endsWith(n.qualified, d.Name) || n.spelling == "" && d.Kind == outline.Function && !d.Is(outline.InClass|outline.Inline|outline.Template)
		})
	}
	isOverloaded := p.find(func(other *declaration) bool {
		return other.Name == d.Name && len(other.Parameters) == len(d.Parameters) &&
			(!slices.Equal(other.Parameters, d.Parameters) || other.Is(outline.Const|outline.OwnTemplate) != d.Is(outline.Const|outline.OwnTemplate))
	}) != nil
	fitting := only(found, func(n named) bool { return fits(d, n, true) })
	if len(fitting) == 0 && !isOverloaded { // a typedef may hide a parameter's type
		fitting = only(found, func(n named) bool { return fits(d, n, false) })
	}
	return distinct(whole(fitting))
}

// wasSkipped tells whether an #if is known to have kept a declaration from the compiler. The line table shows that of a function.
func (p pair) wasSkipped(d *declaration) bool {
	if d.Condition == "" || d.Condition == "#if 0" {
		return d.Condition != ""
	}
	isIn := func(run objfile.LineRun) bool { return d.Line <= run.Number && run.Number <= p.tokens[d.last].Line }
	runs := p.runs()[p.text.Name]
	return d.Last > 0 && p.isCurrent() && len(runs) > 0 && !slices.ContainsFunc(runs, isIn)
}

// fits tells whether a symbol has as many parameters as a declaration and, if byType, whether they could be the same.
func fits(d *declaration, n named, byType bool) bool {
	end := strings.LastIndexByte(n.spelling, ')')
	if d.Kind != outline.Function || end < 0 {
		return true
	}
	var types []string
	start, depth := end, 0
	for next := end; start >= 0; start-- {
		switch n.spelling[start] {
		case ')', '>':
			depth++
		case '(', '<':
			depth--
		}
		if (depth == 0 || depth == 1 && n.spelling[start] == ',') && start+1 < next {
			types, next = slices.Insert(types, 0, n.spelling[start+1:next]), start
		}
		if depth == 0 {
			break
		}
	}
	isInstance := start > 0 && n.spelling[start-1] == '>' && wordOf(d.Name) != "operator"
	if len(types) != len(d.Parameters) || d.Is(outline.Const) != strings.Contains(n.spelling[end:], "const") {
		return false
	}
	if !byType || d.Is(outline.Template) {
		return isInstance || !d.Is(outline.OwnTemplate) || strings.Contains(d.Name, "::")
	}
	return !isInstance && slices.EqualFunc(d.Parameters, types, func(written outline.Parameter, actual string) bool {
		return written.CouldBe(outline.ParameterOf(actual))
	})
}

func endsWith(qualified, ending string) bool { return strings.HasSuffix("::"+qualified, "::"+ending) }

func only(all []named, wanted func(named) bool) []named {
	return slices.DeleteFunc(slices.Clone(all), func(n named) bool { return !wanted(n) })
}

// whole leaves out a function's clones, unless they are all that there is of it.
func whole(all []named) []named {
	if found := only(all, func(n named) bool { return !n.isClone }); len(found) > 0 {
		return found
	}
	return all
}

// distinct keeps one of the symbols that a source spells alike, as it does the variants of a constructor.
func distinct(all []named) (found []named) {
	for _, n := range all {
		if !slices.ContainsFunc(found, n.isSpeltAs) {
			found = append(found, n)
		}
	}
	return found
}

func (n named) isSpeltAs(other named) bool {
	return n.Index == other.Index || n.spelling == other.spelling && n.qualified == other.qualified && !n.isInner && !other.isInner
}

func (o *object) extents(all []named) (parts []part) {
	for _, n := range all {
		if n.Section != 0 {
			parts = append(parts, o.extent(n.Symbol))
		}
	}
	return parts
}

// definitions finds where the source defines a symbol. There may be one in each arm of an #if.
func (p pair) definitions(s *objfile.Symbol) (found []declaration) {
	if !p.mayName(s) {
		return nil
	}
	n := nameOf(s, p.read().isAssembly())
	word := wordOf(n.qualified)
	if n.isInner {
		for i := range p.tokens {
			if p.word(i) == word && p.declaresInner(i) && slices.ContainsFunc(p.meaning(i), n.isSpeltAs) {
				return []declaration{{at: i, last: i}}
			}
		}
		return nil
	}
	for _, d := range p.declarations {
		if d.Is(outline.Defined) && p.word(d.at) == word && slices.ContainsFunc(p.declared(&d), n.isSpeltAs) {
			found = append(found, d)
		}
	}
	return found
}

// mentions lists the tokens, from first to last, that could stand for a symbol.
func (p pair) mentions(s *objfile.Symbol, first, last int) (found []int) {
	const most = 50
	n := nameOf(s, p.isAssembly())
	for i, word := first, wordOf(n.qualified); i <= last && len(found) < most; i++ {
		if p.word(i) == word && slices.ContainsFunc(p.meaning(i), n.isSpeltAs) {
			found = append(found, i)
		}
	}
	return found
}
