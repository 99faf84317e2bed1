package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/module"
)

// moods has "refuse", "panic" or "hang" for some users. It is how every callback behaves for them.
var moods sync.Map

func behave(userID string) error {
	switch mood, _ := moods.Load(userID); mood {
	case "refuse":
		return api.Forbidden.Errorf("not you")
	case "panic":
		panic("a mood")
	case "hang":
		time.Sleep(time.Minute)
	}
	return nil
}

// report tells everyone in a space what has happened.
func report(s space.Space, userID string, what ...any) error {
	if err := behave(userID); err != nil {
		return err
	}
	return s.SendAll(space.Message{Data: fmt.Append(nil, append([]any{userID + " "}, what...)...)})
}

func reportingRules() space.Rules {
	return space.Rules{
		Admit:   func(_ context.Context, entrant space.Entrant) error { return behave(entrant.UserID) },
		Entered: func(_ context.Context, s space.Space, userID string) error { return report(s, userID, "entered") },
		Left:    func(_ context.Context, s space.Space, userID string) error { return report(s, userID, "left") },
		EnteredTrigger: func(_ context.Context, s space.Space, userID string, t space.Trigger) error {
			return report(s, userID, "entered ", t.Name, string(t.Props))
		},
		LeftTrigger: func(_ context.Context, s space.Space, userID string, t space.Trigger) error {
			return report(s, userID, "left ", t.Name)
		},
		Message: func(_ context.Context, s space.Space, userID string, m space.Message) error {
			if err := behave(userID); err != nil {
				return err
			}
			for range m.Type {
				_ = s.Send(userID, m) // The test counts them.
			}
			return nil
		},
		CheckMove: func(_ space.ID, userID string, _, to space.Vec) space.Vec {
			_ = behave(userID)
			return to
		},
	}
}

// choosyGame is a puppet game that backfill ranks by the attribute "skill", and that refuses a gap of more than 10.
func choosyGame() minigame.Definition {
	d := puppetGame("choosy", false)
	d.NoWalkIn = true
	d.Admit = func(_ context.Context, entrant minigame.Entrant) error { return behave(entrant.UserID) }
	d.Rank = func(ticket minigame.Ticket, offer minigame.Offer) (float64, bool) {
		gap := math.Abs(ticket.Attributes["skill"].(float64) - offer.Players[0].Attributes["skill"].(float64))
		return -gap, gap <= 10
	}
	return d
}

// registerQuestions adds the RPC studio_ask, which takes an order and replies with what server code learns.
func registerQuestions(plaza *module.Plaza, initializer runtime.Initializer) error {
	plaza.Subscribe("news", func(_ context.Context, news module.Publication) error {
		lobby, _ := plaza.Space(space.ID{Name: "lobby"})
		return lobby.SendAll(space.Message{Data: fmt.Appendf(nil, "%s: %s", news.World, news.Data)})
	})
	return initializer.RegisterRpc("studio_ask", func(ctx context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, payload string) (string, error) {
		var o order
		if err := json.Unmarshal([]byte(payload), &o); err != nil {
			return "", err
		}
		answer, err := ask(ctx, plaza, ctx.Value(runtime.RUNTIME_CTX_USER_ID).(string), o)
		return string(space.JSON(0, answer).Data), err
	})
}

func ask(ctx context.Context, plaza *module.Plaza, callerID string, o order) (any, error) {
	s, _ := plaza.SpaceOf(callerID)
	switch o.Do {
	case "mood":
		moods.Store(o.ID, o.Text)
	case "near":
		return s.Near(ctx, o.At, float64(o.Count))
	case "send-near":
		return nil, s.SendNear(o.At, float64(o.Count), space.Message{Data: []byte(o.Text)})
	case "speed":
		return nil, s.SetSpeed(callerID, float64(o.Count))
	case "portal":
		return nil, s.OpenPortal(callerID, space.ID{Name: o.Space}, "")
	case "expel":
		s.Expel(o.ID)
	case "mute":
		return nil, plaza.Mute(ctx, o.ID, time.Duration(o.Count)*time.Second)
	case "publish":
		return nil, plaza.Publish("news", []byte(o.Text))
	case "start":
		return plaza.StartGame(ctx, minigame.Start{Game: o.Text, Players: []string{callerID}})
	case "invite":
		return nil, plaza.Invite(ctx, o.Text, o.ID)
	case "people":
		presence, online := plaza.Presence(o.ID)
		return fmt.Sprint(online, " ", presence.Space, " ", plaza.AreFriends(callerID, o.ID), plaza.Blocks(callerID, o.ID), len(plaza.Friends(callerID))), nil
	}
	return nil, nil
}
