package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"time"

	"glasslink/internal/lang"
	"glasslink/internal/parts"
	"glasslink/internal/server"
)

var (
	msgServe      = lang.M("Serve the playground and the HTTP API", "启动演练场网站和 HTTP API")
	msgServeUsage = lang.M(`Usage: glasslink serve [--port PORT] [--host ADDRESS] [--site DIR | --api-only] [--pack DIR]

  --port PORT     the port to listen on (8080); 0 takes any free one
  --host ADDRESS  the address to listen on (127.0.0.1); 0.0.0.0 lets other machines in
  --site DIR      serve this built site, and not the one inside the program
  --api-only      serve /api/ and no site
  --pack DIR      the toolchain pack for the API, if not the site's`, `用法：glasslink serve [--port 端口] [--host 地址] [--site 目录 | --api-only] [--pack 目录]

  --port 端口  监听的端口（默认 8080）；0 表示任选一个空闲端口
  --host 地址  监听的地址（默认 127.0.0.1）；0.0.0.0 允许其他机器访问
  --site 目录  使用该目录中已构建的网站，而不是程序内置的网站
  --api-only   只提供 /api/，不提供网站
  --pack 目录  API 使用的工具链包（默认使用网站自带的）`)
	msgNoSite = lang.M("this program was built without the site: run 'make dist' and use bin/glasslink, or give --site DIR",
		"本程序构建时未包含网站：请运行 make dist 后使用 bin/glasslink，或指定 --site 目录")
	msgNotASite      = lang.M("%s has no index.html, so it is not a built site", "%s 中没有 index.html，不是已构建的网站")
	msgExtraArgument = lang.M("unexpected argument '%s'", "多余的参数“%s”")
	msgCannotListen  = lang.M("%v; choose another port with --port (or PORT= for make run)", "%v；请用 --port（make run 则用 PORT=）另选端口")
	msgServing       = lang.M("glasslink is at http://%s/", "glasslink 已启动：http://%s/")
)

// builtInSite is set by site.go, in the build that 'make dist' makes.
var builtInSite fs.FS

func serve(args []string) int {
	l := locale()
	flags := newFlagSet("serve")
	port, host, dir := flags.String("port", "8080", ""), flags.String("host", "127.0.0.1", ""), flags.String("site", "", "")
	apiOnly, pack := flags.Bool("api-only", false, ""), flags.String("pack", os.Getenv("GLASSLINK_PACK"), "")
	err := flags.Parse(args)
	if err == nil && flags.NArg() > 0 {
		err = errors.New(msgExtraArgument.In(l, flags.Arg(0)))
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		return showUsage(msgServeUsage, true)
	case err != nil:
		fmt.Fprintln(os.Stderr, "glasslink serve:", err)
		return showUsage(msgServeUsage, false)
	}
	fmt.Fprintln(os.Stderr, "glasslink serve:", listen(l, net.JoinHostPort(*host, *port), *dir, *pack, *apiOnly))
	return 1
}

// openSite gives the built site in a folder, or with "" the one inside the program.
func openSite(l lang.Lang, dir string) (fs.FS, error) {
	if dir == "" && builtInSite == nil {
		return nil, errors.New(msgNoSite.In(l))
	} else if dir == "" {
		return builtInSite, nil
	}
	if _, err := fs.Stat(os.DirFS(dir), "index.html"); err != nil {
		return nil, errors.New(msgNotASite.In(l, dir))
	}
	return os.DirFS(dir), nil
}

// listen serves HTTP until an error occurs.
func listen(l lang.Lang, address, dir, pack string, apiOnly bool) error {
	site, err := openSite(l, dir)
	if err != nil && (!apiOnly || dir != "") {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return errors.New(msgCannotListen.In(l, err))
	}
	fmt.Println(msgServing.In(l, listener.Addr()))
	routes := http.NewServeMux()
	routes.Handle("/api/", server.API(server.DefaultLimits(), packReader(pack, site)))
	if apiOnly {
		routes.Handle("/", server.Draining(http.NotFoundHandler()))
	} else {
		routes.Handle("/", server.Draining(server.Site(site)))
	}
	web := http.Server{Handler: routes, IdleTimeout: time.Minute, ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 64 << 10}
	return web.Serve(listener)
}

// packReader reads the pack in a folder, or else the site's. It is nil if there is neither.
func packReader(dir string, site fs.FS) func(name string) ([]byte, error) {
	switch {
	case dir != "":
		return func(name string) ([]byte, error) { return parts.ReadFile(os.DirFS(dir), name) }
	case site != nil:
		return func(name string) ([]byte, error) { return parts.ReadFile(site, "pack/"+name) }
	}
	return nil
}
