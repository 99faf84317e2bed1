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

// common is embedded in every request, so that one pass over a payload reads all of it.
type common struct {
	Protocol verbatim `json:"protocol,omitempty"`
	Build    verbatim `json:"build,omitempty"`
}

func (c *common) shared() *common { return c }

// verbatim is a JSON value of any type, as it was written.
type verbatim string

func (v *verbatim) UnmarshalJSON(data []byte) error {
	*v = verbatim(data)
	return nil
}

type request[T any] interface {
	*T
	shared() *common
}

// decoding turns a function of a request into a handler.
func decoding[T any, R request[T]](serve func(context.Context, caller, T) (any, error)) handler {
	return func(ctx context.Context, from caller, payload string, builds buildCheck) (any, error) {
		var decoded T
		if err := decode(ctx, payload, R(&decoded), builds); err != nil {
			return nil, err
		}
		return serve(ctx, from, decoded)
	}
}

func decode(ctx context.Context, payload string, into interface{ shared() *common }, builds buildCheck) error {
	if len(payload) > maxPayloadBytes {
		return api.BadRequest.Errorf("the payload has %d bytes, and the limit is %d", len(payload), maxPayloadBytes)
	}
	if !utf8.ValidString(payload) {
		return api.BadRequest.Errorf("the payload is not valid UTF-8")
	}
	// Some SDKs encode a payload that their caller has encoded already.
	if payload = tidy(payload); payload[0] == '"' && json.Unmarshal([]byte(payload), &payload) == nil {
		payload = tidy(payload)
	}
	err := json.Unmarshal([]byte(payload), into)
	wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if err != nil && !ok {
		return api.BadRequest.Errorf("the payload is not valid JSON: %v", err)
	} else if ok && wrongType.Field == "" {
		return api.BadRequest.Errorf("the payload must be a JSON object")
	}
	// The versions come before a field of the wrong type, which an outdated client may well send.
	versions := into.shared()
	if err := checkProtocol(strings.Trim(string(versions.Protocol), `"`)); err != nil {
		return err
	}
	if err := builds.check(ctx, versions.Build); err != nil || !ok {
		*versions = common{}
		return err
	}
	return api.BadRequest.Errorf("%s must be a %s", wrongType.Field, wrongType.Type.Kind())
}

func tidy(payload string) string {
	return cmp.Or(strings.TrimSpace(strings.TrimPrefix(payload, "\ufeff")), "{}")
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
