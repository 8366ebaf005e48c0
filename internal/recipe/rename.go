package recipe

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"glasslink/internal/shellword"
)

// Rename makes the commands follow a file or a folder to its new name. Both paths are absolute.
func (r *Recipe) Rename(from, to string) {
	m := move{from, to}
	r.Steps, r.ByHand = slices.Clone(r.Steps), slices.Clone(r.ByHand)
	var objects []move
	for i, s := range r.Steps {
		r.Steps[i] = s.follow(m)
		// An object is named after its source, unless an archive knows it by the old name.
		archived := slices.ContainsFunc(r.Steps, func(other step) bool { return other.tool() == "ar" && other.mentions(s.Output) })
		if renamed := &r.Steps[i]; s.Source != "" && s.resolve(s.Source) == from && !archived {
			objects = append(objects, move{renamed.Output, renamed.productOf(renamed.Source)})
			renamed.Output = renamed.productOf(renamed.Source)
		}
		r.Steps[i].nameOutput()
	}
	for _, c := range []**Command{&r.Run, &r.Script, &r.Make} {
		if *c != nil {
			*c = new((*c).follow(m))
		}
	}
	for i, file := range r.ByHand {
		r.ByHand[i] = m.of(file)
	}
	for _, object := range objects {
		if object.from != object.to && !slices.Contains(r.ByHand, object.from) {
			r.Rename(object.from, object.to)
		}
	}
}

// noteMove records an mv command. afterMoves checks later, from the files, whether it worked.
func (r *Recipe) noteMove(c Command) {
	operands := c.operands()
	if len(operands) < 2 || len(r.Moved) > maxSteps {
		return
	}
	r.Moved = maps.Clone(r.Moved)
	if r.Moved == nil {
		r.Moved = map[string]string{}
	}
	for _, i := range operands[:len(operands)-1] {
		r.Moved[c.resolve(c.Args[i])] = c.resolve(c.Args[operands[len(operands)-1]])
	}
}

// afterMoves renames, in the recipe, each file that mv moved and that no command makes again.
func (r Recipe) afterMoves(at Place) Recipe {
	for _, from := range slices.Sorted(maps.Keys(r.Moved)) {
		to := from
		for range r.Moved { // the file may have moved several times, even in a circle
			if at.has(to) || r.Moved[to] == "" {
				break
			}
			if inside := path.Join(r.Moved[to], path.Base(to)); at.has(inside) {
				to = inside
			} else {
				to = r.Moved[to]
			}
		}
		if to != from && at.has(to) && !r.Makes(from) {
			r.Rename(from, to)
		}
	}
	return r
}

type move struct{ from, to string }

// of gives where an absolute path is after the move.
func (m move) of(file string) string {
	if file == m.from || strings.HasPrefix(file, m.from+"/") {
		return m.to + file[len(m.from):]
	}
	return file
}

func (s step) follow(m move) step {
	if s.Source != "" {
		s.Source = s.followWord(s.Source, m)
	}
	s.Command, s.Output = s.Command.follow(m), m.of(s.Output)
	return s
}

// nameOutput adds -o if the command, left to itself, would now make another file.
func (s *step) nameOutput() {
	if made := s.steps(); len(made) != 1 || made[0].Output == s.Output {
		return
	}
	naming := []string{"-o", s.name(s.Output)}
	s.Text += " " + shellword.Line(naming)
	s.Args = slices.Concat(s.Args, naming)
	if s.Source != "" {
		s.Text, s.Source = s.Text+" "+shellword.Line([]string{s.Source}), ""
	}
}

func (c Command) follow(m move) Command {
	follow := func(word string, first bool) string {
		if first && !strings.Contains(word, "/") {
			return word // a program that is found along PATH
		}
		word = c.followWord(word, m)
		if first && !strings.Contains(word, "/") {
			return "./" + word
		}
		return word
	}
	moved := Command{Dir: m.of(c.Dir), Absent: slices.Clone(c.Absent)}
	for i, arg := range c.Args {
		moved.Args = append(moved.Args, follow(arg, i == 0))
	}
	moved.Text = rewrite(c.Text, follow)
	return moved
}

// followWord gives what to type for the same file after a move, which may also take the command's folder.
func (c Command) followWord(word string, m move) string {
	option, name := "", word
	switch {
	case slices.Contains(libraryNames(word), path.Base(m.from)):
		if path.Dir(m.from) == path.Dir(m.to) {
			stem := strings.TrimSuffix(strings.TrimPrefix(path.Base(m.to), "lib"), path.Ext(m.to))
			if slices.Contains(libraryNames("-l"+stem), path.Base(m.to)) {
				return "-l" + stem
			}
		}
		return c.name(m.to)
	case strings.HasPrefix(word, "-Wl,"):
		words := linkerWords(word)
		for i, inner := range words {
			// The other words may be no files at all, so only one that names the moved file is changed.
			if _, name := cutScriptOption(inner); m.of(c.resolve(name)) != c.resolve(name) && m.of(c.Dir) == c.Dir {
				words[i] = c.followWord(inner, m)
			}
		}
		return "-Wl," + strings.Join(words, ",")
	case scriptOption(word) != "":
		option, name = cutScriptOption(word)
	case len(word) > 2 && slices.Contains([]string{"-o", "-I", "-L"}, word[:2]):
		option, name = word[:2], word[2:]
	case word == "" || word[0] == '-':
		return word
	}
	file, after := m.of(c.resolve(name)), Command{Dir: m.of(c.Dir)}
	if after.resolve(name) == file {
		return word
	}
	return option + after.name(file)
}

// rewrite puts other words in place of some in a command's text. A word that becomes "" is taken out.
func rewrite(text string, replace func(word string, first bool) string) string {
	statements := parse(text)
	if len(statements) != 1 {
		return text
	}
	call, ok := statements[0].Cmd.(*syntax.CallExpr)
	if !ok {
		return text
	}
	words := slices.Clone(call.Args)
	for _, r := range statements[0].Redirs {
		words = append(words, r.Word)
	}
	for i, word := range slices.Backward(words) {
		old := fields(word)
		mended, wild := slices.Clone(old), isGlob(word)
		for j := range mended {
			mended[j] = replace(old[j], i == 0)
		}
		if slices.Equal(old, mended) {
			continue
		}
		mended = slices.DeleteFunc(mended, func(word string) bool { return word == "" })
		before, typed := text[:word.Pos().Offset()], shellword.Line(mended)
		if len(mended) == 0 {
			before = strings.TrimSuffix(before, " ")
		} else if wild && len(mended) == 1 { // only its folder has changed
			dir, pattern := path.Split(mended[0])
			typed = shellword.Line([]string{path.Clean(dir)}) + "/" + pattern
		}
		text = before + typed + text[word.End().Offset():]
	}
	return text
}
