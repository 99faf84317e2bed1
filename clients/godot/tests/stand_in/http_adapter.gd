class_name NakamaHTTPAdapter
extends Node

var timeout := 3
var use_threads := true


func post(url: String, authorization: String, body: Variant) -> NakamaAPI.ApiRpc:
	var request := HTTPRequest.new()
	request.timeout = timeout
	request.use_threads = use_threads and not OS.has_feature("web")
	add_child(request)
	request.request(url, ["Authorization: " + authorization], HTTPClient.METHOD_POST, JSON.stringify(body))
	var response: Array = await request.request_completed
	request.queue_free()
	var result := NakamaAPI.ApiRpc.new()
	result.payload = (response[3] as PackedByteArray).get_string_from_utf8()
	if response[1] != HTTPClient.RESPONSE_OK:
		var fault: Dictionary = JSON.parse_string(result.payload) if result.payload.begins_with("{") else {}
		result.exception = NakamaException.new(fault.get("message", result.payload), response[1])
	return result
