package layout

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/jsonc"

	"github.com/nakama-plaza/plaza/internal/layout/files"
	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
)

// maxProblems bounds how many mistakes one error lists.
const maxProblems = 20

// document is a JSON file that remembers where each value is, so that a mistake can be pointed at.
type document struct {
	name string
	// source is as the designer sees it, and text is plain JSON with the same offsets.
	source, text []byte
	// bare means that the text stands for a map or a mesh that was named in place of a layout, so it has no lines.
	bare     bool
	problems []error
}

// node is one JSON value. A nil node is one that is absent.
type node struct {
	parent *node
	// key is its name in an object, and index its place in a list.
	key   string
	index int
	// start and end are offsets in the text. The start of an object's member is that of its key.
	start, valueStart, end int
	// value is a string, a json.Number, a bool, or nil; or the json.Delim that opens an object or a list.
	value    any
	children []*node
	// thing is set in an object that is not in the text, but stands for one in a map.
	thing *tilemap.Thing
}

// path says where a node is: in the file, as in spaces[0].name, or in a map.
func (n *node) path() string {
	switch {
	case n.thing != nil:
		return n.thing.Place
	case n.parent == nil:
		return ""
	case n.parent.isList():
		return fmt.Sprintf("%s[%d]", n.parent.path(), n.index)
	case n.parent.thing != nil && n.key == "at":
		return n.parent.path()
	case n.parent.thing != nil:
		return n.parent.path() + ": " + n.key
	}
	return strings.TrimPrefix(n.parent.path()+"."+n.key, ".")
}

func (n *node) inMap() bool { return n != nil && (n.thing != nil || n.parent.inMap()) }

func (d *document) full() bool { return len(d.problems) == maxProblems }

// report notes a mistake that says where it is.
func (d *document) report(err error) {
	if !d.full() {
		d.problems = append(d.problems, err)
	}
}

func (d *document) fail(offset int, format string, args ...any) {
	before := d.source[:min(max(offset, 0), len(d.source))]
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	d.report(fmt.Errorf("%s:%d:%d: %s", d.name, files.Line(before, offset), column, fmt.Sprintf(format, args...)))
}

func (d *document) failAt(n *node, format string, args ...any) {
	if d.full() {
		return
	}
	switch cause, path := fmt.Sprintf(format, args...), n.path(); {
	case n.inMap():
		d.report(fmt.Errorf("%s: %s", path, cause))
	case d.bare && n.key == "name":
		d.report(fmt.Errorf("%s: the file's name is that of its space, which %s", d.name, cause))
	case d.bare:
		d.report(fmt.Errorf("%s: %s", d.name, cause))
	case path == "":
		d.fail(n.start, "%s", cause)
	default:
		d.fail(n.start, "%s: %s", path, cause)
	}
}

// read returns the root value, or nil if the text is not JSON.
func (d *document) read(data []byte) *node {
	d.source = files.Text(data)
	if offset := files.NotUTF8(d.source); offset >= 0 {
		d.fail(offset, "this is not UTF-8; save the file as UTF-8")
		return nil
	}
	d.text = blankExtras(d.source)
	if len(bytes.TrimSpace(d.text)) == 0 {
		d.fail(0, "the file is empty")
		return nil
	}
	if json.Valid(d.text) {
		root := &node{}
		(&scanner{document: d, rest: string(d.text)}).value(root)
		return root
	}
	syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(d.text, new(json.RawMessage)))
	offset := int(syntax.Offset) - 1
	if r, _ := utf8.DecodeRune(d.text[offset:]); r >= utf8.RuneSelf {
		d.fail(offset, "not valid JSON: %q (%U) does not belong here", r, r)
	} else {
		d.fail(offset, "not valid JSON: %v", syntax)
	}
	return nil
}

// scanner makes nodes of text that is known to be valid. A json.Decoder's tokens would take most of the time of loading.
type scanner struct {
	*document
	rest string
}

// next skips to the next token, and returns its offset.
func (s *scanner) next() int {
	for s.rest[0] <= ' ' || s.rest[0] == ',' || s.rest[0] == ':' {
		s.rest = s.rest[1:]
	}
	return len(s.text) - len(s.rest)
}

func (s *scanner) take(length int) (token string) {
	token, s.rest = s.rest[:length], s.rest[length:]
	return token
}

func (s *scanner) value(n *node) {
	if n.valueStart = s.next(); n.start == 0 {
		n.start = n.valueStart
	}
	switch s.rest[0] {
	case '{', '[':
		n.value = json.Delim(s.take(1)[0])
		s.children(n)
	case '"':
		n.value = s.quoted()
	case 't':
		n.value = s.take(len("true")) != ""
	case 'f':
		n.value = s.take(len("false")) == ""
	case 'n':
		s.take(len("null"))
	default:
		n.value = json.Number(s.take(len(s.rest) - len(strings.TrimLeft(s.rest, "+-.0123456789Ee"))))
	}
	n.end = len(s.text) - len(s.rest)
}

func (s *scanner) children(n *node) {
	seen := map[string]bool{}
	for start := s.next(); s.rest[0] != '}' && s.rest[0] != ']'; start = s.next() {
		child := &node{parent: n, index: len(n.children), start: start}
		if n.children = append(n.children, child); n.isList() {
			s.value(child)
			continue
		}
		child.key = s.quoted()
		if s.value(child); seen[child.key] {
			s.failAt(child, "this key appears twice")
		}
		seen[child.key] = true
	}
	s.take(1)
}

func (s *scanner) quoted() string {
	end, escaped := 1, false
	for ; s.rest[end] != '"'; end++ {
		if s.rest[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	token := s.take(end + 1)
	if !escaped {
		// The copy lets the text go once the layout is read.
		return strings.Clone(token[1:end])
	}
	var text string
	_ = json.Unmarshal([]byte(token), &text) // It is valid.
	return text
}

func (n *node) isList() bool   { return n.value == json.Delim('[') }
func (n *node) isObject() bool { return n.value == json.Delim('{') }

// get returns an object's member. One that is null counts as absent.
func (n *node) get(key string) *node {
	if n != nil {
		for _, member := range n.children {
			if member.key == key && member.value != nil {
				return member
			}
		}
	}
	return nil
}

var jsonString = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)

// blankExtras turns comments, trailing commas and no-break spaces outside strings into spaces. All else keeps its offset.
func blankExtras(source []byte) []byte {
	const noBreak = "\u00a0"
	if !bytes.Contains(source, []byte(noBreak)) {
		return jsonc.ToJSON(source)
	}
	text := jsonc.ToJSON(bytes.ReplaceAll(source, []byte(noBreak), []byte("  ")))
	for _, at := range jsonString.FindAllIndex(text, -1) {
		copy(text[at[0]:at[1]], source[at[0]:])
	}
	return text
}
