package homework

import (
	"errors"

	"glasslink/examples"
	"glasslink/internal/display"
	"glasslink/internal/lang"
)

// A Phrase is a sentence that can be said in either language. Its Error method gives the English.
type Phrase struct {
	message lang.Message
	args    []any
}

// Say makes a phrase. An argument may be another phrase, an error or a teacher's text.
func Say(m lang.Message, args ...any) *Phrase { return &Phrase{m, args} }

// verbatim is what reads the same in both languages, such as a name.
func verbatim(text any) *Phrase { return Say(lang.M("%s", "%s"), text) }

// In gives the phrase as one printable line. A nil phrase is empty.
func (p *Phrase) In(l lang.Lang) string {
	if p == nil {
		return ""
	}
	args := make([]any, len(p.args))
	for i, arg := range p.args {
		switch a := arg.(type) {
		case error:
			args[i] = Explain(l, a)
		case examples.Text:
			args[i] = a.In(l)
		default:
			args[i] = a
		}
	}
	return lang.Say(l, p.message, args...)
}

func (p *Phrase) Error() string { return p.In(lang.English) }

// Explain gives an error's text, in l if it is a Phrase.
func Explain(l lang.Lang, err error) string {
	if p, ok := errors.AsType[*Phrase](err); ok {
		return p.In(l)
	}
	return display.Printable(err.Error())
}

// AtLine places a fault in a file.
func AtLine(file string, line int, cause error) *Phrase {
	return Say(lang.M("%s:%d: %s", "%s:%d: %s"), file, line, cause)
}

// InFile names the file that a fault is in.
func InFile(file string, cause error) *Phrase { return Say(lang.M("%s: %s", "%s：%s"), file, cause) }
