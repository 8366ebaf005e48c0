// Package memorymap is the view of a running program's address space, at the moment where the
// debugger stands. It is drawn by blocks, with high addresses at the top, as the textbook does.
package memorymap

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/machine/image"
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
	"glasslink/internal/view"
	"glasslink/internal/view/debugger"
)

// View is the Memory tab.
var View = view.View{ID: "memory", Title: lang.M("Memory", "内存"), OfRun: true, Render: render, Prepare: debugger.Prepare, Handlers: debugger.Handlers, Picture: savedPicture}

var (
	msgTotals = lang.M("Virtual pages mapped: %d (%s). Touched, and so in need of physical memory: %d (%s).",
		"已映射的虚拟页：%d（%s）。其中被访问过、因而需要物理内存的：%d（%s）。")
	msgKernel   = lang.M("The kernel's part", "内核部分")
	msgKernel64 = lang.M("From 0xffff800000000000 up. A program cannot read or write it. Of the 2^48 addresses, user programs get the lower half, which ends at 2^47.",
		"从 0xffff800000000000 往上，程序不能读写。2^48 个地址中，用户程序只有低的一半，止于 2^47。")
	msgKernel32 = lang.M("A 32-bit kernel keeps everything from 0xc0000000 up. This is a 64-bit kernel, which lies beyond a 32-bit program's reach.",
		"32 位内核占用 0xc0000000 以上的全部地址。这里是 64 位内核，它位于 32 位程序够不到的地方。")
	msgGap             = lang.M("%s not mapped", "%s 未映射")
	msgBottom          = lang.M("%s not mapped, down to address 0", "%s 未映射，直到地址 0")
	msgStack           = lang.M("Stack", "用户栈")
	msgStackNote       = lang.M("grows down; argv and the environment are at its upper end", "向下增长；argv 和环境变量在它的高地址端")
	msgThreadStack     = lang.M("Stack of thread %d", "线程 %d 的栈")
	msgThreadStackNote = lang.M("of fixed size; pthread_create puts the thread-local variables at its upper end", "大小固定；pthread_create 把线程局部变量放在它的高地址端")
	msgGuard           = lang.M("Guard of thread %d", "线程 %d 的保护页")
	msgGuardNote       = lang.M("makes an overflow of its stack fault", "使栈溢出时产生故障")
	msgShared          = lang.M("Shared memory", "共享内存")
	msgSharedNote      = lang.M("mapped with MAP_SHARED, so other processes see each store", "用 MAP_SHARED 映射，其他进程能看到每次写入")
	msgSharedFile      = lang.M("mapped with MAP_SHARED, so a store changes the file", "用 MAP_SHARED 映射，写入会改变文件")
	msgHeap            = lang.M("Heap", "堆")
	msgHeapNote        = lang.M("grows up as malloc moves brk", "随着 malloc 移动 brk 而向上增长")
	msgAnonymous       = lang.M("Anonymous memory", "匿名内存")
	msgMmapNote        = lang.M("zeros, asked for with mmap", "通过 mmap 申请，初始全零")
	msgProgram         = lang.M("the program", "程序本身")
	msgLoader          = lang.M("the dynamic loader", "动态链接器")
	msgLibrary         = lang.M("shared library", "共享库")
	msgFile            = lang.M("mapped file", "映射的文件")
	msgOffset          = lang.M("file offset %#x", "文件偏移 %#x")
	msgZeros           = lang.M("zeros, from no file", "全零，不来自文件")
	msgNote            = lang.M("Linux also maps a few neighbours of a touched file page, if they are in its cache. That is left out here. Most addresses change from run to run, unless the program is started with setarch -R.",
		"文件的某一页被访问时，Linux 还会顺带映射缓存中与它相邻的几页，这里没有画出。多数地址每次运行都不同，除非用 setarch -R 启动程序。")
)

const blocksShown = 40

// A block is the mappings of one ELF file, or any other single mapping.
type block struct {
	mappings []memory.Mapping
	object   *image.Object
}

