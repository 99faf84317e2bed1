// Package legible has the one rule for what of a player's text is shown to others. It takes out what would hide, reorder
// or stretch a text, and keeps what languages and emoji need: joiners, direction marks, variation selectors and tags.
package legible

import (
	"cmp"
	"strings"
	"unicode"
)

// ShortLines bounds the lines of speech and of a status.
const ShortLines = 4

// maxStacked bounds a run of characters that take no room. The longest in use are six, in a flag or a Tibetan stack.
const maxStacked = 8

var lineEnds = strings.NewReplacer("\r\n", "\n", "\u2028", "\n", "\u2029", "\n")

// Text returns a text in at most so many lines, with no space around it and no two blank lines in a row. Further lines
// join the last. A text with nothing to see is empty. Cleaning a text twice changes no more than once does.
func Text(text string, maxLines int) string {
	var lines []string
	for line := range strings.SplitSeq(lineEnds.Replace(text), "\n") {
		if line = cleanLine(line); line != "" || len(lines) > 0 && lines[len(lines)-1] != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) > maxLines {
		lines = append(lines[:maxLines-1], strings.Join(lines[maxLines-1:], " "))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Name is Text for a username, which Nakama has accepted already. One with nothing to see is "?".
func Name(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return cmp.Or(Text(name, 1), "?")
	}
	return name
}

func cleanLine(line string) string {
	stacked, visible := 0, false
	line = strings.Map(func(r rune) rune {
		switch {
		case steersDirection(r), unicode.IsControl(r) && r != '\t':
			return -1
		case unicode.In(r, unicode.Cf, unicode.Mn, unicode.Me, unicode.Other_Default_Ignorable_Code_Point):
			if stacked++; stacked > maxStacked {
				return -1
			}
		default:
			const blankBraille = '\u2800'
			stacked, visible = 0, visible || !unicode.IsSpace(r) && r != blankBraille
		}
		return r
	}, line)
	if !visible {
		return ""
	}
	return line
}

// steersDirection is true of embeddings, overrides and isolates, whose effect goes on into whatever is shown next.
func steersDirection(r rune) bool {
	return r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}
