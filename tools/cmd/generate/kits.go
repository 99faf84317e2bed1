package main

import (
	"embed"
	"path"
	"regexp"
	"strings"
	"text/template"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// kitPaths are the kits' generated files. Each has a template of its name.
var kitPaths = []string{
	"clients/godot/addons/plaza/internal/schema.gd",
	"clients/typescript/src/wire/messages.ts",
	"clients/unity/Runtime/Core/Wire/Codes.cs",
	"clients/unity/Runtime/Core/Wire/Messages.cs",
}

//go:embed templates
var templateFiles embed.FS

var wordStart = regexp.MustCompile(`\B[A-Z]`)

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"upper": func(name string) string { return strings.ToUpper(wordStart.ReplaceAllString(name, "_$0")) },
}).ParseFS(templateFiles, "templates/*"))

// protocol is what the templates are given.
type protocol struct {
	constants
	// Messages has each message after those that it contains.
	Messages []*message
}

// kitFiles returns the text of the kits' generated files, by path.
func kitFiles(apiDir string, protos []protoreflect.FileDescriptor) (map[string]string, error) {
	constants, err := readConstants(apiDir)
	if err != nil {
		return nil, err
	}
	messages, err := readMessages(protos, constants.Ops)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, name := range kitPaths {
		var text strings.Builder
		if err := templates.ExecuteTemplate(&text, path.Base(name)+".tmpl", protocol{constants, messages}); err != nil {
			return nil, err
		}
		files[name] = text.String()
	}
	return files, nil
}