func (b block) start() uint64 { return b.mappings[0].Start }
func (b block) end() uint64   { return b.mappings[len(b.mappings)-1].End }

type picture struct{ *debugger.Scene }

func render(c *view.Context) g.Node {
	if c.Run == nil {
		return debugger.NoRun(c)
	}
	p := picture{debugger.NewScene(c)}
	blocks := p.blocks()
	from, to, pager := c.Window("blocks", len(blocks), blocksShown, -1)
	var drawn []g.Node
	if from == 0 {
		drawn = append(drawn, p.kernel())
	}
	for i := from; i < to; i++ {
		drawn = append(drawn, p.block(blocks[i]))
		if i+1 == len(blocks) {
			drawn = append(drawn, h.Li(h.Class("gap"), p.T(msgBottom, sizeText(blocks[i].start()))))
		} else if gap := blocks[i].start() - blocks[i+1].end(); gap > 0 {
			drawn = append(drawn, h.Li(h.Class("gap"), p.T(msgGap, sizeText(gap))))
		}
	}
	var mapped uint64
	for _, m := range p.CPU().Mem.Mappings() {
		mapped += m.End - m.Start
	}
	touched := p.CPU().Mem.Resident()
	return h.Div(h.Class("stack"), p.Controls(),
		h.Div(h.Class("row summary"),
			h.P(h.Class("totals"), p.T(msgTotals, mapped/memory.PageSize, sizeText(mapped), touched/memory.PageSize, sizeText(touched))), p.legend(), p.SavePicture()),
		h.Ol(h.Class("space"), g.Group(drawn)), pager,
		h.P(h.Class("muted"), p.T(msgNote)))
}

// blocks groups the mappings, highest first.
func (p picture) blocks() (blocks []block) {
	for _, m := range p.CPU().Mem.Mappings() {
		var object *image.Object
		if i := slices.IndexFunc(p.Objects, func(o image.Object) bool { return o.Holds(m.Start) }); i >= 0 {
			object = &p.Objects[i]
		}
		if object == nil || len(blocks) == 0 || blocks[len(blocks)-1].object != object {
			blocks = append(blocks, block{object: object})
		}
		last := &blocks[len(blocks)-1]
		last.mappings = append(last.mappings, m)
	}
	slices.Reverse(blocks)
	return blocks
}

func (p picture) kernel() g.Node {
	note := msgKernel64
	if p.CPU().Mode() == x86.Mode32 {
		note = msgKernel32
	}
	return h.Li(h.Class("block kernel"), h.Div(h.Class("head"), h.Strong(p.T(msgKernel)), h.Span(h.Class("muted"), p.T(note))))
}

// heading says what a block is, and gives the class that colours it.
func (p picture) heading(b block) (class, title string, note lang.Message) {
	first, m := p.Machine.First(), b.mappings[0]
	switch {
	case b.object != nil && b.object.Path == first.Path:
		return "program", display.Printable(path.Base(first.Path)), msgProgram
	case b.object != nil && first.Interpreter != "" && b.object.Bias == first.InterpreterBase:
		return "library", display.Printable(path.Base(b.object.Path)), msgLoader
	case b.object != nil:
		return "library", display.Printable(path.Base(b.object.Path)), msgLibrary
	case m.Name == "[stack]":
		return "stack-area", p.S(msgStack), msgStackNote
	case m.Name == "[heap]":
		return "heap", p.S(msgHeap), msgHeapNote
	case m.File != nil:
		return "other", display.Printable(path.Base(m.Name)), msgFile
	case m.Shared != 0 && m.Name != "":
		return "other", display.Printable(path.Base(m.Name)), msgSharedFile
	case m.Shared != 0:
		return "other", p.S(msgShared), msgSharedNote
	}
	for _, t := range first.Threads() {
		if m.Start < t.Stack.End && t.Stack.End <= m.End {
			return "stack-area", p.S(msgThreadStack, t.Number), msgThreadStackNote
		} else if m.End == t.Stack.Start && m.Perm == 0 {
			return "other", p.S(msgGuard, t.Number), msgGuardNote
		}
	}
	return "other", p.S(msgAnonymous), msgMmapNote
}

