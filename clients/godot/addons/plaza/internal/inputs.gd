extends RefCounted
## A seat's inputs, from the game's call until the server has acknowledged them.

const Link := preload("link.gd")
const Schema := preload("schema.gd")

const _MAX_KEPT := 256
## A backlog of inputs leaves this much of the rate for moves and speech.
const _SPARE_MESSAGES := 3

var _kept: Array[Dictionary] = []
## How many of those this socket has sent.
var _sent := 0
var _last_number := 0


func add(type: int, data: PackedByteArray) -> PlazaError:
	for error: PlazaError in [Link.check_number("type", type), Link.check_size(data)]:
		if error != null:
			return error
	if _kept.size() >= _MAX_KEPT:
		return PlazaError.new(&"full", "%d inputs wait for the server" % _MAX_KEPT)
	# It gets its number when it first goes, since only the server knows where an earlier run of the game left off.
	_kept.append({number = 0, payload = {type = type, data = data.duplicate()}})
	return null


func acknowledge(number: int) -> void:
	_last_number = maxi(_last_number, number)
	while not _kept.is_empty() and _kept[0].number != 0 and _kept[0].number <= number:
		_kept.pop_front()
		_sent = maxi(0, _sent - 1)


func rewind() -> void:
	_sent = 0


func flush(link: Link, match_id: String) -> void:
	while _sent < _kept.size() and link.has_room(_SPARE_MESSAGES):
		var input := _kept[_sent]
		if input.number == 0:
			_last_number += 1
			input.number = _last_number
		_sent += 1
		link.tell(match_id, Schema.Op.GAME_INPUT, input)
