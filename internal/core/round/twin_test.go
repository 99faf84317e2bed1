package round_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/internal/core/round"
	"github.com/nakama-plaza/plaza/internal/roundtest"
	"github.com/nakama-plaza/plaza/matches/minigame"
)

// diary is a random game. On each input and timer it writes lines for random audiences, and a seat's view is every line
// that it has been told. A line names its audience, so a leak is plain to see.
type diary struct {
	round minigame.Round
	Lines map[string][]string // by "seat 0", or "public"
}

func diaryGame() minigame.Definition {
	return minigame.Definition{
		Name: "diary", Teams: []minigame.Team{{Size: 2, Min: 2}, {Size: 2, Min: 2}}, Version: 3,
		New: func(r minigame.Round) minigame.Game { return &diary{round: r, Lines: map[string][]string{}} },
		Restore: func(r minigame.Round, version uint32, saved []byte) (minigame.Game, error) {
			d := &diary{round: r}
			if version != 3 {
				return nil, errors.New("another version")
			}
			return d, json.Unmarshal(saved, d)
		},
	}
}

func (*diary) SeatChanged(minigame.Player, minigame.Change) {}
func (*diary) AdmissionEnded()                              {}
func (*diary) Tick()                                        {}
func (d *diary) Start()                                     { d.Timer(0) }

func (d *diary) Timer(int) {
	d.write("timer")
	d.round.SetTimer(0, time.Duration(1+d.round.Random().IntN(9))*100*time.Millisecond)
}

func (d *diary) Input(_ minigame.Player, input minigame.Message) error {
	d.write(string(input.Data))
	return nil
}

func (d *diary) write(about string) {
	random := d.round.Random()
	for range []int{1, 1, 1, 2, 5, 40}[random.IntN(6)] {
		seat := random.IntN(4)
		name, audience := "all", minigame.ToSpectators()
		switch random.IntN(3) {
		case 0:
			name, audience = fmt.Sprint("seat", seat), minigame.ToSeat(seat)
		case 1:
			name, audience = fmt.Sprint("team", seat/2), minigame.ToTeam(seat/2)
		}
		line := fmt.Sprintf("<%s> %s at %v%s", name, about, d.round.Now(), strings.Repeat(".", random.IntN(60)))
		if name == "all" {
			d.Lines["public"] = []string{line}
		}
		for _, player := range d.round.Players() {
			if key := fmt.Sprint("seat ", player.Seat); audience.Includes(player) {
				d.Lines[key] = append(d.Lines[key], line)
			}
		}
		d.round.Emit(audience, minigame.Message{Data: []byte(line + "\n")})
	}
}

func (d *diary) View(audience minigame.Audience) minigame.Message {
	key := "public"
	if seat, ok := audience.Seat(); ok {
		key = fmt.Sprint("seat ", seat)
	}
	return minigame.Message{Data: []byte(strings.Join(append(slices.Clone(d.Lines[key]), ""), "\n"))}
}

func (d *diary) Save() []byte {
	saved, _ := json.Marshal(d)
	return saved
}

// reader is a client. It knows only what it has been sent.
type reader struct {
	*roundtest.Player
	t     *testing.T
	text  []byte
	epoch uint32
	last  uint64
	away  bool
	// How it has caught up, to show that the run tries every way.
	ways map[string]int
}

func (r *reader) check(message proto.Message) {
	data, _ := proto.Marshal(message)
	if size := base64.StdEncoding.EncodedLen(len(data)); size > api.MaxMessageBytes-400 {
		r.t.Fatalf("a message of %d bytes", size)
	}
	for other := range 4 {
		if other != r.Seat && bytes.Contains(data, fmt.Appendf(nil, "<seat%d>", other)) || bytes.Contains(data, fmt.Appendf(nil, "<team%d>", 1-r.Team)) {
			r.t.Fatalf("seat %d got a secret of another", r.Seat)
		}
	}
}

func (r *reader) take(update *api.GameUpdate) {
	r.check(update)
	if page := update.GetSnapshot(); page != nil {
		r.text, r.epoch, r.last = append(r.text[:page.GetOffset()], page.GetView().GetData()...), page.GetEpoch(), page.GetLastEvent()
	}
	for _, event := range update.GetEvents() {
		if r.last++; event.GetNumber() != r.last {
			r.t.Fatalf("seat %d got event %d in place of %d", r.Seat, event.GetNumber(), r.last)
		}
		r.text = append(r.text, event.GetPayload().GetData()...)
	}
}

