package sections

import (
	"strconv"
	"strings"
)

// Rule sends input sections to an output section by their names. An output section takes what its
// first rule matches, then what its second does, and so on.
type Rule struct {
	Output   string
	Patterns string // separated by spaces; * matches anything
	Order    Order
	Keep     bool // --gc-sections must leave it: the start-up code uses it without naming it
}

// Order is how a rule arranges what it matches.
type Order uint8

const (
	AsScanned Order = iota // in the order in which the files joined the link
	ByName
	ByPriority // by the number that ends the name
)

// RuleID is an index in Rules.
type RuleID uint8

// Orphan is the rule of a section that none matches. It joins an output section of its own name.
const Orphan RuleID = 0

// Rules are those of GNU ld's default layout. The first to match a name wins.
var Rules = []Rule{
	Orphan: {},
	{Output: ".init", Patterns: ".init", Keep: true},
	{Output: ".text", Patterns: ".text.unlikely .text.*_unlikely .text.unlikely.*"},
	{Output: ".text", Patterns: ".text.exit .text.exit.*"},
	{Output: ".text", Patterns: ".text.startup .text.startup.*"},
	{Output: ".text", Patterns: ".text.hot .text.hot.*"},
	{Output: ".text", Patterns: ".text.sorted.*", Order: ByName},
	{Output: ".text", Patterns: ".text .text.* .stub .gnu.linkonce.t.*"},
	{Output: ".fini", Patterns: ".fini", Keep: true},
	{Output: ".rodata", Patterns: ".rodata .rodata.* .gnu.linkonce.r.*"},
	{Output: ".eh_frame", Patterns: ".eh_frame", Keep: true},
	{Output: ".gcc_except_table", Patterns: ".gcc_except_table .gcc_except_table.*"},
	{Output: ".tdata", Patterns: ".tdata .tdata.* .gnu.linkonce.td.*"},
	{Output: ".tbss", Patterns: ".tbss .tbss.* .gnu.linkonce.tb.*"},
	{Output: ".tbss", Patterns: ".tcommon"},
	{Output: ".preinit_array", Patterns: ".preinit_array", Keep: true},
	{Output: ".init_array", Patterns: ".init_array.* .ctors.*", Order: ByPriority, Keep: true},
	{Output: ".init_array", Patterns: ".init_array .ctors", Keep: true},
	{Output: ".fini_array", Patterns: ".fini_array.* .dtors.*", Order: ByPriority, Keep: true},
	{Output: ".fini_array", Patterns: ".fini_array .dtors", Keep: true},
	{Output: ".jcr", Patterns: ".jcr", Keep: true},
	{Output: ".data.rel.ro", Patterns: ".data.rel.ro.local* .gnu.linkonce.d.rel.ro.local.*"},
	{Output: ".data.rel.ro", Patterns: ".data.rel.ro .data.rel.ro.* .gnu.linkonce.d.rel.ro.*"},
	{Output: ".data", Patterns: ".data .data.* .gnu.linkonce.d.*"},
	{Output: ".bss", Patterns: ".dynbss"},
	{Output: ".bss", Patterns: ".bss .bss.* .gnu.linkonce.b.*"},
	{Output: ".bss", Patterns: "COMMON"},
	{Output: ".lbss", Patterns: ".lbss .lbss.*"},
	{Output: ".lbss", Patterns: "LARGE_COMMON"},
	{Output: ".lrodata", Patterns: ".lrodata .lrodata.*"},
	{Output: ".ldata", Patterns: ".ldata .ldata.*"},
	{Output: ".gnu.build.attributes", Patterns: ".gnu.build.attributes .gnu.build.attributes.*"},
}

// Priority reads the number in a name such as .init_array.00101. Lower numbers run first.
func Priority(name string) int {
	const lowest = 65535
	number, err := strconv.Atoi(name[strings.LastIndexByte(name, '.')+1:])
	if err != nil {
		return lowest + 1
	}
	if strings.HasPrefix(name, ".ctors") || strings.HasPrefix(name, ".dtors") {
		return lowest - number
	}
	return number
}
