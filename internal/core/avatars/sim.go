// Package avatars is the core of one space: its avatars, its server-owned entities, the games that are shown in it, and
// the grid that tells each player what is near.
//
// A Sim does no I/O and has no clock; times are server time in milliseconds. It is not safe for concurrent use.
package avatars

import (
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/layout"
	"github.com/nakama-plaza/plaza/internal/model"
	"github.com/nakama-plaza/plaza/matches/space"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// Output delivers what a Sim sends. Slices are valid only during the call.
type Output interface {
	Tell(matchID string, to model.Client, op int64, message proto.Message)
	TellBytes(matchID string, to []model.Client, op int64, data []byte)
	Subscribe(client model.Client, cell uint32)
	Unsubscribe(client model.Client, cell uint32)
	Broadcast(cell uint32, frame []byte)
	Send(to []model.Client, frame []byte)
}

// Config describes a Sim.
type Config struct {
	Layout     *layout.Space
	Instance   string
	Epoch      uint32
	FrameBytes int
	// RejoinGrace is how long the avatar of a dropped player stays, in milliseconds.
	RejoinGrace int64
	Random      *rand.Rand
	// The functions may be nil, and must not call the Sim.
	CheckMove func(userID string, from, to space.Vec) space.Vec
	Hears     func(listenerID, speakerID string) bool
	// Crossed hears of a player who enters or leaves a trigger area or, with no trigger, the space.
	Crossed func(userID string, trigger *space.Trigger, entered bool)
}

// Sim is one space.
type Sim struct {
	config Config
	out    Output
	grid   *interest.Grid

	avatars       []*avatar // in order of arrival
	byUser        map[string]*avatar
	byViewer      map[interest.ViewerID]*avatar
	byEntity      map[interest.ID]*avatar
	owned         map[string]*owned
	ownedByEntity map[interest.ID]*owned
	// active are the entities with a route or a trigger area, and some that had one.
	active []*owned
	stages []*stage
}

// New returns an empty space.
func New(config Config, out Output) (*Sim, error) {
	s := &Sim{
		config: config, out: out,
		byUser: map[string]*avatar{}, byViewer: map[interest.ViewerID]*avatar{}, byEntity: map[interest.ID]*avatar{},
		owned: map[string]*owned{}, ownedByEntity: map[interest.ID]*owned{},
	}
	gridConfig := interest.Config{Epoch: config.Epoch, CellSize: round(config.Layout.CellSize * 100), FrameBytes: config.FrameBytes}
	if config.Hears != nil {
		gridConfig.Hears = s.hears
	}
	var err error
	s.grid, err = interest.New(gridConfig, &sink{Sim: s})
	return s, err
}

// Tick moves time on, and sends each player at most one frame.
func (s *Sim) Tick(now int64) {
	s.showGames(now)
	for _, a := range s.avatars {
		if a.stage == nil {
			s.walk(now, a)
		}
	}
	s.avatars = slices.DeleteFunc(s.avatars, func(a *avatar) bool { return s.removeIfGone(now, a) })
	s.active = slices.DeleteFunc(s.active, func(o *owned) bool { return !s.act(now, o) })
	s.grid.Tick(now)
	// The grid has now filed all that jumped where it landed.
	for _, o := range s.active {
		s.sense(now, o)
	}
	for _, a := range s.avatars {
		s.sendBacklog(a)
		s.answerPing(now, a)
	}
}

// Empty reports whether the space has no avatar and shows no game.
func (s *Sim) Empty() bool { return len(s.avatars)+len(s.stages) == 0 }

func (s *Sim) hears(viewer interest.ViewerID, event *api.Event) bool {
	if event.GetSpeech() == "" {
		return true
	}
	listener := s.byViewer[viewer]
	speaker, _ := s.grid.Entity(interest.ID(event.GetEntity()))
	return speaker.UserID == listener.userID || s.config.Hears(listener.userID, speaker.UserID)
}

// sink turns the grid's viewers into clients.
type sink struct {
	*Sim
	clients []model.Client
}

func (s *sink) Subscribe(viewer interest.ViewerID, cell uint32) {
	s.out.Subscribe(s.byViewer[viewer].visit.Client, cell)
}

func (s *sink) Unsubscribe(viewer interest.ViewerID, cell uint32) {
	s.out.Unsubscribe(s.byViewer[viewer].visit.Client, cell)
}

func (s *sink) Broadcast(cell uint32, frame []byte) { s.out.Broadcast(cell, frame) }

func (s *sink) Send(viewers []interest.ViewerID, frame []byte) {
	s.clients = s.clients[:0]
	for _, viewer := range viewers {
		s.clients = append(s.clients, s.byViewer[viewer].visit.Client)
	}
	s.out.Send(s.clients, frame)
}

// must is for the grid's errors. All that goes into the grid has been checked before, so one would be a bug here.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
