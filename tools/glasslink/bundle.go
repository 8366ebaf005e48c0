package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"glasslink/examples"
	"glasslink/internal/bundle"
	"glasslink/internal/display"
	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/output"
	"glasslink/internal/parts"
	"glasslink/internal/toolchain"
	"glasslink/internal/workspace"
)

var (
	msgBundle      = lang.M("Write the playground, with your own lessons and exercises, as one HTML file", "把演练场和你自己的课程、练习写成一个 HTML 文件")
	msgBundleUsage = lang.M(`Usage: glasslink bundle [-o FILE] [--force] [--with-pack | --pack DIR] [--site DIR] [LESSON...]

  LESSON       a lesson's or an exercise's folder, or a handout's zip; the file opens on the first
  -o FILE      the file to write (glasslink.html)
  --force      replace a file that is not an earlier, unchanged bundle
  --with-pack  put in the site's toolchain pack, so that the page can compile
  --pack DIR   put in this pack
  --site DIR   start from this built site, and not the one inside the program`, `用法：glasslink bundle [-o 文件] [--force] [--with-pack | --pack 目录] [--site 目录] [课程...]

  课程         课程或练习所在的文件夹，或发给学生的 zip；打开文件时显示第一个
  -o 文件      要写入的文件（默认 glasslink.html）
  --force      即使已有的文件不是先前生成且未经改动的，也予以替换
  --with-pack  放入网站的工具链包，使页面能够编译
  --pack 目录  放入指定的工具链包
  --site 目录  使用该目录中已构建的网站，而不是程序内置的网站`)
	msgNoSingle    = lang.M("the site has no %s: 'make dist' writes it", "网站中没有 %s：make dist 会生成它")
	msgNoPackThere = lang.M("there is no toolchain pack in %s", "%s 中没有工具链包")
	msgTheSite     = lang.M("the site", "网站")
	msgLessonTwice = lang.M("two lessons are called %s: rename one folder", "有两个课程都叫 %s：请重命名其中一个文件夹")
	msgNeedsPack   = lang.M("%s needs a toolchain pack: add --with-pack", "%s 需要工具链包：请加上 --with-pack")
	msgBundled     = lang.M("%s: %.1f MB", "%s：%.1f MB")
)

type bundleOptions struct {
	output, site, pack string
	withPack, force    bool
	lessons            []string
	inputs             []string // the files that have been read
}

func bundleCommand(args []string) int {
	var o bundleOptions
	flags := newFlagSet("bundle")
	flags.StringVar(&o.output, "o", bundle.Name, "")
	flags.StringVar(&o.site, "site", "", "")
	flags.StringVar(&o.pack, "pack", "", "")
	flags.BoolVar(&o.withPack, "with-pack", false, "")
	flags.BoolVar(&o.force, "force", false, "")
	err := flags.Parse(args)
	for ; err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) { // options may follow a folder
		o.lessons = append(o.lessons, flags.Arg(0))
	}
	if errors.Is(err, flag.ErrHelp) {
		return showUsage(msgBundleUsage, true)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "glasslink bundle:", err)
		return showUsage(msgBundleUsage, false)
	}

	page, err := o.page(locale())
	if err == nil {
		err = output.Options{Lang: locale(), Force: o.force, Inputs: o.inputs}.Write(output.Page(o.output, page))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "glasslink bundle:", display.PrintableText(err.Error()))
		return 1
	}
	fmt.Println(lang.Say(locale(), msgBundled, o.output, float64(len(page))/1e6))
	return 0
}

func (o *bundleOptions) page(l lang.Lang) ([]byte, error) {
	site, err := openSite(l, o.site)
	if err != nil {
		return nil, err
	}
	page, err := fs.ReadFile(site, bundle.Name)
	if err != nil {
		return nil, errors.New(msgNoSingle.In(l, bundle.Name))
	}
	if o.site != "" {
		o.inputs = append(o.inputs, filepath.Join(o.site, bundle.Name))
	}
	seen := map[string]bool{}
	for _, folder := range o.lessons {
		id, zipped, err := o.zipLesson(l, folder)
		if err != nil {
			return nil, err
		}
		if seen[id] {
			return nil, errors.New(msgLessonTwice.In(l, id))
		}
		seen[id], page = true, bundle.Append(page, wire.Handouts+id+".zip", zipped)
	}
	switch {
	case o.pack != "":
		return o.appendPack(l, page, os.DirFS(o.pack), o.pack)
	case o.withPack:
		pack, _ := fs.Sub(site, "pack") // the name is valid
		return o.appendPack(l, page, pack, msgTheSite.In(l))
	}
	return page, nil
}

