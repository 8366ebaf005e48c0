package server

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"glasslink/examples"
	"glasslink/internal/api"
)

// An upload is a client that sends what it is told to, and reads only afterwards, as Python's does.
type upload struct {
	net.Conn
	t *testing.T
}

func begin(t *testing.T, host *httptest.Server, path, headers string) upload {
	connection, err := net.Dial("tcp", host.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { connection.Close() })
	u := upload{connection, t}
	u.send(fmt.Sprintf("POST %s HTTP/1.1\r\nHost: test\r\nContent-Type: application/json\r\n%s\r\n\r\n", path, headers))
	return u
}

func length(n int) string { return fmt.Sprint("Content-Length: ", n) }

func (u upload) send(text string) {
	u.t.Helper()
	if _, err := io.WriteString(u, text); err != nil {
		u.t.Fatal(err)
	}
}

func (u upload) response() *http.Response {
	u.t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(u), nil)
	if err != nil {
		u.t.Fatal(err)
	}
	return response
}

func (u upload) expect(status int) {
	u.t.Helper()
	response := u.response()
	if body, err := io.ReadAll(response.Body); response.StatusCode != status || err != nil {
		u.t.Errorf("want %d, got %d %s, %v", status, response.StatusCode, body, err)
	}
}

const linkPath, version = api.Prefix + "link", `{"args": ["-v"]}`

func TestARefusedBodyGetsItsRefusal(t *testing.T) {
	host, full := serveAPI(t, DefaultLimits(), nil), serveAPI(t, Limits{Time: time.Hour}, nil)
	elsewhere := httptest.NewServer(Draining(http.NotFoundHandler()))
	t.Cleanup(elsewhere.Close)
	huge := strings.Repeat(" ", 4*api.MaxBody)
	for _, c := range []struct {
		host                *httptest.Server
		path, headers, body string
		status              int
	}{
		{host, linkPath, length(len(huge)), huge, 413},
		{host, linkPath, "Transfer-Encoding: chunked", fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(huge), huge), 413},
		{host, linkPath, length(len(huge)) + "\r\nExpect: 100-continue", "", 413},
		{host, linkPath, length(len(huge)) + "\r\nExpect: 100-continue", huge, 413},
		{host, api.Prefix + "run", length(len(huge)), huge, 404},
		{elsewhere, "/v1/link", length(len(huge)), huge, 404},
		{full, linkPath, length(api.MaxBody), huge[:api.MaxBody], 503},
	} {
		u := begin(t, c.host, c.path, c.headers)
		u.send(c.body)
		u.expect(c.status)
	}
	if status, r := post(t, host, "link", []byte(huge)); status != 413 {
		t.Errorf("Go's client gets %d %v", status, r.Error)
	}
}

func TestCurlGetsItsRefusal(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip(err)
	}
	host := serveAPI(t, DefaultLimits(), nil)
	for _, expect := range []string{"Expect:", "Expect: 100-continue"} {
		curl := exec.Command("curl", "-sS", "--noproxy", "*", "-H", "Content-Type: application/json", "-H", expect, "--data-binary", "@-", host.URL+linkPath)
		curl.Stdin = bytes.NewReader(make([]byte, 4*api.MaxBody))
		if out, err := curl.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("too-large")) {
			t.Errorf("with %q, curl gets %s, %v", expect, out, err)
		}
	}
}

func TestStalledUploadsKeepNobodyOut(t *testing.T) {
	host := serveAPI(t, Limits{Time: time.Hour, Working: 1, Transit: 1 << 20}, nil)
	var stalled []upload
	for range 100 {
		u := begin(t, host, linkPath, length(len(version))+"\r\nExpect: 100-continue")
		u.expect(100) // the server is now reading its body
		u.send(version[:5])
		stalled = append(stalled, u)
	}
	if status, r := post(t, host, "link", []byte(version)); status != 200 {
		t.Errorf("beside stalled uploads: %d %v", status, r.Error)
	}
	for _, u := range stalled {
		u.send(version[5:])
		u.expect(200)
	}
}

func TestTheOldestTransferGivesWay(t *testing.T) {
	all := &transit{room: 1 << 20}
	var uploads []*transfer
	for i := range 10 {
		uploads = append(uploads, &transfer{transit: all})
		if _, err := uploads[i].Write(make([]byte, 256<<10)); err != nil || all.held > all.room {
			t.Fatalf("upload %d: %v, with %d bytes held", i, err, all.held)
		}
	}
	if _, err := uploads[0].Write([]byte{0}); err != errDropped {
		t.Errorf("a dropped upload goes on: %v", err)
	}
	for i, u := range uploads {
		if data, dropped := u.end(); dropped != (i < 6) || dropped != (data == nil) {
			t.Errorf("upload %d: dropped is %v, with %d bytes", i, dropped, len(data))
		}
	}
	if all.held != 0 || all.transfers.Len() != 0 {
		t.Errorf("%d bytes of %d transfers are left", all.held, all.transfers.Len())
	}
}

func TestAClientThatDoesNotReadKeepsNobodyOut(t *testing.T) {
	host := serveAPI(t, Limits{Time: time.Hour, Working: 1, Transit: 1 << 20}, nil)
	example, _ := examples.Find("static-library")
	body, _ := json.Marshal(object{"args": strings.Fields("crt0.o main.o libvector.a libmini.a -z max-page-size=0x800000"), "files": example.Files})
	u := begin(t, host, linkPath, length(len(body)))
	u.send(string(body))
	unread := u.response()
	if status, r := post(t, host, "link", []byte(version)); status != 200 {
		t.Errorf("beside an unread response: %d %v", status, r.Error)
	}
	if n, err := io.Copy(io.Discard, unread.Body); err == nil {
		t.Errorf("a response of %d bytes was kept past the room for it", n)
	}
}
