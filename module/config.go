package module

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nakama-plaza/plaza/matches/games/duel"
	"github.com/nakama-plaza/plaza/matches/games/tag"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
)

// Config is Plaza's configuration. A setting in Nakama's runtime.env, named in each field's comment, overrides the
// field.
type Config struct {
	// Layout is the path of the layout file. Empty means the default town. PLAZA_LAYOUT.
	Layout string
	// Games are the games that stations can name. Nil means tag and duel.
	Games []minigame.Definition

	// ConnectGrace is how long a reserved seat or place waits for its player. Zero means 30s. PLAZA_CONNECT_GRACE.
	ConnectGrace time.Duration
	// RejoinGrace is how long a dropped player's seat and avatar are held. Zero means 60s, and a negative value not at
	// all. PLAZA_REJOIN_GRACE.
	RejoinGrace time.Duration
	// AdmissionPeriod is how long a round gives out seats after it opens. Zero means 120s, and a negative value always.
	// PLAZA_ADMISSION_PERIOD.
	AdmissionPeriod time.Duration

	// ByteBudget is the most that a space's frames cost one client, in bytes a second on a JSON socket: from 8,000 to
	// 128,000. Zero means 32,000. PLAZA_BYTE_BUDGET.
	ByteBudget int
	// InputRate is how many messages a second one socket may send to Plaza's matches, from 10 to 80. Half as many again
	// may come at once. Zero means 40. PLAZA_INPUT_RATE.
	InputRate int
	// NoInputHook leaves Nakama's one before-hook on MatchDataSend to the studio, which can call [Plaza.LimitInput] from
	// its own. PLAZA_INPUT_HOOK=false.
	NoInputHook bool

	// OfflineGrace (PLAZA_OFFLINE_GRACE; zero means 5s, negative none), TicketTTL (PLAZA_TICKET_TTL; zero means 120s)
	// and World (PLAZA_WORLD) are checked, and have no effect in this version.
	OfflineGrace, TicketTTL time.Duration
	World                   string
	// NATSURL must be empty: this version runs one world. PLAZA_NATS_URL.
	NATSURL string

	// LoadLook returns the look of a player who has no avatar, up to 512 bytes. It runs on the goroutine of the RPC, and
	// may use the database until ctx ends. An error fails that call; the client reads it only if it is an *api.Error.
	// Nil means no look.
	LoadLook func(ctx context.Context, userID string) ([]byte, error)
	// CheckMove replaces the layout's blocked areas. If it panics, the move is blocked. Nil means the layout's.
	CheckMove space.MoveCheck
	// Hears reports whether one player hears another's nearby speech. It runs on the space's goroutine for each line and
	// listener, and must not block. If it panics, the line is not heard. Nil means that all do.
	Hears func(listenerID, speakerID string) bool
}

// maxDuration keeps deadlines far from overflow.
const maxDuration = 365 * 24 * time.Hour

// complete fills in the defaults and checks the result.
func (c *Config) complete() error {
	if c.Games == nil {
		c.Games = []minigame.Definition{tag.Definition(), duel.Definition()}
	}
	c.ConnectGrace = cmp.Or(c.ConnectGrace, 30*time.Second)
	c.RejoinGrace = max(0, cmp.Or(c.RejoinGrace, time.Minute))
	c.OfflineGrace = max(0, cmp.Or(c.OfflineGrace, 5*time.Second))
	c.AdmissionPeriod = cmp.Or(c.AdmissionPeriod, 2*time.Minute)
	c.TicketTTL = cmp.Or(c.TicketTTL, 2*time.Minute)
	c.ByteBudget = cmp.Or(c.ByteBudget, 32_000)
	c.InputRate = cmp.Or(c.InputRate, 40)

	var relay error
	if c.NATSURL != "" {
		relay = errors.New("PLAZA_NATS_URL is set, and this version of Plaza runs one world only")
	}
	return errors.Join(relay,
		within("PLAZA_CONNECT_GRACE", c.ConnectGrace, time.Millisecond, maxDuration),
		within("PLAZA_REJOIN_GRACE", c.RejoinGrace, 0, maxDuration),
		within("PLAZA_OFFLINE_GRACE", c.OfflineGrace, 0, maxDuration),
		within("PLAZA_ADMISSION_PERIOD", max(0, c.AdmissionPeriod), 0, maxDuration),
		within("PLAZA_TICKET_TTL", c.TicketTTL, time.Millisecond, maxDuration),
		within("PLAZA_BYTE_BUDGET", c.ByteBudget, 8000, 128_000),
		within("PLAZA_INPUT_RATE", c.InputRate, 10, 80))
}

func within[T int | time.Duration](name string, value, least, most T) error {
	if value < least || value > most {
		return fmt.Errorf("%s is %v, and must be from %v to %v", name, value, least, most)
	}
	return nil
}
