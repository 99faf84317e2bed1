extends RefCounted
## Keeps a view up with its frames, and knows when to ask for the whole of it again.

const View := preload("view.gd")

signal changed
signal event_came(source: View.Record, event: Dictionary)

const _ASK_INTERVAL := 1000
## In a crowd, a view can go on catching up for long.
const _LONGEST_REFILL := 3000

var view := View.new()

var _wants_whole := false
var _asked_at := -_ASK_INTERVAL
var _refill_ends := 0


func take(frame: Dictionary, now: int) -> View.Outcome:
	var outcome := view.apply(frame)
	if outcome != View.Outcome.APPLIED:
		want_whole()
		return outcome
	if frame.base == 0:
		_wants_whole = false
		_refill_ends = now + _LONGEST_REFILL
	if frame.cell != 0:
		_refill_ends = 0
	var events: Array = frame.events
	if not events.is_empty():
		changed.emit()
	for event: Dictionary in events:
		if view.records.has(event.entity) and (event.has(&"speech") or event.has(&"emote") or event.has(&"game")):
			event_came.emit(view.records[event.entity], event)
	view.despawn(frame)
	changed.emit()
	return outcome


## Whether a whole view is coming in parts, so that what it lacks may be there all the same.
func is_refilling(now: int) -> bool:
	return now < _refill_ends


## For a new join, which brings a whole view unasked. Until then the old entities stay.
func restart() -> void:
	view.number = 0
	_asked_at = -_ASK_INTERVAL
	_wants_whole = false


func clear() -> void:
	view = View.new()
	_wants_whole = false
	_refill_ends = 0
	changed.emit()


func is_current() -> bool:
	return view.number != 0 and not _wants_whole


func want_whole() -> void:
	_wants_whole = true


func check(pong: Dictionary) -> void:
	if pong.number != 0 and [pong.epoch, pong.cell, pong.number] != [view.epoch, view.cell, view.number]:
		want_whole()


## Returns true when it is time to ask for the whole view.
func take_request(now: int) -> bool:
	if not _wants_whole or now - _asked_at < _ASK_INTERVAL:
		return false
	_asked_at = now
	return true
