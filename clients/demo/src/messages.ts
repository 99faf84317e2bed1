// The messages of matches/games/tag and matches/games/duel. Their data is JSON.

export const Tag = { Steer: 1, Tagged: 3, Boosted: 4, Star: "tag_star" } as const;
export const Duel = { Play: 1, Hand: 3, Played: 5, Clash: 6, Card: "duel_card" } as const;

export interface TagView { it: number; ends_at: number; scores: number[]; scored_at: number }
export interface Card { id: number; element: "fire" | "leaf" | "water"; power: number }
export interface DuelView { hearts: number[]; turn: number; turn_ends: number; attack?: Card; hand?: Card[] }

export const ELEMENTS = {
  fire: { icon: "🔥", color: "#e8735a" },
  leaf: { icon: "🌿", color: "#5aa85f" },
  water: { icon: "💧", color: "#4a90d1" },
};

/** By id, from 1. The bots use the same. */
export const EMOTES = [["👋", "Wave"], ["❤️", "Heart"], ["😄", "Laugh"], ["🎉", "Cheer"]] as const;

export const toJson = (value: object): Uint8Array => new TextEncoder().encode(JSON.stringify(value));

/** A game has no view until it has ticked. */
export function fromJson<T>(data: Uint8Array): Partial<T> {
  return data.length > 0 ? (JSON.parse(new TextDecoder().decode(data)) as Partial<T>) : {};
}
