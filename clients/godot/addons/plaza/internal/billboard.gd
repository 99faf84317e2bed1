extends RefCounted
## Keeps the status and the public view of a PlazaGame or a PlazaWatch, and raises their changes.

const Link := preload("link.gd")
const View := preload("view.gd")

var _link: Link
var _owner: Object
var _status := {}
var _view := []


func _init(link: Link, owner: Object) -> void:
	_link = link
	_owner = owner


func show_stage(stage: View.Record) -> void:
	if stage == null:
		return
	show_status(stage.game)
	var view := [stage.game.view_type, stage.state]
	if view != _view:
		_view = view
		_owner.set(&"public_view", stage.state.duplicate())
		_link.raise(Signal(_owner, &"public_view_changed"), [stage.game.view_type, stage.state.duplicate()])


func show_status(fields: Dictionary) -> void:
	var plain := View.without_avatars(fields)
	if plain != _status:
		_status = plain
		var status := PlazaStatus.new(fields)
		_owner.set(&"status", status)
		_link.raise(Signal(_owner, &"status_changed"), [status])


## Shows a result that came by another way than frames.
func show_result(result: Dictionary) -> void:
	if not _status.is_empty():
		show_status(_status.merged({phase = PlazaStatus.Phase.RESULT, result = result}, true))
