class_name NakamaSession
extends NakamaAsyncResult

var token: String
var refresh_token: String
var user_id: String:
	get:
		return _claims().uid
var username: String:
	get:
		return _claims().usn


func _init(p_token := "", _created := false, p_refresh_token := "") -> void:
	token = p_token
	refresh_token = p_refresh_token


func refresh(fresh: NakamaSession) -> void:
	token = fresh.token
	refresh_token = fresh.refresh_token


func is_expired() -> bool:
	return _claims().exp < Time.get_unix_time_from_system()


func _claims() -> Dictionary:
	var encoded := token.get_slice(".", 1).replace("-", "+").replace("_", "/")
	return JSON.parse_string(Marshalls.base64_to_utf8(encoded + "=".repeat(posmod(-encoded.length(), 4))))
