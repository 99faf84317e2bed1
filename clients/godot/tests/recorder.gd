extends RefCounted
## Writes down the signals of a Plaza, its games and its watches, as lines such as "spawned ben".

var lines: Array[String] = []


func _init(plaza: Plaza) -> void:
	listen(plaza)
	plaza.game_joined.connect(listen.bind("game."))


func listen(source: Object, prefix := "") -> void:
	for described: Dictionary in (source.get_script() as Script).get_script_signal_list():
		source.connect(described.name, func(...arguments: Array) -> void: _note(prefix, described, arguments))


## Returns the lines that begin with any of some words, or all, and forgets every line.
func take(...beginnings: Array) -> Array:
	var taken := lines.filter(
		func(line: String) -> bool: return beginnings.is_empty() or beginnings.any(line.begins_with)
	)
	lines = []
	return taken


func count(beginning: String) -> int:
	return lines.filter(func(line: String) -> bool: return line.begins_with(beginning)).size()


func _note(prefix: String, described: Dictionary, arguments: Array) -> void:
	var words: PackedStringArray = [prefix + described.name]
	var declared: Array = described.args
	if declared.map(func(argument: Dictionary) -> int: return argument.type) != arguments.map(typeof):
		push_error("%s was raised with %s, which a typed handler would not take" % [described.name, arguments])
	for argument: Variant in arguments:
		words.append(Plaza.State.find_key(argument) if described.name == "state_changed" else _word_for(argument))
	lines.append(" ".join(words).strip_edges())


static func _word_for(value: Variant) -> String:
	if value is PackedByteArray:
		var bytes: PackedByteArray = value
		return bytes.get_string_from_ascii() if bytes.size() <= 40 else "%d bytes" % bytes.size()
	if value is Vector3:
		return str((value as Vector3).snappedf(0.01) + Vector3.ZERO)
	if value is float:
		return "%d°" % roundi(rad_to_deg(value))
	if value is PlazaStatus:
		return PlazaStatus.Phase.find_key((value as PlazaStatus).phase)
	if value is PlazaTransport:
		return (value as PlazaTransport).address()
	if value is Object:
		for property: StringName in [&"token", &"name", &"game_id", &"username"]:
			if property in value:
				return (value as Object).get(property)
	return str(value)
