extends "rig.gd"

var _random := RandomNumberGenerator.new()


func test_the_clock_follows_the_server_without_going_back() -> void:
	enter_town()
	run(5000, 100)
	near(plaza.server_time, float(server.time()), 1.0)
	check(plaza.round_trip > 20.0 and plaza.round_trip <= 100.0, "the round trip is %s" % plaza.round_trip)
	server.offset -= 200
	for _frame in 1500:
		var before := plaza.server_time
		run(20)
		near(plaza.server_time - before, 20.0, 1.01, "a step")
	near(plaza.server_time, float(server.time()), 1.0)


func test_the_time_that_a_ping_waited_is_no_part_of_the_round_trip() -> void:
	succeeds(finish(plaza.enter))
	server.is_silent = true
	var ping := server.take(Op.PING)[0]
	run(140)
	server.tell(TOWN, Op.PONG, {echo = ping.echo, held = 100, time = server.time() - 20})
	equal(plaza.round_trip, 40.0)


func test_an_entity_is_drawn_150_ms_behind() -> void:
	enter_town()
	var ben := entity("ben")
	near_frame({moved = [2], vx = [400], facing = [90]})
	run(140)
	near(ben.position, Vector3(3, 0, 0), 0.001, "the start is yet to be drawn")
	run(1010, 10)
	near(ben.position, Vector3(7, 0, 0), 0.01)
	equal([ben.velocity, ben.facing], [Vector3(4, 0, 0), 0.0])
	near(ben.position_at(plaza.server_time + 850.0), Vector3(11, 0, 0), 0.01)


func test_a_late_turn_is_blended_and_a_jump_is_not() -> void:
	enter_town()
	var ben := entity("ben")
	near_frame({moved = [2], vx = [400]})
	run(1000)
	var before := ben.position
	near_frame({moved = [2], age = [400], vy = [400], facing = [90]})
	near(ben.position, before, 0.001, "no jerk")
	near(ben.facing, -PI / 2.0, 0.001)
	for _frame in 25:
		before = ben.position
		run(10, 10)
		near(ben.position, before, 0.11, "a step")
	near(ben.position, Vector3(5.4, 0, -2.0), 0.01, "on the new line")
	near_frame({moved = [2], dx = [500], jumped = [2]})
	for _frame in 30:
		run(10, 10)
		check(absf(ben.position.x - 5.4) < 0.01 or absf(ben.position.x - 10.4) < 0.01, "nowhere in between")
	near(ben.position.x, 10.4, 0.01)


func test_standing_sends_nothing() -> void:
	enter_town()
	_drive(3000, func(_seconds: float) -> Vector3: return Vector3.ZERO)
	equal(server.take(Op.MOVE), [])
	plaza.move(Vector3.ZERO, PI / 2.0)
	equal(column(server.take(Op.MOVE), &"facing"), [180])


func test_a_straight_walk_with_uneven_frames_sends_one_report_a_second() -> void:
	enter_town()
	# Physics runs at 60 Hz, out of step with frames of 5 to 45 ms.
	_drive(10_000, func(seconds: float) -> Vector3: return Vector3(0.6, 0, -0.8) * 6.0 * floorf(seconds * 60.0) / 60.0)
	var reports := server.take(Op.MOVE)
	check(reports.size() >= 10 and reports.size() <= 13, "%d reports" % reports.size())
	for report in reports:
		check(Vector2(report.velocity.x, report.velocity.y).length() <= 600.0, "within the top speed")
		near(report.time, report.at + server.offset, 50.0, "its time")
	near(Vector3(reports[-1].velocity.x, reports[-1].velocity.y, 0), Vector3(360, 480, 0), 15.0)


