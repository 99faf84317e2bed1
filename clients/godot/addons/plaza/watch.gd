class_name PlazaWatch
extends RefCounted
## A game that you watch from afar. Its properties are for reading only.

@warning_ignore_start("unused_signal")
## One of the game's entities has appeared.
signal spawned(entity: PlazaEntity)
## Something other than an entity's motion has changed.
signal updated(entity: PlazaEntity)
## One of the game's entities has gone.
signal despawned(entity: PlazaEntity)
## A public event.
signal event_received(type: int, data: PackedByteArray)
## The phase, the seats or the result have changed.
signal status_changed(status: PlazaStatus)
## What spectators see has changed.
signal public_view_changed(type: int, data: PackedByteArray)
## The watch is over: with [code]game_over[/code], with [code]left[/code], or with the server's refusal of it.
signal ended(reason: PlazaError)
@warning_ignore_restore("unused_signal")

## The game's match.
var match_id: String
## Null until the first [signal status_changed].
var status: PlazaStatus
## What spectators see. Its type number is [member PlazaStatus.view_type].
var public_view: PackedByteArray
## The game's entities, apart from those in [member Plaza.entities].
var entities: Array[PlazaEntity] = []
