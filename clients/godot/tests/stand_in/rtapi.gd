class_name NakamaRTAPI
extends RefCounted


class MatchData:
	var match_id: String
	var op_code: int
	var base64_data: String
	var binary_data: PackedByteArray:
		get:
			return Marshalls.base64_to_raw(base64_data)


class Stream:
	var mode: int
	var subject: String
	var label: String


class StreamData:
	var stream := Stream.new()
	var state: String


class Error:
	enum Code { MATCH_NOT_FOUND = 4, RUNTIME_FUNCTION_NOT_FOUND = 6 }

	var message: String
