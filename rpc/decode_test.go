package rpc

import (
	"fmt"
	"strings"
	"testing"
)

func TestPayloadsAsClientsSendThem(t *testing.T) {
	for payload, want := range map[string]string{
		``: "", ` `: "", `null`: "", `{}`: "", `""`: "", `"{}"`: "", `"null"`: "", `{"space": null}`: "",
		`{"space": "garden", "colour": [1e999], "build": 7}`: "garden",
		`"{\"space\": \"garden\"}"`:                          "garden",
		"\ufeff{\"space\": \"garden\"}\r\n":                  "garden",
		`{"space": "garden", "protocol": "1.7"}`:             "garden",
		`{"space": "garden", "protocol": 1.0}`:               "garden",
	} {
		var request enterRequest
		if err := decode(t.Context(), payload, &request, buildCheck{}); err != nil || request.Space != want {
			t.Errorf("%q: got %+v, %v", payload, request, err)
		}
	}
}

func TestABadPayloadGetsATokenAndTheCause(t *testing.T) {
	for payload, want := range map[string]string{
		`{"space": 3}`:                      "bad_request: space must be a string",
		`{"space": NaN}`:                    "bad_request: the payload is not valid JSON",
		`{"space": "a"} {}`:                 "bad_request: the payload is not valid JSON",
		`garden`:                            "bad_request: the payload is not valid JSON",
		`["garden"]`:                        "bad_request: the payload must be a JSON object",
		"{\"space\": \"\xff\"}":             "bad_request: the payload is not valid UTF-8",
		strings.Repeat(" ", 20_000):         "bad_request: the payload has 20000 bytes",
		`{"protocol": "one"}`:               "bad_request: protocol must be a version",
		`{"protocol": "2.0", "space": [1]}`: "outdated_client: this server speaks protocol 1.0",
		`{"protocol": "10.0"}`:              "outdated_client: ",
	} {
		if err := decode(t.Context(), payload, &enterRequest{}, buildCheck{}); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%.40q: got %v", payload, err)
		}
	}
}
