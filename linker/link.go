package linker

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"glasslink/linker/diag"
	"glasslink/linker/internal/advice"
	"glasslink/linker/internal/defaultscript"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/recorder"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/writer"
	"glasslink/linker/record"
)

// Link runs the linker. Whatever is wrong with the arguments or the inputs, it is in the Result.
func Link(request Request) *Result {
	request.fillDefaults()
	l := run(request)
	if slices.ContainsFunc(l.result.Diagnostics, advice.Helps) && l.Program != nil {
		l.advise(maxRounds)
		l.timer.lap("advice")
	} else if l.Program == nil {
		advice.ExplainArguments(l.result.Diagnostics)
	}
	if rec := l.result.Record; rec != nil && rec.Reached >= record.Resolved && l.givesRecord {
		l.findHazards()
		l.timer.lap("hazards")
	}
	if l.Program != nil && l.options.Time {
		l.result.Stdout += l.timer.table()
	}
	if l.Program != nil && l.options.NoWarnings {
		l.result.Diagnostics = withoutWarnings(l.result.Diagnostics)
	}
	if l.Program != nil && l.options.Stats {
		l.result.Diagnostics = append(l.result.Diagnostics, *report.New(diag.Info, "link-time", "seconds", fmt.Sprintf("%.6f", l.timer.total().Seconds())))
	}
	if !l.givesRecord {
		l.result.Record = nil
	}
	return l.result
}

// ArgsForGNU gives a link's arguments without the flags that GNU ld lacks, such as --explain,
// so that GNU ld can be asked for the same link. read supplies the contents of each @file.
func ArgsForGNU(args []string, read func(path string) ([]byte, error)) []string {
	return options.WithoutOwnFlags(args, read)
}

func (r *Request) fillDefaults() {
	if r.Buffer == nil {
		r.Buffer = inMemory
	}
	if r.SameFile == nil {
		r.SameFile = func(a, b string) bool { return path.Clean(a) == path.Clean(b) }
	}
	if r.Getenv == nil {
		r.Getenv = func(string) string { return "" }
	}
}

func inMemory(_ string, size int) ([]byte, error) { return make([]byte, size), nil }

func noOutput(string, int) ([]byte, error) { return nil, errors.ErrUnsupported }

// link is one run in progress.
type link struct {
	recorder.Link
	request     Request
	result      *Result
	options     *options.Options
	host        resolve.Host
	inputs      []string // the path of each file that the arguments and the scan read
	givesRecord bool     // the caller gets the record
	wantsRecord bool     // the caller does, or a report such as -Map is made from it
	log         report.Log
	timer       *timer
}

func run(request Request) (l *link) {
	l = &link{request: request, result: &Result{}, timer: newTimer()}
	defer func() {
		// A panic is a bug in the linker. It becomes a diagnostic, so that it cannot bring down the caller.
		if cause := recover(); cause != nil {
			l.log.Add(report.Error("internal-error", "cause", cause))
			l.Program = nil
		}
		l.result.Diagnostics = l.log.Diagnostics
		l.result.Failed = l.log.Failed()
		if l.result.Failed {
			l.result.Output = nil
		}
	}()
	if l.readArguments() {
		l.timer.lap("options")
		l.runPasses()
		l.describe()
	}
	return l
}

// readArguments parses the command line, and tells whether there is anything to link.
func (l *link) readArguments() bool {
	request, result := l.request, l.result
	o := options.Parse(request.Args, l.read, &l.log)
	l.options, l.host = o, resolve.Host{ReadFile: l.read, SameFile: request.SameFile, Getenv: request.Getenv}
	result.Path, result.Executable = o.Output, o.Kind != record.Relocatable
	result.Language = o.Language
	l.chooseExplanation()
	l.wantsRecord = l.givesRecord || o.MapFile != "" || o.CrossReference || o.MemoryUsage
	if fromEnvironment := request.Getenv("LD_RUN_PATH"); len(o.RunPath) == 0 && fromEnvironment != "" {
		o.RunPath = []string{fromEnvironment}
	}
	if o.WriteAnyway && !request.isTrial { // a fix that is being tried must really mend the error
		l.log.Forgiven = survivable
	}
	switch {
	case o.Help || o.Version:
		l.log = report.Log{} // these two flags work whatever else is wrong
		result.Stdout = options.Version
		if o.Help {
			result.Stdout = options.Help()
		}
		return false
	case o.ShowVersion || o.ShowFormat || o.ShowSysroot:
		result.Stdout = o.Answers()
		if o.Verbose {
			spoken := *o
			spoken.Language = cmp.Or(o.Language, request.Language)
			result.Stdout += defaultscript.Verbose(&spoken)
		}
		return len(o.Items) > 0 && !l.log.Failed()
	}
	return !l.log.Failed()
}

func (l *link) writeOutput() {
	if l.options.CompressDebug != "" && !l.options.Flat {
		l.Layout = l.Layout.WithCompressed(l.Writer.CompressDebug(&l.log))
		l.Placed = l.Synthetic.Place(l.Layout, l.Fragments)
		l.Writer = writer.New(l.Program, l.Selection, l.Needs, l.Placed, l.Fragments, l.Layout)
	}
	output, err := l.request.Buffer(l.options.Output, int(l.Layout.Size))
	if err != nil {
		l.log.Add(report.Unwritable(l.options.Output, err))
		return
	}
	l.Writer.Write(output, &l.log)
	l.Written = !l.failed()
	if l.Written {
		l.result.Output = output
	}
}
