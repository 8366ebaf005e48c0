package homework

import (
	"cmp"
	"slices"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/linker/record"
)

// A relocation is two equations:
//
//	place = section's address + offset
//	value = symbol's address + addend, less the place if it is PC-relative
//
// This file gives a student some of those numbers, and asks for others.

// A quantity is one of the numbers, by its name in exercise.toml.
type quantity string

const (
	entryOffset    quantity = "offset"
	entryAddend    quantity = "addend"
	sectionAddress quantity = "section-address"
	symbolAddress  quantity = "symbol-address"
	fieldPlace     quantity = "place"
	fieldValue     quantity = "value"
	fieldBytes     quantity = "bytes"
)

var (
	results    = []quantity{fieldPlace, fieldValue, fieldBytes}
	quantities = append([]quantity{entryOffset, entryAddend, sectionAddress, symbolAddress}, results...)
)

func readQuantities(t *table) (ask []quantity) {
	for _, word := range t.words("ask") {
		t.oneOf("ask", word, quantityNames(quantities)...)
		ask = append(ask, quantity(word))
	}
	return ask
}

func quantityNames(list []quantity) (names []string) {
	for _, q := range list {
		names = append(names, string(q))
	}
	return names
}

func worksBackwards(ask []quantity) bool {
	return slices.ContainsFunc(ask, func(q quantity) bool { return !slices.Contains(results, q) })
}

// An equation says that the sum of some quantities is that of some others.
type equation struct{ left, right []quantity }

func equationsOf(isRelative bool) []equation {
	written := []quantity{fieldValue}
	if isRelative {
		written = append(written, fieldPlace)
	}
	return []equation{
		{[]quantity{fieldBytes}, []quantity{fieldValue}},
		{[]quantity{fieldPlace}, []quantity{sectionAddress, entryOffset}},
		{written, []quantity{symbolAddress, entryAddend}},
	}
}

// balance gives the left side less the right over the known quantities, and lists the unknown ones.
func (e equation) balance(known map[quantity]uint64) (difference uint64, unknown []quantity) {
	for _, q := range slices.Concat(e.left, e.right) {
		if n, ok := known[q]; !ok {
			unknown = append(unknown, q)
		} else if slices.Contains(e.left, q) {
			difference += n
		} else {
			difference -= n
		}
	}
	return difference, unknown
}

// solve adds to the known quantities all that follow from them.
func solve(equations []equation, known map[quantity]uint64) {
	for range equations {
		for _, e := range equations {
			if difference, unknown := e.balance(known); len(unknown) == 1 && slices.Contains(e.left, unknown[0]) {
				known[unknown[0]] = -difference
			} else if len(unknown) == 1 {
				known[unknown[0]] = difference
			}
		}
	}
}

// A reference is a relocation, and what a student could confuse its terms with.
type reference struct {
	record.Relocation
	section     uint64 // the input section's address
	instruction []byte // after relocation; nil in data
	lead        uint64 // bytes of the instruction before the field
	wordSize    int

	against *record.Section // the section whose own symbol the entry names, or nil
	static  *objfile.Symbol // the symbol in that section which the question names, or nil

	symbolName, sectionName string
	fileName                string // "" if the numbers are the teacher's
}

func (ref reference) term(names ...string) (term record.Term, ok bool) {
	if i := slices.IndexFunc(ref.Terms, func(term record.Term) bool { return slices.Contains(names, term.Name) }); i >= 0 {
		return ref.Terms[i], true
	}
	return term, false
}

func (ref reference) isRelative() bool {
	_, ok := ref.term("P")
	return ok
}

func (ref reference) signedValue() int64 { return objfile.SignExtend(ref.Value, uint64(ref.Width)) }

func (ref reference) number(q quantity) uint64 {
	symbol, _ := ref.term("S", "L")
	if ref.static != nil {
		symbol.Value += ref.static.Value
	}
	return map[quantity]uint64{entryOffset: ref.Offset, entryAddend: uint64(ref.Addend), sectionAddress: ref.section, symbolAddress: symbol.Value, fieldPlace: ref.Place}[q]
}

