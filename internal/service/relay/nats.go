package relay

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"
	"github.com/nats-io/nats.go"
)

// NATS says how to reach the broker. The files may be empty.
type NATS struct {
	// URL can be several, with commas between, and can hold a password or a token.
	URL, World string
	// User and Password are taken as they are, with no escapes.
	User, Password                       string
	CredsFile, CAFile, CertFile, KeyFile string
	Log                                  runtime.Logger
}

// Dial is a [Dialer].
func (n NATS) Dial(linked func(maxPayload int64)) (Conn, error) {
	hide, err := secretHider(n.URL)
	if err != nil {
		return nil, err
	}
	var lastTrouble atomic.Value
	trouble := func(_ *nats.Conn, err error) {
		if text := hide(fmt.Sprint(err)); err != nil && lastTrouble.Swap(text) != text {
			n.Log.Error("plaza: NATS: %s. This world goes on by itself, and tries again.", text)
		}
	}
	up := func(conn *nats.Conn) {
		lastTrouble.Store("")
		linked(conn.MaxPayload())
		n.Log.Info("plaza: connected to NATS at %s", conn.ConnectedAddr())
	}
	options := []nats.Option{
		nats.Name("plaza " + n.World), nats.NoEcho(), nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(500 * time.Millisecond), nats.ReconnectBufSize(-1), nats.PingInterval(2 * time.Second), nats.FlusherTimeout(5 * time.Second),
		nats.ConnectHandler(up), nats.ReconnectHandler(up), nats.ReconnectErrHandler(trouble),
		nats.ErrorHandler(func(conn *nats.Conn, _ *nats.Subscription, err error) { trouble(conn, err) }),
		nats.UserInfo(n.User, n.Password), nats.NoCallbacksAfterClientClose(), nats.ClosedHandler(func(conn *nats.Conn) { trouble(conn, conn.LastError()) }),
		nats.DisconnectErrHandler(func(conn *nats.Conn, err error) {
			linked(0)
			trouble(conn, err)
		}),
	}
	if n.CredsFile != "" {
		options = append(options, nats.UserCredentials(n.CredsFile))
	}
	if n.CAFile != "" {
		options = append(options, nats.RootCAs(n.CAFile))
	}
	if n.CertFile != "" {
		options = append(options, nats.ClientCert(n.CertFile, n.KeyFile))
	}
	conn, err := nats.Connect(n.URL, options...)
	if err != nil {
		return nil, fmt.Errorf("NATS: %s", hide(err.Error()))
	}
	return conn, nil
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
			return nil, errors.New("PLAZA_NATS_URL is not a URL such as nats://user:password@host:4222; put a password with any of /?#,% in PLAZA_NATS_PASSWORD")
		}
		if parsed.User != nil {
			password, _ := parsed.User.Password()
			pairs = append(pairs, parsed.User.String(), "***", cmp.Or(password, parsed.User.Username(), "***"), "***")
		}
	}
	return strings.NewReplacer(pairs...).Replace, nil
}
