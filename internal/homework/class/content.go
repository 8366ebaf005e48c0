package class

import (
	"bufio"
	"bytes"
	"debug/elf"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/textfile"
)

// This file decides what a file is. Students and course sites rename files, so content comes before name.

const headSize = 4096

// packedAs names the archive format that a file's first bytes show, or gives "".
func packedAs(head []byte) string {
	const tarMagicAt = 257
	if len(head) > tarMagicAt && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar")) {
		return "tar"
	}
	for magic, format := range archiveMagic {
		if bytes.HasPrefix(head, []byte(magic)) {
			return format
		}
	}
	return ""
}

var (
	archiveMagic = map[string]string{"PK\x03\x04": "zip", "PK\x05\x06": "zip", "\x1f\x8b": "gzip",
		"Rar!\x1a": "RAR", "7z\xbc\xaf": "7z", "\xfd7zXZ": "xz", "BZh9": "bzip2", "\x28\xb5\x2f\xfd": "Zstandard"}
	archiveSuffixes = map[string]string{".zip": "zip", ".tar": "tar", ".tgz": "gzip", ".gz": "gzip",
		".rar": "RAR", ".7z": "7z", ".xz": "xz", ".txz": "xz", ".bz2": "bzip2", ".zst": "Zstandard"}

	pdf     = homework.Say(lang.M("a PDF document", "PDF 文档"))
	word    = homework.Say(lang.M("a word processor's document", "文字处理软件的文档"))
	picture = homework.Say(lang.M("a picture", "图片"))

	documentMagic    = map[string]*homework.Phrase{"%PDF-": pdf, `{\rtf`: word, "\x89PNG": picture, "\xff\xd8\xff": picture}
	documentSuffixes = map[string]*homework.Phrase{".pdf": pdf, ".doc": word, ".docx": word, ".odt": word, ".rtf": word, ".pages": word, ".wps": word,
		".png": picture, ".jpg": picture, ".jpeg": picture, ".heic": picture}
	// These are zips inside, and hold no work.
	officeSuffixes = []string{".xlsx", ".ods", ".pptx", ".odp", ".numbers", ".jar", ".epub"}
)

func documentIn(head []byte) *homework.Phrase {
	for magic, what := range documentMagic {
		if bytes.HasPrefix(head, []byte(magic)) {
			return what
		}
	}
	const firstNameAt = 30 // of a zip's first member
	if packedAs(head) == "zip" && len(head) > firstNameAt && bytes.HasPrefix(head[firstNameAt:], []byte("[Content_Types].xml")) {
		return word
	}
	return nil
}

// examine finds a file's kind.
func (c *collector) examine(n *node, src source) {
	if c.stopped == nil {
		c.stopped = c.Pause()
	}
	n.kind, n.label = other, c.names.read(n.name, true)
	n.exerciseName = c.names.nearest(n)
	if c.stopped != nil {
		return
	}
	var head []byte
	var content *bufio.Reader
	opened, err := src.open()
	if err == nil {
		content = bufio.NewReaderSize(metered{opened, src.within}, headSize)
		head, err = content.Peek(headSize)
	}
	if err != nil && err != io.EOF {
		c.refuse(n, inFile(n.name, err))
		return
	}

	suffix := strings.ToLower(path.Ext(n.name))
	format, what := packedAs(head), documentIn(head)
	// A file whose content is not recognised is classified by its suffix. Readable work under a wrong suffix is not.
	if isSound := c.mayBeWork(head) && len(head) > 0; what == nil && (!isSound || format == "zip") {
		what = documentSuffixes[suffix]
	}
	switch {
	case slices.Contains(officeSuffixes, suffix):
		return
	case what == nil && format == "":
		c.take(n, src, content, head)
		if n.kind != other {
			return
		}
		format, what = archiveSuffixes[suffix], documentSuffixes[suffix]
		content = bufio.NewReader(bytes.NewReader(head))
	}
	switch {
	case what != nil:
		n.kind, n.why = document, homework.Say(lang.M("%s is %s, which cannot be marked", "%s 是%s，无法评分"), n.name, what)
	case format == "zip" || format == "gzip" || format == "tar":
		n.exerciseName = ""
		c.unpack(n, format, src, content)
	case format != "":
		n.kind, n.why = unreadable, homework.Say(lang.M("%s is packed with %s, and only zip, tar and gzip can be opened", "%s 是用 %s 打包的，而只有 zip、tar 和 gzip 可以打开"), n.name, format)
	}
}

func isELF(head []byte) bool { return bytes.HasPrefix(head, []byte("\x7fELF")) }

func isObject(head []byte) bool {
	const typeAt = 16
	return isELF(head) && len(head) > typeAt && elf.Type(head[typeAt]) == elf.ET_REL
}

func (c *collector) mayBeWork(head []byte) bool { return isELF(head) || textfile.IsText(head) }

// refuse records why a file cannot be read. One that is named as work still counts as handed in.
func (c *collector) refuse(n *node, why *homework.Phrase) {
	n.kind, n.why = unreadable, why
	if n.exerciseName == homework.AnswersName {
		n.kind = answers
	} else if slices.Contains(c.wanted, n.exerciseName) {
		n.kind = handIn
	}
}

// A submission file has both of these keys. A report of marks has only the first.
var exerciseKey, workKey = regexp.MustCompile(`"exercise"\s*:`), regexp.MustCompile(`"(answers|files)"\s*:\s*(\{|null)`)

