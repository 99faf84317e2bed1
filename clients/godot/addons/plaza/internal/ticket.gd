extends RefCounted
## The player's wait for a seat: a ticket, or a reservation that is not joined yet. It never ends without a notice.

const Json := preload("json.gd")
const Link := preload("link.gd")

enum Stage { NONE, QUEUED, RESERVED }

## How long the server has to say for itself why a wait is over.
const _NOTICE_WAIT := 1000

var stage := Stage.NONE

var _link: Link
var _game := ""
var _lost_at := INF


func _init(link: Link) -> void:
	_link = link


func queue(game: String) -> void:
	_game = game
	_become(Stage.QUEUED)


func reserve() -> void:
	_become(Stage.RESERVED)


## Ends the wait, when the game knows why.
func forget() -> void:
	_game = ""
	_become(Stage.NONE)


func take_notice(type: StringName, game: String) -> void:
	if type in [&"queued", &"requeued"]:
		queue(game)
	elif type == &"seat_lost" or type.begins_with("ticket_"):
		forget()


## Takes what plaza_reconnect says of a player who has no seat.
func restore(ticket: Dictionary) -> void:
	if ticket.is_empty():
		_lost_at = _link.ran + _NOTICE_WAIT
		return
	_game = Json.text(ticket, "game")
	if stage != Stage.QUEUED:
		_raise(&"queued" if stage == Stage.NONE else &"requeued")
	_become(Stage.QUEUED)


## Tells the server, if the socket is open.
func give_up() -> void:
	if stage != Stage.NONE:
		_link.call_rpc("plaza_leave", {})
	forget()


func leave_world() -> void:
	if stage != Stage.NONE:
		_raise(&"ticket_cancelled")
	give_up()


func tick() -> void:
	if stage != Stage.NONE and _link.is_up() and _link.ran >= _lost_at:
		_raise(&"ticket_failed" if stage == Stage.QUEUED else &"seat_lost")
		forget()


func _become(next: Stage) -> void:
	stage = next
	_lost_at = INF


func _raise(type: StringName) -> void:
	_link.raise(_link.plaza.noticed, [type, _game, ""])