func test_curves_and_stops_stay_near_the_line_with_ten_reports_a_second_at_most() -> void:
	enter_town()
	var path := func(seconds: float) -> Vector3:
		var angle := minf(seconds, 4.0) * 1.5
		return Vector3(sin(angle), 0, cos(angle) - 1.0) * 4.0
	_drive(6000, path)
	var reports := server.take(Op.MOVE)
	check(reports.size() > 10, "a curve takes reports")
	for index in range(1, reports.size()):
		var last := reports[index - 1]
		var report := reports[index]
		check(report.at - last.at >= 100, "the interval")
		var reckoned: Vector3 = _vector(last.position) + _vector(last.velocity) * (report.time - last.time) / 1000.0
		near(_vector(report.position), reckoned, 75.0 if index == reports.size() - 1 else 35.0, "the drift")
	equal(_vector(reports[-1].velocity), Vector3.ZERO)
	near(_vector(reports[-1].position), Vector3(sin(6.0), 1.0 - cos(6.0), 0) * 400.0, 1.0)


func test_a_game_that_stops_calling_move_has_stopped() -> void:
	enter_town()
	plaza.move(Vector3(0.1, 0, 0), 0.0, Vector3(50, -100, 0))
	run(2000)
	var velocities := column(server.take(Op.MOVE), &"velocity").map(_vector)
	equal(velocities, [Vector3(600, 0, -6000), Vector3.ZERO])


func test_a_bad_move_is_an_error_and_no_report() -> void:
	enter_town()
	for arguments: Array in [
		[Vector3(NAN, 0, 0)], [Vector3(0, INF, 0)], [Vector3(0, 0, -100_001)], [Vector3.ONE, NAN],
		[Vector3.ONE, 0.0, Vector3(NAN, 0, 0)],
	]:
		fails_with(plaza.move.callv(arguments), &"bad_request")
	run(200)
	equal(server.take(Op.MOVE), [])
	equal(signals.take(), ["refused bad_request"])


func test_moves_name_the_last_correction_and_rest_during_a_game() -> void:
	enter_town()
	server.tell(TOWN, Op.CORRECTION, {number = 1, reason = Plaza.Correction.GAME_BEGAN, motion = motion(900)})
	check(not plaza.can_move, "a game has the avatar")
	_drive(500, func(seconds: float) -> Vector3: return Vector3(seconds, 0, 0))
	server.tell(TOWN, Op.CORRECTION, {number = 2, reason = Plaza.Correction.GAME_ENDED, motion = motion(200)})
	equal(signals.take(), ["corrected (9.0, 0.0, 0.0) -90° 4", "corrected (2.0, 0.0, 0.0) -90° 5"])
	equal(server.take(Op.MOVE), [])
	_drive(500, func(seconds: float) -> Vector3: return Vector3(2.0 + seconds, 0, 0))
	var reports := server.take(Op.MOVE)
	equal(column(reports, &"correction"), [2])
	near(_vector(reports[0].velocity), Vector3(100, 0, 0), 2.0, "the correction is no part of the velocity")


func test_a_steered_game_takes_the_moves() -> void:
	enter_town()
	server.greetings[ROUND] = func() -> void:
		server.tell(ROUND, Op.CORRECTION, {number = 5, reason = Plaza.Correction.TELEPORTED, motion = motion(900)})
		update({snapshot = snapshot("", {status = status({steered = true, phase = PlazaStatus.Phase.LOBBY})})})
	succeeds(finish(plaza.play))
	equal(signals.take("corrected"), ["corrected (9.0, 0.0, 0.0) -90° 3"])
	check(not plaza.can_move, "not in the lobby")
	game_frame({base = 0, spawns = [stage(50, {steered = true})]})
	plaza.move(Vector3(9, 0, 0), 0.0, Vector3(35, 0, 0))
	var report := server.take(Op.MOVE)[0]
	equal([report.to, report.correction, report.velocity.x], [ROUND, 5, 3500])
	server.tell(ROUND, Op.REMOVED, {token = "game_over"})
	equal(signals.take("corrected"), ["corrected (0.0, 0.0, 0.0) -90° 5"], "back from a game that was off the map")
	check(plaza.can_move, "in the space again")


func _drive(milliseconds: int, path: Callable) -> void:
	_random.seed = 1
	var began := server.now
	while server.now - began < milliseconds:
		plaza.move(path.call((server.now - began) / 1000.0), -PI / 2.0)
		var frame_time := _random.randi_range(5, 45)
		run(frame_time, frame_time)


func _vector(vec: Dictionary) -> Vector3:
	return Vector3(vec.x, vec.y, vec.z)
