package homework_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
)

func TestSpellings(t *testing.T) {
	g := newGrader()
	for _, c := range []struct{ id, blank, right, wrong string }{
		{"relocation-call", "1.place", "0x40120F|0X0040120f|40120f|40120fh|4198927|０ｘ４０１２０ｆ|0x40 120f|4,198,927", "0x40120|0x1040120f|40120g|-0x40120f"},
		{"relocation-call", "1.value", "5|0x5|+5|0x00000005|05 00 00 00|0x05, 0x00, 0x00, 0x00|$0x5|05|00000005", "50|00 00 00 05|0x100000005|-5|five"},
		{"relocation-call", "1.bytes", `05 00 00 00|05000000|5 0 0 0|\x05\x00\x00\x00|e8 05 00 00 00|{0x05，0x00，0x00，0x00}`, "5|0x05000000|05 00 00|e9 05 00 00 00"},
		{"relocation-call", "3.value", "-52|−0x34|- 0x34|0xffffffcc|FFFFFFCC|0xffffffffffffffcc|4294967244|cc ff ff ff|－５２", "52|0xcc|-34|0x1ffffffcc"},
		{"layout-object-i386", "1.2", "16|0x10|10h|16 bytes|16字节", "10|0x16"},
		{"layout-object-i386", "1.4", "calls|calls.0|CALLS.1747", "call|previous"},
		{"symbols-tally", "1.total.section", "common|COM|*COM*|ＣＯＭＭＯＮ", ".bss|.comment|UND"},
		{"symbols-tally", "1.limit.section", ".data|data|。data|.data节|UND|.data.rel.local", ".bss|.rodata|.database"},
		{"symbols-tally", "1.limit.module", "main.o|main|MAIN.C", "tally.o|main.a"},
		{"symbols-tally", "1.limit.kind", "External|extern|外部|外部符号", "global|全局"},
		{"symbols-tally", "1.scaled.entry", "No|n|否|×", "yes|是|maybe"},
		{"resolution-rules", "1.1", "def(depth.2)|depth.2|2|a2.o|DEF（depth．2）|REF(depth.1) → DEF(depth.2)|模块2|DEF( depth . 2 )", "DEF(width.2)|DEF(depth.3)|DEF(depth.1)|未知"},
		{"resolution-rules", "2.1", "error|错误|链接错误|DEF(ERROR)|Error.", "unknown|errors"},
		{"resolution-rules", "3.1", "unknown|未知|“未知”", "错误|1"},
		{"link-line-members", "1", "gcc -static -o p ./main.o -L. -lgfx -lnet -l util -lnet|main.o，libnet.a，libgfx.a，libutil.a，libnet.a|$ ld -o prog crt0.o main.o libgfx.a libnet.a libutil.a libnet.a libmini.a",
			"main.o libgfx.a libnet.a libutil.a|main.o; echo|main.o --whole-archive libgfx.a libnet.a libutil.a"},
		{"predict-two-types", "1", `-1 -1|-1  -1\n|"-1 -1"|－1　－1`, "-1|1 1|-11"},
		{"predict-array-or-pointer", "2", "0X044434241", "0x41424344|crash"},
	} {
		x := homeworktest.Open(t, c.id)
		for answers, want := range map[string]bool{c.right: true, c.wrong: false} {
			for answer := range strings.SplitSeq(answers, "|") {
				s := homeworktest.Solution(t, c.id).Bundle("work").Read(x)
				s.Set(c.blank, answer)
				if r, err := g.Grade(x, s); err != nil || (r.Score == r.Points) != want {
					t.Errorf("%s %s = %s: right is %v; slips %v, error %v", c.id, c.blank, answer, !want, slips(r), err)
				}
			}
		}
	}
}

func TestAnswersAsPeopleSaveThem(t *testing.T) {
	const text = "# 作业\n姓名：张三\n学号 ＝ 0012\n\n1.1 = depth.2\n 1.2: 2 \n2.1=错误\n2.2 = ERROR\n3.1 = 未知\n３.２ = unknown"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	x := homeworktest.Open(t, "resolution-rules")
	for name, saved := range map[string]string{
		"answers.txt": text, "ANSWERS.TXT": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"answers.txt.txt": utf16, "homework/answers.txt": strings.ReplaceAll(text, "\n", "\r"),
	} {
		if r := grade(t, newGrader(), x, work{name: []byte(saved)}); r.Score != 6 || r.Student != (homework.Student{Number: "0012", Name: "张三"}) || r.Notes != nil {
			t.Errorf("%s: %v for %v; notes %v", name, r.Score, r.Student, r.Notes)
		}
	}
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String("2.1 = 错误")
	for saved, note := range map[string]string{
		gbk:                     "answers.txt:1: this line is not UTF-8",
		"\n2.1 ERROR":           "answers.txt:2: this line is not of the form",
		"2.1 = 1\n2.1 = ERROR":  "answers.txt:2: 2.1 was already answered",
		"2.3 = ERROR":           "no question has a blank called 2.3",
		"score = 6\npoints = 6": "no question has a blank called points, score",
	} {
		r := grade(t, newGrader(), x, work{homework.AnswersName: []byte(saved)})
		if r.Score != 0 || !slices.ContainsFunc(r.Notes, func(p *homework.Phrase) bool { return strings.HasPrefix(p.Error(), note) }) {
			t.Errorf("%q gets %v, and the notes %v", saved, r.Score, r.Notes)
		}
	}
}
