package userid

import "testing"

func TestOnlyAnIDWithDashesIsRespelled(t *testing.T) {
	const id, key = "6ba7b810-9dad-11d1-80b4-00c04fd430c8", "6BA7B8109DAD11D180B400C04FD430C8"
	for text, want := range map[string]string{" 6BA7B810-9DAD-11D1-80B4-00C04FD430C8\n": id, key: key, "{" + id + "}": "{" + id + "}", "": ""} {
		if got, ok := Canonical(text); got != want || ok != (want == id) {
			t.Errorf("%q gave %q, %v", text, got, ok)
		}
	}
}
