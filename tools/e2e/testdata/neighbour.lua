local nk = require("nakama")

local function say(name) nk.logger_info("own hook: " .. name) end

nk.register_rpc(function() return "{}" end, "own_rpc")
nk.register_req_after(function() say("AddFriends") end, "AddFriends")
nk.register_rt_before(function(_, envelope) say("MatchDataSend") return envelope end, "MatchDataSend")
nk.register_matchmaker_matched(function() say("MatchmakerMatched") end)

-- With both hooks of a call, a script tells Plaza itself.
nk.register_req_before(function(_, request) return request end, "BlockFriends")
nk.register_req_after(function(context) nk.event("plaza_refresh_friends", {user_id = context.user_id}) end, "BlockFriends")
