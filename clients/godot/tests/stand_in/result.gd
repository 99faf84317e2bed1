class_name NakamaAsyncResult
extends RefCounted

var exception: NakamaException


func is_exception() -> bool:
	return exception != null


func get_exception() -> NakamaException:
	return exception
