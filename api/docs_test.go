package api

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheManualHasEveryOpCodeTokenRPCAndSetting(t *testing.T) {
	for _, c := range []struct{ source, pattern, page, entry string }{
		{"ops.go", `\tOp(\w+) +int64 = (\d+)`, "protocol.md", "| $2 | `$1` |"},
		{"errors.go", `Token = "(\w+)"`, "protocol.md", "| `$1` |"},
		{"../rpc/rpc.go", `\{"(plaza_\w+)"`, "protocol.md", "| `$1` |"},
		{"../rpc/admin.go", `\{"(plaza_\w+)"`, "operating.md", "| `$1` |"},
		{"notices.go", `Notice = "(\w+)"`, "seats.md", "| `$1` |"},
		{"../module/settings.go", `"(PLAZA_\w+)"`, "settings.md", "`$1`"},
	} {
		pattern, page := regexp.MustCompile(c.pattern), read(t, "../docs/"+c.page)
		names := pattern.FindAllString(read(t, c.source), -1)
		if len(names) == 0 {
			t.Errorf("found nothing in %s", c.source)
		}
		for _, name := range names {
			if entry := pattern.ReplaceAllString(name, c.entry); !strings.Contains(page, entry) {
				t.Errorf("docs/%s lacks %s", c.page, entry)
			}
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*.md")
	for _, page := range append(pages, "../README.md", "../CONTRIBUTING.md") {
		for _, link := range regexp.MustCompile(`\]\(([^):# ]*)#?([^): ]*)\)`).FindAllStringSubmatch(read(t, page), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			_, err := os.Stat(target)
			if err != nil || link[2] != "" && !slices.Contains(anchorsOf(read(t, target)), link[2]) {
				t.Errorf("%s has the link %s", page, link[0])
			}
		}
	}
}

func anchorsOf(page string) (anchors []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(strings.ToLower(page), -1) {
		anchors = append(anchors, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(heading[1], ""), " ", "-"))
	}
	return anchors
}
