package layout

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/jsonc"

	"github.com/nakama-plaza/plaza/internal/layout/files"
)

// maxProblems bounds how many mistakes one error lists.
const maxProblems = 20

// document is a JSON file that remembers where each value is, so that a mistake can be pointed at.
type document struct {
	name string
	// source is as the designer sees it, and text is plain JSON with the same offsets.
	source, text []byte
	problems     []error
}

// node is one JSON value. A nil node is one that is absent.
type node struct {
	path string
	// start and end are offsets in the text. The start of an object's member is that of its key.
	start, valueStart, end int
	// value is a string, a json.Number, a bool, or nil; or the json.Delim that opens an object or a list.
	value    any
	key      string
	children []*node
}

func (d *document) fail(offset int, format string, args ...any) {
	if len(d.problems) == maxProblems {
		return
	}
	before := d.source[:min(max(offset, 0), len(d.source))]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	d.problems = append(d.problems, fmt.Errorf("%s:%d:%d: %s", d.name, line, column, fmt.Sprintf(format, args...)))
}

// report notes a mistake that says where it is.
func (d *document) report(err error) {
	if len(d.problems) < maxProblems {
		d.problems = append(d.problems, err)
	}
}

func (d *document) failAt(n *node, format string, args ...any) {
	if n.path != "" {
		format, args = "%s: "+format, append([]any{n.path}, args...)
	}
	d.fail(n.start, format, args...)
}

// readDocument returns the root value, or nil if the text is not JSON.
func readDocument(name string, data []byte) (*document, *node) {
	d := &document{name: name, source: files.Text(data)}
	for offset := 0; offset < len(d.source); {
		r, size := utf8.DecodeRune(d.source[offset:])
		if r == utf8.RuneError && size == 1 {
			d.fail(offset, "this is not UTF-8; save the file as UTF-8")
			return d, nil
		}
		offset += size
	}
	d.text = blankExtras(d.source)
	if len(bytes.TrimSpace(d.text)) == 0 {
		d.fail(0, "the file is empty")
		return d, nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(d.text, new(json.RawMessage))); ok {
		offset := int(syntax.Offset) - 1
		if r, _ := utf8.DecodeRune(d.text[offset:]); r >= utf8.RuneSelf {
			d.fail(offset, "not valid JSON: %q (%U) does not belong here", r, r)
		} else {
			d.fail(offset, "not valid JSON: %v", syntax)
		}
		return d, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(d.text))
	decoder.UseNumber()
	return d, d.readNode(decoder, "")
}

// readNode reads text that is known to be valid, so the decoder gives no errors.
func (d *document) readNode(decoder *json.Decoder, path string) *node {
	n := &node{path: path, start: d.nextToken(decoder)}
	n.valueStart = n.start
	n.value, _ = decoder.Token()
	if _, nested := n.value.(json.Delim); nested {
		seen := map[string]bool{}
		for decoder.More() {
			if n.isList() {
				n.children = append(n.children, d.readNode(decoder, fmt.Sprintf("%s[%d]", path, len(n.children))))
				continue
			}
			start := d.nextToken(decoder)
			token, _ := decoder.Token()
			key := token.(string)
			member := d.readNode(decoder, strings.TrimPrefix(path+"."+key, "."))
			if member.key, member.start = key, start; seen[key] {
				d.failAt(member, "this key appears twice")
			}
			seen[key], n.children = true, append(n.children, member)
		}
		_, _ = decoder.Token()
	}
	n.end = int(decoder.InputOffset())
	return n
}

func (d *document) nextToken(decoder *json.Decoder) int {
	return len(d.text) - len(bytes.TrimLeft(d.text[decoder.InputOffset():], " \t\r\n,:"))
}

func (n *node) isList() bool   { return n.value == json.Delim('[') }
func (n *node) isObject() bool { return n.value == json.Delim('{') }

// get returns an object's member. One that is null counts as absent.
func (n *node) get(key string) *node {
	if n == nil {
		return nil
	}
	at := slices.IndexFunc(n.children, func(member *node) bool { return member.key == key && member.value != nil })
	if at < 0 {
		return nil
	}
	return n.children[at]
}

var jsonString = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)

// blankExtras turns comments, trailing commas and no-break spaces outside strings into spaces. All else keeps its offset.
func blankExtras(source []byte) []byte {
	text := jsonc.ToJSON(bytes.ReplaceAll(source, []byte("\u00a0"), []byte("  ")))
	for _, at := range jsonString.FindAllIndex(text, -1) {
		copy(text[at[0]:at[1]], source[at[0]:])
	}
	return text
}
