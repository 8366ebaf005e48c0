package options

import (
	"crypto/sha1"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"glasslink/linker/internal/input"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
)

// address reads hexadecimal, with or without 0x: to GNU ld, -Ttext=1000 is 0x1000.
func (p *parser) address(text string) uint64 {
	value, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(text), "0x"), 16, 64)
	if err != nil {
		p.log.Add(report.Error("bad-address", "option", p.typed, "value", text))
	}
	return value
}

func (p *parser) number(text string) uint64 {
	value, err := strconv.ParseUint(text, 0, 64)
	if err != nil {
		p.badValue(text)
	}
	return value
}

func (p *parser) pageSize(text string) uint64 {
	size, err := strconv.ParseUint(text, 0, 64)
	if err != nil || size == 0 || size&(size-1) != 0 || size > input.MaxAlign {
		p.badValue(text)
	}
	return size
}

func (p *parser) setMachine(emulation string) {
	for machine, name := range Emulations {
		if name == emulation {
			p.Emulation = machine
			return
		}
	}
	p.log.Add(report.Error("unknown-emulation", "value", emulation))
}

// unresolvedMethods gives the policy for objects, and that for shared libraries.
func unresolvedMethods() map[string][2]Policy {
	return map[string][2]Policy{
		"ignore-all": {Ignore, Ignore}, "report-all": {Report, Report},
		"ignore-in-object-files": {Ignore, Report}, "ignore-in-shared-libs": {Report, Ignore},
	}
}

func (p *parser) setUnresolved(method string) {
	policies, ok := unresolvedMethods()[method]
	if !ok {
		p.badValue(method)
	}
	p.UndefinedInObjects, p.UndefinedInShared = policies[0], policies[1]
}

func (p *parser) excludeLibraries(list string) {
	p.ExcludedLibraries = append(p.ExcludedLibraries, strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ':' })...)
}

func (p *parser) addRunPath(dir string) {
	if !slices.Contains(p.RunPath, dir) {
		p.RunPath = append(p.RunPath, dir)
	}
}

func (p *parser) setHashStyle(style string) {
	p.GNUHash, p.SysVHash = style == "gnu" || style == "both", style == "sysv" || style == "both"
	if !p.GNUHash && !p.SysVHash {
		p.badValue(style)
	}
}

func (p *parser) setSectionStart(text string) {
	name, address, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		p.badValue(text)
		return
	}
	p.SectionStarts[name] = p.address(address)
}

func (p *parser) setSortCommon(order string) {
	switch order {
	case "", "descending":
		p.SortCommon = "descending"
	case "ascending":
		p.SortCommon = order
	default:
		p.badValue(order)
	}
}

func (p *parser) setBuildID(style string) {
	if digits, ok := strings.CutPrefix(style, "0x"); ok {
		id, err := hex.DecodeString(strings.NewReplacer("-", "", ":", "").Replace(digits))
		if err != nil {
			p.badValue(style)
		}
		p.BuildID = BuildID{len(id), id}
		return
	}
	size, ok := map[string]int{"": sha1.Size, "sha1": sha1.Size, "md5": 16, "uuid": 16, "none": 0}[style]
	if !ok {
		p.badValue(style)
	}
	p.BuildID = BuildID{Size: size}
}

func (p *parser) setCompression(style string) {
	style = strings.ToLower(style)
	switch style {
	case "none":
		p.CompressDebug = ""
	case "zlib", "zlib-gabi":
		p.CompressDebug = "zlib"
	case "zstd":
		p.CompressDebug = style
	case "zlib-gnu": // the obsolete .zdebug sections, which are not read either
		p.log.Add(report.Error("unsupported-option", "option", "--compress-debug-sections="+style))
	default:
		p.badValue(style)
	}
}

func (p *parser) setPackageNote(text string) {
	p.PackageNote = text
	if start := strings.TrimSpace(text); text != "" && !(json.Valid([]byte(text)) && strings.ContainsAny(start[:1], "{[")) {
		p.PackageNote = ""
		p.log.Add(report.Warning("metadata-not-json", "value", text))
	}
}

func (p *parser) setSpareTags(text string) {
	const limit = 1 << 16
	p.SpareTags = p.number(text)
	if p.SpareTags > limit {
		p.badValue(text)
	}
}

func (p *parser) retainSymbols(file string) {
	text, err := p.read(file)
	if err != nil {
		p.log.Add(report.Unreadable(file, err))
	}
	p.RetainedSymbols = map[string]bool{}
	for name := range strings.FieldsSeq(string(text)) {
		p.RetainedSymbols[name] = true
	}
}

// listCxx adds patterns for demangled names to the dynamic list.
func listCxx(globs ...string) func(*parser, string) {
	return func(p *parser, _ string) {
		for _, glob := range globs {
			p.DynamicPatterns = append(p.DynamicPatterns, script.SymbolPattern{Text: glob, Cxx: true})
		}
	}
}

func (p *parser) setLanguage(language string) {
	if lower := strings.ToLower(language); !strings.HasPrefix(lower, "en") && !strings.HasPrefix(lower, "zh") {
		p.badValue(language)
		return
	}
	p.Language = language
}
