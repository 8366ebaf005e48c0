package sitebuild

import "github.com/evanw/esbuild/pkg/api"

// Cloudflare builds the HTTP API as a Cloudflare Worker: a folder for `wrangler deploy`.
func Cloudflare(root, out string) error {
	b := newBuilder(root, out)
	b.write("engine.wasm", b.engine())
	b.write("worker.js", b.bundleScript("cloudflare.ts", api.FormatESModule))
	b.write("wrangler.toml", b.read(b.root, "site", "cloudflare", "wrangler.toml"))
	return b.err
}
