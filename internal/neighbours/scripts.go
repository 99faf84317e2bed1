package neighbours

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/heroiclabs/nakama-common/runtime"
)

// script is a Lua or JavaScript module. Nakama runs those after all Go modules, so their text is all there is to go by.
type script struct {
	name string
	// calls has each registration, as its function's name in one spelling, such as "reqafter", with its arguments that
	// are quoted names. An argument that is worked out cannot be seen.
	calls map[string][]string
}

const maxScriptBytes = 64 << 20

var (
	luaToken = regexp.MustCompile(`--\[\[(?s:.*?)\]\]|--.*|\[\[(?s:.*?)\]\]|` + sharedTokens)
	jsToken  = regexp.MustCompile("/\\*(?s:.*?)\\*/|//.*|`[^`]*`|" + sharedTokens)
)

const sharedTokens = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\bregister\w+\s*\(|[(){}]`

func readScripts(nk runtime.NakamaModule) (scripts []script, _ error) {
	root, err := nk.ReadFile(".")
	if err != nil {
		return nil, err
	}
	defer root.Close()
	err = filepath.WalkDir(root.Name(), func(path string, entry fs.DirEntry, err error) error {
		tokens := map[string]*regexp.Regexp{".lua": luaToken, ".js": jsToken}[strings.ToLower(filepath.Ext(path))]
		if err != nil || tokens == nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		text, err := io.ReadAll(io.LimitReader(file, maxScriptBytes))
		scripts = append(scripts, parse(entry.Name(), string(text), tokens))
		return err
	})
	return scripts, err
}

func parse(name, text string, tokens *regexp.Regexp) script {
	s := script{name: name, calls: map[string][]string{}}
	// open has the registration of each bracket that is open, or "" for any other.
	var open []string
	for _, token := range tokens.FindAllString(text, -1) {
		switch top := len(open) - 1; token[0] {
		case 'r':
			call := strings.ToLower(strings.ReplaceAll(strings.TrimRight(token[len("register"):], "( \t\r\n"), "_", ""))
			open, s.calls[call] = append(open, call), append(s.calls[call], "")
		case '(', '{':
			open = append(open, "")
		case ')', '}':
			open = open[:max(top, 0)]
		case '"', '\'', '`':
			if top >= 0 && open[top] != "" {
				s.calls[open[top]] = append(s.calls[open[top]], strings.ToLower(token[1:len(token)-1]))
			}
		}
	}
	return s
}

func (s script) registers(call, argument string) bool {
	return slices.Contains(s.calls[call], strings.ToLower(argument))
}

func (s script) takes(slot Slot) bool {
	if slot.When == BeforeRt {
		return s.registers("rtbefore", slot.Name)
	}
	// Lua names the call in an argument, and JavaScript in the function.
	return s.registers("req"+string(slot.When), slot.Name) || s.registers(strings.ToLower(string(slot.When)+slot.Name), "")
}
