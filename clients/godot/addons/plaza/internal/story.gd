extends RefCounted
## What a game tells one seat: whole snapshots, and the events after them, each once and in order.

const Json := preload("json.gd")
const Link := preload("link.gd")
const Wire := preload("wire.gd")

signal snapshot_came(first_page: Dictionary)
signal acknowledged(last_input: int)
## The round has a new epoch, and has handled no later input than this.
signal rolled_back(last_input: int)
## The server knows of no such seat.
signal orphaned

const _ASK_INTERVAL := 1000
## The server's largest view has 26, and its longest log of events 37.
const _MAX_PAGES := 128
const _MAX_VIEW_BYTES := 1 << 20

var _link: Link
var _game: PlazaGame
var _epoch := 0
## Whether the game has been given everything up to _last_event.
var _is_sound := false
var _last_event := 0
var _highest_event := 0
var _first_page := {}
var _view := PackedByteArray()
var _is_asking := false
var _next_ask := 0
var _is_stopped := false


func _init(link: Link, game: PlazaGame) -> void:
	_link = link
	_game = game
	link.woke.connect(_start_over)


func take(update: Dictionary) -> void:
	acknowledged.emit(update.last_input)
	if _link.is_catching_up:
		return
	if update.has(&"snapshot"):
		_add_page(update.snapshot)
	for event: Dictionary in update.events:
		_highest_event = maxi(_highest_event, event.number)
		if _is_sound and event.number == _last_event + 1:
			_last_event += 1
			var payload: Dictionary = event.get(&"payload", Wire.blank(&"Payload"))
			_link.raise(_game.event_received, [payload.type, payload.data])


## Reads the pages that begin with a reply into a list of updates.
func read_pages(match_id: String, reply: Dictionary, updates: Array[Dictionary]) -> PlazaError:
	for _page in _MAX_PAGES:
		var is_snapshot := not Json.text(reply, "snapshot").is_empty()
		var update := Wire.decode(&"GameUpdate", Json.bytes(reply, "events"))
		var page := Wire.decode(&"Snapshot", Json.bytes(reply, "snapshot"))
		if update.is_empty() or page.is_empty():
			break
		if is_snapshot:
			update.snapshot = page
		updates.append(update)
		if Json.text(reply, "cursor").is_empty():
			return null
		var answer := await _link.call_rpc("plaza_snapshot", {"match_id": match_id, "cursor": reply.cursor})
		if answer.error != null:
			return answer.error
		reply = answer.body
	return PlazaError.new(&"internal", "the server's snapshot cannot be read")


## An answer that is still on its way comes to nothing.
func stop() -> void:
	_is_stopped = true


func tick() -> void:
	var is_behind := not _is_sound or _highest_event > _last_event
	if is_behind and not _is_asking and not _link.is_catching_up and _link.now() >= _next_ask:
		_ask()


func _ask() -> void:
	var request := {"match_id": _game.match_id}
	if _is_sound:
		request.merge({"epoch": _epoch, "since": _last_event})
	_is_asking = true
	_next_ask = _link.now() + _ASK_INTERVAL
	var updates: Array[Dictionary] = []
	var answer := await _link.call_rpc("plaza_snapshot", request)
	var error := answer.error
	if error == null:
		error = await read_pages(_game.match_id, answer.body, updates)
	_is_asking = false
	if _is_stopped:
		return
	if error == null:
		for update in updates:
			take(update)
	elif error.token in [&"not_found", &"forbidden"]:
		orphaned.emit()


func _add_page(page: Dictionary) -> void:
	if page.spectator:
		orphaned.emit()
		return
	var payload: Dictionary = page.get(&"view", Wire.blank(&"Payload"))
	if page.offset == 0:
		_start_over()
		_first_page = page
	if _first_page.is_empty() or page.offset != _view.size() or page["size"] > _MAX_VIEW_BYTES:
		_start_over()
		return
	_view.append_array(payload.data)
	if _view.size() < page["size"]:
		_next_ask = _link.now() + _ASK_INTERVAL  # The next page is on its way.
		return
	_highest_event = maxi(_highest_event, page.last_event) if page.epoch == _epoch else page.last_event
	if page.epoch != _epoch:
		rolled_back.emit(page.last_input)
	_epoch = page.epoch
	_last_event = page.last_event
	acknowledged.emit(page.last_input)
	snapshot_came.emit(_first_page)
	_link.raise(_game.snapshot_received, [payload.type, _view])
	_start_over()
	_is_sound = true


func _start_over() -> void:
	_is_sound = false
	_first_page = {}
	_view = PackedByteArray()
