package workspace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/machine/vfs"
)

// test is the command test, and its other name, [.
func (sh *shell) test(args []string) int {
	words := args[1:]
	if args[0] == "[" {
		if args[len(args)-1] != "]" {
			return sh.fail(statusMisused, msgNoBracket)
		}
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return statusFailed
	}
	p := predicate{sh: sh, words: words}
	holds := p.either()
	switch {
	case p.notNumber != nil:
		return sh.fail(statusMisused, msgNotInteger, args[0], *p.notNumber)
	case !p.malformed && len(p.words) == 0:
		return statusOf(holds)
	case sh.havePack(): // the real program has rarer operators, and says what is wrong
		return sh.external(append([]string{"test"}, words...))
	}
	return sh.fail(statusMisused, msgBadCondition, args[0], strings.Join(words, " "))
}

func statusOf(success bool) int {
	if success {
		return 0
	}
	return statusFailed
}

// A predicate is the operands of test, which are evaluated as they are read.
type predicate struct {
	sh        *shell
	words     []string // not yet read
	depth     int
	malformed bool
	notNumber *string
}

func (p *predicate) take(word string) bool {
	found := len(p.words) > 0 && p.words[0] == word
	if found {
		p.words = p.words[1:]
	}
	return found
}

func (p *predicate) either() bool {
	holds := p.both()
	for p.take("-o") {
		holds = p.both() || holds
	}
	return holds
}

func (p *predicate) both() bool {
	holds := p.primary()
	for p.take("-a") {
		holds = p.primary() && holds
	}
	return holds
}

// primary tries the longest form first, so that an operand may look like an operator, as in [ "$1" = -f ].
func (p *predicate) primary() bool {
	const deepest = 50
	words := p.words
	p.depth++
	defer func() { p.depth-- }()
	if len(words) == 0 || p.depth > deepest {
		p.malformed = true
		return false
	}
	if len(words) >= 3 {
		if holds, known := p.binary(words[0], words[1], words[2]); known {
			p.words = words[3:]
			return holds
		}
	}
	if len(words) >= 2 {
		if p.take("!") {
			return !p.primary()
		}
		if p.take("(") {
			holds := p.either()
			p.malformed = !p.take(")") || p.malformed
			return holds
		}
		if holds, known := p.unary(words[0], words[1]); known {
			p.words = words[2:]
			return holds
		}
	}
	p.words = words[1:]
	return words[0] != ""
}

func (p *predicate) unary(operator, operand string) (holds, known bool) {
	if operator == "-z" || operator == "-n" {
		return (operand == "") == (operator == "-z"), true
	}
	if !slices.Contains([]string{"-e", "-f", "-d", "-s", "-r", "-x", "-L", "-h"}, operator) {
		return false, false
	}
	isLinkTest := operator == "-L" || operator == "-h"
	node := p.file(operand, !isLinkTest)
	if node == nil {
		return false, true
	}
	return map[string]bool{
		"-e": true, "-f": node.Kind == vfs.File, "-d": node.Kind == vfs.Dir, "-s": node.Size > 0 || node.Kind == vfs.Dir,
		"-r": node.Perm&0o400 != 0, "-x": node.Perm&0o100 != 0, "-L": node.Kind == vfs.Symlink, "-h": node.Kind == vfs.Symlink,
	}[operator], true
}

func (p *predicate) binary(left, operator, right string) (holds, known bool) {
	switch operator {
	case "=", "==":
		return left == right, true
	case "!=":
		return left != right, true
	case "-nt":
		return p.isNewer(left, right), true
	case "-ot":
		return p.isNewer(right, left), true
	case "-eq", "-ne", "-lt", "-le", "-gt", "-ge":
		order := cmp.Compare(p.number(left), p.number(right))
		return map[string]bool{"-eq": order == 0, "-ne": order != 0, "-lt": order < 0, "-le": order <= 0, "-gt": order > 0, "-ge": order >= 0}[operator], true
	}
	return false, false
}

func (p *predicate) number(word string) int64 {
	n, err := strconv.ParseInt(strings.TrimSpace(word), 10, 64)
	if err != nil {
		p.notNumber = &word
	}
	return n
}

func (p *predicate) isNewer(name, than string) bool {
	file, other := p.file(name, true), p.file(than, true)
	return file != nil && (other == nil || file.Date > other.Date)
}

// file gives nil if there is no such file.
func (p *predicate) file(name string, followsLink bool) *vfs.Node {
	sh := p.sh
	if !sh.w.isOwn(sh.path(name)) {
		sh.havePack()
	}
	node, _, err := sh.w.fs.Find(sh.path(name), followsLink)
	if err != nil || name == "" {
		return nil
	}
	return node
}
