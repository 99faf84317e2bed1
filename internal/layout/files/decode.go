package files

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/jsonc"
)

// Limits of an editor's file. Elements are JSON objects, and XML elements other than tiles.
const (
	MaxDepth    = 100
	MaxElements = 2_000_000
)

var (
	errTooDeep = fmt.Errorf("this is nested more than %d deep", MaxDepth)
	errTooMany = fmt.Errorf("the file has more than %d elements", MaxElements)
)

// NotUTF8 returns the offset of the first byte that is not UTF-8, or -1.
func NotUTF8(text []byte) int {
	for offset := 0; offset < len(text); {
		r, size := utf8.DecodeRune(text[offset:])
		if r == utf8.RuneError && size == 1 {
			return offset
		}
		offset += size
	}
	return -1
}

func checkText(name string, text []byte) error {
	if offset := NotUTF8(text); offset >= 0 {
		return fmt.Errorf("%s:%d: this is not UTF-8; save the file as UTF-8", name, Line(text, offset))
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return fmt.Errorf("%s: the file is empty", name)
	}
	return nil
}

// DecodeJSON decodes the text of a file. An error starts with the name and the line.
func DecodeJSON(name string, text []byte, into any) error {
	if err := checkText(name, text); err != nil {
		return err
	}
	text = jsonc.ToJSON(text)
	offset, err := measureJSON(text)
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset, err = int(syntax.Offset)-1, fmt.Errorf("not valid JSON: %w", err)
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := strings.ToLower(mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:])
		offset, err = int(mismatch.Offset)-1, fmt.Errorf("%s must be %s, and is of the type %.40s", cmp.Or(key, "the file"), inWords(mismatch.Type), mismatch.Value)
	}
	if err != nil {
		return fmt.Errorf("%s:%d: %w", name, Line(text, offset), err)
	}
	return nil
}

// measureJSON finds where a text passes a limit, before any of it takes up memory.
func measureJSON(text []byte) (offset int, err error) {
	depth, elements, quoted := 0, 0, false
	for ; offset < len(text); offset++ {
		switch c := text[offset]; {
		case c == '\\':
			offset++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '}' || c == ']':
			depth--
		case c == '{' || c == '[':
			if c == '{' {
				elements++
			}
			if depth++; depth > MaxDepth {
				return offset, errTooDeep
			} else if elements > MaxElements {
				return offset, errTooMany
			}
		}
	}
	return 0, nil
}

func inWords(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice, reflect.Array:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float64:
		return "a number"
	}
	return "a whole number in range"
}

// DecodeXML decodes the text of a file. An error starts with the name and the line.
func DecodeXML(name string, text []byte, into any) error {
	if err := checkText(name, text); err != nil {
		return err
	}
	tokens := &measuredXML{Decoder: xml.NewDecoder(bytes.NewReader(text))}
	// The text is UTF-8 by now, whatever its declaration says.
	tokens.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	err := xml.NewTokenDecoder(tokens).Decode(into)
	for err == nil {
		_, err = tokens.Token()
	}
	if errors.Is(err, io.EOF) && tokens.elements > 0 {
		return nil
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = errors.New("not valid XML: " + syntax.Msg)
	} else if number, ok := errors.AsType[*strconv.NumError](err); ok {
		err = fmt.Errorf("%.40q is not a value that belongs here", number.Num)
	}
	line, _ := tokens.InputPos()
	return fmt.Errorf("%s:%d: %w", name, line, err)
}

// measuredXML stops where a text passes a limit.
type measuredXML struct {
	*xml.Decoder
	depth, elements int
}

func (m *measuredXML) Token() (xml.Token, error) {
	token, err := m.Decoder.Token()
	switch element := token.(type) {
	case xml.EndElement:
		m.depth--
	case xml.StartElement:
		if m.depth == 0 && m.elements > 0 {
			return nil, errors.New("a second document starts here")
		}
		if element.Name.Local != "tile" || m.depth == 0 {
			m.elements++
		}
		if m.depth++; m.depth > MaxDepth {
			return nil, errTooDeep
		} else if m.elements > MaxElements {
			return nil, errTooMany
		}
	}
	return token, err
}
