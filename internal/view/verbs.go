package view

// The arguments that several verbs take.
type (
	// None is no arguments.
	None struct{}
	// Typed is what the user typed or chose. The page adds it to an action sent by OnInput or OnEnter.
	Typed struct{ Value string }
	// OfFile names one of the student's files.
	OfFile struct{ File string }
	// OfFiles names several of the student's files.
	OfFiles struct{ Files []string }
)

// The arguments of the engine's verbs.
type (
	// Selecting is a new selection, and the ID of the view to see it in, or "" for the open one.
	Selecting struct {
		View string
		Selection
	}
	// Opening has the ID of a view.
	Opening struct{ View string }
	// Line is a command line. Show also puts it in the Command box.
	Line struct {
		Value string
		Show  bool
	}
	// Editing is a file's new text. Desk is the Context's DeskID, so that text which arrives late
	// cannot land in another desk's file of that name.
	Editing struct{ Desk, File, Value string }
)

// The verbs that the engine answers for any view.
var (
	SelectVerb   = NewVerb[Selecting]("select", Shows)
	OpenVerb     = NewVerb[Opening]("open", Shows)
	SetVerb      = NewVerb[Setting]("set", Shows)
	StoreVerb    = NewVerb[Storing]("store", Shows)
	TurnVerb     = NewVerb[Turning]("turn", Shows)
	PictureVerb  = NewVerb[None]("download-picture", Shows)
	DownloadVerb = NewVerb[OfFile]("download", Shows)

	RunVerb   = NewVerb[Line]("run", Runs)
	BuildVerb = NewVerb[None]("build", Runs)
	TraceVerb = NewVerb[None]("trace", Runs)

	CreateVerb       = NewVerb[Typed]("create", Edits)
	EditVerb         = NewVerb[Editing]("edit", Edits)
	ConvertVerb      = NewVerb[OfFile]("convert", Edits)
	RestoreGivenVerb = NewVerb[OfFiles]("restore-given", Edits)
)

// Select changes the shared selection and stays in the open view.
func Select(s Selection) Action { return Show("", s) }

// Show changes the shared selection and opens the view with the given ID.
func Show(id string, s Selection) Action { return SelectVerb.With(Selecting{id, s}) }

// Open opens the view with the given ID.
func Open(id string) Action { return OpenVerb.With(Opening{id}) }

// Run puts a line in the Command box and runs it.
func Run(line string) Action { return RunVerb.With(Line{Value: line, Show: true}) }

// Download saves one of the student's files.
func Download(name string) Action { return DownloadVerb.With(OfFile{name}) }
