class_name NakamaAPI
extends RefCounted


class ApiRpc extends NakamaAsyncResult:
	var payload: String


class ApiNotification:
	var code: int


class ApiClient:
	var _http_adapter: NakamaHTTPAdapter

	func _init(adapter: NakamaHTTPAdapter) -> void:
		_http_adapter = adapter

	func post(url: String, authorization: String, body: Variant) -> ApiRpc:
		return await _http_adapter.post(url, authorization, body)
