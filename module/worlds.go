package module

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/core/gossip"
	"github.com/nakama-plaza/plaza/internal/service/relay"
)

// Publication is a message on one of the studio's topics.
type Publication struct {
	// World is the one that published it.
	World string
	Data  []byte
}

// Publish sends up to 32 KiB to a topic's subscribers on every world, this one included. A topic is any text of up to
// 128 bytes that does not start with "plaza/".
//
// Each subscriber gets one world's publications in order, and at most once: NATS can lose one. An *api.Error
// means that other worlds cannot be reached just now, and that only this one has it. Publish never waits.
func (p *Plaza) Publish(topic string, data []byte) error {
	if strings.HasPrefix(topic, relay.OwnTopics) {
		return fmt.Errorf("plaza: topics that start with %q are Plaza's own", relay.OwnTopics)
	}
	return p.topics.Publish(topic, data)
}

// Subscribe has handle called for each publication on a topic, until cancel is called. The calls are made one at a time,
// on a goroutine of the subscription's own, and may block for three seconds. An error, a panic or a longer call is
// logged, and so is a publication that is dropped because 1,024 wait.
func (p *Plaza) Subscribe(topic string, handle func(ctx context.Context, publication Publication) error) (cancel func()) {
	return p.topics.Subscribe(topic, func(ctx context.Context, world string, data []byte) error {
		return handle(ctx, Publication{World: world, Data: data})
	})
}

// Once runs work once among all worlds for a key, which is any text of up to 128 characters. It is for what Nakama does
// on every node, such as a leaderboard's reset hook. ran says whether this call was the one.
//
// The work runs on a goroutine of its own, and may block for a minute. Other calls with its key wait for it, or until
// their context ends. If it fails, panics, takes longer or its world dies, the next call runs its own.
func (p *Plaza) Once(ctx context.Context, key string, work func(ctx context.Context) error) (ran bool, err error) {
	return p.once.Do(ctx, key, work)
}

var subjectPrefix = regexp.MustCompile(`^[\w-]{1,64}(\.[\w-]{1,64}){0,7}$`)

// checkRelay also gives an address its scheme and port.
func (c *Config) checkRelay() (err error) {
	c.NATSPrefix = cmp.Or(c.NATSPrefix, "plaza")
	switch {
	case c.NATSURL != "" && c.World == "":
		return errors.New("PLAZA_NATS_URL is set, so PLAZA_WORLD must be too: each world needs an id of its own")
	case !subjectPrefix.MatchString(c.NATSPrefix):
		return fmt.Errorf("PLAZA_NATS_PREFIX is %q, and must be letters, digits, _ and -, with dots between", c.NATSPrefix)
	case c.NATSPassword != "" && c.NATSUser == "":
		return errors.New("PLAZA_NATS_PASSWORD is set, so PLAZA_NATS_USER must be too")
	case c.NATSUser != "" && strings.Contains(c.NATSURL, "@"):
		return errors.New("PLAZA_NATS_USER is set, so PLAZA_NATS_URL must have no user or token of its own")
	case (c.NATSCert == "") != (c.NATSKey == ""):
		return errors.New("PLAZA_NATS_CERT and PLAZA_NATS_KEY must be set together")
	}
	for name, path := range map[string]string{"CREDS": c.NATSCreds, "CA": c.NATSCA, "CERT": c.NATSCert, "KEY": c.NATSKey} {
		// The value is left out, in case it is the secret and not its path.
		if _, unreadable := os.ReadFile(path); path != "" && unreadable != nil {
			return fmt.Errorf("PLAZA_NATS_%s must be the path of a file that can be read: %w", name, errors.Unwrap(unreadable))
		}
	}
	if c.Address != "" {
		c.Address, err = wholeAddress(c.Address)
	}
	return err
}

func wholeAddress(given string) (string, error) {
	text, port := given, ""
	if !strings.Contains(text, "://") {
		text, port = "http://"+text, "7350"
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil ||
		strings.Trim(u.Path, "/")+u.RawQuery != "" || len(text)+len(":65535") > gossip.MaxAddressBytes {
		return "", fmt.Errorf("PLAZA_ADDRESS is %q, and must be such as https://oak.example.com or 203.0.113.5:7350", given)
	}
	return u.Scheme + "://" + net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port, map[string]string{"http": "80", "https": "443"}[u.Scheme])), nil
}

// joinWorlds fills in the world's name and address, and connects the relay.
func (c *Config) joinWorlds(log runtime.Logger, server runtime.Config, draining func() bool) (*relay.Relay, error) {
	if c.World = cmp.Or(c.World, server.GetName()); c.Address == "" {
		socket := server.GetSocket()
		if c.Address = "http://" + net.JoinHostPort(cmp.Or(socket.GetAddress(), "127.0.0.1"), strconv.Itoa(socket.GetPort())); c.NATSURL != "" {
			log.Warn("plaza: PLAZA_ADDRESS is not set, so other worlds send players to %s", c.Address)
		}
	}
	config := relay.Config{World: c.World, Address: c.Address, Capacity: c.Capacity, Draining: draining, Prefix: c.NATSPrefix, Log: log}
	if c.NATSURL != "" {
		config.Dial = relay.NATS{
			URL: c.NATSURL, World: c.World, User: c.NATSUser, Password: c.NATSPassword,
			CredsFile: c.NATSCreds, CAFile: c.NATSCA, CertFile: c.NATSCert, KeyFile: c.NATSKey, Log: log,
		}.Dial
	}
	return relay.New(config)
}
