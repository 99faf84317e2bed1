package main

import (
	"fmt"
	"strings"
	"text/template"
)

var gdscript = language{
	name: "GDScript", flag: "gd", header: "# %s", sharedFiles: []string{"plaza_codec.gd"},
	fileName: func(name string) string { return snake(name) + "_messages" },
	funcs: func(*catalogue) template.FuncMap {
		return template.FuncMap{
			"doc": gdscriptDoc, "type": gdscriptType, "codec": gdscriptCodec, "zero": gdscriptZero, "upper": gdscriptConstant,
			"member": func(name string) string { return gdscriptName(snake(name)) },
			"signal": func(name, ending string) string { return gdscriptName(snake(name) + "_" + ending) },
		}
	},
}

// The keywords, the built-in types in lower case, what a RefCounted has, and the engine's classes in capitals.
var gdscriptName = avoiding(`
	and as assert await break breakpoint class class_name const continue elif else enum extends false for func if in is match
	namespace not null or pass preload return self signal static super trait true var void when while yield bool float int
	script script_changed property_list_changed free get set call connect disconnect notification reference to_string tr
	INF NAN PI TAU AABB IP JSON JSONRPC OS RID UPNP`)

func gdscriptConstant(name string) string { return gdscriptName(strings.ToUpper(snake(name))) }

func gdscriptDoc(indent, doc string) string {
	return prefixed(indent+"## ", commentLines(doc, strings.NewReplacer("[", "[lb]", "]", "[rb]")))
}

// gdscriptType ends each name in Msg or Enum, since one may not hide a class of the engine's or the studio's, such as
// Timer or Player.
func gdscriptType(s *shape) string {
	// GDScript cannot name the items of an item. They are typed all the same.
	outer := func(s *shape) string {
		name, _, _ := strings.Cut(gdscriptType(s), "[")
		return name
	}
	switch s.Kind {
	case kindWhole:
		if s.Enum != nil {
			return s.Enum.Name + "Enum"
		}
		return "int"
	case kindPointer:
		if s.Item.Kind == kindRecord {
			return gdscriptType(s.Item)
		}
		return "Variant"
	case kindSlice, kindArray:
		return "Array[" + outer(s.Item) + "]"
	case kindMap:
		return "Dictionary[" + outer(s.Key) + ", " + outer(s.Item) + "]"
	case kindRecord:
		return s.Record.Name + "Msg"
	}
	return map[kind]string{
		kindFlag: "bool", kindText: "String", kindReal: "float", kindDuration: "float", kindBytes: "PackedByteArray", kindAnything: "Variant",
	}[s.Kind]
}

func gdscriptCodec(s *shape) string {
	name, arguments := pascal(string(s.Kind)), ""
	switch s.Kind {
	case kindWhole:
		if s.Quoted {
			name, arguments = "Quoted", fmt.Sprint(s.Unsigned)
		}
	case kindPointer:
		arguments = gdscriptCodec(s.Item)
	case kindSlice:
		name, arguments = "List", gdscriptCodec(s.Item)
	case kindArray:
		name, arguments = "List", fmt.Sprint(gdscriptCodec(s.Item), ", ", s.Length)
	case kindMap:
		arguments = gdscriptCodec(s.Key) + ", " + gdscriptCodec(s.Item)
	case kindRecord:
		arguments = gdscriptType(s)
	}
	return "_Codec." + name + ".new(" + arguments + ")"
}

func gdscriptZero(s *shape) string {
	switch {
	case s.Kind == kindWhole && s.Enum != nil:
		return "0 as " + gdscriptType(s)
	case s.Kind == kindArray:
		return gdscriptCodec(s) + ".zero()"
	case s.Kind == kindRecord:
		return gdscriptType(s) + ".new()"
	}
	return map[kind]string{
		kindFlag: "false", kindText: `""`, kindWhole: "0", kindReal: "0.0", kindDuration: "0.0", kindSlice: "[]", kindMap: "{}",
		kindPointer: "null", kindAnything: "null", kindBytes: "PackedByteArray()",
	}[s.Kind]
}
