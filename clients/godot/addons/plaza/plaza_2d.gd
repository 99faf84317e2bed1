class_name Plaza2D
extends RefCounted
## Converts between Plaza's 3D axes and a 2D canvas seen from above, where y points down and units are pixels.


## Returns a position or a velocity on the canvas. The height is dropped.
static func to_pixels(metres: Vector3, pixels_per_metre: float) -> Vector2:
	return Vector2(metres.x, metres.z) * pixels_per_metre


## Returns a position or a velocity for Plaza, on the ground.
static func to_metres(pixels: Vector2, pixels_per_metre: float) -> Vector3:
	return Vector3(pixels.x, 0.0, pixels.y) / pixels_per_metre


## Returns the [member Node2D.rotation] of a sprite that is drawn looking right.
static func to_rotation(facing: float) -> float:
	return wrapf(-facing - PI / 2.0, -PI, PI)


## Returns the facing of such a sprite.
static func to_facing(rotation: float) -> float:
	return wrapf(-rotation - PI / 2.0, -PI, PI)
