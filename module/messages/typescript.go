package main

import (
	"fmt"
	"strings"
	"text/template"
)

var typescript = language{
	name: "TypeScript", flag: "ts", header: "// %s", sharedFiles: []string{"plaza-codec.ts"},
	fileName: func(name string) string { return strings.ReplaceAll(snake(name), "_", "-") },
	funcs: func(c *catalogue) template.FuncMap {
		t := typescriptFile{c}
		return template.FuncMap{
			"doc": typescriptDoc, "name": typescriptName, "type": t.typeOf, "codec": t.codecOf, "present": present,
			"property": func(name string) string { return typescriptProperty(camel(name)) },
			"constant": func(value any) string { return strings.TrimSuffix(literal(value), ".0") },
		}
	},
}

var (
	typescriptName = avoiding("Infinity NaN")
	// A keyword can name a property. What every object inherits cannot name one that may be absent.
	typescriptProperty = avoiding("constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf")
)

func typescriptDoc(indent, doc string) string {
	switch lines := commentLines(doc, strings.NewReplacer("*/", `*\/`)); len(lines) {
	case 0:
		return ""
	case 1:
		return indent + "/** " + lines[0] + " */\n"
	default:
		return indent + "/**\n" + prefixed(indent+" * ", lines) + indent + " */\n"
	}
}

// present returns the shape of what a pointer points to, and any other as it is.
func present(s *shape) *shape {
	if s.Kind == kindPointer {
		return s.Item
	}
	return s
}

type typescriptFile struct{ *catalogue }

func (t typescriptFile) global(name string) string {
	if t.Declares(name) {
		return "globalThis." + name
	}
	return name
}

func (t typescriptFile) typeOf(s *shape) string {
	switch {
	case s.Enum != nil:
		return typescriptName(s.Enum.Name)
	case s.Quoted:
		return "bigint"
	}
	switch s.Kind {
	case kindBytes:
		return t.global("Uint8Array")
	case kindPointer:
		return t.typeOf(s.Item) + " | undefined"
	case kindSlice, kindArray:
		if s.Item.Kind == kindPointer {
			return "(" + t.typeOf(s.Item) + ")[]"
		}
		return t.typeOf(s.Item) + "[]"
	case kindMap:
		return fmt.Sprintf("%s<%s, %s>", t.global("Map"), t.typeOf(s.Key), t.typeOf(s.Item))
	case kindRecord:
		return typescriptName(s.Record.Name)
	}
	return map[kind]string{
		kindNothing: "void", kindFlag: "boolean", kindText: "string", kindAnything: "unknown",
		kindWhole: "number", kindReal: "number", kindDuration: "number",
	}[s.Kind]
}

func (t typescriptFile) codecOf(s *shape) string {
	switch {
	case s.Enum != nil:
		return fmt.Sprintf("codec.%s as codec.Codec<%s>", s.Kind, t.typeOf(s))
	case s.Quoted:
		return "codec.quoted"
	}
	switch s.Kind {
	case kindPointer:
		return "codec.pointer(" + t.codecOf(s.Item) + ")"
	case kindSlice, kindArray:
		return "codec.list(" + t.codecOf(s.Item) + ")"
	case kindMap:
		return "codec.map(" + t.codecOf(s.Key) + ", " + t.codecOf(s.Item) + ")"
	case kindRecord:
		return camel(s.Record.Name) + "Codec"
	}
	return "codec." + string(s.Kind)
}