func (ref reference) spell(q quantity) string {
	// An address is never negative, however high it lies.
	isAddress := int64(ref.Value) >= 0 && !slices.ContainsFunc(ref.Terms, func(term record.Term) bool { return term.Subtract || term.Name == "G" })
	switch {
	case q == fieldBytes:
		return display.HexBytes(littleEndian(ref.Value, ref.Width))
	case q == fieldValue && isAddress:
		return display.Hex(ref.Value)
	case q == fieldValue:
		return display.Hex(ref.signedValue())
	case q == entryAddend:
		return display.Hex(ref.Addend)
	}
	return display.Hex(ref.number(q))
}

var (
	msgAddressOf        = lang.M("Address of %s", "%s 的地址")
	msgAddressOfSection = lang.M("Address of %s's %s", "%s 的 %s 的地址")
)

func (ref reference) label(q quantity) *Phrase {
	_, throughPLT := ref.term("L")
	switch {
	case q == entryOffset:
		return Say(lang.M("Offset", "偏移量"))
	case q == entryAddend:
		return Say(lang.M("Addend", "加数"))
	case q == sectionAddress && ref.fileName == "":
		return Say(msgAddressOf, ref.sectionName)
	case q == sectionAddress:
		return Say(msgAddressOfSection, ref.fileName, ref.sectionName)
	case q == symbolAddress && throughPLT:
		return Say(lang.M("Address that calls to %s go to", "对 %s 的调用所去往的地址"), ref.symbolName)
	case q == symbolAddress && ref.symbolName == "":
		return Say(lang.M("Address of the symbol", "符号的地址"))
	case q == symbolAddress && ref.against != nil && ref.static == nil:
		return ref.againstLabel()
	case q == symbolAddress:
		return Say(msgAddressOf, ref.symbolName)
	case q == fieldPlace:
		return Say(lang.M("Address of the reference", "引用的地址"))
	case q == fieldValue:
		return Say(lang.M("Value written there", "写入该处的值"))
	}
	return Say(lang.M("Its bytes, in the order of memory", "按内存顺序排列的字节"))
}

// againstLabel names the address of a section's own symbol: the input section's, not the output's.
func (ref reference) againstLabel() *Phrase {
	if ref.against.Fate == record.Merged {
		return Say(lang.M("Address to take for %s, whose contents the linker has merged", "%s 应取的地址（其内容已被链接器合并）"), ref.against.Name)
	}
	return Say(msgAddressOfSection, ref.fileName, ref.against.Name)
}

// pose asks for some quantities. Of the known ones, the student gets those that are not asked for.
func (ref reference) pose(s *Sheet, known, ask []quantity, show Show) error {
	if _, ok := ref.term("S", "L"); !ok && slices.Contains(ask, symbolAddress) {
		return s.mistake("ask", lang.M("the symbol's address is no part of the formula of %s", "%s 的公式中没有符号的地址"), ref.TypeName)
	}
	given := slices.DeleteFunc(slices.Clone(known), func(q quantity) bool {
		return slices.Contains(ask, q) ||
			ref.isWithinSection() && (q == symbolAddress && slices.Contains(ask, sectionAddress) || q == sectionAddress && slices.Contains(ask, symbolAddress))
	})
	// To work backwards, the student needs something that the linker produced.
	for _, extra := range [][]quantity{nil, {fieldBytes}, {fieldPlace}, {fieldPlace, fieldBytes}} {
		tellsAnswer := slices.ContainsFunc(ask, func(q quantity) bool {
			return slices.Contains(extra, q) || q == fieldValue && slices.Contains(extra, fieldBytes)
		})
		if all := slices.Concat(given, extra); !tellsAnswer && ref.isSolvable(ask, all) {
			ref.give(s, all, ask)
			for _, q := range ask {
				ref.ask(s, q, all, show)
			}
			return nil
		}
	}
	return s.mistake("ask", lang.M("a student cannot work out all of %s from the other numbers: ask for fewer", "学生无法由其余的数求出全部的 %s：请少问几项"), strings.Join(quantityNames(ask), ", "))
}

// isWithinSection tells whether the entry refers to the section that it patches, so that the symbol's
// address is the section's.
func (ref reference) isWithinSection() bool {
	return ref.against != nil && ref.against.Name == ref.sectionName
}

