class_name NakamaAPI
extends RefCounted


class ApiRpc extends NakamaAsyncResult:
	var payload: String
