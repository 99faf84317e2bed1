package neighbours

import "testing"

func TestRegistrationsAreFoundAndMentionsAreNot(t *testing.T) {
	lua := parse("a.lua", `
		-- nk.register_req_after(old, "BlockFriends")
		--[[ nk.register_matchmaker_matched(old) ]]
		nk.register_req_after(function(context) nk.logger_info("DeleteFriends :)") end, 'addfriends')
		nk.register_rt_before (check, "MatchDataSend")
		nk.register_rpc(function() return call("plaza_enter") end, "PLAZA_LEAVE")`, luaToken)
	js := parse("index.js", "var url = 'http://x'; i.registerAfterBlockFriends(a); /* i.registerAfterAddFriends(a) */\r\n"+
		"i.registerMatchmakerMatched(m); i.registerRtAfter(`MatchDataSend`, f); i.registerRpc('plaza_enter', f)", jsToken)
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