// isSolvable tells whether what is asked can be worked out from what is given.
func (ref reference) isSolvable(ask, given []quantity) bool {
	known := map[quantity]uint64{}
	for _, q := range given {
		known[q] = 0
	}
	equations := equationsOf(ref.isRelative())
	if ref.isWithinSection() {
		equations = append(equations, equation{[]quantity{sectionAddress}, []quantity{symbolAddress}})
	}
	solve(equations, known)
	return !slices.ContainsFunc(ask, func(q quantity) bool {
		_, ok := known[q]
		return !ok
	})
}

func (ref reference) give(s *Sheet, given, ask []quantity) {
	s.give(Say(lang.M("Type", "类型")), "%s", ref.TypeName)
	if ref.static != nil {
		s.give(Say(lang.M("Symbol of the entry", "条目中的符号")), "%s", ref.against.Name)
	}
	for _, q := range quantities {
		switch {
		case !slices.Contains(given, q):
		case q == entryAddend && ref.AddendInBytes && ref.fileName != "":
			s.give(Say(lang.M("Bytes at that offset in %s", "%s 中该偏移处的字节"), ref.fileName), "% x", ref.Before)
		case q == entryAddend && ref.AddendInBytes:
			s.give(Say(lang.M("Bytes of the reference before linking", "链接前引用处的字节")), "% x", ref.Before)
		case q == symbolAddress: // it is among the terms
		case q == fieldValue:
			s.give(Say(lang.M("Value of the reference after linking", "链接后引用处的值")), "%s", ref.spell(q))
		case q == fieldBytes:
			s.give(Say(lang.M("Bytes of the reference after linking", "链接后引用处的字节")), "%s", ref.spell(q))
		default:
			s.give(ref.label(q), "%s", ref.spell(q))
		}
	}
	ref.giveTerms(s, slices.Contains(given, symbolAddress))
	if ref.static != nil && slices.Contains(ask, symbolAddress) {
		s.give(Say(lang.M("Offset of %s in %s", "%s 在 %s 中的偏移"), ref.symbolName, ref.against.Name), "%#x", ref.static.Value)
	}
}

// giveTerms lists the formula's terms besides the addend and the place.
func (ref reference) giveTerms(s *Sheet, withSymbol bool) {
	names := map[string]*Phrase{
		"S":   ref.label(symbolAddress),
		"L":   ref.label(symbolAddress),
		"GOT": Say(msgAddressOf, "GOT"),
		"G":   Say(lang.M("Offset of %s's slot from the GOT", "%s 的表项相对于 GOT 的偏移"), ref.symbolName),
	}
	if ref.against != nil {
		names["S"] = ref.againstLabel()
	}
	for _, term := range ref.Terms {
		switch isSymbol := term.Name == "S" || term.Name == "L"; {
		case term.Name == "A", term.Name == "P", isSymbol && (!withSymbol || ref.isWithinSection()):
		case term.Name == "G":
			s.give(names["G"], "%#x", objfile.SignExtend(term.Value, uint64(ref.wordSize)))
		default:
			s.give(cmp.Or(names[term.Name], verbatim(term.Name)), "%#x", term.Value)
		}
	}
}

func (ref reference) ask(s *Sheet, q quantity, given []quantity, show Show) {
	blank := Blank{ID: s.blankID(string(q)), Key: ref.spell(q), Example: "0x…"}
	judge := func(answer string) Verdict { return ref.judgeBackwards(q, answer) }
	switch {
	case q == fieldValue:
		judge = ref.judgeValue
	case q == fieldBytes:
		judge, blank.Example = ref.judgeBytes, strings.TrimSpace(strings.Repeat("xx ", ref.Width))
	case q == fieldPlace && slices.Contains(given, sectionAddress) && slices.Contains(given, entryOffset):
		judge = ref.judgePlace
	case (q == entryOffset || q == sectionAddress) && slices.Contains(given, fieldPlace):
		judge = func(answer string) Verdict { return judgeNumber(answer, ref.number(q), slip("place", msgPlace)) }
	}
	s.ask(ref.label(q), blank, func(_ *Grader, answer string) Verdict { return judge(answer).showing(show) })
}
