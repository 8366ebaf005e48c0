package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"

	"glasslink/examples"
	"glasslink/examples/exercises"
	"glasslink/internal/api"
	"glasslink/internal/handout"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/workspace"
)

// made gives the file out that a line makes on the host.
func made(t *testing.T, source, line string) []byte {
	h := homeworktest.OnHost(t, "made", homeworktest.Work{"source": []byte(source)})
	h.Must(line)
	data, err := os.ReadFile(h.Dir + "/out")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// programRequest hands in a right answer whose main first does something.
func programRequest(t *testing.T, first string) api.Request {
	compiled := func(body string) []byte {
		return made(t, `int puts(const char *); char big[1 << 26]; int main(void) { `+body+`; return 0; }`,
			"gcc -O1 -fno-pie -fno-stack-protector -c -x c source -o out")
	}
	const manifest = `version = 1
id = "hungry"
title = "Hungry"
runtime = 64
[[question]]
kind = "repair"
edit = ["main.o"]
link = "ld -o prog crt0.o main.o libmini.a"
prints = "done"`
	return apiRequest("check", map[string]any{
		"exercise":   map[string][]byte{"exercise.toml": []byte(manifest), "main.o": compiled("")},
		"submission": map[string][]byte{"main.o": compiled(first + `; puts("done")`)},
	})
}

func TestTheWorkerKeepsWithinItsMemory(t *testing.T) {
	leaveToTestAll(t)
	t.Parallel()
	origin := startWorkerd(t)
	worker := asking(t, origin)
	const line = "crt0.o main.o libvector.a libmini.a"
	link := func(extra []byte) api.Request {
		example, _ := examples.Find("static-library")
		files := map[string][]byte{"extra.o": extra}
		for name, data := range example.Files {
			files[name] = data
		}
		return apiRequest("link", map[string]any{"args": strings.Fields("extra.o " + line), "files": files})
	}
	touch := func(mib int) api.Request {
		return programRequest(t, fmt.Sprintf("for (int i = 0; i < %d << 20; i += 4096) big[i] = 1", mib))
	}
	handIn := func(name string, data []byte) api.Request {
		return apiRequest("check", map[string]any{"builtIn": "starter", "submission": map[string][]byte{name: data}})
	}
	zipped, err := handout.Zip([]workspace.File{{Name: "work.json", Data: make([]byte, 30<<20)}})
	if err != nil {
		t.Fatal(err)
	}
	names := map[string][]byte{}
	for i := range 500_000 {
		names[strconv.Itoa(i)] = []byte{}
	}
	for _, c := range []struct {
		name string
		api.Request
		// A request that need not fit may be refused, but not be given another answer.
		mustFit, cannotFit bool
	}{
		{"an output of 4 MiB", link(made(t, ".data\n.zero 4 << 20\n", "as source -o out")), true, false},
		{"a body of nearly 8 MiB", link(made(t, ".section .x,\"e\"\n.zero 5900000\n", "as source -o out")), true, false},
		{"a program of 24 MiB", touch(24), true, false},
		{"padding of 8 MiB", linkRequest(line + " -z max-page-size=0x400000"), false, true},
		{"padding of 16 MiB", linkRequest(line + " -z max-page-size=0x800000"), false, true},
		{"a program of 24 MiB, on a new engine", touch(24), true, false},
		{"a program of 60 MiB", touch(60), false, false},
		{"a file of 200 MiB", programRequest(t, `long fd = 85; asm volatile("syscall" : "+a"(fd) : "D"("f"), "S"(0600) : "rcx", "r11", "memory");
			for (int i = 0; i < 200; i++) { long n = 1; asm volatile("syscall" : "+a"(n) : "D"(fd), "S"(big), "d"(1 << 20) : "rcx", "r11", "memory"); }`), false, true},
		{"compressed sections", apiRequest("link", map[string]any{"args": strings.Fields(strings.Repeat("a.o ", 8)),
			"files": map[string][]byte{"a.o": made(t, ".section .debug_info\n.zero 15 << 20\n", "as --compress-debug-sections=zlib source -o out")}}), false, false},
		{"a million arguments", apiRequest("link", map[string]any{"args": []string{"@a"}, "files": map[string][]byte{"a": bytes.Repeat([]byte("-ux "), 1_000_000)}}), false, false},
		{"a tar of 100 MiB", handIn("work.tgz", made(t, "", "truncate -s 100M answers.txt && tar czf out answers.txt")), false, false},
		{"a zip of 30 MiB", handIn("work.zip", zipped), false, false},
		{"many files", apiRequest("link", map[string]any{"args": []string{"-v"}, "files": names}), false, false},
		{"a lab after all that", labRequest(t), true, false},
	} {
		status, body := worker(c.Request)
		t.Logf("%s: %d kB, status %d", c.name, len(c.Body)/1000, status)
		if status == 507 && bytes.Contains(body, []byte(`"memory-limit"`)) && !c.mustFit {
			continue
		}
		if _, native := api.Answer(c.Request); status != 200 || c.cannotFit || !bytes.Equal(body, native) {
			t.Errorf("%s: %d %.300s\nnatively: %.300s", c.name, status, body, native)
		}
	}

	for _, id := range exercises.IDs() {
		request := apiRequest("check", map[string]any{"builtIn": id, "submission": homeworktest.Solution(t, id)})
		_, native := api.Answer(request)
		if status, body := worker(request); !bytes.Equal(body, native) {
			t.Errorf("%s: %d %.300s\nnatively: %.300s", id, status, body, native)
		}
	}

	// Each of these clients sends all that it has before it reads.
	send := func(size, sent int) net.Conn {
		connection, err := net.Dial("tcp", strings.TrimPrefix(origin, "http://"))
		if err == nil {
			t.Cleanup(func() { connection.Close() })
			_, err = fmt.Fprintf(connection, "POST %slink HTTP/1.1\r\nHost: test\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", api.Prefix, size, strings.Repeat(" ", sent))
		}
		if err != nil {
			t.Fatal(err)
		}
		return connection
	}
	statusOf := func(connection net.Conn) int {
		response, err := http.ReadResponse(bufio.NewReader(connection), nil)
		if err != nil {
			t.Fatal(err)
		}
		return response.StatusCode
	}
	if status := statusOf(send(4*api.MaxBody, 4*api.MaxBody)); status != 413 {
		t.Errorf("an oversized body gets %d", status)
	}
	oldest := send(api.MaxBody, api.MaxBody-1)
	for range 8 {
		send(api.MaxBody, api.MaxBody-1)
	}
	if status, body := worker(labRequest(t)); status != 200 {
		t.Errorf("beside stalled uploads: %d %s", status, body)
	}
	io.WriteString(oldest, " ")
	if status := statusOf(oldest); status != 503 {
		t.Errorf("the oldest of the stalled uploads gets %d", status)
	}

	_, text := worker(api.Request{Method: "GET", Path: "/memory"})
	if size, _ := strconv.Atoi(string(text)); size == 0 || size > 80<<20 {
		t.Errorf("the Worker has had %s bytes of wasm memory", text)
	}
}
