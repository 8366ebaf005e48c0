package e2e

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"glasslink/internal/handout"
	"glasslink/internal/lang"
	"glasslink/internal/workspace"
)

// onANetwork gives an address as a classroom would have it: plain HTTP, and not loopback.
func onANetwork(address string) string {
	return strings.Replace(address, "127.0.0.1", "classroom.test", 1)
}

// Pasted gives what is on the clipboard.
func (b *tab) Pasted() string {
	b.t.Helper()
	b.Fill("#command", "")
	b.act(chromedp.KeyEvent("v", chromedp.KeyModifiers(kb.ModifierCtrl)))
	return b.Value("#command")
}

func TestAShareLinkGoesRoundOverPlainHTTP(t *testing.T) {
	site := onANetwork(address(serveSite(t, visitor{})))
	sender := visit(t, visitor{}, site)
	if eval[bool](sender, "isSecureContext") || sender.Count("#offline") != 0 {
		t.Error("the context is secure, or an offline copy is offered without one")
	}
	const line = "ld -o 向量 crt0.o main.o -L. -lvector -lmini"
	sender.Run("echo '// the sender' >> main.c; rm scale.c")
	sender.Run(line)
	sender.Click("#view td button", "vector_add")
	sender.Click("#share-button", "")
	sender.View("relocate")
	shown, program := sender.Text("#view"), sender.Content("向量")
	sender.Click("#share button", "Copy link")
	sender.Want("#share", "Copied")
	sender.Accessible("the Share panel")
	sender.Snap("share")
	link := sender.Pasted()
	if !strings.HasPrefix(link, site+"#share=") {
		t.Fatalf("the clipboard holds %q", link)
	}

	// The receiver has work of their own, under the same names.
	receiver := visit(t, visitor{}, site)
	receiver.Run("echo mine > main.c")
	eval[string](receiver, `location.href = %s`, link)
	receiver.Until(`document.querySelector("#view-relocate")`)
	receiver.act()
	if got := receiver.Text("#view"); got != shown || receiver.Value("#command") != line {
		t.Errorf("the sender saw\n%s\nand the receiver sees\n%s\nafter %s", shown, got, receiver.Value("#command"))
	}
	receiver.wantContent("向量", program)
	receiver.WantNo("#files", "scale.c")
	receiver.Reload()
	receiver.Run("cat main.c; ./向量")
	receiver.Want("#output", "// the sender z = [4 6]")
	receiver.Example("static-library")
	receiver.wantContent("main.c", "mine\n")
}

func TestWhatIsTooLargeForALinkGoesAsAFile(t *testing.T) {
	host := build(t, twoSources, "gcc -c first.c second.c; head -c 100000 /dev/urandom > noise")
	b := open(t, visitor{Lang: lang.Chinese, Phone: true, Fragment: "#share=H4sIAAAA"})
	b.Want("[role=alert]", "无法打开（这个分享链接）")
	b.Example("")
	b.Add(host.paths("first.o", "second.o", "noise")...)
	b.Run("gcc -o cube first.o second.o")
	b.Run("./cube")
	b.Click("#share-button", "")
	b.Want("#share", "太大")
	b.Accessible("the Share panel")
	b.Snap("share-phone")
	file := b.Saved("files.glasslink", b.pointer("#share button", "保存工作区文件"))
	if listed := host.sh("tar tzf " + file); !strings.Contains(listed, "files/noise\n") {
		t.Errorf("tar lists %s", listed)
	}

	b.Run("rm first.o noise")
	b.Add(file)
	b.Want(outcome, "已链接 cube", "7 cubed is 343")
	b.Want("#files", "noise")
	b.Click("#files button", "从列表中移除")
	b.Click("#course", "")
	b.WantNo("#home .desk", "分享")
}

func TestAnAddressOpensALessonThatLiesBesideTheSite(t *testing.T) {
	host := build(t, map[string]string{"hello.c": "int puts(const char *);\nint main(void) { puts(\"week seven\"); }\n"}, "gcc -c hello.c")
	object, err := os.ReadFile(host.paths("hello.o")[0])
	if err != nil {
		t.Fatal(err)
	}
	zipped, err := handout.Zip([]workspace.File{{Name: "week7/hello.o", Data: object}, {Name: "week7/example.toml", Data: []byte(
		"version = 1\nruntime = 64\ntitle.en = \"Our week seven\"\nintro.en = \"Ours.\"\n[[command]]\nline = \"ld -o ours crt0.o hello.o libmini.a\"\n")}})
	if err != nil {
		t.Fatal(err)
	}
	b := open(t, visitor{Fragment: "#open=week7.zip&view=layout", Host: func(site http.Handler) http.Handler {
		files := http.NewServeMux()
		files.Handle("/", site)
		files.HandleFunc("/week7.zip", func(w http.ResponseWriter, _ *http.Request) { w.Write(zipped) })
		return files
	}})
	b.Until(`document.querySelector("#view-layout")`)
	b.Want("#example", "Our week seven")
	b.Want("#result", "Linked ours")
}
