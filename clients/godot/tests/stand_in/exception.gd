class_name NakamaException
extends RefCounted

var message: String
var status_code: int


func _init(p_message: String, p_status_code := -1) -> void:
	message = p_message
	status_code = p_status_code
