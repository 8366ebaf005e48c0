// Package practice makes fresh problems from a seed. A problem is an ordinary exercise with real
// objects, so its answers come from the linker like any other's.
package practice

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// Topics lists what can be practised.
var Topics = []string{"symbols", "resolution", "link-order", "layout", "relocation", "relocation-i386"}

// FreshSeeds bounds the seeds that are chosen at random, so that they are short to read out.
const FreshSeeds = 1_000_000

var topics = map[string]struct {
	title lang.Message
	make  func(*problem)
}{
	"symbols":         {lang.M("Practice: symbol tables", "随机练习：符号表"), (*problem).symbols},
	"layout":          {lang.M("Practice: layout", "随机练习：布局"), (*problem).layout},
	"resolution":      {lang.M("Practice: symbol resolution", "随机练习：符号解析"), (*problem).resolution},
	"link-order":      {lang.M("Practice: link order", "随机练习：链接顺序"), (*problem).linkOrder},
	"relocation":      {lang.M("Practice: relocation", "随机练习：重定位"), func(p *problem) { p.relocation(false) }},
	"relocation-i386": {lang.M("Practice: relocation (i386)", "随机练习：重定位（i386）"), func(p *problem) { p.relocation(true) }},
}

// Title names one of Topics.
func Title(topic string) lang.Message { return topics[topic].title }

type problem struct {
	random   *rand.PCG
	manifest strings.Builder
	files    map[string][]byte
}

// Make makes a problem on one of Topics. A seed always gives the same one.
func Make(topic string, seed uint64) *homework.Exercise {
	p := &problem{random: rand.NewPCG(seed, uint64(len(topic))), files: map[string][]byte{}}
	p.write("version = 1\nid = \"%s-%d\"", topic, seed)
	p.say("title", Title(topic))
	topics[topic].make(p)
	p.files[homework.ManifestName] = []byte(p.manifest.String())
	x, err := homework.Read(p.files)
	if err != nil {
		panic(err) // the manifest is ours
	}
	return x
}

func (p *problem) write(format string, args ...any) { fmt.Fprintf(&p.manifest, format+"\n", args...) }

func (p *problem) say(key string, m lang.Message) {
	p.write("%s.en = %q\n%[1]s.zh = %[3]q", key, m.In(lang.English), m.In(lang.Chinese))
}

// below gives a number from 0 up to n.
func (p *problem) below(n int) int { return int(p.random.Uint64() % uint64(n)) }

// some draws n different words.
func (p *problem) some(n int, words string) []string {
	all := strings.Fields(words)
	for i := range n {
		j := i + p.below(len(all)-i)
		all[i], all[j] = all[j], all[i]
	}
	return all[:n]
}

// list writes words as a TOML array.
func list(words []string) string { return strings.ReplaceAll(fmt.Sprintf("%q", words), `" "`, `", "`) }

const (
	functionNames = "blend carry count decode drain fetch gather merge parse probe render rotate scale shift trim weigh"
	variableNames = "budget cursor depth height level limit margin quota score speed stock total weight width"
)
