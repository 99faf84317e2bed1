// Package chat checks players' text, and passes it through the studio's filter. All channels go through it.
package chat

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/guard"
)

// limits are in characters. Even at four bytes each, speech fits a frame's event and a message fits a stock socket.
var limits = map[api.Channel]int{api.ChannelSpeech: 256, api.ChannelMessage: 500, api.ChannelStatus: 128}

const filterTimeout = 2 * time.Second

// Clean returns a text with its line ends evened out and no space around it, or says what is wrong with it.
func Clean(channel api.Channel, text string) (string, error) {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	switch length := utf8.RuneCountInString(text); {
	case length == 0 || length > limits[channel]:
		return "", api.BadRequest.Errorf("text has %d characters, and must have from 1 to %d", length, limits[channel])
	case !utf8.ValidString(text):
		return "", api.BadRequest.Errorf("text is not valid UTF-8")
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }):
		return "", api.BadRequest.Errorf("text has a control character")
	}
	return text, nil
}

// Mutes say who may not write.
type Mutes interface {
	// CachedMute reads memory only. known is false for a user who is not loaded.
	CachedMute(userID string) (muted, known bool)
	// StoredMute waits for the database.
	StoredMute(ctx context.Context, userID string) (bool, error)
}

// Filter refuses the text of those who are muted, and runs the studio's filter on the rest.
type Filter struct {
	mutes    Mutes
	filter   func(context.Context, api.Text) (string, error)
	callback guard.Callback
}

// NewFilter takes the studio's filter, which may be nil.
func NewFilter(mutes Mutes, filter func(context.Context, api.Text) (string, error), log guard.Logger) *Filter {
	return &Filter{mutes: mutes, filter: filter, callback: guard.Callback{Name: "Config.FilterText", Timeout: filterTimeout, Log: log}}
}

// PassesAll reports whether Apply is known to leave all of a user's text as it is. It never waits.
func (f *Filter) PassesAll(userID string) bool {
	muted, known := f.mutes.CachedMute(userID)
	return f.filter == nil && known && !muted
}

// Check is Clean and then Apply.
func (f *Filter) Check(ctx context.Context, text api.Text) (_ string, err error) {
	if text.Body, err = Clean(text.Channel, text.Body); err != nil {
		return "", err
	}
	body, refusal := f.Apply(ctx, text)
	if refusal != nil {
		return "", refusal
	}
	return body, nil
}

var errUnchecked = api.Unavailable.Errorf("the text could not be checked, and was not sent")

// Apply returns what is to be shown in place of a clean text. If the filter fails or is slow, the text is refused.
// It waits for the filter, so no tick may call it.
func (f *Filter) Apply(ctx context.Context, text api.Text) (string, *api.Error) {
	var err error
	muted, known := f.mutes.CachedMute(text.SenderID)
	if !known {
		muted, err = f.mutes.StoredMute(ctx, text.SenderID)
	}
	switch {
	case err != nil:
		return "", errUnchecked
	case muted:
		return "", api.Muted.Errorf("you are muted")
	case f.filter == nil:
		return text.Body, nil
	}
	body, err := guard.Call(ctx, &f.callback, func(ctx context.Context) (string, error) { return f.filter(ctx, text) })
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return "", refusal
	}
	if err == nil && strings.TrimSpace(body) == "" {
		return "", api.Forbidden.Errorf("that text is not allowed")
	}
	if err == nil {
		body, err = Clean(text.Channel, body)
	}
	if err != nil {
		f.callback.Log.Error("plaza: Config.FilterText failed, and a %s text is dropped: %v", text.Channel, err)
		return "", errUnchecked
	}
	return body, nil
}
