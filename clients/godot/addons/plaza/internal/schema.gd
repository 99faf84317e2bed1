extends RefCounted
## The messages of api/plaza/v1, and their op codes.

enum { INT, SINT, BOOL, TEXT, BYTES }
enum { PLAIN, OPTIONAL, REPEATED }
enum Op {
	PING = 1, RESYNC = 2, MOVE = 10, WALK_TO = 11, ANIMATE = 12, EMOTE = 13, SAY = 14, GAME_INPUT = 30,
	PONG = 50, REFUSAL = 51, REMOVED = 52, WELCOME = 60, CORRECTION = 61, PORTAL = 62, SPEED = 63,
	GAME_UPDATE = 80, FRAME = 81, STUDIO = 1000,
}
enum Stream { PRESENCE = 110, CELL = 111, GAME = 112 }

const BY_OP: Dictionary[int, StringName] = {
	Op.PING: &"Ping", Op.RESYNC: &"Resync", Op.MOVE: &"Move", Op.WALK_TO: &"WalkTo", Op.ANIMATE: &"Animate",
	Op.EMOTE: &"Emote", Op.SAY: &"Say", Op.GAME_INPUT: &"GameInput", Op.PONG: &"Pong", Op.REFUSAL: &"Refusal",
	Op.REMOVED: &"Removed", Op.WELCOME: &"Welcome", Op.CORRECTION: &"Correction", Op.PORTAL: &"Portal",
	Op.SPEED: &"Speed", Op.GAME_UPDATE: &"GameUpdate", Op.FRAME: &"Frame",
}

## Each field, by its number: its name, its kind or message, and its rule unless that is PLAIN.
const MESSAGES: Dictionary[StringName, Dictionary] = {
	&"Vec": {1: [&"x", SINT], 2: [&"y", SINT], 3: [&"z", SINT]},
	&"Motion": {1: [&"position", &"Vec"], 2: [&"velocity", &"Vec"], 3: [&"facing", INT], 4: [&"since", INT]},
	&"Payload": {1: [&"type", INT], 2: [&"data", BYTES]},
	&"Ping": {1: [&"echo", INT]},
	&"Pong": {
		1: [&"echo", INT], 2: [&"time", INT], 3: [&"held", INT], 4: [&"epoch", INT], 5: [&"cell", INT],
		6: [&"number", INT],
	},
	&"Resync": {},
	&"Refusal": {1: [&"token", TEXT], 2: [&"message", TEXT], 3: [&"op", INT], 4: [&"input", INT]},
	&"Removed": {1: [&"token", TEXT], 2: [&"message", TEXT]},
	&"Move": {
		1: [&"position", &"Vec"], 2: [&"velocity", &"Vec"], 3: [&"facing", INT], 4: [&"time", INT],
		5: [&"correction", INT],
	},
	&"WalkTo": {1: [&"target", &"Vec"], 2: [&"speed", INT]},
	&"Animate": {1: [&"anim", INT]},
	&"Emote": {1: [&"id", INT]},
	&"Say": {1: [&"text", TEXT]},
	&"Welcome": {
		1: [&"space", TEXT], 2: [&"epoch", INT], 3: [&"time", INT], 4: [&"avatar", INT], 5: [&"motion", &"Motion"],
		6: [&"speed", INT], 7: [&"in_game", BOOL], 8: [&"instance", TEXT],
	},
	&"Correction": {1: [&"number", INT], 2: [&"reason", INT], 3: [&"motion", &"Motion"]},
	&"Portal": {1: [&"name", TEXT], 2: [&"space", TEXT], 3: [&"instance", TEXT]},
	&"Speed": {1: [&"speed", INT]},
	&"GameStatus": {
		1: [&"game_id", TEXT], 2: [&"match_id", TEXT], 3: [&"game", TEXT], 4: [&"station", TEXT], 5: [&"phase", INT],
		6: [&"phase_began", INT], 7: [&"phase_ends", INT], 8: [&"clock", INT], 9: [&"seats", &"Seat", REPEATED],
		10: [&"admitting", BOOL], 11: [&"view_type", INT], 12: [&"result", &"Result"], 13: [&"steered", BOOL],
	},
	&"Seat": {
		1: [&"team", INT], 2: [&"state", INT], 3: [&"user_id", TEXT], 4: [&"avatar", INT], 5: [&"held_until", INT],
		6: [&"bot", BOOL],
	},
	&"Result": {
		1: [&"standings", &"Standing", REPEATED], 2: [&"data", BYTES], 3: [&"aborted", TEXT], 4: [&"final", BOOL],
	},
	&"Standing": {
		1: [&"user_id", TEXT], 2: [&"seat", INT], 3: [&"team", INT], 4: [&"rank", INT], 5: [&"score", SINT],
		6: [&"outcome", INT], 7: [&"bot", BOOL],
	},
	&"GameInput": {1: [&"number", INT], 2: [&"payload", &"Payload"]},
	&"GameUpdate": {
		1: [&"time", INT], 2: [&"last_input", INT], 3: [&"snapshot", &"Snapshot"],
		4: [&"events", &"GameEvent", REPEATED],
	},
	&"Snapshot": {
		1: [&"epoch", INT], 2: [&"last_event", INT], 3: [&"seat", INT], 4: [&"team", INT], 5: [&"view", &"Payload"],
		6: [&"offset", INT], 7: [&"size", INT], 8: [&"version", INT], 9: [&"last_input", INT],
		10: [&"spectator", BOOL], 11: [&"status", &"GameStatus"],
	},
	&"GameEvent": {1: [&"number", INT], 2: [&"payload", &"Payload"]},
	&"Frame": {
		1: [&"epoch", INT], 2: [&"cell", INT], 3: [&"number", INT], 4: [&"base", INT], 5: [&"time", INT],
		6: [&"base_cell", INT, OPTIONAL], 7: [&"moved", INT, REPEATED], 8: [&"dx", SINT, REPEATED],
		9: [&"dy", SINT, REPEATED], 10: [&"vx", SINT, REPEATED], 11: [&"vy", SINT, REPEATED],
		12: [&"facing", INT, REPEATED], 13: [&"age", INT, REPEATED], 14: [&"spawns", &"Spawn", REPEATED],
		15: [&"despawns", INT, REPEATED], 16: [&"updates", &"Update", REPEATED], 17: [&"events", &"Event", REPEATED],
		18: [&"dz", SINT, REPEATED], 19: [&"vz", SINT, REPEATED], 20: [&"jumped", INT, REPEATED], 21: [&"ended", BOOL],
	},
	&"Spawn": {
		1: [&"id", INT], 2: [&"kind", TEXT], 3: [&"user_id", TEXT], 4: [&"name", TEXT], 5: [&"motion", &"Motion"],
		6: [&"look", BYTES], 7: [&"state", BYTES], 8: [&"anim", INT], 9: [&"away", BOOL], 10: [&"anchor", INT],
		11: [&"game", &"GameStatus"],
	},
	&"Update": {
		1: [&"id", INT], 2: [&"look", BYTES, OPTIONAL], 3: [&"state", BYTES, OPTIONAL], 4: [&"anim", INT, OPTIONAL],
		5: [&"away", BOOL, OPTIONAL], 6: [&"anchor", INT, OPTIONAL], 7: [&"game", &"GameStatus"],
	},
	&"Event": {
		1: [&"entity", INT], 2: [&"speech", TEXT, OPTIONAL], 3: [&"emote", INT, OPTIONAL], 4: [&"game", &"Payload"],
		5: [&"number", INT],
	},
}
