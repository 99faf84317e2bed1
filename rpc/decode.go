package rpc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/nakama-plaza/plaza/api"
)

const maxPayloadBytes = 16 << 10

var protocolVersion = regexp.MustCompile(`^(\d+)(\.\d+)*$`)

// decoding turns a function of a request into a handler.
func decoding[Request any](serve func(context.Context, caller, Request) (any, error)) handler {
	return func(ctx context.Context, from caller, payload string) (any, error) {
		var request Request
		if err := decode(payload, &request); err != nil {
			return nil, err
		}
		return serve(ctx, from, request)
	}
}

func decode(payload string, request any) error {
	if len(payload) > maxPayloadBytes {
		return api.BadRequest.Errorf("the payload has %d bytes, and the limit is %d", len(payload), maxPayloadBytes)
	}
	if !utf8.ValidString(payload) {
		return api.BadRequest.Errorf("the payload is not valid UTF-8")
	}
	payload = tidy(payload)
	// Some SDKs encode a payload that their caller has encoded already.
	var inner string
	if json.Unmarshal([]byte(payload), &inner) == nil {
		payload = tidy(inner)
	}
	var common struct {
		Protocol json.RawMessage `json:"protocol"`
	}
	if err := unmarshal(payload, &common); err != nil {
		return err
	}
	// The version comes first: another major's request may well not decode.
	if err := checkProtocol(strings.Trim(string(common.Protocol), `"`)); err != nil {
		return err
	}
	return unmarshal(payload, request)
}

func tidy(payload string) string {
	return cmp.Or(strings.TrimSpace(strings.TrimPrefix(payload, "\ufeff")), "{}")
}

func unmarshal(payload string, into any) error {
	err := json.Unmarshal([]byte(payload), into)
	wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil:
		return nil
	case !ok:
		return api.BadRequest.Errorf("the payload is not valid JSON: %v", err)
	case wrongType.Field == "":
		return api.BadRequest.Errorf("the payload must be a JSON object")
	}
	return api.BadRequest.Errorf("%s must be a %s", wrongType.Field, wrongType.Type.Kind())
}

func checkProtocol(version string) error {
	if version == "" || version == "null" {
		return nil
	}
	theirs := protocolVersion.FindStringSubmatch(version)
	if theirs == nil {
		return api.BadRequest.Errorf("protocol must be a version such as %q", api.Protocol)
	}
	if ours, _, _ := strings.Cut(api.Protocol, "."); theirs[1] != ours {
		return api.OutdatedClient.Errorf("this server speaks protocol %s, and the client %.16s", api.Protocol, version)
	}
	return nil
}
