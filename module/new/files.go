package main

import (
	"embed"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
)

// A template's name ends in .tmpl if it has fields, or if Go or git would act on the file here.
//
//go:embed all:templates
var templates embed.FS

// borrowed are files of Plaza's own that a project starts with, and what is changed in each.
var borrowed = []struct{ name, pattern, replacement string }{
	{name: "go.sum"},
	{name: "modules/README.md"},
	{name: "docker-compose.worlds.yml"},
	{"docker-compose.yml", `(?s)  # The demo and the bots.*\nvolumes:`, "volumes:"},
	{"local.yml", `docs/settings.md lists them.\s+env: \[\]`, "docs/settings.md in Plaza lists them.\n  env:\n    - PLAZA_LAYOUT=levels/layout.json"},
}

// demoSetting is how the compose files turn on what only the demo has, in a list or on a line of its own.
var demoSetting = regexp.MustCompile(`, --runtime.env, "DEMO_TOWN=[^"]*"|(?m)^ *(# |- --runtime.env=)DEMO_TOWN.*\n`)

// write leaves every file of the project in dir, but go.mod and the code for its messages.
func (p project) write(dir string, plaza fs.FS) error {
	put := func(name string, data []byte) error {
		target := filepath.Join(dir, name)
		return errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, data, 0o644))
	}
	render := func(name string, data []byte) (err error) {
		if plain, is := strings.CutSuffix(name, ".tmpl"); is {
			name = plain
			if data, err = p.render(name, string(data)); err != nil {
				return err
			}
		}
		return put(name, data)
	}
	for _, file := range borrowed {
		data, err := fs.ReadFile(plaza, file.name)
		if err != nil {
			return err
		}
		pattern := regexp.MustCompile(file.pattern)
		if !pattern.Match(data) {
			return fmt.Errorf("%s of Plaza has been changed, and lacks %s", file.name, file.pattern)
		}
		if err := put(file.name, pattern.ReplaceAllLiteral(demoSetting.ReplaceAll(data, nil), []byte(file.replacement))); err != nil {
			return err
		}
	}
	return errors.Join(
		eachFile(templates, "templates/server", render),
		eachFile(templates, "templates/"+p.Client.Engine, render),
		eachFile(plaza, p.Client.kit, func(name string, data []byte) error { return put(path.Join(p.Client.kitCopy, name), data) }),
	)
}

func (p project) render(name, text string) ([]byte, error) {
	var rendered strings.Builder
	parsed, err := template.New(name).Parse(text)
	if err == nil {
		err = parsed.Execute(&rendered, p)
	}
	if err == nil && path.Ext(name) == ".go" {
		return format.Source([]byte(rendered.String()))
	}
	return []byte(rendered.String()), err
}

// eachFile gives names below root. It leaves out the Unity kit's own tests.
func eachFile(files fs.FS, root string, take func(name string, data []byte) error) error {
	return fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.Name() == "Tests~":
			return fs.SkipDir
		case err != nil || entry.IsDir():
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return take(strings.TrimPrefix(name, root+"/"), data)
	})
}
