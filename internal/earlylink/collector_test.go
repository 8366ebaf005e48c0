package earlylink

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestTheFirstCollectionRestoresTheSettings(t *testing.T) {
	settings := func() [2]int64 {
		samples := []metrics.Sample{{Name: "/gc/gogc:percent"}, {Name: "/gc/gomemlimit:bytes"}}
		metrics.Read(samples)
		return [2]int64{int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64())}
	}
	want := settings()
	pauseCollector().prepareHeap() // whose own collection must not count
	time.Sleep(10 * time.Millisecond)
	if got := settings(); got != [2]int64{-1, collectAt} {
		t.Fatalf("during the pause, the settings are %v", got)
	}
	runtime.GC()
	for start := time.Now(); settings() != want; time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("the settings are %v, want %v", settings(), want)
		}
	}
}
