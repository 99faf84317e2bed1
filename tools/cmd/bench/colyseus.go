package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/gorilla/websocket"

	"github.com/nakama-plaza/plaza/streams/interest"
	"github.com/nakama-plaza/plaza/tools/bot"
	"github.com/nakama-plaza/plaza/tools/internal/field"
	"github.com/nakama-plaza/plaza/tools/internal/stack"
)

// Codes of Colyseus's protocol, and the room's one type of message.
const (
	colyseusJoin  = 10
	colyseusBytes = 17
	colyseusMove  = 1
)

// replayedShare thins out Colyseus's observers, since each one's check starts Node.js.
const replayedShare = 100

func colyseusDir(lab lab) string {
	return lab.checkout.Path("tools", "cmd", "bench", "peers", "colyseus")
}

func node(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "node", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "NODE_ENV=production")
	return cmd
}

// findNode puts a Node.js that runs TypeScript on the PATH. If there is none, it takes conda-forge's.
func findNode(ctx context.Context) error {
	suits := func() bool {
		return node(ctx, "", "--eval", "process.exit(process.features.typescript ? 0 : 1)").Run() == nil
	}
	if suits() {
		return nil
	}
	cache, err := os.UserCacheDir()
	prefix := filepath.Join(cache, "plaza", "node22")
	if err := errors.Join(err, os.Setenv("PATH", filepath.Join(prefix, "bin")+":"+os.Getenv("PATH"))); err != nil || suits() {
		return err
	}
	if output, err := exec.CommandContext(ctx, "micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "nodejs>=22.18,<23").CombinedOutput(); err != nil {
		return fmt.Errorf("the room for Colyseus needs Node.js 22.18 or later, or micromamba to install it: %w\n%s", err, output)
	}
	return nil
}

func installColyseus(ctx context.Context, lab lab) error {
	if err := findNode(ctx); err != nil {
		return err
	}
	return stack.InstallPackages(ctx, colyseusDir(lab))
}

func colyseus(ctx context.Context, lab lab, _ *field.Field) (running, error) {
	port, err := stack.ClaimPort()
	if err != nil {
		return running{}, err
	}
	dir, server := colyseusDir(lab), bot.Server{Address: fmt.Sprint("127.0.0.1:", port)}
	process, err := stack.StartServer(ctx, "Colyseus", node(context.WithoutCancel(ctx), dir, "room.ts", fmt.Sprint(port)),
		lab.checkout.Path("build", "bench", "colyseus.log"), "The room is ready")
	return running{Process: process, connect: func(ctx context.Context, number int, w *field.Walker) error {
		// Its players have ids and names as long as Plaza's.
		w.UserID, w.Observer = simulatedID(number), number%replayedShare == 0
		var seat struct{ ProcessID, RoomID, SessionID string }
		options := map[string]any{"id": w.UserID, "name": fmt.Sprint("walker", number), "x": w.Motion.Position.X, "y": w.Motion.Position.Y}
		if err := server.Request(ctx, http.MethodPost, "/matchmake/joinOrCreate/field", "", options, &seat); err != nil {
			return err
		}
		conn, response, err := (&websocket.Dialer{}).DialContext(ctx, fmt.Sprintf("ws://%s/%s/%s?sessionId=%s", server.Address, seat.ProcessID, seat.RoomID, seat.SessionID), nil)
		if err != nil {
			return err
		}
		response.Body.Close()
		link := &colyseusLink{conn: conn, dir: dir, records: w.Observer}
		if w.Link = link; link.readOne() != nil {
			return link.Err()
		}
		go func() {
			for open := true; open; {
				open = link.readOne() == nil
			}
		}()
		return link.write([]byte{colyseusJoin})
	}}, err
}

// colyseusLink speaks the wire protocol itself, so that the same load generator drives every contender.
type colyseusLink struct {
	localClock
	conn    *websocket.Conn
	dir     string
	records bool
	traffic bot.Traffic
	buffer  bytes.Buffer

	mu       sync.Mutex
	recorded [][]byte
	err      error
}

func (l *colyseusLink) readOne() error {
	_, reader, err := l.conn.NextReader()
	if l.buffer.Reset(); err == nil {
		_, err = l.buffer.ReadFrom(reader)
	}
	l.traffic.CountIn(l.buffer.Len())
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err = err; l.records {
		l.recorded = append(l.recorded, bytes.Clone(l.buffer.Bytes()))
	}
	return err
}

func (l *colyseusLink) write(message []byte) error {
	l.traffic.CountOut(len(message))
	return l.conn.WriteMessage(websocket.BinaryMessage, message)
}

func (l *colyseusLink) Move(m interest.Motion) error {
	message := []byte{colyseusBytes, colyseusMove}
	for _, value := range []int32{m.Position.X, m.Position.Y, int32(m.Facing)} {
		message = binary.LittleEndian.AppendUint16(message, uint16(value))
	}
	return l.write(message)
}

// View replays all that has come through Colyseus's own decoder.
func (l *colyseusLink) View() (view map[string]interest.Vec, _ error) {
	l.mu.Lock()
	input, _ := json.Marshal(l.recorded) // Bytes always encode.
	l.mu.Unlock()
	replay := node(context.Background(), l.dir, "replay.ts")
	replay.Stdin, replay.Stderr = bytes.NewReader(input), os.Stderr
	output, err := replay.Output()
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(output, &view)
	return view, err
}

func (l *colyseusLink) Counts() *bot.Traffic { return &l.traffic }
func (l *colyseusLink) Close()               { l.conn.Close() }

func (l *colyseusLink) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}
