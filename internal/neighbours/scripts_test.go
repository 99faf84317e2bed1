package neighbours

import (
	"io"
	"strings"
	"testing"
)

func parse(t *testing.T, parser func(string, io.Reader) (script, error), name, text string) script {
	t.Helper()
	s, err := parser(name, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestRegistrationsAreFoundAndMentionsAreNot(t *testing.T) {
	lua := parse(t, parseLua, "a.lua", `
		-- nk.register_req_after(old, "BlockFriends")
		--[[ nk.register_matchmaker_matched(old) ]]
		nk.register_req_after(function(context) nk.logger_info("DeleteFriends :)") end, 'addfriends')
		nk.register_rt_before (check, "MatchDataSend")
		nk.register_rpc(function() return call("plaza_enter") end, "PLAZA_LEAVE")`)
	js := parse(t, parseJS, "index.js", "var url = 'http://x'; i.registerAfterBlockFriends(a); /* i.registerAfterAddFriends(a) */\r\n"+
		"i.registerMatchmakerMatched(m); i.registerRtAfter(`MatchDataSend`, f); i.registerRpc('plaza_enter', f)")
	n := Neighbours{scripts: []script{lua, js}}
	for slot, want := range map[Slot]string{
		{After, "AddFriends"}: "a.lua", {Before, "AddFriends"}: "", {After, "DeleteFriends"}: "", {After, "BlockFriends"}: "index.js",
		{BeforeRt, "MatchDataSend"}: "a.lua", {Sole, "MatchmakerMatched"}: "index.js",
	} {
		if got := n.Holder(slot); got != want {
			t.Errorf("%v is held by %q, want %q", slot, got, want)
		}
	}
	if got := n.HolderOfRPC("plaza_leave") + n.HolderOfRPC("plaza_enter") + n.HolderOfRPC("plaza_play"); got != "a.luaindex.js" {
		t.Error(got)
	}
}

func TestNoTextHidesARegistrationAfterIt(t *testing.T) {
	for _, before := range []string{
		`var web = /^https?:\/\//;`, `var quote = /["']/;`, `var star = /\/*/;`, "var tick = /`/;", "var t = `${`'`}`;", `var half = a / 2, b = "/";`,
		"\ufeff", strings.Repeat("var a = function () {", 60) + strings.Repeat("};", 60),
	} {
		text := before + ` var init = function (i) { i.registerAfterAddFriends(a); i["registerRpc"]("plaza_enter", f); }; // */ ' " ` + "`"
		if s := parse(t, parseJS, "index.js", text); !s.takes(Slot{After, "AddFriends"}) || !s.registers("rpc", "plaza_enter") {
			t.Errorf("after %.40s, found only %v", before, s.calls)
		}
	}
	for _, before := range []string{`local s = [==[ -- ]==]`, `local s = [=[ " ]=]`, `--[=[ nk.register_req_after(a, "BlockFriends")` + "\n" + `]=]`} {
		s := parse(t, parseLua, "a.lua", before+` nk.register_req_after(a, [[AddFriends]]) -- "`)
		if !s.takes(Slot{After, "AddFriends"}) || s.takes(Slot{After, "BlockFriends"}) {
			t.Errorf("after %s, found %v", before, s.calls)
		}
	}
}

func TestAScriptThatCannotBeParsedHarmsNothing(t *testing.T) {
	if _, err := parseLua("a.lua", strings.NewReader("function (")); err == nil || !strings.Contains(err.Error(), "a.lua") {
		t.Errorf("got %v", err)
	}
	if s := parse(t, parseJS, "tool.js", "import x from 'y'; function ( { `"); len(s.calls) != 0 {
		t.Errorf("found %v", s.calls)
	}
}
