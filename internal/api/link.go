package api

import (
	"io/fs"
	"path"

	"glasslink/internal/diagnosis"
	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/linker"
	"glasslink/linker/diag"
)

type linkRequest struct {
	Args  []string          `json:"args"`
	Files map[string][]byte `json:"files"`
	Lang  string            `json:"lang"`
}

type linkResponse struct {
	Version     int          `json:"version"`
	Linked      bool         `json:"linked"`
	Path        string       `json:"path"`
	Output      []byte       `json:"output,omitempty"`
	Map         string       `json:"map,omitempty"`
	Stdout      string       `json:"stdout"`
	Stderr      string       `json:"stderr"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type diagnostic struct {
	diag.Diagnostic
	Text string `json:"message"`
}

// sentFiles holds the files of the request, which are the only ones that the link can read.
type sentFiles map[string][]byte

func (s sentFiles) ReadFile(name string) ([]byte, error) {
	if data, ok := s[path.Clean(name)]; ok {
		return data, nil
	}
	return nil, fs.ErrNotExist
}

func link(r Request) ([]byte, *Refusal) {
	var request linkRequest
	if refusal := decode(r.Body, &request); refusal != nil {
		return nil, refusal
	}
	if len(request.Args) == 0 {
		return nil, badRequest("args is missing")
	}
	files, l := sentFiles{}, lang.Parse(request.Lang)
	for name, data := range request.Files {
		if _, twice := files[path.Clean(name)]; twice {
			return nil, badRequest("two of the files are called %s", path.Clean(name))
		}
		files[path.Clean(name)] = data
	}
	result := linker.Link(linker.Request{Args: request.Args, Files: files, Buffer: homework.LimitedBuffer})
	response := linkResponse{version, !result.Failed, result.Path, result.Output, string(result.Map), result.Stdout,
		diagnosis.Text(l, request.Args, result.Diagnostics), []diagnostic{}}
	for _, d := range result.Diagnostics {
		response.Diagnostics = append(response.Diagnostics, diagnostic{d, diagnosis.Sentence(l, d.Message)})
	}
	return encode(response), nil
}
