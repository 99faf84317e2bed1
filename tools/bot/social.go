package bot

import "context"

type follow struct {
	UserIDs []string `json:"user_ids"`
}

type party struct {
	PartyID string `json:"party_id,omitempty"`
	Open    bool   `json:"open,omitempty"`
	MaxSize int    `json:"max_size,omitempty"`
}

type matchmakerAdd struct {
	Query      string            `json:"query"`
	MinCount   int               `json:"min_count"`
	MaxCount   int               `json:"max_count"`
	Properties map[string]string `json:"string_properties"`
}

// Matched is the answer of Nakama's matchmaker. It has a token in place of a match id if no hook made a match.
type Matched struct {
	MatchID string `json:"match_id"`
	Token   string `json:"token"`
}

// Follow subscribes to Nakama's own status of some users.
func (s *socket) Follow(ctx context.Context, userIDs []string) error {
	_, err := s.request(ctx, &envelope{StatusFollow: &follow{userIDs}})
	return err
}

// CreateParty makes an open Nakama party, and returns its id.
func (s *socket) CreateParty(ctx context.Context) (string, error) {
	answer, err := s.request(ctx, &envelope{PartyCreate: &party{Open: true, MaxSize: 16}})
	if err != nil {
		return "", err
	}
	return answer.Party.PartyID, nil
}

// JoinParty joins an open Nakama party.
func (s *socket) JoinParty(ctx context.Context, partyID string) error {
	_, err := s.request(ctx, &envelope{PartyJoin: &party{PartyID: partyID}})
	return err
}

// Matchmake asks Nakama's matchmaker for a match of this many players who have the same value of a property.
func (s *socket) Matchmake(ctx context.Context, count int, property, value string) error {
	_, err := s.request(ctx, &envelope{MatchmakerAdd: &matchmakerAdd{
		Query: "+properties." + property + ":" + value, MinCount: count, MaxCount: count, Properties: map[string]string{property: value},
	}})
	return err
}
