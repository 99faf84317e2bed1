extends RefCounted
## Lists worlds, and moves between them.

const Json := preload("json.gd")
const Link := preload("link.gd")

## The new world's socket is open, and the old one is about to close.
signal leaving

const _MAX_HOPS := 3

var listed: Array[PlazaWorld] = []

var _link: Link
var _address_form := RegEx.create_from_string("^https?://[^/@?#\\s]+:\\d{1,5}\\z")


func _init(link: Link) -> void:
	_link = link


func list() -> PlazaError:
	var entries: Array[Dictionary] = []
	var error := await _link.request_list("plaza_worlds", "worlds", entries.append)
	if error == null:
		listed = []
		for entry in entries:
			listed.append(PlazaWorld.new(entry))
	return error


func switch_to(address: String) -> PlazaError:
	if not _link.is_up():
		return Link.down()
	return null if address == _link.transport.address() else await _move(address)


## Calls an RPC, and again on each world that it redirects to.
func follow(rpc_id: String, request: Dictionary) -> Link.Answer:
	var home := _link.transport.address()
	var error: PlazaError = null
	var hops := 0
	while error == null:
		var answer := await _link.call_rpc(rpc_id, request)
		var redirect := Json.object(answer.body, "redirect")
		if redirect.is_empty():
			return answer
		hops += 1
		if hops > _MAX_HOPS:
			error = PlazaError.new(&"unavailable", "the call was redirected more than %d times" % _MAX_HOPS)
		else:
			error = await _move(Json.text(redirect, "address"))
	if _link.is_open and _link.transport.address() != home:
		await _move(home)
	return Link.Answer.new(error)


func _move(address: String) -> PlazaError:
	if _address_form.search(address) == null:
		return PlazaError.new(&"bad_request", "the address \"%s\" is not of the form http://host:port" % address)
	var error := await _link.reopen(address, leaving.emit)
	if error == null:
		return null
	return PlazaError.new(&"unavailable", "%s cannot be reached (%s)" % [address, error])
