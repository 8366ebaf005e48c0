package roster

import (
	"slices"
	"strings"
	"testing"

	"glasslink/internal/homework"
)

func TestRosters(t *testing.T) {
	want := []homework.Student{{Number: "0012", Name: "张三"}, {Number: "U2024", Name: "Ada King"}}
	for _, text := range []string{
		"number,name\n0012,张三\nU2024,Ada King",
		"计算机系统基础, 2024 秋;;\r\n;;\r\n序号;姓 名;学号\r\n1;张三;'0012\r\n;;\r\n2; Ada  King ;Ｕ２０２４\r\n",
		"sep=;\nStudent ID;Full Name\n=\"0012\";\"张三\"\nU2024;Ada King\n",
		"First Name\tLast Name\tID\tSID\n张三\t\t1\t0012\nAda\tKing\t2\tU2024\n",
		"number,name\n0012\x00,张三\x00\x00\nU2024,Ada King",
		"学号，姓名\r0012，张三\rU2024，Ada King\r",
	} {
		if got, err := Read("r.csv", text, Columns{}); err != nil || !slices.EqualFunc(got.Students, want, func(e homework.Enrolled, s homework.Student) bool { return e.Student == s }) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for text, says := range map[string]string{
		"0012,Ada":                     "r.csv: no row heads a column",
		"number,name\n":                "r.csv: it lists no students",
		"number,name\n2.02401E+11,Ada": "r.csv:2: a spreadsheet has turned",
		"number,name\n1,Ada\n\n1,Bo":   "r.csv:4: 1 is also the number on line 2",
		"number,name\n../1,Ada":        "r.csv:2: “../1” is not a student's number",
		"number,name\n,Ada":            "r.csv:2: “” is not a student's number",
		"number,name\n1,\xd5\xc5":      "r.csv:2: this is not UTF-8",
	} {
		if _, err := Read("r.csv", text, Columns{}); err == nil || !strings.HasPrefix(err.Error(), says) {
			t.Errorf("%q: want %s, got %v", text, says, err)
		}
	}
}
