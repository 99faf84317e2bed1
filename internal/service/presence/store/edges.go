// Package store reads friendships from Nakama's database, and keeps Plaza's presence records in Nakama's storage.
//
// Friendships are read with SQL, because Nakama's own call takes one user at a time and shows one direction only.
// An import can leave one player listed as the friend of another who has blocked them, so both directions must agree.
package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/nakama-plaza/plaza/internal/core/legible"
	"github.com/nakama-plaza/plaza/internal/core/online"
)

// maxEdges bounds the friends and blocks that are read for one user. Blocks come first.
const maxEdges = 20_000

const batchTimeout = 10 * time.Second

// In user_edge, state 0 is a friend and state 3 a block.
const (
	isMutual = `(e.state = 0 AND EXISTS (
		SELECT 1 FROM user_edge r WHERE r.source_id = e.destination_id AND r.destination_id = e.source_id AND r.state = 0))`

	edgesQuery = `SELECT u.id::text, edge.destination_id::text, edge.state = 3
		FROM unnest($1::uuid[]) AS u(id), LATERAL (
			SELECT e.destination_id, e.state FROM user_edge e
			WHERE e.source_id = u.id AND (e.state = 3 OR ` + isMutual + `) ORDER BY e.state DESC LIMIT $2) AS edge`

	pairQuery = `SELECT EXISTS (SELECT 1 FROM user_edge e WHERE e.source_id = $1 AND e.destination_id = $2 AND ` + isMutual + `)`

	edgeQuery = `SELECT state FROM user_edge WHERE source_id = $1 AND destination_id = $2`
	pageQuery = `SELECT u.id::text, u.username FROM user_edge e JOIN users u ON u.id = e.destination_id
		WHERE e.source_id = $1 AND e.destination_id > $2 AND ` + isMutual + ` ORDER BY e.destination_id LIMIT $3`
)

// Store is the database. Every call waits for it.
type Store struct {
	DB     *sql.DB
	Nakama runtime.NakamaModule
	Log    runtime.Logger
}

// Profiles loads some users in two queries, however many friends they have.
func (s Store) Profiles(ctx context.Context, userIDs []string) (map[string]*online.Profile, error) {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	statuses, err := s.read(ctx, StatusCollection, userIDs)
	if err != nil {
		return nil, err
	}
	profiles := map[string]*online.Profile{}
	for _, id := range userIDs {
		status, _ := s.parseStatus(statuses[id]) // One that cannot be read is invisible.
		profiles[id] = &online.Profile{UserID: id, Status: status}
	}
	var userID, otherID string
	var blocked bool
	return profiles, s.query(ctx, edgesQuery, []any{userIDs, maxEdges}, []any{&userID, &otherID, &blocked}, func() {
		if p := profiles[userID]; blocked {
			p.Blocked = append(p.Blocked, otherID)
		} else {
			p.Friends = append(p.Friends, otherID)
		}
	})
}

// Mutual reports whether two users are each other's friends.
func (s Store) Mutual(ctx context.Context, userID, otherID string) (mutual bool, err error) {
	err = s.DB.QueryRowContext(ctx, pairQuery, userID, otherID).Scan(&mutual)
	return mutual, err
}

// Edge is how one user stands to another.
type Edge int

// The states of user_edge that Plaza tells apart.
const (
	NoEdge  Edge = -1
	Friends Edge = 0
	Invites Edge = 1
	Blocks  Edge = 3
)

// Edge returns how a user stands to another.
func (s Store) Edge(ctx context.Context, userID, otherID string) (edge Edge, err error) {
	edge = NoEdge
	err = s.query(ctx, edgeQuery, []any{userID, otherID}, []any{&edge}, func() {})
	return edge, err
}

// Friend is a mutual friend.
type Friend struct{ UserID, Username string }

// Friends returns a user's mutual friends in order of id, starting after one.
func (s Store) Friends(ctx context.Context, userID, afterID string, most int) (friends []Friend, err error) {
	var friend Friend
	err = s.query(ctx, pageQuery, []any{userID, afterID, most}, []any{&friend.UserID, &friend.Username}, func() {
		friends = append(friends, Friend{friend.UserID, legible.Name(friend.Username)})
	})
	return friends, err
}

// query scans each row into columns, and then calls row.
func (s Store) query(ctx context.Context, query string, args, columns []any, row func()) error {
	rows, err := s.DB.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		if err = rows.Scan(columns...); err == nil {
			row()
		}
	}
	return errors.Join(err, rows.Err(), rows.Close())
}
