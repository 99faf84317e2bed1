package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"
	"github.com/nats-io/nats.go"

	"github.com/nakama-plaza/plaza/internal/core/gossip"
	"github.com/nakama-plaza/plaza/internal/guard"
)

// queueSize bounds the messages that wait in either direction. Further ones are dropped, and made up for by a resync.
const queueSize = 8192

// NATS says how to reach the broker. The files may be empty.
type NATS struct {
	// URL can be several, with commas between, and can hold a password or a token.
	URL, Prefix                          string
	CredsFile, CAFile, CertFile, KeyFile string
}

// link is the connection to NATS. It comes back by itself, and never holds up its caller.
type link struct {
	conn     *nats.Conn
	prefix   string
	incoming chan *nats.Msg
	outgoing chan gossip.Outgoing
	dropped  atomic.Int64
	// maxPayload is the broker's limit, or 0 while the link is down. The connection's own lock can be held by a write.
	maxPayload atomic.Int64
	// connected is signalled each time that the link comes up.
	connected guard.Wake
}

// dial fails only for settings that can never work. A broker that is down is tried for ever.
func dial(ctx context.Context, config NATS, world, start string, log runtime.Logger) (*link, error) {
	l := &link{prefix: config.Prefix, incoming: make(chan *nats.Msg, queueSize), outgoing: make(chan gossip.Outgoing, queueSize), connected: guard.NewWake()}
	hide, err := secretHider(config.URL)
	if err != nil {
		return nil, err
	}
	var lastTrouble atomic.Value
	trouble := func(err error) {
		if text := hide(fmt.Sprint(err)); err != nil && lastTrouble.Swap(text) != text {
			log.Error("plaza: NATS: %s. This world goes on by itself, and tries again.", text)
		}
	}
	up := func(conn *nats.Conn) {
		lastTrouble.Store("")
		l.maxPayload.Store(conn.MaxPayload())
		l.connected.Signal()
		log.Info("plaza: connected to NATS at %s", conn.ConnectedAddr())
	}
	options := []nats.Option{
		nats.Name("plaza " + world), nats.NoEcho(), nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(500 * time.Millisecond), nats.ReconnectBufSize(-1), nats.PingInterval(2 * time.Second), nats.FlusherTimeout(5 * time.Second),
		nats.ConnectHandler(up), nats.ReconnectHandler(up), nats.ReconnectErrHandler(func(_ *nats.Conn, err error) { trouble(err) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { trouble(err) }),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			l.maxPayload.Store(0)
			trouble(err)
		}),
	}
	if config.CredsFile != "" {
		options = append(options, nats.UserCredentials(config.CredsFile))
	}
	if config.CAFile != "" {
		options = append(options, nats.RootCAs(config.CAFile))
	}
	if config.CertFile != "" {
		options = append(options, nats.ClientCert(config.CertFile, config.KeyFile))
	}
	if l.conn, err = nats.Connect(config.URL, options...); err != nil {
		return nil, fmt.Errorf("NATS: %s", hide(err.Error()))
	}
	context.AfterFunc(ctx, l.conn.Close)
	// One channel for both keeps a world's messages in the order in which it sent them.
	for _, to := range []string{"", start} {
		if _, err := l.conn.ChanSubscribe(l.subject(to), l.incoming); err != nil {
			return nil, fmt.Errorf("NATS: %s", hide(err.Error()))
		}
	}
	go l.publish(ctx)
	return l, nil
}

// secretHider returns what takes the passwords and tokens of some URLs out of a text.
func secretHider(urls string) (func(string) string, error) {
	var pairs []string
	for text := range strings.SplitSeq(urls, ",") {
		if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		parsed, err := url.Parse(text)
		// A password with a slash in it passes for a host and a path, which would then be logged.
		if err != nil || strings.Contains(parsed.Path+parsed.RawQuery+parsed.Fragment, "@") {
			return nil, errors.New("PLAZA_NATS_URL is not a URL such as nats://user:password@host:4222; percent-encode any of /?#,% in a password")
		}
		if parsed.User != nil {
			password, _ := parsed.User.Password()
			pairs = append(pairs, parsed.User.String(), "***", cmp.Or(password, parsed.User.Username(), "***"), "***")
		}
	}
	return strings.NewReplacer(pairs...).Replace, nil
}

func (l *link) subject(to string) string {
	if to == "" {
		return l.prefix + ".all"
	}
	return l.prefix + ".to." + to
}

func (l *link) up() bool { return l.maxPayload.Load() > 0 }

func (l *link) send(message gossip.Outgoing) {
	select {
	case l.outgoing <- message:
	default:
		l.dropped.Add(1)
	}
}

func (l *link) publish(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case message := <-l.outgoing:
			if l.conn.Publish(l.subject(message.To), message.Data) != nil {
				l.dropped.Add(1)
			}
		}
	}
}