// zipLesson checks a lesson's folder, and zips it as a teacher would for "Add files".
func (o *bundleOptions) zipLesson(l lang.Lang, folder string) (id string, zipped []byte, err error) {
	folder, err = filepath.Abs(folder)
	if err != nil {
		return "", nil, err
	}
	if _, err := os.Stat(filepath.Join(folder, homework.ManifestName)); err == nil || filepath.Ext(folder) == ".zip" {
		return o.zipExercise(l, folder)
	}
	id = filepath.Base(folder)
	lesson, err := examples.Load(os.DirFS(filepath.Dir(folder)), id)
	if err != nil {
		return "", nil, err
	}
	if lesson.Pack && !o.withPack && o.pack == "" {
		return "", nil, errors.New(msgNeedsPack.In(l, id))
	}
	files, leftOut, err := o.lessonFiles(folder)
	if err != nil {
		return "", nil, err
	}
	o.inputs = append(o.inputs, namesIn(folder, files)...)
	listContents(l, id, zipEntries("", files), leftOut)
	zipped, err = handout.Zip(zipEntries(id+"/", files))
	return id, zipped, err
}

// lessonFiles reads a lesson's folder. It leaves out an earlier bundle, and the private files of any exercise there.
func (o *bundleOptions) lessonFiles(folder string) (files map[string][]byte, leftOut []homework.LeftOut, err error) {
	contents, files := os.DirFS(folder), map[string][]byte{}
	err = fs.WalkDir(contents, ".", func(name string, entry fs.DirEntry, err error) error {
		isHidden := name != "." && strings.HasPrefix(path.Base(name), ".")
		switch _, noExercise := fs.Stat(contents, path.Join(name, homework.ManifestName)); {
		case err != nil:
			return err
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() && noExercise == nil:
			t := newTeacher("bundle")
			x, err := t.readToHandOut(filepath.Join(folder, name))
			if err != nil {
				return errors.New(homework.InFile(filepath.Join(folder, name), err).In(t.lang))
			}
			for inner, data := range x.Handout() {
				files[name+"/"+inner] = data
			}
			for _, left := range t.selection.LeftOut() {
				leftOut = append(leftOut, homework.LeftOut{Name: name + "/" + left.Name, Why: left.Why})
			}
			o.inputs = append(o.inputs, t.outputs().Inputs...)
			return fs.SkipDir
		case isHidden || !entry.Type().IsRegular():
			return nil
		}
		data, err := fs.ReadFile(contents, name)
		if bundle.Is(data) {
			leftOut = append(leftOut, homework.LeftOut{Name: name, Why: homework.Say(lang.M("an earlier bundle", "先前生成的单文件页面"))})
		} else {
			files[name] = data
		}
		return err
	})
	return files, leftOut, err
}

// zipExercise zips what students get of an exercise, and so neither its solution nor its secret.
func (o *bundleOptions) zipExercise(l lang.Lang, name string) (id string, zipped []byte, err error) {
	t := newTeacher("bundle")
	t.pack = cmp.Or(o.pack, t.pack)
	x, err := t.readToHandOut(name)
	if err == nil && x.Toolchain != "" && !o.withPack && o.pack == "" {
		return "", nil, errors.New(msgNeedsPack.In(l, x.ID))
	}
	var files []workspace.File
	if err == nil {
		if site, _ := openSite(l, o.site); o.withPack && o.pack == "" { // o.page has opened the site already
			t.fetch = packReader("", site)
		}
		files, err = t.commonHandout(x)
	}
	if err != nil {
		return "", nil, errors.New(homework.InFile(name, err).In(l))
	}
	o.inputs = append(o.inputs, t.outputs().Inputs...)
	t.listContents(x.ID, files)
	zipped, err = handout.Zip(files)
	return x.ID, zipped, err
}

func (o *bundleOptions) appendPack(l lang.Lang, page []byte, folder fs.FS, called string) ([]byte, error) {
	files, err := packFiles(l, folder, called)
	o.inputs = append(o.inputs, namesIn(cmp.Or(o.pack, filepath.Join(o.site, "pack")), files)...)
	for _, f := range zipEntries("pack/", files) {
		page = bundle.Append(page, f.Name, f.Data)
	}
	return page, err
}

// packFiles reads a pack's own files, and nothing else that lies in its folder.
func packFiles(l lang.Lang, folder fs.FS, called string) (map[string][]byte, error) {
	manifest, err := fs.ReadFile(folder, toolchain.ManifestName)
	if err != nil {
		return nil, errors.New(msgNoPackThere.In(l, called))
	}
	pack, err := toolchain.Open(manifest, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", called, err)
	}
	names, files := []string{toolchain.ManifestName, toolchain.NoticeName}, map[string][]byte{}
	for _, blob := range pack.Blobs {
		names = append(names, blob.Name())
	}
	for _, name := range names {
		files[name], err = parts.ReadFile(folder, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", called, err)
		}
	}
	return files, nil
}