func (r *reader) readUpdates() {
	for _, update := range r.Updates {
		r.take(update)
	}
	r.Updates = nil
}

// ask fetches every page of an answer, while the game goes on.
func (r *reader) ask(table *roundtest.Table, question round.Question, meanwhile func()) {
	question.UserID, question.SessionID = r.UserID, r.SessionID
	for more := true; more; meanwhile() {
		answer, err := table.Answer(question)
		if err != nil {
			r.t.Fatal(err)
		}
		r.ways[fmt.Sprint("asked since: ", question.Since != nil, ", got events: ", answer.Events != nil, ", paged: ", answer.Cursor != "")]++
		r.take(&api.GameUpdate{Snapshot: answer.Snapshot, Events: answer.Events.GetEvents()})
		question.Cursor, more = answer.Cursor, answer.Cursor != ""
	}
}

func TestAClientThatDropsEndsLikeATwinThatNeverDid(t *testing.T) {
	ways := map[string]int{}
	for seed := range byte(12) {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		calm, rough := roundtest.New(t, diaryGame(), seed), roundtest.New(t, diaryGame(), seed)
		var twins, readers [4]*reader
		for i := range 4 {
			twin, p := calm.Seat(fmt.Sprint(i)), rough.Seat(fmt.Sprint(i))
			twins[twin.Seat], readers[p.Seat] = &reader{Player: twin, t: t}, &reader{Player: p, t: t, ways: ways}
		}
		step := func() {
			calm.Step()
			rough.Step()
		}
		step()
		var inputs [4]uint64
		for turn := range 300 {
			seat := random.IntN(4)
			r, twin := readers[seat], twins[seat]
			switch roll := random.IntN(100); {
			case !r.away && roll < 4:
				// What was on its way is lost.
				r.Drop()
				r.Updates, r.away = nil, true
			case !r.away && roll < 60:
				inputs[seat]++
				move := fmt.Sprint("move ", turn)
				_ = twin.Send(inputs[seat], 0, move)
				for range 1 + random.IntN(2) {
					_ = r.Send(inputs[seat], 0, move)
				}
			case r.away && roll < 12:
				r.SessionID += "'"
				switch roll % 3 {
				case 0:
					r.ask(rough, round.Question{}, step)
				case 1:
					r.ask(rough, round.Question{Epoch: r.epoch, Since: new(r.last)}, step)
				}
				r.Return()
				r.away = false
			case roll == 99:
				rough.Restart(diaryGame())
				rough.Step() // A restored round's clock starts with its first tick.
				for _, r := range readers {
					r.Updates, r.away = nil, true
				}
				ways["restart"]++
			}
			step()
			for i, r := range readers {
				twins[i].readUpdates()
				if !r.away && random.IntN(3) > 0 {
					if r.readUpdates(); !bytes.Equal(r.text, twins[i].text) {
						t.Fatalf("seed %d, turn %d: seat %d has %d bytes, and its twin %d. Logged: %v", seed, turn, i, len(r.text), len(twins[i].text), rough.Logged)
					}
				}
			}
		}
		if answer, _ := rough.Answer(round.Question{UserID: "onlooker"}); !bytes.HasPrefix(answer.Snapshot.GetView().GetData(), []byte("<all>")) {
			t.Fatalf("a spectator got %v", answer)
		}
	}
	if len(ways) != 7 {
		t.Fatalf("not every way was tried: %v", slices.Sorted(maps.Keys(ways)))
	}
}

func TestAGameCanRefuseItsCheckpoint(t *testing.T) {
	older := diaryGame()
	older.Version = 2
	table := roundtest.New(t, older, 1)
	for i := range 4 {
		table.Seat(fmt.Sprint(i))
	}
	table.Step()
	fewerSeats := diaryGame()
	fewerSeats.Teams[1].Size = 1
	if table.Checkpoint().Fits(fewerSeats) {
		t.Fatal("a checkpoint fits a game with other seats")
	}
	damaged := table.Checkpoint()
	if damaged.Leavers = []round.SavedSeat{{Seat: -1}}; damaged.Fits(diaryGame()) {
		t.Fatal("a checkpoint fits with a leaver from no seat")
	}
	table.Restart(diaryGame())
	table.Step()
	if ending, ended := table.Ending(); !ended || ending.Result.GetAborted() != "unrestorable" || len(ending.Concerned) != 4 || table.Over().Token != api.Unrestorable {
		t.Fatal(ending, table.Over())
	}
}
