package main

import (
	"errors"
	"slices"
	"sync"

	"github.com/gorilla/websocket"
	"github.com/heroiclabs/nakama-common/api"
	"github.com/heroiclabs/nakama-common/rtapi"
	"github.com/heroiclabs/nakama-common/runtime"
	"google.golang.org/protobuf/proto"
)

// socket is a client that keeps Nakama's envelopes as they come. It makes one request at a time.
type socket struct {
	conn    *websocket.Conn
	replies chan *rtapi.Envelope

	mu       sync.Mutex
	received []*rtapi.Envelope
	closed   bool
}

func dial(url string) (*socket, error) {
	conn, response, err := (&websocket.Dialer{}).Dial(url, nil)
	if err != nil {
		return nil, err
	}
	response.Body.Close()
	s := &socket{conn: conn, replies: make(chan *rtapi.Envelope, 1)}
	go s.read()
	return s, nil
}

func (s *socket) read() {
	defer close(s.replies)
	for closed := false; !closed; {
		message := &rtapi.Envelope{}
		_, data, err := s.conn.ReadMessage()
		closed = err != nil || proto.Unmarshal(data, message) != nil
		s.mu.Lock()
		if s.closed = closed; message.Cid != "" {
			s.replies <- message
		} else if !closed {
			s.received = append(s.received, message)
		}
		s.mu.Unlock()
	}
}

func (s *socket) write(message *rtapi.Envelope) error {
	data, err := proto.Marshal(message)
	if err != nil {
		return err
	}
	return s.conn.WriteMessage(websocket.BinaryMessage, data)
}

func (s *socket) request(message *rtapi.Envelope) (*rtapi.Envelope, error) {
	message.Cid = "1"
	if err := s.write(message); err != nil {
		return nil, err
	}
	reply, open := <-s.replies
	if !open {
		return nil, errors.New("the socket is closed")
	} else if refusal := reply.GetError(); refusal != nil {
		return nil, runtime.NewError(refusal.Message, int(refusal.Code))
	}
	return reply, nil
}

func (s *socket) RPC(id, payload string) (string, error) {
	reply, err := s.request(&rtapi.Envelope{Message: &rtapi.Envelope_Rpc{Rpc: &api.Rpc{Id: id, Payload: payload}}})
	return reply.GetRpc().GetPayload(), err
}

func (s *socket) JoinMatch(matchID string, metadata map[string]string) error {
	_, err := s.request(&rtapi.Envelope{Message: &rtapi.Envelope_MatchJoin{MatchJoin: &rtapi.MatchJoin{Id: &rtapi.MatchJoin_MatchId{MatchId: matchID}, Metadata: metadata}}})
	return err
}

func (s *socket) LeaveMatch(matchID string) error {
	_, err := s.request(&rtapi.Envelope{Message: &rtapi.Envelope_MatchLeave{MatchLeave: &rtapi.MatchLeave{MatchId: matchID}}})
	return err
}

func (s *socket) SendMatchData(matchID string, op int64, data []byte) {
	// A failure shows as a socket that has closed.
	_ = s.write(&rtapi.Envelope{Message: &rtapi.Envelope_MatchDataSend{MatchDataSend: &rtapi.MatchDataSend{MatchId: matchID, OpCode: op, Data: data}}})
}

func (s *socket) Received() []*rtapi.Envelope {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

func (s *socket) Close() { s.conn.Close() }

func (s *socket) Closed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closed
}
