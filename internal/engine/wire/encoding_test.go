package wire

import (
	"reflect"
	"testing"
)

func TestEveryFieldSurvivesTheTrip(t *testing.T) {
	files := []File{{Name: "a\xff.o", Data: []byte{0, 1}}, {Name: "b", Data: []byte{2}}}
	for _, sent := range []Message{
		&Request{Action: "run?value=ls", Files: files},
		&Reply{
			Panels: map[string]string{"top": "<p>", "view": ""}, Language: "en", Theme: "dark", Title: "链接", Command: new(""),
			Starting: true, Working: true, Settled: true, Pane: "files", Lecture: true, Place: "lesson=x", Pause: 9, Printed: "\x1b[1m$", Fetch: []Wanted{{"pack/x", 7, 20}}, Download: files, Visit: "#lesson=x", KeepOffline: true, Persist: true,
			Keep: files, Forget: []string{"c"},
		},
	} {
		fields := reflect.ValueOf(sent).Elem()
		for field, value := range fields.Fields() {
			if value.IsZero() {
				t.Errorf("the test does not set %s", field.Name)
			}
		}
		got := reflect.New(fields.Type()).Interface().(Message)
		if err := Decode(Encode(sent), got); err != nil || !reflect.DeepEqual(sent, got) {
			t.Errorf("sent %+v, got %+v, error %v", sent, got, err)
		}
	}
}
