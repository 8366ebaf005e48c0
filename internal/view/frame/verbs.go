package frame

import "glasslink/internal/view"

// The arguments of the frame's verbs.
type (
	// Stepping is a step of the lesson of the example with an ID, or with 0 its introduction.
	Stepping struct {
		Value string
		Step  int
	}
	// Recalling is the text of the Command box, and how far to move from it among the earlier lines.
	Recalling struct {
		Value string
		Step  int
	}
	// Renaming is a file, and the name that was typed for it.
	Renaming struct{ File, Value string }
	// Dismissing closes the offer to undo, or else the other notices.
	Dismissing struct{ Undo bool }
	// OfVersion has the ID of a Version.
	OfVersion struct{ Version string }
)

// The verbs of the header.
var (
	LanguageVerb    = view.NewVerb[view.Typed]("language", view.Shows)
	ThemeVerb       = view.NewVerb[view.Typed]("theme", view.Shows)
	LectureVerb     = view.NewVerb[view.Typed]("lecture", view.Shows)
	PaneVerb        = view.NewVerb[view.Typed]("pane", view.Shows)
	KeepOfflineVerb = view.NewVerb[view.None]("keep-offline", view.Shows)
	ShareVerb       = view.NewVerb[view.None]("share", view.Shows)
	CopiedVerb      = view.NewVerb[view.Typed]("share-copied", view.Shows)
	ShareFileVerb   = view.NewVerb[view.None]("share-file", view.Shows)
	ShareVisitVerb  = view.NewVerb[view.None]("share-visit", view.Shows)
)

// The verbs that open another desk. Opening one may run its first command.
var (
	ExampleVerb      = view.NewVerb[view.Typed]("example", view.Runs)
	EmptyVerb        = view.NewVerb[view.None]("empty", view.Runs)
	LessonVerb       = view.NewVerb[Stepping]("lesson", view.Runs)
	RemoveLessonVerb = view.NewVerb[view.None]("lesson-remove", view.Edits)
	ForgetVerb       = view.NewVerb[view.None]("share-forget", view.Edits)
	ForgetNowVerb    = view.NewVerb[view.None]("share-forget-now", view.Edits)
)

// The verbs of the Command box and the result.
var (
	RecallVerb   = view.NewVerb[Recalling]("recall", view.Shows)
	CompleteVerb = view.NewVerb[view.Typed]("complete", view.Shows)
	StopVerb     = view.NewVerb[view.None]("stop", view.Shows)
	KeysVerb     = view.NewVerb[view.Typed]("keys", view.Shows)
	EndInputVerb = view.NewVerb[view.None]("end-input", view.Shows)
	DismissVerb  = view.NewVerb[Dismissing]("dismiss", view.Shows)
	OutputVerb   = view.NewVerb[view.None]("download-output", view.Shows)
	RevealVerb   = view.NewVerb[view.None]("reveal", view.Runs)
)

// The verbs of the list of files. ResetVerb asks first if the student has work to lose, and ResetNowVerb is the answer.
var (
	AddVerb         = view.NewVerb[Adding]("add", view.Edits)
	MoveApartVerb   = view.NewVerb[view.None]("move-apart", view.Edits)
	RenameVerb      = view.NewVerb[Renaming]("rename", view.Edits)
	RemoveVerb      = view.NewVerb[view.OfFile]("remove", view.Edits)
	UndoVerb        = view.NewVerb[view.None]("undo", view.Edits)
	RestoreVerb     = view.NewVerb[OfVersion]("restore", view.Edits)
	SaveVersionVerb = view.NewVerb[OfVersion]("download-version", view.Shows)
	DownloadAllVerb = view.NewVerb[view.None]("download-all", view.Shows)
	ResetVerb       = view.NewVerb[view.None]("reset", view.Runs)
	ResetNowVerb    = view.NewVerb[view.None]("reset-now", view.Edits)
)

// Adding names the files that the page could not send with the others.
type Adding struct{ Large, Unreadable []string }
