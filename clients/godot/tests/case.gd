extends Node
## The checks that tests make. A failed one is noted, and the test goes on.

var failures: Array[String] = []
var checks := 0


func check(holds: bool, what: String) -> bool:
	checks += 1
	if not holds:
		failures.append("check %d: %s" % [checks, what])
	return holds


func equal(got: Variant, want: Variant, what := "") -> bool:
	var comparable := typeof(got) == typeof(want) or got == null or want == null or got is StringName
	return check(comparable and got == want, "%s\n       got  %s\n       want %s" % [what, got, want])


func near(got: Variant, want: Variant, within: float, what := "") -> bool:
	var off: float = (got as Vector3).distance_to(want) if got is Vector3 else absf(got - want)
	return check(off <= within, "%s: got %s, want %s within %s" % [what, got, want, within])


func fails_with(error: PlazaError, token: StringName) -> bool:
	return check(error != null and error.token == token, "got %s, want the error %s" % [error, token])


func succeeds(error: PlazaError) -> bool:
	return check(error == null, "got the error %s" % error)
