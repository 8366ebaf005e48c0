package engine

import (
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
)

var msgNothingToBuild = lang.M("There is nothing to build in this folder. Add or write a source, or type a gcc command: Build and run then repeats it.",
	"这个目录里没有可构建的内容。请添加或编写源文件，或者输入一条 gcc 命令，“构建并运行”随后会重复它。")

// showLine puts the last command in the Command box.
func (x *exchange) showLine() { x.reply.Command = new(x.desk.Command().Line()) }

func (x *exchange) run(line view.Line) {
	x.unconceal()
	x.desk.Folder.DropUndo()
	x.desk.Run(line.Value)
	x.started()
	if line.Show {
		x.reply.Command = &line.Value
	}
}

// build puts the recipe's line in the Command box, where the student can read and change it, and runs it.
func (x *exchange) build() {
	x.unconceal()
	if !x.desk.Build() {
		x.screen.notify(msgNothingToBuild)
		return
	}
	x.desk.Folder.DropUndo()
	x.started()
	x.showLine()
}

func (x *exchange) started() {
	x.desk.Command().Asked, x.screen.watching = true, true
	x.screen.recall.Add(x.desk.Command().Line())
	if x.screen.pane() != frame.TerminalPane {
		x.screen.showPane(frame.ResultPane)
	}
}

// unconceal ends an embedding's hide-result option. It remakes the shared scene's link at once, because the
// next command may need that link's output.
func (x *exchange) unconceal() {
	if x.screen.concealed {
		x.screen.concealed = false
		x.work()
	}
}

func (x *exchange) reveal() {
	x.unconceal()
	x.desk.RunHeld()
}

func (x *exchange) stop() {
	x.awaited = nil
	x.dropPostponedOpening()
	x.warming.Stop()
	x.desk.Stop()
}

func (x *exchange) recall(r frame.Recalling) {
	x.replaceLine(r.Value, x.screen.recall.Move(r.Step, r.Value))
}

func (x *exchange) complete(typed view.Typed) {
	line, choices := x.workspace.Complete(typed.Value)
	x.screen.choices = choices
	x.replaceLine(typed.Value, line)
}

func (x *exchange) replaceLine(old, line string) {
	if line != old {
		x.reply.Command = &line
	}
}
