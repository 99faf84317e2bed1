class_name PlazaResult
extends RefCounted
## How a round ended.

## UNKNOWN is no outcome, or one from a later server.
enum Outcome { UNKNOWN, WON, LOST, DREW, LEFT }

## The round's id.
var game_id: String
## The game's name.
var game: String
## All who took part, bots and leavers too.
var standings: Array[Standing] = []
## The game's own data.
var data: PackedByteArray
## Empty if the round was played to its end, and otherwise a token that says why not.
var aborted: StringName
## Whether the result has been stored, and cannot be lost.
var final: bool


## How one player did.
class Standing:
	## Empty for a bot.
	var user_id: String
	## The seat's number.
	var seat: int
	## Counted from 0.
	var team: int
	## 1 is first, and 0 is unranked.
	var rank: int
	## As the game counts it.
	var score: int
	## What it came to.
	var outcome: Outcome
	## Whether the game played this seat itself.
	var bot: bool

	func _init(fields: Dictionary) -> void:
		user_id = fields.user_id
		seat = fields.seat
		team = fields.team
		rank = fields.rank
		score = fields.score
		outcome = fields.outcome if fields.outcome in Outcome.values() else Outcome.UNKNOWN
		bot = fields.bot


func _init(p_game_id: String, p_game: String, fields: Dictionary) -> void:
	game_id = p_game_id
	game = p_game
	data = fields.data
	aborted = fields.aborted
	final = fields.final
	for standing: Dictionary in fields.standings:
		standings.append(Standing.new(standing))
