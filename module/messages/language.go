package main

import (
	"embed"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
	"time"
)

// codecName names the file that a folder's others share.
const codecName = "PlazaCodec"

const commentWidth = 100

//go:embed templates codecs
var assets embed.FS

type language struct {
	// flag is also the extension of its files.
	name, flag string
	// header makes a file's first line from its text.
	header string
	// fileName gives the file of a catalogue. sharedFiles are copied from codecs.
	fileName    func(name string) string
	sharedFiles []string
	// funcs are for its template, beside those that all have.
	funcs func(c *catalogue) template.FuncMap
}

var languages = []language{typescript, csharp, gdscript}

// render returns the text of each file, by its path.
func (l language) render(folder, namespace string, catalogues []*catalogue) (map[string]string, error) {
	header := fmt.Sprintf(l.header, mark+". DO NOT EDIT.") + "\n"
	files := map[string]string{}
	for _, name := range l.sharedFiles {
		code, err := assets.ReadFile("codecs/" + name)
		if err != nil {
			return nil, err
		}
		files[filepath.Join(folder, name)] = header + strings.Replace(string(code), "namespace GameMessages", "namespace "+namespace, 1)
	}
	shared := template.FuncMap{
		"literal": literal, "snake": snake, "camel": camel, "namespace": func() string { return namespace },
	}
	for _, c := range catalogues {
		t, err := template.New(l.flag+".tmpl").Funcs(shared).Funcs(l.funcs(c)).ParseFS(assets, "templates/"+l.flag+".tmpl")
		if err != nil {
			return nil, err
		}
		var text strings.Builder
		if err := t.Execute(&text, c); err != nil {
			return nil, err
		}
		files[filepath.Join(folder, l.fileName(c.Name)+"."+l.flag)] = header + text.String()
	}
	return files, nil
}

// literal writes a constant as all three languages read it. A duration is in milliseconds, as the kits' clocks are.
func literal(value any) string {
	if duration, ok := value.(time.Duration); ok {
		value = float64(duration) / float64(time.Millisecond)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // A constant always encodes.
	written := strings.TrimSpace(text.String())
	if _, isReal := value.(float64); isReal && !strings.ContainsAny(written, ".e") {
		written += ".0"
	}
	return written
}

var docLink = regexp.MustCompile(`(^|\s)\[((?:\w+\.)?\p{Lu}[\w.]*)\]`)

// commentLines wraps a Go comment anew, with its links as plain names. escape makes a word safe in the language's comments.
func commentLines(doc string, escape *strings.Replacer) (lines []string) {
	for word := range strings.FieldsSeq(docLink.ReplaceAllString(doc, "$1$2")) {
		if word = escape.Replace(word); len(lines) == 0 || len(lines[len(lines)-1])+len(word) >= commentWidth {
			lines = append(lines, word)
		} else {
			lines[len(lines)-1] += " " + word
		}
	}
	return lines
}

// prefixed returns lines with a prefix before each, and a line break after each.
func prefixed(prefix string, lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(prefix + line + "\n")
	}
	return text.String()
}
