package postmortem

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine"
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
	"glasslink/linker/diag"
)

// This file finds what was wrong with the arguments of the call that crashed.

// pointers gives the positions, from 1, of the arguments that may not be null. Without it, a 0 might be a number.
var pointers = byName(map[string]string{
	"1":   "strlen strdup strchr strrchr atoi atol atof strtol strtoul strtod puts printf fclose fgetc getc fseek ftell rewind feof ferror fileno readdir closedir",
	"12":  "strcpy strncpy strcat strncat strcmp strncmp strcasecmp strstr memcpy memmove memcmp fputs fprintf sprintf fscanf sscanf",
	"2":   "fputc putc ungetc",
	"13":  "fgets",
	"14":  "fread fwrite",
	"123": "getline",
})

// formats gives the position of the format among the arguments of printf and its kin.
var formats = map[string]int{"printf": 1, "fprintf": 2, "sprintf": 2, "dprintf": 2, "syslog": 2, "snprintf": 3}

// failsWithNull says whether a function that fails by returning a null pointer is first given a name.
var failsWithNull = map[string]bool{
	"fopen": true, "fopen64": true, "opendir": true, "popen": true, "getenv": true,
	"malloc": false, "calloc": false, "realloc": false, "strtok": false, "strchr": false, "strrchr": false, "strstr": false,
}

func byName(lists map[string]string) map[string]string {
	values := map[string]string{}
	for value, names := range lists {
		for name := range strings.FieldsSeq(names) {
			values[name] = value
		}
	}
	return values
}

// A pastCall is a call that the student's code made shortly before the crash.
type pastCall struct {
	at, back, sp uint64
	args         [4]uint64
	first        string // the text that the first argument pointed to
	result       uint64
	returned     bool
}

// pastCalls replays the end of a short run, and gives the student's calls, the latest first.
func (t *tracer) pastCalls(start *machine.Machine) (calls []*pastCall) {
	replay := t.rewind(start)
	if replay == nil {
		return nil
	}
	var pending []*pastCall
	p, lengths := replay.First(), map[uint64]int{}
	for t.awaitTurn(replay) {
		thread := p.Thread
		pc, sp := p.CPU.RIP, p.CPU.Reg(x86.RSP)
		if last := len(pending) - 1; last >= 0 && pending[last].back == pc && pending[last].sp == sp {
			pending[last].result, pending[last].returned = p.CPU.Reg(x86.RAX), true
			pending = pending[:last]
		}
		if _, known := lengths[pc]; !known {
			lengths[pc] = 0
			if inst := t.decode(pc); inst.Op == x86asm.CALL && t.isOwn(pc) {
				lengths[pc] = inst.Len
			}
		}
		if replay.Run(1) != machine.Running {
			break
		}
		if lengths[pc] > 0 {
			caller := p.In(thread) // its turn may have ended with the call
			c := &pastCall{at: pc, back: pc + uint64(lengths[pc]), sp: sp, first: p.Text(caller.Argument(0))}
			for n := range c.args {
				c.args[n] = caller.Argument(n)
			}
			calls, pending = append(calls, c), append(pending, c)
		}
	}
	slices.Reverse(calls)
	return calls
}

// argumentNotes explains a fault in callee, which the instruction at call entered.
func (t *tracer) argumentNotes(callee string, call uint64, start *machine.Machine) []diag.Message {
	general, fault := []diag.Message{say("check-the-arguments")}, t.Stop.Fault
	if fault != nil && fault.Access == memory.Write && t.locate(fault.Addr).Section == ".rodata" {
		return []diag.Message{say("wrote-to-constant", "callee", callee)}
	}
	past := t.pastCalls(start)
	i := slices.IndexFunc(past, func(c *pastCall) bool { return !c.returned })
	if i < 0 || past[i].at != call {
		return general
	}
	crashed, earlier := past[i], past[i+1:]
	if fault != nil && fault.Addr < memory.PageSize {
		for _, position := range pointers[strings.TrimPrefix(callee, "__isoc99_")] {
			if crashed.args[position-'1'] == 0 {
				return append([]diag.Message{say("null-argument", "position", string(position), "callee", callee)}, t.sourceOfNull(earlier)...)
			}
		}
	}
	if cut, ok := t.cutPointer(earlier); ok {
		return []diag.Message{cut}
	}
	if position, ok := formats[callee]; ok {
		format := crashed.args[position-1]
		if text := t.Process.Text(format); strings.Contains(text, "%") && t.locate(format).Section != ".rodata" {
			return append(general, say("format-not-constant", "format", quoted(text)))
		}
	}
	return general
}

// sourceOfNull names the latest call that failed by returning a null pointer.
func (t *tracer) sourceOfNull(earlier []*pastCall) []diag.Message {
	for _, c := range earlier {
		if !c.returned || c.result != 0 {
			continue
		}
		name := t.callee(c.at, t.target(c.at))
		if takesName, known := failsWithNull[name]; takesName {
			return []diag.Message{say("null-for-name", "callee", name, "name", quoted(c.first))}
		} else if known {
			return []diag.Message{say("null-was-returned", "callee", name)}
		}
	}
	return nil
}

// cutPointer finds a pointer that a call returned, and whose lower half is where the fault was.
func (t *tracer) cutPointer(earlier []*pastCall) (note diag.Message, found bool) {
	const reach = 64 // string functions read whole aligned blocks
	if t.Stop.Fault == nil || t.Stop.Fault.Addr < memory.PageSize {
		return note, false
	}
	for _, c := range earlier {
		half := uint64(int32(c.result))
		if c.returned && c.result>>32 != 0 && t.Stop.Fault.Addr-half+reach < 2*reach && half != c.result && t.locate(c.result).Mapped {
			return say("pointer-cut-short", "callee", t.callee(c.at, t.target(c.at)), "pointer", "0x"+strconv.FormatUint(c.result, 16)), true
		}
	}
	return note, false
}

func quoted(text string) string {
	const longest = 80
	if len(text) > longest {
		return strconv.Quote(text[:longest]) + "…"
	}
	return strconv.Quote(text)
}
