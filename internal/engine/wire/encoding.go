package wire

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// A message is a list of byte strings, three for each field: its kind, a name, and its data.
// JSON would have to escape all the HTML, and would make the page's program a third larger.

// Message is a *Request or a *Reply.
type Message interface {
	write(put func(kind, name string, data []byte))
	read(kind, name string, data []byte)
}

// Encode turns a message into its parts.
func Encode(m Message) (parts [][]byte) {
	m.write(func(kind, name string, data []byte) { parts = append(parts, []byte(kind), []byte(name), data) })
	return parts
}

// Decode fills in a message from its parts.
func Decode(parts [][]byte, m Message) error {
	if len(parts) == 0 || len(parts)%3 != 0 {
		return errors.New("the message is not whole")
	}
	for ; len(parts) > 0; parts = parts[3:] {
		m.read(string(parts[0]), string(parts[1]), parts[2])
	}
	return nil
}

func (r *Request) write(put func(kind, name string, data []byte)) {
	put("action", r.Action, nil)
	for _, f := range r.Files {
		put("file", f.Name, f.Data)
	}
}

func (r *Request) read(kind, name string, data []byte) {
	if kind == "action" {
		r.Action = name
	} else {
		r.Files = append(r.Files, File{Name: name, Data: data})
	}
}

func (r *Reply) texts() map[string]*string {
	return map[string]*string{"language": &r.Language, "theme": &r.Theme, "title": &r.Title, "visit": &r.Visit, "pane": &r.Pane, "place": &r.Place, "printed": &r.Printed}
}

func (r *Reply) flags() map[string]*bool {
	return map[string]*bool{"starting": &r.Starting, "working": &r.Working, "settled": &r.Settled, "keep-offline": &r.KeepOffline, "persist": &r.Persist, "lecture": &r.Lecture}
}

func (r *Reply) write(put func(kind, name string, data []byte)) {
	for name, text := range r.texts() {
		put("text", name, []byte(*text))
	}
	for name, on := range r.flags() {
		if *on {
			put("flag", name, nil)
		}
	}
	for id, html := range r.Panels {
		put("panel", id, []byte(html))
	}
	if r.Command != nil {
		put("command", *r.Command, nil)
	}
	if r.Pause > 0 {
		put("pause", strconv.FormatInt(int64(r.Pause), 10), nil)
	}
	for _, w := range r.Fetch {
		put("fetch", w.Address, []byte(strconv.FormatInt(w.Size, 10)+" "+strconv.FormatInt(w.Unpacked, 10)))
	}
	for _, f := range r.Download {
		put("download", f.Name, f.Data)
	}
	for _, f := range r.Keep {
		put("keep", f.Name, f.Data)
	}
	for _, name := range r.Forget {
		put("forget", name, nil)
	}
}

func (r *Reply) read(kind, name string, data []byte) {
	switch kind {
	case "text":
		*r.texts()[name] = string(data)
	case "flag":
		*r.flags()[name] = true
	case "panel":
		if r.Panels == nil {
			r.Panels = map[string]string{}
		}
		r.Panels[name] = string(data)
	case "command":
		r.Command = &name
	case "pause":
		length, _ := strconv.ParseInt(name, 10, 64)
		r.Pause = time.Duration(length)
	case "fetch":
		first, second, _ := strings.Cut(string(data), " ")
		size, _ := strconv.ParseInt(first, 10, 64)
		unpacked, _ := strconv.ParseInt(second, 10, 64)
		r.Fetch = append(r.Fetch, Wanted{name, size, unpacked})
	case "download":
		r.Download = append(r.Download, File{Name: name, Data: data})
	case "keep":
		r.Keep = append(r.Keep, File{Name: name, Data: data})
	case "forget":
		r.Forget = append(r.Forget, name)
	}
}
