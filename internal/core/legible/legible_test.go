package legible

import (
	"strings"
	"testing"
	"unicode/utf8"
)

var intact = []string{
	"Hello,\tworld", "two\n\nparagraphs", "こんにちは　世界", "שָׁלוֹם abc\u200f!", "مرحبا بالعالم", "می\u200cخواهم", "क्\u200dष", "สวัสดี\u200bครับ", "Tiếng Việt",
	"👨\u200d👩\u200d👧\u200d👦", "🏳\ufe0f\u200d🌈", "👍🏽", "1\ufe0f\u20e3", "🇯🇵", "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f", "⠓⠊\u2800⠽",
}

var changed = map[string]string{
	strings.Repeat("\n", 250):                     "",
	"a" + strings.Repeat("\n", 250) + "b":         "a\n\nb",
	"a" + strings.Repeat("\n\u200b ", 50) + "\nb": "a\n\nb",
	"a\r\nb\u2028c\u2029d\ne\nf":                  "a\nb\nc\nd e f",
	"\u200b\u200d\u2060\ufeff\u200f":              "",
	"\u3164 \uffa0\u2800\ufe0f\u00ad\u0301":       "",
	"\U000e0041\U000e0042":                        "",
	"pay \u202e001$\u202c \u2067now":              "pay 001$ now",
	"z" + strings.Repeat("\u0301", 200):           "z" + strings.Repeat("\u0301", maxStacked),
	" a\x00\x1b\xff ":                             "a\ufffd",
}

func TestLanguagesAndEmojiAreIntact(t *testing.T) {
	for _, text := range intact {
		if got := Text(text, 4); got != text {
			t.Errorf("%+q became %+q", text, got)
		}
	}
}

func TestWhatHidesOrStretchesGoes(t *testing.T) {
	for text, want := range changed {
		if got := Text(text, 4); got != want {
			t.Errorf("%+q became %+q", text, got)
		}
	}
	for name, want := range map[string]string{"ann": "ann", "אן": "אן", "\u202enna": "nna", "a\u2028b": "a b", "\u3164": "?", "": ""} {
		if got := Name(name); got != want {
			t.Errorf("the name %+q became %+q", name, got)
		}
	}
}

// FuzzText matters because a text is cleaned again by each world that it passes through, and must still fit.
func FuzzText(f *testing.F) {
	for _, text := range intact {
		f.Add(text)
	}
	for text := range changed {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := Text(text, 4)
		if Text(got, 4) != got || strings.Count(got, "\n") > 3 || !utf8.ValidString(got) || strings.ContainsFunc(got, steersDirection) ||
			utf8.RuneCountInString(got) > utf8.RuneCountInString(text) {
			t.Fatalf("%+q became %+q, and then %+q", text, got, Text(got, 4))
		}
	})
}