func (p picture) block(b block) g.Node {
	class, title, note := p.heading(b)
	head := g.Group{h.Strong(g.If(b.object != nil, h.Class("mono")), g.Text(title)), h.Span(h.Class("muted"), p.T(note))}
	rows := func() g.Node {
		var rows g.Group
		for _, m := range slices.Backward(b.mappings[:min(len(b.mappings), blocksShown)]) {
			rows = append(rows, p.mapping(m, b.object))
		}
		return rows
	}
	if b.object == nil || !debugger.IsSystem(b.object.Path) {
		return h.Li(h.Class("block "+class), h.Div(h.Class("head"), head), rows())
	}
	summary := h.Span(h.Class("head"), head, rangeText(b.start(), b.end()), p.count(b.start(), b.end()), p.pointers(b.start(), b.end()))
	return h.Li(h.Class("block "+class), p.Fold(b.object.Path, false, summary, rows))
}

func rangeText(start, end uint64) g.Node {
	return h.Span(h.Class("range mono"), g.Textf("%x–%x", start, end))
}

func (p picture) mapping(m memory.Mapping, o *image.Object) g.Node {
	var source g.Node
	if m.File != nil || m.Shared != 0 && m.Name != "" {
		source = p.T(msgOffset, m.Offset)
	} else if o != nil {
		source = p.T(msgZeros)
	}
	return h.Div(h.Class("mapping"),
		h.Div(rangeText(m.Start, m.End), g.Text(" "), h.Span(h.Class("perm mono"), g.Text(m.Perm.String()))),
		h.Div(h.Class("holds"), g.Iff(o != nil, func() g.Node { return sections(m, o) }),
			g.If(source != nil, h.Span(h.Class("muted"), source)), p.pointers(m.Start, m.End)),
		h.Div(h.Class("touched"), p.pages(m), p.count(m.Start, m.End)))
}

func sections(m memory.Mapping, o *image.Object) g.Node {
	shown, all := sectionNames(m, o)
	return g.If(shown != "", h.Code(h.Title(strings.Join(all, " ")), g.Text(shown)))
}

// sectionNames names what a mapping holds. Of many, it shows those that the textbook does.
func sectionNames(m memory.Mapping, o *image.Object) (shown string, all []string) {
	for _, s := range o.Sections {
		if start := o.Bias + s.Address; s.Size > 0 && start < m.End && m.Start < start+s.Size {
			all = append(all, display.Printable(s.Name))
		}
	}
	shown = strings.Join(all, " ")
	if len(all) > 4 {
		wellKnown := strings.Fields(".interp .dynsym .init .plt .text .rodata .dynamic .got .got.plt .data .bss")
		some := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !slices.Contains(wellKnown, name) })
		if len(some) < len(all) {
			shown = cmp.Or(strings.Join(some, " "), all[0]) + " …"
		}
	}
	return shown, all
}

// pointers marks the range that holds the next instruction, the top of the stack or the end of the heap.
func (p picture) pointers(start, end uint64) g.Node {
	cpu, first := p.CPU(), p.Machine.First()
	mark := func(name string, address uint64, within bool) g.Node {
		return g.If(within, h.Span(h.Class("pointer mono"), g.Textf("%s = %#x", name, address)))
	}
	return g.Group{
		mark(debugger.RegisterName("ip", cpu.Mode()), cpu.RIP, cpu.RIP-start < end-start),
		mark(debugger.RegisterName("sp", cpu.Mode()), cpu.Reg(x86.RSP), cpu.Reg(x86.RSP)-start < end-start),
		mark("brk", first.Break, first.Break > first.HeapStart && first.Break-1-start < end-start),
	}
}

// sizeText is exact for small sizes, and has three figures or so for the rest.
func sizeText(bytes uint64) string {
	size, units := float64(bytes)/1024, []string{"KiB", "MiB", "GiB", "TiB"}
	for size >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", size), ".0") + " " + units[0]
}
