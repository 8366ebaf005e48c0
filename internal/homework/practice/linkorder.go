package practice

import (
	"slices"
	"strings"

	"glasslink/internal/lang"
)

// linkOrder deals functions out among libraries. A function calls only later ones, so the program
// ends, and yet the libraries may need each other.
func (p *problem) linkOrder() {
	functions := append([]string{"main"}, p.some(4+p.below(3), functionNames)...)
	libraries := []string{"libx.a", "liby.a", "libz.a"}[:2+min(p.below(4), 1)]
	callees := make([][]string, len(functions))
	for i := 1; i < len(functions); i++ {
		if caller := max(i-1-p.below(3)/2*p.below(3), 0); i < len(functions)-1 || p.below(2) == 0 { // the last may go unused
			callees[caller] = append(callees[caller], functions[i])
		}
	}
	members, first := map[string][]*object{}, p.below(len(libraries))
	for i, function := range functions {
		o := &object{}
		o.function(function, func() {
			o.emit("xor\t%eax, %eax", 0x31, 0xc0)
			for _, callee := range callees[i] {
				o.call(callee)
			}
			o.emit("inc\t%eax", 0xff, 0xc0)
		})
		library := libraries[p.below(len(libraries))]
		if i <= len(libraries) { // none is empty
			library = libraries[(first+i)%len(libraries)]
		}
		if i == 0 {
			p.files["main.o"] = o.encode()
		} else {
			members[library] = append(members[library], o)
		}
	}
	for _, library := range libraries {
		// The order of the calls must not show in the order of the members.
		slices.SortFunc(members[library], func(a, b *object) int { return strings.Compare(a.symbols[0].name, b.symbols[0].name) })
		p.files[library] = archive(members[library])
	}
	p.say("intro", lang.M("Each member defines the names in its D, and needs those in its U.", "每个成员定义其 D 中的名字，并需要其 U 中的名字。"))
	p.write("runtime = 64\n[[question]]\nkind = \"link-line\"\nlink = \"ld -o prog crt0.o {inputs} libmini.a\"\nobjects = [\"main.o\"]\nlibraries = %s",
		list(libraries))
}
