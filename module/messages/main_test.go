package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// studio moves into a module outside the checkout, with some files. A Go file gets its package clause and imports.
func studio(t *testing.T, files map[string]string) {
	t.Helper()
	root, _ := filepath.Abs("../..")
	mod, _ := readFile(filepath.Join(root, "go.mod"))
	files["go.sum"], _ = readFile(filepath.Join(root, "go.sum"))
	files["go.mod"] = strings.Replace(mod, "github.com/nakama-plaza/plaza", "example.com/my-game", 1) +
		"require github.com/nakama-plaza/plaza v0.0.0\nreplace github.com/nakama-plaza/plaza => " + literal(root) + "\n"
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", "off")
	for path, text := range files {
		if strings.HasSuffix(path, ".go") {
			name := strings.Replace(filepath.Base(filepath.Dir(path)), ".", "main", 1)
			text = "package " + name + `; import "` + minigamePath + `"; ` + text
		}
		write(t, path, text)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := writeFiles(map[string]string{path: text}); err != nil {
		t.Fatal(err)
	}
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q:\n%v", part, err)
		}
	}
}

func TestAStudiosModuleIsWrittenAndChecked(t *testing.T) {
	studio(t, map[string]string{
		"main.go": `import "example.com/my-game/race/messages"
			type Lap struct{ Best messages.Lap }
			const lapEvent minigame.Event[Lap] = 1`,
		"race/messages/m.go": "\n// Lap is one time round.\ntype Lap struct{ Seat int }\nconst LapView minigame.View[Lap] = 2",
		"plain/plain.go":     "var Seat minigame.Player",
	})
	o := options{folders: map[string]string{"ts": "web", "cs": "unity/Assets", "gd": "godot"}, namespace: "Studio.Net"}
	if err := run(o); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"web/my-game.ts": "/** Lap is one time round. */\nexport interface MessagesLap {", "web/race.ts": "export const LapView = new codec.ViewType(2, lapCodec);",
		"unity/Assets/MyGameMessages.cs": "EventType<Lap> LapEvent = new(1, ", "unity/Assets/PlazaCodec.cs": "namespace Studio.Net",
		"unity/Assets/PlazaMessageTypes.cs": "namespace Studio.Net",
		"godot/race_messages.gd":            "signal lap_view_changed(value: LapMsg)", "godot/plaza_codec.gd": "class Record",
	} {
		if text, err := readFile(path); !strings.Contains(text, want) {
			t.Errorf("%s lacks %q: %v\n%s", path, want, err, text)
		}
	}
	if written, _ := os.ReadDir("web"); len(written) != 3 {
		t.Errorf("web has %v", written)
	}

	race, _ := readFile("web/race.ts")
	_ = os.WriteFile("web/race.ts", []byte("\ufeff"+strings.ReplaceAll(race, "\n", "\r\n")), 0o644)
	write(t, "web/my-game.ts", "// "+mark)
	_ = os.Remove("godot/race_messages.gd")
	o.check = true
	const advice = " is out of date: run this command without -check"
	if err := run(o); err == nil || err.Error() != "godot/race_messages.gd"+advice+"\nweb/my-game.ts"+advice {
		t.Errorf("the check gives %v", err)
	}

	write(t, "web/my-game.ts", "// My own")
	o.check = false
	expectError(t, run(o), "web/my-game.ts was not written by this command")
	if _, err := os.Stat("godot/race_messages.gd"); err == nil {
		t.Error("a check or a refused run wrote a file")
	}
}

func TestWhatCannotBeCarriedIsNamed(t *testing.T) {
	studio(t, map[string]string{"main.go": `import ("fmt"; "math/big")
		type Bad struct {
			Done    chan int
			Inner   []struct{ Call func() }
			Shape   fmt.Stringer
			ByPlace map[[2]int]string
			Gold    big.Int
			Tree    tree
			Point   struct{ x, y int }
			Half    half
			Ratio   float64 ` + "`json:\",string\"`" + `
			Wave    complex128
			ID, Id  int
			*hidden
		}
		type (tree []tree; half int; hidden struct{ A int })
		func (*half) MarshalText() ([]byte, error) { return nil, nil }
		const BadView minigame.View[Bad] = 1
		const FirstInput, SecondInput minigame.Input[int] = 1, 1
		const bad minigame.Event[int] = 1
		const Huge = 1 << 62
		var LateEvent = minigame.Event[int](2)`,
		"a/shop/m.go": "const AInput minigame.Input[int] = 1", "b/shop/m.go": "const BInput minigame.Input[int] = 1",
	})
	expectError(t, run(options{folders: map[string]string{"ts": "web"}, namespace: "N"}),
		"main.go:3:4: Bad.Done cannot be carried: chan int has no JSON",
		"BadInner.Call cannot be carried: func() has no JSON",
		"Bad.Shape cannot be carried: fmt.Stringer",
		"Bad.ByPlace cannot be carried: map[[2]int]string needs a string or an integer as its key",
		"Bad.Gold cannot be carried: big.Int has a MarshalJSON",
		"Bad.Tree cannot be carried: main.tree contains itself",
		"Bad.Point cannot be carried: struct{x int; y int} has no field that travels",
		"Bad.Half cannot be carried: main.half needs both",
		`Bad.Ratio cannot be carried: float64 has the option "string"`,
		"Bad.Wave cannot be carried", "Bad.hidden cannot be carried",
		"ID and Id would have the same name", "Bad and bad would have the same name",
		"FirstInput and SecondInput are both 1", "Huge is 4611686018427387904", "LateEvent is a variable",
		"example.com/my-game/a/shop and example.com/my-game/b/shop would have the same name")
	if _, err := os.Stat("web"); err == nil {
		t.Error("it wrote files all the same")
	}
}

func TestAWrongCommandSaysWhatIsWrong(t *testing.T) {
	studio(t, map[string]string{"plain/p.go": "var Seat minigame.Player", "broken/b.go": "const A minigame.Input[Missing] = 1"})
	web := map[string]string{"ts": "web"}
	for want, o := range map[string]options{
		"name a folder":                        {namespace: "N"},
		`-namespace is "my-game"`:              {folders: web, namespace: "my-game"},
		"put -check before the packages":       {folders: web, namespace: "N", patterns: []string{".", "-check"}},
		"there is no message in ./plain":       {folders: web, namespace: "N", patterns: []string{"./plain"}},
		"nowhere: directory not found":         {folders: web, namespace: "N", patterns: []string{"./nowhere"}},
		"broken/b.go:1:97: undefined: Missing": {folders: web, namespace: "N", patterns: []string{"./broken"}},
	} {
		expectError(t, run(o), want)
	}
}

func TestNamesFollowEachLanguagesStyle(t *testing.T) {
	for name, want := range map[string]string{
		"EndsAt": "ends_at endsAt", "ID": "id id", "UserID": "user_id userId", "UserIDs": "user_ids userIds", "HTTPPort": "http_port httpPort",
		"P1Score": "p1_score p1Score", "IDsSeen": "ids_seen idsSeen", "Größe": "größe größe", "X": "x x",
	} {
		if got := snake(name) + " " + camel(name); got != want {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
	}
}
