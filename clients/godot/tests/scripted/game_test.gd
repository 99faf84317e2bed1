extends "rig.gd"


func test_nothing_is_missed_by_a_game_that_listens_after_play_returns() -> void:
	var heard := []
	server.greetings[ROUND] = update.bind({snapshot = snapshot("hand", {status = status()}), events = events(1)})
	succeeds(finish(func() -> PlazaError:
		var error := await plaza.play("table", {"party_id": "p"})
		plaza.game.snapshot_received.connect(func(type: int, _data: PackedByteArray) -> void: heard.append(type))
		return error
	))
	equal(heard, [1])
	equal([server.requests.plaza_play.station, server.requests.plaza_play.party_id], ["table", "p"])
	equal(signals.take(), [
		"game_joined g1", "game.status_changed PLAYING", "game.snapshot_received 1 hand", "game.event_received 1 e1",
	])
	equal([plaza.game.game_id, plaza.game.match_id, plaza.game.seat, plaza.game.team], ["g1", ROUND, 1, 1])


func test_a_refused_join_leaves_no_game() -> void:
	server.answers[ROUND] = PlazaError.parse("no_seat: too late")
	fails_with(finish(plaza.play), &"no_seat")
	equal(plaza.game, null)
	equal(signals.take(), [])


func test_a_ticket_brings_its_seat_on_the_stream() -> void:
	server.answers["plaza_backfill"] = {"status": "queued"}
	succeeds(finish(plaza.backfill.bind("duel", {"wait": true})))
	equal([plaza.game, server.requests.plaza_backfill.game], [null, "duel"])
	news({"notices": [{"type": "requeued", "game": "duel"}, {"type": "announcement", "text": "Hello"}], "seat": SEAT})
	run(100)
	var told := ["noticed requeued duel", "noticed announcement  Hello", "game_joined g1"]
	equal(signals.take("noticed", "game_joined"), told)


func test_a_seat_in_a_reply_and_on_the_stream_is_joined_once() -> void:
	server.answers["plaza_backfill"] = SEAT
	var asking := start(plaza.backfill)
	news({"seat": SEAT})
	run(100)
	check(asking.done and asking.error == null, "backfill succeeds")
	equal(server.history.count("join round.1"), 1)
	equal(signals.take(), ["game_joined g1", "game.snapshot_received 1 hand"])


func test_stale_news_of_a_seat_does_not_end_the_present_one() -> void:
	join_round()
	server.answers["old.1"] = PlazaError.parse("no_seat: gone")
	news({"seat": {"match_id": "old.1", "game_id": "g0"}})
	run(100)
	equal(signals.take(), ["refused no_seat"])
	equal(plaza.game.game_id, "g1")


func test_status_public_view_clock_and_result() -> void:
	join_round({clock = 4000, phase_began = server.time()})
	var game := plaza.game
	var before := game.clock
	run(1000)
	near(game.clock - before, 1000.0, 20.0)
	near(before, 4140.0, 40.0)
	var ending := status({
		phase = PlazaStatus.Phase.RESULT, clock = 6000, view_type = 2, seats = [{state = 77}, {avatar = 51}],
		result = {standings = [{user_id = "ada", score = -3, outcome = 1}, {outcome = 77}], final = true},
	})
	game_frame({updates = [{id = 50, state = "table".to_utf8_buffer(), game = ending}]})
	equal([entity("ada").seat, entity("ada").anchor, entity("ben").seat], [1, entity("duel"), -1])
	server.tell(ROUND, Op.REMOVED, {token = "game_over"})
	equal(signals.take("game."), [
		"game.status_changed RESULT", "game.public_view_changed 2 table", "game.ended game_over",
	])
	equal([plaza.game, game.clock, game.status.seats[0].state], [null, 6000.0, PlazaStatus.SeatState.UNKNOWN])
	var standings := game.status.result.standings
	equal([standings[0].score, standings[0].outcome, standings[1].outcome], [-3, PlazaResult.Outcome.WON, 0])
	fails_with(game.send(1), &"no_seat")


