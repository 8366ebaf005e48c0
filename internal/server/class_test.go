package server

import (
	"encoding/json"
	"fmt"
	"testing"

	"glasslink/internal/api"
	"glasslink/internal/homework/homeworktest"
)

func TestAClassWithARoster(t *testing.T) {
	right := homeworktest.Solution(t, "link-line-chain")["answers.txt"]
	body, _ := json.Marshal(object{"builtIn": "link-line-chain", "roster": "number,name\n2024001,Ada Lovelace\n2024002,Bo\n", "class": homeworktest.Work{
		"Ada Lovelace_5176644_assignsubmission_file_answers.txt": right, "late/cy/answers.txt": right, "index.html": nil,
	}})
	status, text := api.Answer(api.Request{Method: "POST", Path: api.Prefix + "check", ContentType: "application/json", Body: body})
	var got struct {
		Results []struct {
			Number string
			Score  float64
			Files  []string
		}
		Unmarked []struct{ File string }
	}
	err := json.Unmarshal(text, &got)
	const want = "{[{2024001 3 [class/Ada Lovelace_5176644_assignsubmission_file_answers.txt]} {2024002 0 []} { 3 [class/late/cy/answers.txt]}] [{class/index.html}]}"
	if status != 200 || err != nil || fmt.Sprint(got) != want {
		t.Errorf("%d %v\n%s", status, err, text)
	}
}
