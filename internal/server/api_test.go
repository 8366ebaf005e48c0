package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"glasslink/examples"
	"glasslink/internal/api"
	"glasslink/internal/homework/homeworktest"
)

type object = map[string]any

type reply struct {
	Version int
	Error   struct{ Code, Message string }

	Linked      bool
	Output      []byte
	Diagnostics []struct{ Code, Message string }
	Results     []struct{ Score float64 }
}

func post(t *testing.T, host *httptest.Server, route string, request any) (int, reply) {
	t.Helper()
	body, ok := request.([]byte)
	if !ok {
		body, _ = json.Marshal(request)
	}
	response, err := http.Post(host.URL+api.Prefix+route, "application/json; charset=utf-8", bytes.NewReader(body))
	if err != nil {
		t.Error(err)
		return 0, reply{}
	}
	defer response.Body.Close()
	var r reply
	if err := json.NewDecoder(response.Body).Decode(&r); err != nil || r.Version != 1 {
		t.Errorf("version %d, %v", r.Version, err)
	}
	return response.StatusCode, r
}

func serveAPI(t *testing.T, limits Limits, fetch func(string) ([]byte, error)) *httptest.Server {
	host := httptest.NewServer(API(limits, fetch))
	t.Cleanup(host.Close)
	return host
}

func TestLinkRoute(t *testing.T) {
	host := serveAPI(t, DefaultLimits(), nil)
	example, _ := examples.Find("static-library")
	link := func(args string) reply {
		status, r := post(t, host, "link", object{"args": strings.Fields(args), "files": example.Files, "lang": "zh"})
		if status != http.StatusOK {
			t.Fatalf("%s: %d %v", args, status, r.Error)
		}
		return r
	}
	h := homeworktest.OnHost(t, "link", homeworktest.Work{"prog": link("crt0.o ./main.o -L. -lvector libmini.a").Output})
	if printed := h.Must("chmod +x prog && ./prog"); printed != "z = [4 6]\n" {
		t.Errorf("the program prints %q", printed)
	}
	if r := link("crt0.o main.o libmini.a"); r.Linked || r.Output != nil || r.Diagnostics[0].Code != "undefined-reference" || !strings.Contains(r.Diagnostics[0].Message, "未定义") {
		t.Errorf("without the library: %+v", r)
	}
	if r := link("-r " + h.Dir + "/prog"); r.Diagnostics[0].Code != "file-not-found" {
		t.Errorf("a file of the server's gives %+v", r)
	}
}

func TestCheckRoute(t *testing.T) {
	host := serveAPI(t, DefaultLimits(), nil)
	x := homeworktest.Open(t, "link-lab")
	x.Secret = "hush"
	work := homeworktest.LabWork(x, "0042")
	for want, request := range map[float64][]object{
		100: {{"builtIn": x.ID, "secret": "hush"}, {"exercise": x.Handout(), "secret": "hush", "number": "0042"}},
		0:   {{"builtIn": x.ID, "secret": "other"}, {"builtIn": x.ID, "secret": "hush", "number": "0043"}},
	} {
		for i, request := range request {
			request["submission"] = work
			if status, r := post(t, host, "check", request); status != http.StatusOK || r.Results[0].Score != want {
				t.Errorf("request %d for %v: %d %+v", i, want, status, r)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	host := serveAPI(t, DefaultLimits(), nil)
	for _, c := range []struct {
		route   string
		request any
		status  int
		says    string
	}{
		{"run", object{}, 404, "the routes are"},
		{"link", []byte("args=1"), 400, "not this route's JSON"},
		{"link", object{"arguments": 1}, 400, `unknown field "arguments"`},
		{"link", object{"args": []string{"a"}, "files": object{"a": "not base64"}}, 400, "base64"},
		{"link", make([]byte, api.MaxBody+1), 413, "8 MiB"},
		{"check", object{"builtIn": "../runtime", "submission": object{}}, 400, "not one of"},
		{"check", object{"exercise": object{"exercise.toml": []byte("version = 1\nid = 3")}, "submission": object{}}, 422, "exercise.toml:2: "},
		{"check", object{"builtIn": "repair-hidden", "submission": homeworktest.Solution(t, "repair-hidden")}, 422, "needs a toolchain pack"},
	} {
		if status, r := post(t, host, c.route, c.request); status != c.status || !strings.Contains(r.Error.Message, c.says) {
			t.Errorf("want %d %s, got %d %v", c.status, c.says, status, r.Error)
		}
	}
	for method, want := range map[string]int{"GET": 405, "POST": 415} {
		recorder := httptest.NewRecorder()
		host.Config.Handler.ServeHTTP(recorder, httptest.NewRequest(method, api.Prefix+"link", nil))
		if recorder.Code != want {
			t.Errorf("a bare %s gives %d", method, recorder.Code)
		}
	}
}

func TestTimeLimit(t *testing.T) {
	body, _ := json.Marshal(object{"builtIn": "starter", "submission": object{}})
	request, recorder := httptest.NewRequest("POST", api.Prefix+"check", bytes.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	// Whether the time is up before the turn comes or after it, no marks are given.
	API(Limits{Time: -time.Second, Working: 1}, nil).ServeHTTP(recorder, request)
	if got, _ := io.ReadAll(recorder.Body); recorder.Code != 503 && recorder.Code != 504 || bytes.Contains(got, []byte("score")) {
		t.Errorf("%d %s", recorder.Code, got)
	}
	late := &api.Refusal{Status: 504, Code: "time-limit"}
	if status, _ := api.Answer(api.Request{Method: "POST", Path: request.URL.Path, ContentType: "application/json", Body: body, Pause: func() error { return late }}); status != 504 {
		t.Errorf("work that is told to stop gives %d", status)
	}
}

func TestARequestPastTheLimitIsTurnedAway(t *testing.T) {
	begun, release, done := make(chan bool), make(chan bool), make(chan bool)
	host := serveAPI(t, Limits{Time: time.Hour, Working: 1}, func(string) ([]byte, error) {
		begun <- true
		<-release
		return nil, errors.New("no pack")
	})
	go func() {
		post(t, host, "check", object{"builtIn": "repair-hidden", "submission": homeworktest.Solution(t, "repair-hidden")})
		close(done)
	}()
	<-begun
	if status, r := post(t, host, "link", object{"args": []string{"-v"}}); status != 503 || r.Error.Code != "busy" {
		t.Errorf("while the server is full: %d %v", status, r.Error)
	}
	close(release)
	<-done
}