func test_a_snapshot_in_pages() -> void:
	join_round()
	update({snapshot = snapshot("ab", {size = 5, last_event = 4})})
	run(100)
	update({snapshot = snapshot("cde", {size = 5, offset = 2, last_event = 4}), events = events(4, 5)})
	equal(signals.take(), ["game.snapshot_received 1 abcde", "game.event_received 1 e5"])
	equal(server.history, [])
	server.answers["plaza_snapshot"] = {"snapshot": base64(&"Snapshot", snapshot("whole", {last_event = 6}))}
	update({snapshot = snapshot("ab", {size = 6})})
	update({snapshot = snapshot("ef", {size = 6, offset = 4})})
	run(1100)
	equal(signals.take(), ["game.snapshot_received 1 whole"], "after a lost page")


func test_a_gap_in_events_is_filled() -> void:
	join_round()
	server.answers["plaza_snapshot"] = [
		{"events": base64(&"GameUpdate", {events = events(2)}), "cursor": "more"},
		{"events": base64(&"GameUpdate", {events = events(3, 4)})},
	]
	update({events = events(1, 3)})
	run(20)
	equal([server.requests.plaza_snapshot.epoch, server.requests.plaza_snapshot.since], [9.0, 1.0])
	update({events = events(4)})
	run(3000)
	update({events = events(4, 5)})
	equal(signals.take().map(func(line: String) -> String: return line.right(2)), ["e1", "e2", "e3", "e4", "e5"])
	equal(server.history, ["plaza_snapshot", "plaza_snapshot"])


func test_a_gap_in_the_scene_asks_the_game() -> void:
	enter_town()
	join_round()
	next_frame(ROUND, ROUND_EPOCH, {})
	game_frame({})
	run(20)
	equal(column(server.take(Op.RESYNC), &"to"), [ROUND])


func test_inputs_go_on_from_the_servers_number_and_have_limits() -> void:
	server.greetings[ROUND] = update.bind({last_input = 40, snapshot = snapshot("", {last_input = 40})})
	join_round()
	succeeds(plaza.game.send(3, PackedByteArray([0, 255])))
	var input := server.take(Op.GAME_INPUT)[0]
	equal([input.number, input.payload], [41, {type = 3, data = PackedByteArray([0, 255])}])
	fails_with(plaza.game.send(-1), &"bad_request")
	fails_with(plaza.game.send(1, "a".repeat(3000).to_utf8_buffer()), &"bad_request")
	for _input in 255:
		plaza.game.send(1)
	fails_with(plaza.game.send(1), &"full")
	update({last_input = 41})
	succeeds(plaza.game.send(1))


func test_each_entity_is_there_once_and_none_flickers_as_a_game_begins_and_ends() -> void:
	enter_town()
	near_frame({
		spawns = [stage(10), thing(11, "ball", 0, 10), thing(12, "cat")],
		updates = [{id = 2, anchor = 10, look = "hat".to_utf8_buffer()}],
	})
	var before := [entity("ada"), entity("ben"), entity("ball"), entity("duel")]
	forget()
	succeeds(finish(plaza.play))
	near_frame({despawns = [2]})
	run(200)
	var scene := [stage(2), player(11, "ada", 0, 2), player(1, "ben", 9000, 2), thing(12, "ball", 0, 2)]
	game_frame({base = 0, spawns = scene})
	run(3000)
	equal(names(), ["ada", "ball", "ben", "cat", "duel"])
	near(entity("ben").position, Vector3(90, 0, 0), 0.01, "a racer who is in the game's frames only")
	server.tell(ROUND, Op.REMOVED, {token = "game_over"})
	run(200)
	near_frame({spawns = [player(2, "ben", 300)]})
	run(3000)
	equal([entity("ada"), entity("ben"), entity("ball"), entity("duel")], before)
	equal(signals.take("spawned", "despawned"), [])
	near(entity("ben").position, Vector3(3, 0, 0), 0.01)


