package engine

import (
	"testing"

	"glasslink/internal/engine/wire"
	"glasslink/internal/view"
)

func TestFilesDroppedOnAnExampleCanMoveToTheirOwnDesk(t *testing.T) {
	v := withPack(t, "")
	v.edit("main.c", "// my work on the example")
	const mine = "int twice(int);\nint main(void) { return twice(2); }\n"
	v.do(view.Do("add"), wire.File{Name: "main.c", Data: []byte(mine)}, wire.File{Name: "我的 util.c", Data: []byte("int Twice(int n) { return 2 * n; }\n")})
	v.press("Move them")
	v.wantFile("main.c", mine)
	v.wantNo("files", "libvector.a")
	v.press("Build and run")
	v.want("result", "undefined reference to `twice'", "Twice")
	v.want("files", `class="file-0"`, `class="file-1"`)
	v.want("view", `chip file-0`, `chip file-1`)
	v.wantNo("view", "libgcc.a")

	v.perform("example", "value", "static-library")
	v.wantFile("main.c", "// my work on the example")
	v.wantNo("result", "Undo")
	v.wantNoButton("Remove 我的 util.c")
}

func TestFilesAddedOneByOneAndEditedAllMove(t *testing.T) {
	v := withPack(t, "")
	v.edit("main.c", "// my work on the example")
	given := string(v.bytesOf("main.o"))
	v.give("main.c", []byte("// a first try"))
	v.give("main.c", []byte("// mine"))
	v.give("util.c", []byte("int util;"))
	v.give("main.o", []byte("not meant"))
	v.press("Undo")
	v.give("util.h", []byte("extern int util;"))
	v.want("result", "main.c, util.c", "util.h")
	v.edit("main.c", "// mine, edited")
	v.press("Move them")
	v.wantFile("main.c", "// mine, edited")
	v.wantFile("util.c", "int util;")
	v.wantFile("util.h", "extern int util;")
	v.wantNo("files", "main.o")

	v.perform("example", "value", "static-library")
	v.wantFile("main.c", "// my work on the example")
	v.wantFile("main.o", given)
	v.wantNoButton("Remove util.c")
}

func TestAResetForgetsWhatWasAdded(t *testing.T) {
	v := withPack(t, "")
	v.edit("main.c", "// my work on the example")
	v.give("main.c", []byte("// mine"))
	v.perform("reset-now")
	v.give("util.c", []byte("int util;"))
	v.press("Move them")
	v.wantNo("files", "main.c")
}
