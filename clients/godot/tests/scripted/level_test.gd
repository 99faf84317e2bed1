extends "rig.gd"

const SQUARE := [{x = 0}, {x = 100}, {x = 100, y = 100}, {y = 100}]


func test_a_level_is_put_together_from_its_pages_and_kept_by_its_hash() -> void:
	server.greetings[TOWN] = welcome.bind(TOWN, {layout_hash = "hash"})
	enter_town()
	server.answers["plaza_layout"] = _pages("hash")
	for _time in 2:
		succeeds(finish(plaza.load_level))
	var level := plaza.levels["town"]
	equal([server.history.count("plaza_layout"), plaza.level], [3, null])
	equal(level.walls.map(func(wall: PlazaLevel.Area) -> Array: return [wall.name, wall.top, wall.props]), [
		["hash", 2.0, null], ["long", INF, {"kind": "door"}], ["", INF, null],
	])
	equal(Plaza2D.to_pixels(level.walls[0].corners[0], level.pixels_per_metre), Vector2(40, 40), "the editor's pixels")
	equal([level.walls[2].corners[2], level.bounds.corners[1]], [Vector3(2, 0, 0), Vector3(20, 0, 10)])
	equal([level.spawns[0].position, level.spawns[0].radius, level.spawns[0].facing], [Vector3(2.5, 1, 2.5), 0.5, 0.0])
	equal(level.faces, [PackedInt32Array([0, 1, 2])])
	server.answers["plaza_layout"] = PlazaError.parse("not_found: no such space")
	fails_with(finish(plaza.load_level.bind("attic")), &"not_found")


func test_the_level_is_followed_through_a_change_a_rate_limit_a_drop_and_a_stale_cursor() -> void:
	plaza.follow_level = true
	server.answers["plaza_layout"] = _pages("hash")
	server.greetings[TOWN] = welcome.bind(TOWN, {layout_hash = "hash"})
	enter_town()
	equal(plaza.level.layout_hash, "hash")
	server.answers["plaza_layout"] = [
		_pages("new")[0], PlazaError.parse("rate_limited: wait"), Server.NO_ANSWER, PlazaError.parse("closed: stale"),
	] + _pages("newer")
	server.answers["plaza_reconnect"] = {"space": {"match_id": TOWN}}
	server.greetings[TOWN] = welcome.bind(TOWN, {layout_hash = "new"})
	server.tell(TOWN, Op.LEVEL_CHANGED, {layout_hash = "new"})
	run(1000)
	equal(server.requests.plaza_layout.cursor, "1")
	reconnect()
	run(2000)
	server.tell(TOWN, Op.LEVEL_CHANGED, {layout_hash = "newer"})
	run(100)
	equal([plaza.level.layout_hash, plaza.level.walls.size(), server.history.count("plaza_layout")], ["newer", 3, 7])
	equal([signals.count("level_changed"), signals.count("refused")], [1, 0])


func test_a_path_is_walked_until_a_move_or_a_correction_ends_it_and_only_the_newest_counts() -> void:
	enter_town()
	succeeds(plaza.walk_path(Vector3(9, 0, 9)))
	succeeds(plaza.walk_path(Vector3(1, 0, -2), 1.0))
	var asked := server.take(Op.WALK_PATH)[1]
	equal([asked.target.y, asked.speed], [200, 100])
	_answer(asked.number - 1)
	_answer(asked.number)
	run(1500)
	var path := plaza.path
	equal([signals.count("path_found"), path.outcome], [1, PlazaPath.Outcome.NEAREST])
	near(path.position, Vector3(1, 0, -0.5), 0.03)
	near(path.facing, 0.0, 0.001)
	equal([path.position_at(0.0), path.position_at(INF)], [Vector3.ZERO, Vector3(1, 0, -1)])

	server.tell(TOWN, Op.CORRECTION, {number = 1, reason = 9})
	equal([plaza.path, str(signals.take("corrected")[0]).right(2).to_int()], [null, Plaza.Correction.DISPLACED])
	_answer(asked.number)
	plaza.move(Vector3(3, 0, 3))
	_answer(asked.number)
	equal([plaza.path, signals.count("path_found")], [null, 1])


func test_obstacles_change_as_a_whole_and_a_welcome_empties_them() -> void:
	enter_town()
	var seen := []
	plaza.obstacles_changed.connect(func() -> void: seen.append(plaza.obstacles.keys()))
	server.tell(TOWN, Op.OBSTACLES, {added = [{key = "door", corners = SQUARE}], more = true})
	server.tell(TOWN, Op.OBSTACLES, {added = [{key = "gate", corners = SQUARE, floor = 100, ceiling = 300}]})
	equal([plaza.obstacles["door"].top, plaza.obstacles["gate"].top], [INF, 3.0])
	equal(plaza.obstacles["door"].corners[2], Vector3(1, 0, -1))
	server.tell(TOWN, Op.OBSTACLES, {removed = ["door", "unheard of"]})
	welcome()
	equal(seen, [["door", "gate"], ["gate"], []])


func _answer(number: int) -> void:
	var path := {number = number, outcome = 2, points = SQUARE.slice(0, 3), since = server.time(), speed = 100}
	server.tell(TOWN, Op.PATH, path)


func _pages(layout_hash: String) -> Array:
	return [
		{
			"layout_hash": layout_hash, "space": "town", "cursor": "1", "bounds": {"min": [0, -1000], "max": [2000, 0]},
			"pixels_per_metre": 16, "walls": [{"name": layout_hash, "corners": [[250, -250]], "height": [0, 200]}],
		},
		{
			"cursor": "2", "boxes": [[0, -100, 200, 100]], "overflow": ['{"walls": [{"na'], "faces": [[0, 1, 2]],
			"spawns": [{"at": [250, -250, 100], "radius": 50, "facing": 90}],
		},
		{"overflow": ['me": "long", "props": {"kind": "door"}}]}']},
	]
