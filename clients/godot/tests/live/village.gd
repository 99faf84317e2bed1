extends "rig.gd"
## On examples/village.


func test_under_single_socket_the_older_device_stops_and_no_request_is_on_a_thread() -> void:
	var ada := await connect_player("twin", "town")
	var threaded := []
	var note := func(request: HTTPRequest) -> void: threaded.append(request.use_threads)
	var adapter: NakamaHTTPAdapter = Nakama.get_client_adapter()
	adapter.child_entered_tree.connect(note)
	ada.transport.close()
	await hears(ada, "state_changed CONNECTED", 2)
	adapter.child_entered_tree.disconnect(note)
	await get_tree().process_frame
	equal([false in threaded, true in threaded, adapter.use_threads], [true, false, true])
	ada.signals.take()
	await connect_player("twin")
	await hears(ada, "state_changed TAKEN_OVER")
	equal(ada.signals.count("socket_changed"), 0)


func test_a_portal_into_an_instance_and_back() -> void:
	var ada := await connect_player("homebody", "town")
	succeeds(ada.walk_to(Vector3(-11.5, 0, 0)))
	await hears(ada, "entered house")
	equal([ada.instance, ada.speed, ada.place], [ada.user_id, 4.0, Vector3(0, 0, 3)])
	ada.transport.close()
	await hears(ada, "state_changed CONNECTED", 2)
	succeeds(ada.walk_to(Vector3(0, 0, 5.8)))
	await hears(ada, "entered town", 2)
	await sees_at(ada, ada, Vector3(-8, 0, 0))


func test_a_steered_race() -> void:
	var ada := await connect_player("racer", "town")
	var ben := await connect_player("idler", "town")
	for racer: Player in [ada, ben]:
		succeeds(await racer.backfill("race", {"attributes": {"league": "kit"}}))
	await until(func() -> bool: return ada.can_move and ada.is_in(PlazaStatus.Phase.PLAYING), "the start")
	var seen := ben.sees(ada)
	ada.signals.take()
	ben.signals.take()
	await drive(ada, 3.0, func(_seconds: float) -> Vector3: return Vector3(35, 0, 0))
	await sees_at(ben, ada, ada.place)
	equal(ada.signals.take("corrected"), [])
	equal([ben.sees(ada), seen.seat, ben.signals.count("despawned " + seen.name)], [seen, ada.game.seat, 0])
	ben.move(Vector3(50, 0, -30))
	await hears(ben, "corrected")
	check(str(ben.signals.take("corrected")[-1]).ends_with(str(Plaza.Correction.REFUSED)), "a short cut is refused")
	succeeds(await ada.leave_game())
	await until(func() -> bool: return ada.can_move, "her avatar")
	await sees_at(ben, ada, ada.place)
	check(ada.place.length() < 3.0, "she is back on the green")


func test_the_first_script_of_the_readme() -> void:
	var ben := await connect_player("extra", "town")
	var reader := await connect_player("reader")
	var glue := reader.nakama
	reader.close()
	var readme := FileAccess.get_file_as_string("res://README.md")
	var script := GDScript.new()
	script.source_code = "extends Node3D\n" + readme.get_slice("```gdscript\n", 1).get_slice("```", 0)
	equal(script.reload(), OK)
	var scene: Node3D = script.new()
	add_child(scene)
	await scene.call(&"start", glue.client, glue.session, glue.socket)
	var is_there := func(body: Node) -> bool:
		return body is Node3D and (body as Node3D).position.distance_to(Vector3(4, 0, 3)) < 0.02
	ben.walk_to(Vector3(4, 0, 3))
	await until(func() -> bool: return scene.get_children().any(is_there), "ben's body to arrive")
	ben.close()
	await until(func() -> bool: return not scene.get_children().any(is_there), "it to go")


func test_the_sample_scene() -> void:
	var ben := await connect_player("model", "town")
	var town := (load("res://addons/plaza/sample/town.tscn") as PackedScene).instantiate()
	town.set(&"host", host)
	town.set(&"port", port)
	add_child(town)
	var plaza: Plaza = town.get_node(^"Plaza")
	var player: Node3D = town.get_node(^"Player")
	await until(func() -> bool: return plaza.avatar != null, "the sample's avatar")
	var start := player.position
	Input.action_press(&"ui_up")
	await until(func() -> bool: return player.position.z < start.z - 2.0, "a walk")
	Input.action_release(&"ui_up")
	var is_at_player := func(entity: PlazaEntity) -> bool: return entity.position.distance_to(player.position) < 0.02
	await until(func() -> bool: return ben.entities.any(is_at_player), "ben to see that")

	ben.walk_to(Vector3(1, 0, 2))
	ben.say("[b]Hello")
	var shows_ben := func(caption: Label3D) -> bool:
		var ground := caption.global_position * Vector3(1, 0, 1)
		return caption.text == "[b]Hello\n" + ben.avatar.name and ground.distance_to(Vector3(1, 0, 2)) < 0.02
	await until(func() -> bool: return town.find_children("Caption", "", true, false).any(shows_ben), "ben's body")
	var status: Label = town.get_node(^"Status")
	var socket := plaza.transport
	var escape := InputEventAction.new()
	escape.action = &"ui_cancel"
	escape.pressed = true
	get_viewport().push_input(escape)
	await until(func() -> bool: return plaza.transport != socket and status.text == "Connected", "the resume")
	equal(plaza.space, "town")
