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

const (
	filterTimeout = 2 * time.Second
	// maxFiltering bounds the goroutines that a filter which never returns can hold.
	maxFiltering = 4096
)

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

// Filter runs a studio's filter. A nil Filter lets all text pass.
type Filter struct {
	filter  func(context.Context, api.Text) (string, error)
	log     guard.Logger
	running chan struct{}
}

// NewFilter returns nil if the studio has no filter.
func NewFilter(filter func(context.Context, api.Text) (string, error), log guard.Logger) *Filter {
	if filter == nil {
		return nil
	}
	return &Filter{filter: filter, log: log, running: make(chan struct{}, maxFiltering)}
}

var errUnchecked = api.Unavailable.Errorf("the text could not be checked, and was not sent")

// Apply returns what is to be shown in place of a clean text. If the filter fails or is slow, the text is refused.
// It waits for the filter, so no tick may call it.
func (f *Filter) Apply(ctx context.Context, text api.Text) (string, *api.Error) {
	if f == nil {
		return text.Body, nil
	}
	body, err := f.call(ctx, text)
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
		f.log.Error("plaza: Config.FilterText failed, and a %s text is dropped: %v", text.Channel, err)
		return "", errUnchecked
	}
	return body, nil
}

func (f *Filter) call(ctx context.Context, text api.Text) (string, error) {
	select {
	case f.running <- struct{}{}:
	default:
		return "", errors.New("too many calls have not returned")
	}
	ctx, cancel := context.WithTimeout(ctx, filterTimeout)
	defer cancel()
	var body string
	done := make(chan error, 1)
	go func() {
		defer func() { <-f.running }()
		var err error
		panicked := guard.Run(f.log, "Config.FilterText", func() { body, err = f.filter(ctx, text) })
		done <- errors.Join(panicked, err)
	}()
	select {
	case err := <-done:
		return body, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
