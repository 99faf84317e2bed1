class_name NakamaSocket
extends RefCounted

signal connected
signal closed
signal received_match_state(state: NakamaRTAPI.MatchData)
signal received_stream_state(state: NakamaRTAPI.StreamData)
signal received_notification(notice: NakamaAPI.ApiNotification)
signal received_error(error: NakamaRTAPI.Error)

var _url: String
var _peer := WebSocketPeer.new()
var _requests: Dictionary[String, Request] = {}
var _last_id := 0
var _is_in_use := false


class Request:
	signal completed(envelope: Dictionary)


func _init(url: String) -> void:
	_url = url
	_peer.inbound_buffer_size = 1 << 20


func connect_async(session: NakamaSession, _appear_online := false, _timeout := 3) -> NakamaAsyncResult:
	_is_in_use = true
	_peer.connect_to_url(_url + "?token=" + session.token)
	return await _answer_to("connect")


func is_connected_to_host() -> bool:
	return _peer.get_ready_state() == WebSocketPeer.STATE_OPEN


func is_connecting_to_host() -> bool:
	return _peer.get_ready_state() == WebSocketPeer.STATE_CONNECTING


func close() -> void:
	_peer.close()


func rpc_async(id: String, payload: String) -> NakamaAPI.ApiRpc:
	return await _ask({"rpc": {"id": id, "payload": payload}})


func join_match_async(match_id: String) -> NakamaAsyncResult:
	return await _ask({"match_join": {"match_id": match_id}})


func leave_match_async(match_id: String) -> void:
	_send({"match_leave": {"match_id": match_id}})


func send_match_state_async(match_id: String, op: int, text: String) -> void:
	_send({"match_data_send": {"match_id": match_id, "op_code": op, "data": Marshalls.utf8_to_base64(text)}})


func send_match_state_raw_async(match_id: String, op: int, data: PackedByteArray) -> void:
	_send({"match_data_send": {"match_id": match_id, "op_code": op, "data": Marshalls.raw_to_base64(data)}})


func poll() -> void:
	if not _is_in_use:
		return
	_peer.poll()
	if is_connected_to_host() and _requests.has("connect"):
		connected.emit()
		_complete("connect", {})
	while is_connected_to_host() and _peer.get_available_packet_count() > 0:
		_receive(JSON.parse_string(_peer.get_packet().get_string_from_utf8()))
	if _peer.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		_is_in_use = false
		closed.emit()
		for id: String in _requests.keys():
			_complete(id, {"error": {"message": "The socket has closed.", "code": -1}})


func _ask(envelope: Dictionary) -> NakamaAPI.ApiRpc:
	_last_id += 1
	envelope["cid"] = str(_last_id)
	_send(envelope)
	return await _answer_to(envelope.cid)


func _answer_to(id: String) -> NakamaAPI.ApiRpc:
	_requests[id] = Request.new()
	var envelope: Dictionary = await _requests[id].completed
	var result := NakamaAPI.ApiRpc.new()
	result.payload = (envelope.get("rpc", {}) as Dictionary).get("payload", "")
	if envelope.has("error"):
		result.exception = NakamaException.new(envelope.error.message, (envelope.error as Dictionary).get("code", 0))
	return result


func _complete(id: String, envelope: Dictionary) -> void:
	var request: Request = _requests.get(id)
	if _requests.erase(id):
		request.completed.emit(envelope)


func _send(envelope: Dictionary) -> void:
	if is_connected_to_host():
		_peer.send_text(JSON.stringify(envelope))


func _receive(envelope: Dictionary) -> void:
	if envelope.has("cid"):
		_complete(envelope.cid, envelope)
	elif envelope.has("match_data"):
		var fields: Dictionary = envelope.match_data
		var state := NakamaRTAPI.MatchData.new()
		state.match_id = fields.match_id
		state.op_code = int(fields.get("op_code", 0))
		state.base64_data = fields.get("data", "")
		received_match_state.emit(state)
	elif envelope.has("stream_data"):
		var stream: Dictionary = envelope.stream_data.stream
		var state := NakamaRTAPI.StreamData.new()
		state.stream.mode = stream.mode
		state.stream.subject = stream.get("subject", "")
		state.stream.label = stream.get("label", "")
		state.state = envelope.stream_data.data
		received_stream_state.emit(state)
	elif envelope.has("notifications"):
		for fields: Dictionary in envelope.notifications.notifications:
			var notice := NakamaAPI.ApiNotification.new()
			notice.code = int(fields.get("code", 0))
			received_notification.emit(notice)
	elif envelope.has("error"):
		var error := NakamaRTAPI.Error.new()
		error.message = envelope.error.message
		received_error.emit(error)
