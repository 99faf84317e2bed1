class_name NakamaHTTPAdapter
extends Node

var timeout := 3


func post(url: String, authorization: String, body: Dictionary) -> NakamaAPI.ApiRpc:
	var request := HTTPRequest.new()
	request.timeout = timeout
	add_child(request)
	request.request(url, ["Authorization: " + authorization], HTTPClient.METHOD_POST, JSON.stringify(body))
	var response: Array = await request.request_completed
	request.queue_free()
	var result := NakamaAPI.ApiRpc.new()
	result.payload = (response[3] as PackedByteArray).get_string_from_utf8()
	if response[1] != HTTPClient.RESPONSE_OK:
		result.exception = NakamaException.new(result.payload, response[1])
	return result
