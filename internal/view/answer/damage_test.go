package answer_test

import (
	"encoding/binary"
	"hash/crc32"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"glasslink/examples"
	"glasslink/internal/ask"
	"glasslink/internal/lang"
	"glasslink/internal/view/answer"
	"glasslink/linker"
)

type folder map[string][]byte

func (f folder) ReadFile(path string) ([]byte, error) {
	if data, ok := f[path]; ok {
		return data, nil
	}
	return nil, fs.ErrNotExist
}

func savedExample(t *testing.T) []byte {
	example, _ := examples.Find("static-library")
	files := folder(maps.Clone(example.Files))
	maps.Copy(files, examples.Runtime(64))
	result := linker.Link(linker.Request{Args: strings.Fields("--gc-sections --explain=x.record crt0.o main.o libvector.a libmini.a"), Files: files})
	if result.Failed || result.Record != nil {
		t.Fatalf("the link has a Record, or failed: %v", result.Diagnostics)
	}
	return slices.Concat(result.Graph().Encode()...)
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	saved := savedExample(t)
	for i := range saved {
		changed := slices.Clone(saved)
		changed[i] ^= 0x10
		for what, data := range map[string][]byte{"cut": saved[:i], "changed": changed} {
			if _, err := ask.Open("x.record", data); err == nil || !strings.HasPrefix(err.Error(), "x.record ") {
				t.Fatalf("%s at %d: %v", what, i, err)
			}
		}
	}
}

// The checksum is mended here, so the reader's own checks are all that stands between the damage and the answers.
func TestNoRecordBringsAnAnswerDown(t *testing.T) {
	const sum, body = 21, 33 // offsets in the file
	saved, random, opened := savedExample(t), rand.New(rand.NewPCG(1, 2)), 0
	whole, _ := ask.Open("x.record", saved)
	for range 250 {
		data := slices.Clone(saved)
		for range 1 + random.IntN(3) {
			data[body+random.IntN(len(data)-body)] = byte(random.IntN(8))
		}
		binary.LittleEndian.PutUint32(data[sum:], crc32.ChecksumIEEE(data[body:]))
		link, err := ask.Open("x.record", data)
		if err != nil {
			continue
		}
		opened++
		teller := answer.Teller{Link: link, All: true}
		found, _ := link.Find("*")
		blocks := teller.WhyNamed("*", found, true)
		for _, thing := range found {
			blocks = append(blocks, teller.Why(link.Why(thing))...)
		}
		for _, by := range ask.Divisions {
			blocks = append(blocks, teller.Size(link.Size(ask.Query{By: by, Order: ask.WouldGo, WithLoss: true}), "")...)
		}
		for _, c := range []*ask.Comparison{ask.Compare(whole, link), ask.Compare(link, whole)} {
			blocks = append(blocks, answer.Differ{Comparison: c, All: true}.Diff(ask.ByMember, c.Rows(ask.ByMember, 0))...)
		}
		if text := answer.Text(lang.Lang(opened%2), 0, blocks); strings.Contains(text, "%!") || strings.ContainsAny(text, "\x00\x01\x07") {
			t.Fatalf("the answer is garbled:\n%q", text)
		}
	}
	if opened < 50 {
		t.Errorf("only %d records opened", opened)
	}
}
