package hexedit

import (
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

type (
	keystroke struct{ Digit int }
	span      struct{ From, To int }
	// fieldBits is a number for some bits of the field at an offset.
	fieldBits struct {
		At, Shift, Bits int
		Value           string
		Listed          bool // Value was chosen from a list, and is decimal
	}
)

var (
	fileVerb    = view.NewVerb[view.Typed]("hex-file", view.Shows)
	goVerb      = view.NewVerb[view.Typed]("hex-go", view.Shows)
	digitVerb   = view.NewVerb[keystroke]("hex-digit", view.Edits)
	bytesVerb   = view.NewVerb[view.Typed]("hex-bytes", view.Edits)
	fieldVerb   = view.NewVerb[fieldBits]("hex-field", view.Edits)
	restoreVerb = view.NewVerb[span]("hex-restore", view.Edits)
	undoVerb    = view.NewVerb[view.None]("hex-undo", view.Edits)
	redoVerb    = view.NewVerb[view.None]("hex-redo", view.Edits)
)

var handlers = []view.Handler[*view.Acting]{
	on(fileVerb, editor.chooseFile), on(goVerb, editor.goTo), on(digitVerb, editor.typeDigit), on(bytesVerb, editor.typeBytes),
	on(fieldVerb, editor.setField), on(restoreVerb, editor.restore), on(undoVerb, editor.undo), on(redoVerb, editor.redo),
}

// on makes a handler that works on the open file.
func on[A any](verb view.Verb[A], do func(editor, A)) view.Handler[*view.Acting] {
	return view.On(verb, func(a *view.Acting, args A) {
		e, ok := open(a.Context)
		if !ok {
			return
		}
		view.Remember(a.Memory, e.memory)
		e.histories[e.f.Name] = e.history()
		e.desk, e.midByte = a.Desk, e.half == listing.SelectByte(e.f.Name, e.cursor)
		e.complaint, e.half = nil, view.Selection{}
		do(e, args)
	})
}