func test_a_player_from_afar_goes_soon_after_the_game() -> void:
	enter_town()
	join_round()
	near_frame({updates = [{id = 2, look = "hat".to_utf8_buffer()}]})
	equal(entity("ben").look.get_string_from_utf8(), "hat", "the look is still the space's")
	game_frame({spawns = [player(53, "cyd", 0, 50)]})
	server.tell(ROUND, Op.REMOVED, {token = "kicked"})
	run(1100)
	equal(names(), ["ada", "ben"])


func test_public_events_of_your_own_game_come_once() -> void:
	enter_town()
	near_frame({spawns = [stage(10), stage(20, {game_id = "other", game = "tag"}).merged({name = "tag"}, true)]})
	join_round()
	var both := {events = [{entity = 10, game = payload("e1")}, {entity = 20, game = payload("theirs")}]}
	update({events = events(1)})
	near_frame(both)
	server.tell(ROUND, Op.REMOVED, {token = "left"})
	near_frame(both)
	equal(signals.take("game.event", "public"), [
		"game.event_received 1 e1", "public_event_received tag 1 theirs", "public_event_received tag 1 theirs",
	])
	run(1100)
	near_frame(both)
	equal(signals.count("public_event_received duel"), 1, "as a passer-by")


func test_a_rematch_follows_a_result_and_leaving_waits_to_be_removed() -> void:
	join_round({phase = PlazaStatus.Phase.RESULT, result = {final = true}})
	server.answers["plaza_rematch"] = {"match_id": "again.1", "game_id": "g2"}
	server.greetings["again.1"] = update.bind({snapshot = snapshot("new")}, "again.1")
	succeeds(finish(plaza.rematch))
	server.tell(ROUND, Op.REMOVED, {token = "game_over"})
	equal(signals.take("game"), ["game.ended game_over", "game_joined g2", "game.snapshot_received 1 new"])
	server.answers["plaza_leave"] = {"left": true}
	var leaving := start(plaza.leave_game)
	run(200)
	check(not leaving.done, "the match still lists the socket")
	server.tell("again.1", Op.REMOVED, {token = "left"})
	check(leaving.done and leaving.error == null, "it has left")
	equal(signals.take(), ["game.ended left"])


func test_a_watch_from_its_first_frame_to_its_last() -> void:
	var watch := plaza.watch("far.1")
	signals.listen(watch)
	run(20)
	watch_frame({
		base = 0, spawns = [stage(1), player(2, "cyd", 500, 1)], events = [{entity = 1, game = payload("go")}],
	})
	equal(signals.take(), [
		"spawned duel", "spawned cyd", "status_changed PLAYING", "public_view_changed 0", "event_received 1 go",
	])
	equal([plaza.entities.size(), watch.entities[1].position, plaza.watch("far.1")], [0, Vector3(5, 0, 0), watch])
	next_frame("far.1", 3, {})
	watch_frame({despawns = [2]})
	run(1100)
	equal(server.history, ["plaza_watch", "plaza_watch"])
	watch_frame({base = 0, spawns = [stage(1), player(2, "cyd", 500, 1).merged({anim = 2})]})
	watch_frame({ended = true})
	equal(signals.take(), ["updated cyd", "despawned duel", "despawned cyd", "ended game_over"])
	equal(watch.status.game, "duel")


func test_a_watch_that_is_refused_or_ended() -> void:
	server.answers["plaza_watch"] = [PlazaError.parse("unavailable: later"), PlazaError.parse("forbidden: shy"), {}]
	signals.listen(plaza.watch("far.1"))
	run(1200)
	signals.listen(plaza.watch("far.2"))
	run(100)
	plaza.unwatch("far.2")
	watch_frame({base = 0, spawns = [stage(1)]}, "far.2")
	equal(signals.take(), ["ended forbidden", "ended left"])
	equal(server.history, ["plaza_watch", "plaza_watch", "plaza_watch", "plaza_unwatch"])
