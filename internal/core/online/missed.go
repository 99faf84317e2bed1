package online

import (
	"maps"
	"time"
)

// News for someone with no socket waits missedFor after its last addition, and for at most maxMissed users.
const (
	missedFor = 10 * time.Minute
	maxMissed = 50_000
)

// missed has the news that waits for each user's next socket.
type missed map[string]*missedNews

type missedNews struct {
	seatNews
	until time.Duration
}

func (m missed) hasRoomFor(userID string) bool { return m[userID] != nil || len(m) < maxMissed }

// of returns a user's news, to be added to.
func (m missed) of(now time.Duration, userID string) *seatNews {
	if m[userID] == nil {
		m[userID] = &missedNews{}
	}
	m[userID].until = now + missedFor
	return &m[userID].seatNews
}

func (m missed) take(now time.Duration, userID string) seatNews {
	news := m[userID]
	if delete(m, userID); news == nil || now > news.until {
		return seatNews{}
	}
	return news.seatNews
}

func (m missed) expire(now time.Duration) {
	maps.DeleteFunc(m, func(_ string, news *missedNews) bool { return now > news.until })
}
