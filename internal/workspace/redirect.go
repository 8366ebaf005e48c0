package workspace

import (
	"io"
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"glasslink/internal/machine/vfs"
)

// streams are a command's standard input, output and error.
type streams struct {
	in  *source   // nil for the terminal
	out [3]stream // by descriptor
}

type stream struct {
	io.Writer
	interactive bool
}

// appender writes to the end of a file, and remembers a failure for the shell to report.
type appender struct {
	fs   *vfs.FS
	node *vfs.Node
	name string
	err  error
}

func (a *appender) Write(data []byte) (int, error) {
	if a.fs.Node(a.node.Ino) != a.node { // the command has removed it
		return len(data), nil
	}
	a.err = a.fs.WriteAt(a.node, data, a.node.Size)
	if a.err != nil {
		return 0, a.err
	}
	return len(data), nil
}

// redirect changes the shell's streams, and gives the files that it opened for writing.
func (sh *shell) redirect(redirections []*syntax.Redirect) (opened []*appender, ok bool) {
	for _, r := range redirections {
		name, err := expand.Literal(sh.expansion(), r.Word)
		fd := 1
		if r.N != nil {
			fd = slices.Index([]string{"0", "1", "2"}, r.N.Value)
		}
		switch writes := fd > 0; {
		case err != nil:
		case r.Op == syntax.RdrIn && fd >= 0:
			sh.in, err = sh.open(name)
		case r.Op == syntax.WordHdoc:
			sh.in = sourceOf([]byte(name + "\n"))
		case r.Op == syntax.Hdoc:
			err = sh.hereDocument(r, name)
		case r.Op == syntax.DplOut && writes && (name == "1" || name == "2"):
			sh.out[fd] = sh.out[name[0]-'0']
		case writes && slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll}, r.Op):
			file := &appender{fs: sh.w.fs, name: name}
			file.node, err = sh.w.fs.ForWriting(sh.path(name), 0o644)
			if err == nil && (r.Op == syntax.RdrOut || r.Op == syntax.RdrAll) {
				err = sh.w.fs.Truncate(file.node, 0)
			}
			sh.out[fd] = stream{Writer: file}
			if err != nil {
				sh.out[fd] = stream{Writer: sh.terminal.Stderr}
			} else if r.Op == syntax.RdrAll || r.Op == syntax.AppAll {
				sh.out[2] = sh.out[1]
			}
			opened = append(opened, file)
		default:
			sh.fail(statusMisused, msgUnsupported, r.Op.String()+name)
			return nil, false
		}
		if err != nil {
			sh.failOn(name, err)
			return nil, false
		}
	}
	return opened, true
}

// hereDocument expands the text only if its end marker has no quotes.
func (sh *shell) hereDocument(r *syntax.Redirect, marker string) (err error) {
	var text string
	if r.Hdoc != nil && r.Word.Lit() != marker {
		text = r.Hdoc.Lit()
	} else {
		text, err = expand.Document(sh.expansion(), r.Hdoc)
	}
	sh.in = sourceOf([]byte(text))
	return err
}

// input gives the next piece of standard input, or nothing at its end.
func (sh *shell) input() []byte {
	if sh.in == nil {
		return sh.AwaitInput()
	}
	return sh.in.next()
}