// recognise reads a file that may be work, and keeps what the partition needs to know of it.
func (c *collector) recognise(n *node, src source, content io.Reader, head []byte) {
	isText, limit := textfile.IsText(head), homework.MaxFile
	opening := ""
	if isText {
		opening = strings.TrimSpace(homework.Text(head))
	}
	switch {
	case strings.HasPrefix(opening, "{") && (exerciseKey.MatchString(opening) || workKey.MatchString(opening)) && !strings.Contains(opening, `"results":[`),
		strings.Contains(strings.ToLower(n.name), ".submission") && strings.EqualFold(path.Ext(n.name), ".json"):
		n.kind, n.exerciseName, limit = exported, "", homework.MaxExported
	case n.exerciseName == homework.AnswersName:
		n.kind, limit = answers, homework.MaxAnswers
	case n.exerciseName == homework.AssignmentName:
		n.kind, limit = assignment, homework.MaxAnswers
	case slices.Contains(c.wanted, n.exerciseName):
		n.kind = handIn
	case c.fingerprinters[n.exerciseName] != nil, isObject(head) && src.size <= homework.MaxFile:
	case n.exerciseName != "" || !c.mayBeWork(head) && !strings.EqualFold(path.Ext(n.name), ".txt") || src.size > homework.MaxAnswers:
		return
	}
	data, err := readAll(n.name, content, src.size, min(limit, int(c.Allowance/holdingCost)))
	if err != nil {
		c.refuse(n, inFile(n.name, err))
		return
	}
	n.isObject = isObject(head)
	if n.kind == other && (n.exerciseName == "" || n.isObject && !n.label.isExact) || n.kind == answers && !n.label.isExact {
		c.recogniseRenamed(n, data)
	}
	c.digestWork(n, data)
	if n.isWork() {
		n.hold(src, data, limit)
	}
}

// hold arranges for a file to be read later. Only a file that cannot be opened again stays in memory.
func (n *node) hold(src source, data []byte, limit int) {
	switch {
	case src.reopenable:
		n.read = func() ([]byte, error) {
			again, err := src.open()
			if err != nil {
				return nil, err
			}
			return readAll(n.name, again, src.size, limit)
		}
	case src.within.spend(holdingCost * int64(len(data))):
		n.read = func() ([]byte, error) { return data, nil }
	default:
		n.why = inFile(n.name, errAllowance)
	}
}

// recogniseRenamed knows answers by their blanks, and any other file by its likeness to one that was handed out.
func (c *collector) recogniseRenamed(n *node, data []byte) {
	isAnswers := false
	if !isELF(data) {
		isAnswers, n.hasAnswers = homework.LooksLikeAnswers(c.exercise, data)
	}
	if isAnswers {
		n.kind, n.exerciseName, n.renamed = answers, homework.AnswersName, n.exerciseName == ""
		return
	} else if n.kind == answers {
		return
	}
	best, closest := n.exerciseName, 0.5
	for _, name := range c.givenNames {
		if share := likeness(data, c.given[name]); share > closest {
			best, closest = name, share
		}
	}
	n.exerciseName = best
	if slices.Contains(c.wanted, best) {
		n.kind, n.renamed = handIn, true
	}
}

// likeness is the share of an original that a file still has. For an object it counts the nonzero bytes,
// which a patch never moves. For a source it counts the lines.
func likeness(data, original []byte) float64 {
	same, all := 0, 0
	switch {
	case isELF(original) && len(data) == len(original):
		for i, b := range original {
			if b != 0 {
				all++
			}
			if b != 0 && data[i] == b {
				same++
			}
		}
	case textfile.IsText(original) && textfile.IsText(data) && len(data) < 2*len(original)+headSize:
		for line := range bytes.Lines(original) {
			line = bytes.TrimSpace(line)
			if len(line) > 0 {
				all++
			}
			if len(line) > 0 && bytes.Contains(data, line) {
				same++
			}
		}
	}
	return float64(same) / float64(max(all, 1))
}

func (c *collector) digestWork(n *node, data []byte) {
	n.digest = xxhash.Sum64(data)
	switch n.kind {
	case assignment:
		n.claim = homework.AssignedTo(data)
	case answers:
		work := homework.ReadAnswers(n.name, data)
		n.claim, n.unchanged = work.Student, len(work.Answers) == 0
	case exported:
		work, err := homework.ReadExported(c.exercise, n.name, data)
		n.claim = work.Student
		if err != nil {
			n.kind, n.why = unreadable, homework.InFile(n.name, err)
		}
		for _, name := range c.wanted {
			if n.fingerprint == 0 && work.Files[name] != nil {
				n.exerciseName, n.fingerprint = name, c.fingerprintOf(name, work.Files[name])
			}
		}
	default:
		n.unchanged, n.fingerprint = bytes.Equal(data, c.given[n.exerciseName]), c.fingerprintOf(n.exerciseName, data)
	}
}

// fingerprintOf gives the fingerprint of a varied object, or 0 if it has none.
func (c *collector) fingerprintOf(name string, data []byte) uint64 {
	if fixedPart := c.fingerprinters[name]; fixedPart != nil {
		if fixed := fixedPart(data); fixed != nil {
			return xxhash.Sum64(fixed)
		}
	}
	return 0
}
