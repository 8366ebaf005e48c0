# make run [PORT=8080]   build the site and serve it on loopback
# make test              linters, type checks and the tests, with a sample of each large matrix
# make test-all          the same, with every matrix whole
# make dist              the static site in dist/, and the command with the site inside in bin/
# make release           archives of the command for each system, the site and the pack, in release/
# make bench             speed and memory beside the peers, as in docs/performance.md
# make cloudflare        the HTTP API as a Cloudflare Worker, in build/cloudflare/
# make screenshot        docs/screenshot.png
#
# run, dist and release pack this machine's toolchain if they can. PACK=DIR takes a ready pack, PACK=none none.
# PAGES=none leaves out the static pages of the lessons and the errors, which are made again whenever the code changes.

PORT ?= 8080
export CGO_ENABLED = 0
# The site and the releases have neither paths nor DWARF. With these flags everywhere, each package is compiled once.
export GOFLAGS += -trimpath -gcflags=all=-dwarf=false
NPM = node_modules/.package-lock.json
WASM_PAGE = GOOS=js GOARCH=wasm
GO_FOLDERS = $(filter-out node_modules/ bin/ build/ dist/ release/,$(wildcard */))

.PHONY: run dist release cloudflare build/site test test-all bench lint system-packages screenshot clean
.NOTPARALLEL:

# It compresses the engine in haste, and leaves out the one-file playground. Done well, they take a minute.
SITE_STEP = build
run: SITE_STEP = draft
run: build/site
	go build -o build/glasslink ./tools/glasslink
	exec build/glasslink serve --site build/site --port $(PORT)

dist: build/site
	rm -rf dist
	cp -R build/site dist
	go run ./tools/site single dist
	go run ./tools/site command dist bin/glasslink

release: dist
	rm -rf release
	go run ./tools/site release dist release

build/site: $(NPM)
	rm -rf $@
	mkdir -p $@
ifeq ($(PACK),)
	@if go run ./tools/glasslink pack --force build/pack; then cp -R build/pack $@/pack; \
	else echo "The site will have no toolchain pack: it links and runs with the built-in runtime."; fi
else ifneq ($(PACK),none)
	@test -f "$(PACK)/manifest.json" || { echo "$(PACK) is not a toolchain pack: it has no manifest.json"; exit 1; }
	cp -R "$(PACK)/." $@/pack
endif
	if test -d $@/pack; then go run ./tools/site translate $@; fi
ifneq ($(PAGES),none)
	go run ./tools/site learn $@
endif
	go run ./tools/site $(SITE_STEP) $@

cloudflare: $(NPM)
	go run ./tools/cloudflare build/cloudflare

# The compiler, the linters and the tests spend less time collecting garbage.
test lint: export GOGC = 400
test lint: export GOMEMLIMIT = 2GiB

# -count=1, because go's test cache cannot see the compilers and browser that tests run.
# The browser's tests start first, since they take longest.
test: system-packages lint
	go test -count=1 -vet=off -timeout 30m ./site/e2e ./...

test-all: export GLASSLINK_TEST_ALL = 1
test-all: test

# One package at a time, so that nothing else runs while one is timed.
bench: $(NPM)
	@sh tools/system-packages.sh bench
	go run ./tools/bench
	go test -p 1 -run '^$$' -bench . -timeout 30m ./internal/machine ./tools/glasslink ./site/e2e

# Files that are named are checked whatever their build tags. The engine's use nothing that only WASI has,
# and checking them for the host spares compiling and analysing all that they import a second time.
lint: $(NPM)
	@unformatted=$$(gofmt -l $(GO_FOLDERS)); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go run ./tools/lint $(GO_FOLDERS)
	go vet ./...
	go build -o build/staticcheck honnef.co/go/tools/cmd/staticcheck
	build/staticcheck ./...
	go vet wasm/engine/*.go
	build/staticcheck wasm/engine/*.go
	$(WASM_PAGE) go vet ./wasm/page/...
	$(WASM_PAGE) build/staticcheck ./wasm/page/...
	npx tsc -p site
	npx biome ci --error-on-warnings

screenshot: $(NPM)
	go test -count=1 ./site/e2e -run TestOpensOnALinkedExample -snapshots "$(CURDIR)/build/snapshots"
	cp build/snapshots/front-page.png docs/screenshot.png

system-packages:
	@sh tools/system-packages.sh

$(NPM): package.json package-lock.json
	npm ci --no-audit --no-fund

clean:
	rm -rf bin build dist release
