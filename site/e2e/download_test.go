package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"glasslink/internal/parts"
	"glasslink/internal/sitebuild"
	"glasslink/internal/toolchain"
	"glasslink/internal/toolchain/host"
)

// firstVisit opens a site as a newcomer, on a host that compresses nothing. It gives the files that were
// fetched before the opening was on screen, and those fetched after it until the engine was ready.
func firstVisit(t testing.TB, site string) (b *tab, opening, rest []string) {
	var mutex sync.Mutex
	var fetched []string
	take := func() (names []string) {
		mutex.Lock()
		defer mutex.Unlock()
		names, fetched = fetched, nil
		return names
	}
	script := holdBack("page")
	b = open(t, visitor{Impatient: true, Host: func(http.Handler) http.Handler {
		return script.host(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			name := filepath.Join(site, r.URL.Path)
			if r.URL.Path == "/" {
				name = filepath.Join(site, "index.html")
			}
			mutex.Lock()
			fetched = append(fetched, name)
			mutex.Unlock()
			http.ServeFile(w, r, name)
		}))
	}})
	b.Want("#result", "Linked prog")
	opening = take()
	script.open()
	b.act()
	b.Want("#result", "Linked prog")
	return b, opening, take()
}

func sizeOf(t testing.TB, files []string) (total int64) {
	for _, name := range files {
		info, err := os.Stat(name)
		if err != nil {
			t.Fatal(err)
		}
		total += info.Size()
	}
	return total
}

// The programs are compressed in haste here, so a release is smaller still.
func TestASiteIsWithinItsSizes(t *testing.T) {
	site := wholeSite(t)
	b, opening, rest := firstVisit(t, site)
	if size := sizeOf(t, opening); size > 150_000 {
		t.Errorf("the opening takes %d bytes: %v", size, opening)
	}
	if size := sizeOf(t, append(opening, rest...)); size > 6_000_000 {
		t.Errorf("the first visit takes %d bytes: %v", size, rest)
	}
	if joined := strings.Join(rest, " "); strings.Contains(joined, ".zip") || strings.Contains(joined, ".blob") {
		t.Errorf("the first visit fetches what it has not opened: %v", rest)
	}
	b.check(fs.WalkDir(os.DirFS(site), ".", func(name string, _ fs.DirEntry, err error) error {
		if size := sizeOf(t, []string{filepath.Join(site, name)}); size > parts.Largest {
			t.Errorf("%s has %d bytes", name, size)
		}
		return err
	}))

	// The page and the commands both read a blob that is in parts.
	pack, err := host.OpenPack(filepath.Join(site, "pack"))
	b.check(err)
	for name, entry := range pack.Entries {
		if strings.HasSuffix(name, "/cc1") && entry.Size > 0 && pack.BlobOf(name).Stored > parts.Largest {
			content, err := pack.Read(name)
			b.check(err)
			b.Run("wc -c " + name)
			b.Want("#output", fmt.Sprint(len(content)))
			return
		}
	}
	t.Errorf("%s lists no cc1 that is large enough to split", toolchain.ManifestName)
}

// BenchmarkDownload adds up what a first visit to a release fetches, as it is and at Brotli's best.
func BenchmarkDownload(b *testing.B) {
	site := b.TempDir()
	pack, err := packDir()
	if err == nil {
		err = os.CopyFS(filepath.Join(site, "pack"), os.DirFS(pack))
	}
	if err == nil {
		err = sitebuild.Build(checkout, site, sitebuild.BestBrotli)
	}
	if err != nil {
		b.Fatal(err)
	}
	page, opening, rest := firstVisit(b, site)
	withBrotli := func(files []string) (total float64) {
		for _, name := range files {
			var size float64
			_, err := fmt.Sscan(folder{b, site}.sh(`node -p 'zlib.brotliCompressSync(fs.readFileSync("`+name+`")).length'`), &size)
			page.check(err)
			total += size
		}
		return total
	}
	all := append(opening, rest...)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(sizeOf(b, opening))/1e3, "opening-kB")
	b.ReportMetric(withBrotli(opening)/1e3, "opening-brotli-kB")
	b.ReportMetric(float64(sizeOf(b, []string{findAsset(site, "programs.bin")}))/1e6, "programs-MB")
	b.ReportMetric(float64(sizeOf(b, all))/1e6, "visit-MB")
	b.ReportMetric(withBrotli(all)/1e6, "visit-brotli-MB")
}
