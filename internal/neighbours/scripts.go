package neighbours

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	js "github.com/dop251/goja/ast"
	jsparser "github.com/dop251/goja/parser"
	"github.com/heroiclabs/nakama-common/runtime"
	lua "github.com/yuin/gopher-lua/ast"
	luaparser "github.com/yuin/gopher-lua/parse"
)

// script is a Lua or JavaScript module. Nakama runs those after all Go modules, so their text is all there is to go by.
type script struct {
	name string
	// calls has each registration, as its function's name in one spelling, such as "reqafter", with its arguments that
	// are quoted names. An argument that is worked out cannot be seen.
	calls map[string][]string
}

const maxScriptBytes = 64 << 20

func readScripts(nk runtime.NakamaModule) (scripts []script, _ error) {
	root, err := nk.ReadFile(".")
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var unread error
	err = filepath.WalkDir(root.Name(), func(path string, entry fs.DirEntry, err error) error {
		parse := map[string]func(string, io.Reader) (script, error){".lua": parseLua, ".js": parseJS}[strings.ToLower(filepath.Ext(path))]
		if err != nil || parse == nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		s, err := parse(entry.Name(), io.LimitReader(file, maxScriptBytes))
		scripts, unread = append(scripts, s), cmp.Or(unread, err)
		return nil
	})
	return scripts, errors.Join(err, unread)
}

// parseJS uses Nakama's own parser, so a file that it refuses is not one that Nakama runs.
func parseJS(name string, text io.Reader) (script, error) {
	s := script{name: name, calls: map[string][]string{}}
	program, err := jsparser.ParseFile(nil, name, text, 0, jsparser.WithDisableSourceMaps)
	if err != nil {
		return s, nil
	}
	word := func(expression js.Expression) string {
		switch e := expression.(type) {
		case *js.Identifier:
			return e.Name.String()
		case *js.DotExpression:
			return e.Identifier.Name.String()
		case *js.BracketExpression:
			return jsString(e.Member)
		}
		return ""
	}
	eachNode(reflect.ValueOf(program.Body), func(call *js.CallExpression) { note(s, word(call.Callee), call.ArgumentList, jsString) })
	return s, nil
}

func jsString(expression js.Expression) string {
	switch e := expression.(type) {
	case *js.StringLiteral:
		return e.Value.String()
	case *js.TemplateLiteral:
		return e.Elements[0].Parsed.String()
	}
	return ""
}

func parseLua(name string, text io.Reader) (script, error) {
	s := script{name: name, calls: map[string][]string{}}
	chunk, err := luaparser.Parse(text, name)
	eachNode(reflect.ValueOf(chunk), func(call *lua.FuncCallExpr) {
		switch function := call.Func.(type) {
		case *lua.IdentExpr:
			note(s, function.Value, call.Args, luaString)
		case *lua.AttrGetExpr:
			note(s, luaString(function.Key), call.Args, luaString)
		}
	})
	return s, err
}

func luaString(expression lua.Expr) string {
	if e, ok := expression.(*lua.StringExpr); ok {
		return e.Value
	}
	return ""
}

// eachNode visits the nodes of one type in a syntax tree. Neither parser has a walker.
func eachNode[Node any](tree reflect.Value, visit func(Node)) {
	switch tree.Kind() {
	case reflect.Pointer, reflect.Interface:
		if node, ok := reflect.TypeAssert[Node](tree); ok && tree.Kind() == reflect.Pointer {
			visit(node)
		}
		eachNode(tree.Elem(), visit)
	case reflect.Slice:
		for i := range tree.Len() {
			eachNode(tree.Index(i), visit)
		}
	case reflect.Struct:
		for field, value := range tree.Fields() {
			// A function's variables are listed a second time there, which would double the work at each depth.
			if field.IsExported() && field.Name != "DeclarationList" {
				eachNode(value, visit)
			}
		}
	}
}

// note keeps a call if it is a registration.
func note[Expression any](s script, function string, arguments []Expression, text func(Expression) string) {
	if call, is := strings.CutPrefix(strings.ToLower(strings.ReplaceAll(function, "_", "")), "register"); is {
		s.calls[call] = append(s.calls[call], "")
		for _, argument := range arguments {
			s.calls[call] = append(s.calls[call], strings.ToLower(text(argument)))
		}
	}
}

func (s script) registers(call, argument string) bool {
	return slices.Contains(s.calls[call], strings.ToLower(argument))
}

func (s script) takes(slot Slot) bool {
	if when, realtime := strings.CutSuffix(string(slot.When), "Rt"); realtime {
		return s.registers("rt"+when, slot.Name)
	}
	// Lua names the call in an argument, and JavaScript in the function.
	return s.registers("req"+string(slot.When), slot.Name) || s.registers(strings.ToLower(string(slot.When)+slot.Name), "")
}
