extends "rig.gd"
## After any break, what the kit held is restored, or the game is told that it is lost.

const IN_TOWN := {"space": {"match_id": TOWN}}


func test_missed_inputs_are_sent_again_and_so_is_the_newest_while_none_is_acknowledged() -> void:
	join_round()
	for _input in 4:
		plaza.game.send(1)
	equal(_numbers_sent(200), [1, 2, 3, 4])
	update({last_input = 1, missing_inputs = [2, 3, 9]})
	equal(_numbers_sent(200), [2, 3])
	equal(_numbers_sent(2000), [4, 4])
	update({last_input = 4})
	equal(_numbers_sent(2000), [])


func test_inputs_that_a_lost_seat_takes_with_it_are_reported_once() -> void:
	join_round()
	var losses := _record_losses()
	plaza.game.send(11)
	plaza.game.send(12)
	server.tell(ROUND, Op.REFUSAL, {token = "illegal_move", input = 1})
	server.socket.closed.emit()
	plaza.game.send(13)
	await_connected()
	equal(losses, ["illegal_move 11", "no_seat 12", "no_seat 13"])


func test_inputs_that_a_crash_undid_are_reported() -> void:
	join_round()
	var losses := _record_losses()
	for type: int in [11, 12, 13]:
		plaza.game.send(type)
	update({last_input = 3})
	var saved := base64(&"Snapshot", snapshot("saved", {epoch = 10, last_input = 1}))
	server.answers["plaza_reconnect"] = {"game": SEAT.merged({"snapshot": saved})}
	server.greetings[ROUND] = update.bind({last_input = 1})
	for _drop in 2:
		reconnect()
	equal(losses, ["unavailable 12", "unavailable 13"])


func test_a_ticket_that_is_gone_after_a_break_ends_with_one_notice() -> void:
	server.answers["plaza_backfill"] = {"status": "queued"}
	for told: String in ["", "ticket_expired"]:
		succeeds(finish(plaza.backfill.bind("tag")))
		reconnect()
		if not told.is_empty():
			news({"notices": [{"type": told, "game": "tag"}]})
		run(3000)
		equal(signals.take("noticed"), ["noticed %s tag" % ("ticket_failed" if told.is_empty() else told)])


func test_a_ticket_that_stands_is_kept_and_one_that_is_news_is_raised() -> void:
	enter_town()
	server.answers["plaza_reconnect"] = IN_TOWN.merged({"ticket": {"game": "tag"}})
	for expected: Array in [["noticed queued tag"], []]:
		reconnect()
		run(3000)
		equal(signals.take("noticed"), expected)
	succeeds(finish(plaza.switch_world.bind("http://elm:7350")))
	equal([signals.take("noticed"), server.history.count("plaza_leave")], [["noticed ticket_cancelled tag"], 1])


func test_a_reservation_that_ran_out_during_a_drop_is_reported() -> void:
	server.answers[ROUND] = Server.NO_ANSWER
	news({"seat": SEAT})
	reconnect()
	run(3000)
	equal(signals.take("noticed", "refused"), ["noticed seat_lost"])


func test_a_portal_is_gone_through_after_a_drop() -> void:
	_drop_in_a_portal()
	run(1000)
	equal([plaza.space, server.history.count("plaza_enter"), signals.take("refused")], ["house", 2, []])


func test_a_portal_that_is_offered_again_is_gone_through_once() -> void:
	_drop_in_a_portal()
	server.greetings[TOWN] = func() -> void:
		welcome()
		server.tell(TOWN, Op.PORTAL, {space = "house"})
	run(1000)
	equal([plaza.space, server.history.count("plaza_enter"), signals.take("refused")], ["house", 2, []])


func test_a_message_that_the_server_had_no_room_for_is_reported() -> void:
	server.socket.error_received.emit("unavailable: the queue is full")
	run(20)
	equal(signals.take(), ["refused unavailable"])


func test_a_seat_whose_fate_the_server_cannot_tell_ends_as_unavailable() -> void:
	join_round()
	server.answers["plaza_reconnect"] = IN_TOWN.merged({"result_unknown": true})
	reconnect()
	equal(signals.take("game.ended"), ["game.ended unavailable"])


func _drop_in_a_portal() -> void:
	enter_town()
	server.answers["plaza_reconnect"] = IN_TOWN
	server.answers["plaza_enter"] = [Server.NO_ANSWER, {"match_id": "house.1"}]
	server.greetings["house.1"] = welcome.bind("house.1", {space = "house", epoch = 8})
	server.tell(TOWN, Op.PORTAL, {space = "house"})
	server.socket.closed.emit()


func _numbers_sent(milliseconds: int) -> Array:
	run(milliseconds)
	return column(server.take(Op.GAME_INPUT), &"number")


func _record_losses() -> Array:
	var losses := []
	plaza.refused.connect(func(error: PlazaError) -> void: losses.append("%s %d" % [error.token, error.input.type]))
	return losses
