package main

import (
	"bytes"
	"fmt"
	"time"

	"github.com/nakama-plaza/plaza/matches/minigame"
	"github.com/nakama-plaza/plaza/matches/space"
)

// unblock frees a puppet that was told to block, or the event queue.
var unblock = make(chan struct{})

// puppet is a game that does what its inputs say. Its public view is the count of its public events.
type puppet struct {
	round        minigame.Round
	events       uint32
	reportsSeats bool
	hoards       bool
}

func puppetGame(name string, shy bool) minigame.Definition {
	var hold time.Duration
	if shy {
		hold = 3 * time.Hour
	}
	return minigame.Definition{
		Name: name, Teams: []minigame.Team{{Size: 4, Min: 1}}, ShowResult: 300 * time.Millisecond,
		NoRemoteWatch: shy, NoBackfill: shy, RejoinGrace: hold,
		New: func(round minigame.Round) minigame.Game { return &puppet{round: round} },
	}
}

// SeatChanged tells all players what the game has learnt.
func (p *puppet) SeatChanged(player minigame.Player, change minigame.Change) {
	if p.reportsSeats {
		p.round.Emit(minigame.ToPlayers(), minigame.Message{Type: uint32(change), Data: fmt.Append(nil, player.Seat, " ", player.Party)})
	}
}

func (*puppet) AdmissionEnded() {}
func (*puppet) Start()          {}
func (*puppet) Timer(int)       {}
func (*puppet) Tick()           {}

func (p *puppet) Input(player minigame.Player, input minigame.Message) error {
	switch string(input.Data) {
	case "panic":
		panic("the puppet's strings broke")
	case "block":
		<-unblock
	case "end":
		p.round.End(minigame.Result{})
	case "abort":
		p.round.Abort(true)
	case "hoard":
		p.hoards = true
	case "report":
		p.reportsSeats = true
	case "kick":
		p.round.Kick(int(input.Type))
	case "roam":
		far := space.Motion{Position: p.round.Place().Position.Add(space.Vec{X: 500})}
		p.round.MoveAvatar(player.Seat, far)
		p.round.Spawn("flag", space.Entity{Kind: "flag", Motion: far})
	case "emit":
		for range input.Type {
			p.events++
			p.round.Emit(minigame.ToSpectators(), minigame.Message{Type: p.events, Data: make([]byte, 500)})
		}
	}
	return nil
}

func (p *puppet) View(audience minigame.Audience) minigame.Message {
	if _, seated := audience.Seat(); seated && p.hoards {
		return minigame.Message{Data: bytes.Repeat([]byte("treasure! "), 10_000)}
	}
	return minigame.Message{Data: fmt.Append(nil, p.events)}
}
