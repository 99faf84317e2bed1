class_name NakamaClient
extends RefCounted

var server_key: String
var scheme: String
var host: String
var port: int

var _api_client: NakamaAPI.ApiClient


func _init(adapter: NakamaHTTPAdapter, key: String, p_scheme: String, p_host: String, p_port: int, limit: int) -> void:
	_api_client = NakamaAPI.ApiClient.new(adapter)
	adapter.timeout = limit
	server_key = key
	scheme = p_scheme
	host = p_host
	port = p_port


func authenticate_device_async(id: String, username := "") -> NakamaSession:
	return await _authenticate("account/authenticate/device?create=true&username=" + username, {"id": id})


func session_refresh_async(session: NakamaSession) -> NakamaSession:
	return await _authenticate("account/session/refresh", {"token": session.refresh_token})


func add_friends_async(session: NakamaSession, ids: PackedStringArray) -> NakamaAsyncResult:
	return await _post("friend?ids=" + ids[0], "Bearer " + session.token, {})


func rpc_async(session: NakamaSession, id: String, payload: String) -> NakamaAPI.ApiRpc:
	var result := await _post("rpc/" + id, "Bearer " + session.token, payload)
	if not result.is_exception():
		result.payload = JSON.parse_string(result.payload).payload
	return result


func _authenticate(path: String, body: Dictionary) -> NakamaSession:
	var result := await _post(path, "Basic " + Marshalls.utf8_to_base64(server_key + ":"), body)
	var reply: Dictionary = {} if result.is_exception() else JSON.parse_string(result.payload)
	var session := NakamaSession.new(reply.get("token", ""), false, reply.get("refresh_token", ""))
	session.exception = result.exception
	return session


func _post(path: String, authorization: String, body: Variant) -> NakamaAPI.ApiRpc:
	return await _api_client.post("%s://%s:%d/v2/%s" % [scheme, host, port, path], authorization, body)
