extends "rig.gd"
## On two worlds of the plugin in tools/e2e/studio.


func test_following_a_friend_to_another_world_and_switching_back() -> void:
	var ada := await connect_player("traveller", "lobby")
	var home := ada.transport.address()
	var home_port := port
	port = OS.get_cmdline_user_args()[3].get_slice(":", 1).to_int()
	var ben := await connect_player("emigrant", "npcs")
	await befriend(ada, ben)
	await until(func() -> bool: return ada.friends[ben.user_id].space == "npcs", "his whereabouts")
	succeeds(await ada.enter("", {"friend_id": ben.user_id}))
	await until(func() -> bool: return ada.sees(ben) != null and ben.sees(ada) != null, "them to meet")
	equal([ada.space, ada.nakama.client.port], ["npcs", port])
	near(ada.server_time, ben.server_time, 500.0, "that world's time")

	succeeds(await ada.list_worlds())
	var others := ada.worlds.filter(func(world: PlazaWorld) -> bool: return not world.current)
	equal(others.map(func(world: PlazaWorld) -> String: return world.address), [home])
	var made := []
	ada.nakama.make_client = func(scheme: String, to_host: String, to_port: int) -> NakamaClient:
		made.append("client %d" % to_port)
		return Nakama.create_client("defaultkey", to_host, to_port, scheme, 20, NakamaLogger.LOG_LEVEL.ERROR)
	ada.nakama.make_socket = func(client: NakamaClient) -> NakamaSocket:
		made.append("socket %d" % client.port)
		return Nakama.create_socket_from(client)
	succeeds(await ada.switch_world(home))
	succeeds(await ada.enter())
	equal([ada.space, made], ["lobby", ["client %d" % home_port, "socket %d" % home_port]])
	await until(func() -> bool: return ben.sees(ada) == null, "her avatar to go, and not to be held")
