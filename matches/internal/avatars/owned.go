package avatars

import (
	"fmt"

	"github.com/nakama-plaza/plaza/api"
	"github.com/nakama-plaza/plaza/streams/interest"
)

// maxOwned bounds the entities of server code in one space.
const maxOwned = 100_000

// Spawn adds a checked entity of server code, in place of any other with its key.
func (s *Sim) Spawn(key string, entity interest.Entity) error {
	if s.Remove(key); len(s.owned) >= maxOwned {
		return fmt.Errorf("cannot spawn %q: the space has %d entities already", key, maxOwned)
	}
	id, err := s.grid.Add(entity)
	must(err)
	s.owned[key] = id
	return nil
}

// Move sets the motion of an entity of server code.
func (s *Sim) Move(key string, motion interest.Motion, jump bool) {
	switch id, ok := s.owned[key]; {
	case !ok:
	case jump:
		must(s.grid.Jump(id, motion))
	default:
		must(s.grid.Move(id, motion))
	}
}

// Remove takes out an entity of server code.
func (s *Sim) Remove(key string) {
	s.grid.Remove(s.owned[key])
	delete(s.owned, key)
}

// Edit changes the details of an avatar, named by user id, or of an entity of server code.
func (s *Sim) Edit(id string, change func(*interest.Details)) {
	if a := s.byUser[id]; a != nil {
		s.edit(a.entity, change)
	} else {
		s.edit(s.owned[id], change)
	}
}

// Teleport puts an avatar at a free place.
func (s *Sim) Teleport(now int64, userID string, to interest.Vec) {
	a := s.byUser[userID]
	if a == nil {
		return
	}
	s.put(now, a, to, a.walker.motion.Facing)
	if a.stage == nil {
		must(s.grid.Jump(a.entity, a.walker.motion))
		s.correct(now, a, api.Correction_TELEPORTED)
	}
}

// TeleportBeside puts an avatar next to the place of another.
func (s *Sim) TeleportBeside(now int64, userID string, other interest.Vec) {
	if a := s.byUser[userID]; a != nil {
		s.Teleport(now, userID, s.beside(a, other))
	}
}
