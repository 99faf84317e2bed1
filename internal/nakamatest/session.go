package nakamatest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// ErrRevoked is the error of a user whom this server has banned or deleted.
var ErrRevoked = errors.New("nakamatest: the token is revoked")

// Connect opens a socket, or fails the test.
func (s *Server) Connect(user User) *Socket {
	s.db.t.Helper()
	socket, err := s.Dial(user)
	if err != nil {
		s.db.t.Fatalf("connecting %s: %v", user.Name, err)
	}
	return socket
}

// Dial opens a socket. Like Nakama it does not ask the database, so a token outlives a ban that another server made.
func (s *Server) Dial(user User) (*Socket, error) {
	s.awake()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.admits(user); err != nil {
		return nil, err
	}
	c := &Socket{User: user, SessionID: s.db.newID(), s: s, link: newLink()}
	c.ctx, c.cancel = context.WithCancel(with(user.in(s.ctx), runtime.RUNTIME_CTX_SESSION_ID, c.SessionID))
	older := s.tracker.list(socketsOf(user.ID))
	s.tracker.open(c)
	if s.config.SingleSocket {
		go func() {
			for _, p := range older {
				p.socket.disconnect(runtime.PresenceReasonDisconnect, &api.Notification{Subject: "single_socket", Code: NoticeSingleSocket, Content: "{}"})
			}
		}()
	}
	s.pass("SessionStart", user.ID+" "+c.SessionID, func() {
		s.emit(c.ctx, s.hooks.sessionStart, &api.Event{Name: "session_start", Timestamp: timestamppb.Now()})
	})
	go c.readLoop()
	return c, nil
}

// admits needs the server's lock.
func (s *Server) admits(user User) error {
	if s.Exited() {
		return ErrExited
	} else if s.revoked[user.ID] {
		return ErrRevoked
	}
	return nil
}

func (s *Server) revoke(userIDs []string, revoked bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, userID := range userIDs {
		s.revoked[strings.ToLower(userID)] = revoked
	}
}

func (u User) in(ctx context.Context) context.Context {
	if u.ID == "" {
		return ctx
	}
	return with(ctx, runtime.RUNTIME_CTX_USER_ID, u.ID, runtime.RUNTIME_CTX_USERNAME, u.Name)
}

func (c *Socket) readLoop() {
	for c.s.awake() && c.ctx.Err() == nil {
		if read := c.link.next(); read != nil {
			read()
			continue
		}
		select {
		case <-c.link.wake:
		case <-c.ctx.Done():
		}
	}
}

// process runs one message through its hooks.
func (c *Socket) process(in *rtapi.Envelope, reply func(*rtapi.Envelope)) {
	if proto.Size(in) > maxInboundBytes {
		c.disconnect(runtime.PresenceReasonDisconnect, nil)
		return
	}
	s, name := c.s, strings.ToLower(fmt.Sprintf("%T", in.Message))
	if before := s.hooks.beforeRt[name]; before != nil {
		var err error
		if in, err = before(c.ctx, s.Log, s.SQL, s.Nakama, in); err != nil {
			reply(refusal(rtapi.Error_RUNTIME_FUNCTION_EXCEPTION, err.Error()))
			return
		} else if in == nil {
			c.disconnect(runtime.PresenceReasonDisconnect, nil)
			return
		}
	}
	out, done := c.serve(in)
	if out != nil {
		reply(out)
	}
	if after := s.hooks.afterRt[name]; after != nil && done {
		_ = after(c.ctx, s.Log, s.SQL, s.Nakama, out, in) // Nakama ignores it too.
	}
}

func (c *Socket) serve(in *rtapi.Envelope) (out *rtapi.Envelope, done bool) {
	s := c.s
	switch message := in.Message.(type) {
	case *rtapi.Envelope_Rpc:
		rpc := s.hooks.rpc[message.Rpc.Id]
		if rpc == nil {
			return refusal(rtapi.Error_RUNTIME_FUNCTION_NOT_FOUND, "RPC function not found"), false
		}
		payload, err := rpc(c.ctx, s.Log, s.SQL, s.Nakama, message.Rpc.Payload)
		if err != nil {
			return refusal(rtapi.Error_RUNTIME_FUNCTION_EXCEPTION, err.Error()), false
		}
		return rpcEnvelope(message.Rpc.Id, payload), true
	case *rtapi.Envelope_MatchJoin:
		out = s.matches.join(c, message.MatchJoin)
		return out, out.GetError() == nil
	case *rtapi.Envelope_MatchLeave:
		s.untrack(streamOf(modeMatch, message.MatchLeave.MatchId), c)
		return &rtapi.Envelope{}, true
	default:
		return nil, s.matches.input(c, in.GetMatchDataSend())
	}
}

func refusal(code rtapi.Error_Code, message string) *rtapi.Envelope {
	return &rtapi.Envelope{Message: &rtapi.Envelope_Error{Error: &rtapi.Error{Code: int32(code), Message: message}}}
}

func (c *Socket) deliver(message *rtapi.Envelope) {
	if !c.link.toClient(message) {
		c.s.Log.Warn("Could not write message, session outgoing queue full")
		c.link.hangUp(false, nil)
		go c.disconnectAfter(closeWait, runtime.PresenceReasonDisconnect)
	}
}

// disconnect closes a socket from the server's side. Nakama does not flush its queue first, so what was sent in the same
// instant is lost. The caller waits for a client that does not answer.
func (c *Socket) disconnect(reason runtime.PresenceReason, notice *api.Notification) {
	var last *rtapi.Envelope
	if notice != nil && !c.s.config.LoseLastWords {
		last = &rtapi.Envelope{Message: &rtapi.Envelope_Notifications{Notifications: &rtapi.Notifications{Notifications: []*api.Notification{notice}}}}
	}
	if c.link.hangUp(true, last) {
		c.disconnectAfter(0, reason)
	} else {
		c.disconnectAfter(closeWait, reason)
	}
}

// disconnectAfter takes a socket off its streams at once, and has its end event follow after a wait.
func (c *Socket) disconnectAfter(wait time.Duration, reason runtime.PresenceReason) {
	s := c.s
	c.cancel()
	streams := s.tracker.close(c)
	if streams == nil {
		return
	}
	for _, on := range streams {
		s.matches.left(on, presence{socket: c, reason: reason})
	}
	time.Sleep(wait)
	s.pass("SessionEnd", c.User.ID+" "+c.SessionID, func() {
		s.emit(context.WithoutCancel(c.ctx), s.hooks.sessionEnd, &api.Event{Name: "session_end", Timestamp: timestamppb.Now()})
	})
}
