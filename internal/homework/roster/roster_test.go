package roster

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"glasslink/internal/lang"
)

// spell gives each student as number|name|alias|alias.
func spell(r *Roster) string {
	var students []string
	for _, s := range r.Students {
		students = append(students, strings.Join(append([]string{s.Number, s.Name}, s.Aliases...), "|"))
	}
	return strings.Join(students, "; ")
}

func summary(r *Roster, l lang.Lang) (text string) {
	for _, phrase := range r.Summary() {
		text += phrase.In(l) + "\n"
	}
	return text
}

func TestSpellings(t *testing.T) {
	for _, text := range []string{
		"number,name\n0012,张三\nU2024,Ada King",
		"\ufeffnumber,name\n0012,张三\nU2024,\"Ada\nKing\"",
		"计算机系统基础, 2024 秋;;\r\n;;\r\n序号;姓 名;学号\r\n1;张三;'0012\r\n;;\r\n2; Ada  King ;Ｕ２０２４\r\n",
		"sep=;\nStudent ID;Full Name\n=\"0012\";\"张三\"\nU2024;Ada King\n",
		"SID,Name,Address\n\"=\"\"0012\"\"\",张三,\n=\"U2024\",Ada King,\"Flat 2\n12, High Street\"\n",
		"First Name\tLast Name\tID\tSID\n张三\t\t1\t0012\nAda\tKing\t2\tU2024\n",
		"number,name\n0012\x00,张三\x00\x00\nU2024,Ada King",
		"学号，姓名\r0012，张三\rU2024，Ada King\r",
		"ID,姓名,学号/工号\n1,张三,0012\n2,Ada King,U2024",
		"ID,姓名 Name,工号/学号（必填）\n1,张三,0012\n2,Ada King,U2024",
		"Number,Name,Registration No\n1,张三,0012\n2,Ada King,U2024",
		"Number,Name,ID\n1,张三,0012\n2,Ada King,U2024",
		"ID,CS213\nTerm,Autumn\nStudent ID,Name\n0012,张三\nU2024,Ada King",
		"学号,姓名\nStudent ID,Name\n0012,张三\nU2024,Ada King",
		"学号,姓名\n0012,张三\n学号,姓名\nU2024,Ada King",
		"学号,姓名\n0012,张三\n\n二班\n序号,姓名,班级,学号\n1,Ada King,2,U2024",
		"学号,姓名,学号,姓名\n0012,张三,U2024,Ada King",
		"序号,姓名1,学号1,,序号,姓名2,学号2\n1,张三,0012,,2,Ada King,U2024",
		"学号,姓名,学号\n0012,张三,0012\nU2024,Ada King,U2024",
		"学号,姓氏,名字\n0012,张,三\nU2024,King,Ada",
	} {
		if r, err := Read("r.csv", text, Columns{}); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := spell(r); got != "0012|张三; U2024|Ada King" {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

const canvas = `Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (90211),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,100.00,(read only)
"Lovelace, Ada",48211,2024001,alovelace,CS213-01,95.50,95.5
"Zhang, San",48212,2024002,szhang,CS213-02,80.00,80
"Student, Test",48299,,5f2a9c0e77d1,CS213-01,,
`

func TestExports(t *testing.T) {
	for name, c := range map[string]struct {
		text     string
		columns  Columns
		students string
		says     []string
	}{
		"Canvas": {text: canvas, students: "2024001|Lovelace, Ada|48211|alovelace; 2024002|Zhang, San|48212|szhang",
			says: []string{"r.csv:1: numbers are from column C (SIS User ID), and names from A (Student)\n", "r.csv:3: passed over “Points Possible, 100.00, (read only)”, which has no number in column C\n",
				"r.csv:6: passed over “Student, Test", "Students on the roster: 2.\n"}},
		"Canvas by login": {text: canvas, columns: Columns{Number: "sis login id"},
			students: "alovelace|Lovelace, Ada|48211|2024001; szhang|Zhang, San|48212|2024002; 5f2a9c0e77d1|Student, Test|48299"},
		"Canvas with small IDs": {text: "Student,ID,SIS Login ID\nAda,1,ada\nBo,2,bo", students: "ada|Ada|1; bo|Bo|2"},
		"Blackboard": {text: `"Last Name"	"First Name"	"Username"	"Student ID"	"Last Access"	"Availability"	"Week 7 [Total Pts: 100 Score] |90211"
"Lovelace"	"Ada"	"ada"	"2024001"	"2026-10-01 12:30:01"	"Yes"	"95.00"
"Hopper"	"Grace"	"gh_previewuser"	""	""	"Yes"	""`, students: "2024001|Ada Lovelace|ada", says: []string{"names from B (First Name) and A (Last Name)", ":3: passed over “Hopper"}},
		"Blackboard in Chinese": {text: "姓氏,名字,用户名\n张,三,2024001", students: "2024001|张三"},
		"Moodle": {text: "\"First name\",\"Last name\",\"ID number\",Institution,\"Email address\",\"Last downloaded from this course\"\nAda,Lovelace,2024001,,ada@example.edu,1790000000\n",
			students: "2024001|Ada Lovelace|ada@example.edu"},
		"Moodle's worksheet": {text: "Identifier,Full name,ID number,Status,Grade\nParticipant 5176644,Ada Lovelace,2024001,Submitted,95", students: "2024001|Ada Lovelace|5176644"},
		"Gradescope": {text: "First Name,Last Name,SID,Email,Role\nGrace,Hopper,,gh@example.edu,Instructor\nSid,Rao,2024001,sid@example.edu,Student\nAl,Ng,2020007,al@example.edu,TA\nJo,Wu,N/A,jo@example.edu,TA",
			students: "2024001|Sid Rao|sid@example.edu; 2020007|Al Ng|al@example.edu", says: []string{":2: passed over “Grace", ":4: 2020007 has a number and so counts as a student", ":5: passed over"}},
		"a registrar's": {text: "2024-2025学年第一学期点名册,,,,\n课程号：30240243,,教师：王老师,,\n序号,学号,姓名,平时成绩,\n,,,1,2\n1,2024010001,张三,,\n2,2024010002,李四,,\n,合计,2,,\n,共 2 人,,,\n任课教师签名：,,,,",
			students: "2024010001|张三; 2024010002|李四", says: []string{":1: passed over", ":2: passed over", ":4: passed over", ":7: passed over", ":8: passed over", ":9: passed over"}},
		"side by side":      {text: "学号,姓名,邮箱,学号,姓名,邮箱\n2024001,张三,a@x.cn,2024003,王五,c@x.cn\n2024002,李四,b@x.cn,,,", students: "2024001|张三|a@x.cn; 2024002|李四|b@x.cn; 2024003|王五|c@x.cn"},
		"one of two sides":  {text: "学号,姓名,学号,姓名\n2024001,张三,2024003,王五", columns: Columns{Number: "C"}, students: "2024003|王五", says: []string{"--number-column A"}},
		"logins":            {text: "NetID,Name,Role\nsid,Sid Rao,Student\nbo2,Bo,Student", students: "sid|Sid Rao; bo2|Bo"},
		"a shared address":  {text: "ID,SID,Name,Email\n1,2024001,Ada,office@x.edu\n2,2024002,Bo,office@x.edu", students: "2024001|Ada; 2024002|Bo"},
		"only a serial":     {text: "number,name,phone\n1,Ada,5550101\n2,Bo,5550102", students: "1|Ada; 2|Bo", says: []string{"may only count the rows"}},
		"no names":          {text: "学号\n2024001\n2024002", students: "2024001|; 2024002|", says: []string{"no column of names"}},
		"twice":             {text: "SID,Name,Section\n2024001,Ada,1\n2024001,Ada,2", students: "2024001|Ada", says: []string{":3: passed over “2024001, Ada, 2”, who is already on line 2"}},
		"a lost zero":       {text: "SID,Name\n1024001,Ada\n24002,Bo", students: "1024001|Ada; 24002|Bo", says: []string{":3: 24002 is shorter"}},
		"a bare comma":      {text: "SID,Name\n2024001,King, Ada", students: "2024001|King", says: []string{":2: “Ada” is under no heading"}},
		"a nickname":        {text: "SID,Name\n2024001,Ada \"Countess\" King\n2024002,Bo", students: "2024001|Ada \"Countess\" King; 2024002|Bo"},
		"named by heading":  {text: "ID,Nom,Matricule\n1,Ada,2024001", columns: Columns{"matricule", "Nom"}, students: "2024001|Ada"},
		"points":            {text: "```\nSID;Name\n2.024.001;Ada\n```", columns: Columns{Number: "A"}, students: "2.024.001|Ada"},
		"a named serial":    {text: "ID,Name,Matricule\n1,Ada,2024001", columns: Columns{Number: "ID"}, students: "1|Ada"},
		"named by letter":   {text: "Liste\nNom;Matricule;Groupe\nAda;2024001;B", columns: Columns{"B", "a"}, students: "2024001|Ada"},
		"without a heading": {text: "2024001;Ada\n2024002;Bo", columns: Columns{"A", "B"}, students: "2024001|Ada; 2024002|Bo"},
	} {
		r, err := Read("r.csv", c.text, c.columns)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if got := spell(r); got != c.students {
			t.Errorf("%s gives %s", name, got)
		}
		for _, says := range c.says {
			if got := summary(r, lang.English); !strings.Contains(got, says) {
				t.Errorf("%s: want %q in\n%s", name, says, got)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, says := range map[string]string{
		"":                             "r.csv: no row heads a column",
		"0012,Ada":                     "r.csv: no row heads a column",
		"number,name\n":                "r.csv: it lists no students",
		"number,name\nTotal,0":         "r.csv: it lists no students",
		"number,name\n2.02401E+11,Ada": "r.csv:2: a spreadsheet has turned",
		"number,name\n1,Ada\n\n1,Bo":   "r.csv:4: 1 is also the number on line 2",
		"number,name\n../1,Ada":        "r.csv:2: “../1” is not a student's number",
		"number,name\n,Ada":            "r.csv:1: column A (number) is empty",
		"number,name\n1,\xd5\xc5":      "r.csv:2: this is not UTF-8",

		"number,name\n1,\"Ada\n2,Bo\n3,Cy":                            "r.csv:2: a quote",
		"number;name\n1;Ada\n2;\"Bo":                                  "r.csv:3: a quote",
		"number,name\n1,\"Ada\n2,\"Bo\"\n3,Cy":                        "r.csv:2: a quote",
		"number,name\n1,\"Ada\n2,Bo\"\n3,Cy":                          "r.csv:2: a quote",
		"number,name,note\n1,Ada,\"late\n2,Bo,late\"\n3,Cy":           "r.csv:2: a quote",
		"\"Autumn\nnumber,name\n1,Ada":                                "r.csv:1: a quote",
		"ID,Name,Matricule\n1,Ada,2024001\n2,Bo,2024002":              "r.csv:1: column A (ID) seems to count the rows, and column C (Matricule)",
		"ID,Name,Matricule\n17,Ada,2024001\n4,Bo,2024002":             "r.csv:1: column A (ID) seems to count",
		"ID,Name,Matricule\n01,Ada,2024001\n02,Bo,2024002":            "r.csv:1: column A (ID) seems to count",
		"Student,ID,SIS User ID\nAda,48211,":                          "r.csv:1: column C (SIS User ID) is empty",
		"学号,姓名,学号\n2024001,张三,2024002":                                "r.csv:1: columns A (学号) and C (学号)",
		"学号,姓名,,\n2024001,张三,2024002,李四":                              "r.csv:2: 2024002 looks like a student's number",
		"ID,Name\n48211,Ada\nSID,ID,Name\n2024002,48212,Bo":           "r.csv:3: here the numbers are in column A (SID), and on line 1",
		"2024001,张三\n学号,姓名\n2024002,李四":                               "r.csv:1: “2024001, 张三” looks like a student",
		"Name,SID\nKing, Ada,2024001":                                 "r.csv:2: this row has more cells",
		"SID,Name\n2024001,Ada\nBo,2024002":                           "r.csv:3: 2024002 looks like",
		"SID,Name\n2024001,Ada\n,2024002,Bo":                          "r.csv:3: 2024002 looks like",
		"SID,Name\n2024001,Ada\n2024002 Bo":                           "r.csv:3: 2024002 looks like",
		"SID,Name\n\"2,024,001\",Ada":                                 "r.csv:2: a spreadsheet has turned",
		"SID;Name\n2.024.001;Ada":                                     "r.csv:2: a spreadsheet may have put the points",
		"SID,Name\n001,Ada\n002;Bo":                                   "r.csv:3: “002;Bo” is not",
		"SID,Name\n2024001,Ada\n2024 002,Bo":                          "r.csv:3: “2024 002” is not",
		"SID,Name,Role\n2024001,Ada,Student\n,Bo,Student":             "r.csv:3: the student “Bo, Student” has no number",
		"SID\n" + strings.Repeat("1", 65):                             "r.csv:2: “111",
		"SID,Name\n" + strings.Repeat("2024001,Ada\n", MaxRows) + "1": "r.csv: it has more than",
	} {
		_, err := Read("r.csv", text, Columns{})
		if err == nil || !strings.HasPrefix(err.Error(), says) {
			t.Errorf("%.80q: want %s, got %v", text, says, err)
		}
	}
	for _, c := range []Columns{{Number: "Matricule"}, {Number: "F"}, {Number: "ID"}, {Name: "Nom"}, {Name: "F"}} {
		if _, err := Read("r.csv", "SID,Name\n2024001,Ada", c); err == nil || !strings.Contains(err.Error(), "no column is headed “"+c.Number+c.Name+"”") {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}

// Whatever slips of the hand do to a roster's punctuation, a student is read with their own
// number, or their line is in the summary, or the file is refused.
func TestNoStudentIsLostInSilence(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(13, 2)), 0
	for range 3000 {
		heads := []string{"SID", "Name", "Note", "ID"}
		random.Shuffle(len(heads), func(i, j int) { heads[i], heads[j] = heads[j], heads[i] })
		lines := []string{strings.Join(heads, ",")}
		for i := range 5 {
			lines = append(lines, strings.NewReplacer("SID", fmt.Sprint(2024001+i), "Name", "Ada "+string(rune('A'+i)), "Note", "late", "ID", fmt.Sprint(i+1)).Replace(lines[0]))
		}
		for range 1 + random.IntN(2) {
			i := 1 + random.IntN(5)
			cells := strings.Split(lines[i], ",")
			cell := &cells[random.IntN(len(cells))]
			*cell = fmt.Sprintf([]string{`"%s`, `%s"`, ",%s", "%s,", "%s;", "%s\n"}[random.IntN(6)], *cell)
			lines[i] = strings.Join(cells, ",")
		}
		text := strings.Join(lines, "\n")
		r, err := Read("r.csv", text, Columns{})
		if err != nil {
			continue
		}
		accepted++
		for i := range 5 {
			if number := fmt.Sprint(2024001 + i); !strings.Contains(spell(r), number+"|") && !strings.Contains(summary(r, lang.English), number) {
				t.Fatalf("%s is lost from\n%s\n%s", number, text, summary(r, lang.English))
			}
		}
		for _, s := range r.Students {
			if !strings.HasPrefix(s.Number, "2024") && !strings.Contains(summary(r, lang.English), s.Number+" ") {
				t.Fatalf("%s is made up from\n%s\n%s", s.Number, text, summary(r, lang.English))
			}
		}
	}
	if accepted < 100 {
		t.Errorf("only %d rosters were read", accepted)
	}
}
