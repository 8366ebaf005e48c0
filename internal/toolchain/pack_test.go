package toolchain

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"strings"
	"testing"

	"glasslink/internal/machine/vfs"
)

func zipped(content string) []byte {
	var out bytes.Buffer
	zip := gzip.NewWriter(&out)
	zip.Write([]byte(content))
	zip.Close()
	return out.Bytes()
}

var sample = fmt.Sprintf(`{"version": 1, "blobs": [{"sha256": %q, "size": 6}],
	"entries": {"/a": {"size": 3}, "/b": {"offset": 3, "size": 3}}}`, Hash([]byte("onetwo")))

func TestOnlyTheRightBlobIsTaken(t *testing.T) {
	pack, err := Open([]byte(sample), nil)
	if err != nil {
		t.Fatal(err)
	}
	name := pack.BlobOf("/b").Name()
	for _, wrong := range [][]byte{nil, []byte("<html>"), zipped("onetw0"), zipped("one"), zipped("onetwo")[:14]} {
		refused := pack.Deliver(name, wrong)
		if _, err := pack.Read("/b"); refused == nil || !strings.Contains(refused.Error(), name) || !errors.As(err, new(*vfs.NotArrived)) {
			t.Errorf("%q: delivering gives %v, and reading %v", wrong, refused, err)
		}
	}
	if err := pack.Deliver(name, zipped("onetwo")); err != nil {
		t.Fatal(err)
	}
	if data, err := pack.Read("/b"); string(data) != "two" {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestDamagedManifestIsRefused(t *testing.T) {
	for _, c := range [][3]string{
		{`"version": 1`, `"version": 2`, "version 2"},
		{`{`, `<`, "not a pack's manifest"},
		{`"sha256": "`, `"sha256": "../`, "bad hash"},
		{`"size": 6`, `"size": 6000000000`, "bad hash or size"},
		{`"offset": 3`, `"offset": 4`, `"/b"`},
		{`"offset": 3`, `"blob": 1`, `"/b"`},
		{`"/a"`, `"/x/../a"`, `"/x/../a"`},
	} {
		if _, err := Open([]byte(strings.Replace(sample, c[0], c[1], 1)), nil); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s gives %v, want %s", c[1], err, c[2])
		}
	}
}
